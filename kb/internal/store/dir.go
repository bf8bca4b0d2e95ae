// Package store writes the files of a base. It confines every path to the project, and makes multi-file changes atomic across
// errors and crashes.
package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/lore/lore/kb/record"
)

// The errors for a rejected file.
var (
	ErrOutside    = errors.New("leads outside the project")
	ErrUnsafeLink = errors.New("is a link to a private file, or to another type of file")
	ErrTooLarge   = fmt.Errorf("is over the limit of %d MiB for one file", record.MaxFileBytes>>20)
	ErrNotRegular = errors.New("is not a regular file")
)

// A Dir is a project's root directory. Names are slash-separated and relative to it. It implements fs.FS.
type Dir struct {
	root      string
	callbacks Callbacks

	mu     sync.Mutex // guards claiming the cache directory
	drafts sync.Map   // maps a draft's name to the redaction token at the time its form was opened

	isFileBusy func(error) bool
	// beforeStep lets tests inject a failure at each step of a write.
	beforeStep func(step string) error
}

// Callbacks are the functions that a Dir uses in place of a dependency on git and the catalog.
type Callbacks struct {
	// GetBranch returns the checked-out branch, or else the commit. It returns "" without git.
	GetBranch func(context.Context) string
	// ListIgnored returns a predicate for the paths that git ignores.
	ListIgnored func() (func(name string) bool, error)
	// IsUntracked reports whether git does not track the file name.
	IsUntracked func(name string) bool
	// PurgeCaches empties the caches that may be open.
	PurgeCaches func(context.Context) error
}

// defaultCallbacks describe a directory with no repository and no caches.
var defaultCallbacks = Callbacks{
	GetBranch:   func(context.Context) string { return "" },
	ListIgnored: func() (func(string) bool, error) { return func(string) bool { return false }, nil },
	IsUntracked: func(string) bool { return true },
	PurgeCaches: func(context.Context) error { return nil },
}

// SetCallbacks replaces the defaults. It must precede any concurrent use of d.
func (d *Dir) SetCallbacks(callbacks Callbacks) { d.callbacks = callbacks }

// Open returns the Dir at root, which need not exist.
func Open(root string) (*Dir, error) {
	absolute, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	resolved, err := followLinks(absolute, 0)
	if err != nil {
		return nil, err
	}
	return &Dir{root: resolved, callbacks: defaultCallbacks, isFileBusy: isBusyOnWindows, beforeStep: func(string) error { return nil }}, nil
}

// Root returns the directory's absolute path.
func (d *Dir) Root() string { return d.root }

// MakeRelative converts file, absolute or relative to the root, to a name. A result outside the project is not [filepath.IsLocal].
func (d *Dir) MakeRelative(file string) string {
	if filepath.IsAbs(file) {
		if directory, err := filepath.EvalSymlinks(filepath.Dir(file)); err == nil {
			file = filepath.Join(directory, filepath.Base(file))
		}
		if inside, err := filepath.Rel(d.root, file); err == nil {
			file = inside
		}
	}
	return filepath.ToSlash(filepath.Clean(file))
}

// Open implements fs.FS.
func (d *Dir) Open(name string) (fs.File, error) {
	path, err := d.Resolve(name)
	if err != nil {
		return nil, err
	}
	// Opening a named pipe would block indefinitely.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: ErrNotRegular}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, wrapPathError(name, err)
	}
	return file, nil
}

// Stat implements fs.StatFS.
func (d *Dir) Stat(name string) (fs.FileInfo, error) {
	path, err := d.Resolve(name)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	return info, wrapPathError(name, err)
}

// Exists reports whether name is a file or directory in the project.
func (d *Dir) Exists(name string) bool {
	_, err := d.Stat(name)
	return err == nil
}

// ReadFile implements fs.ReadFileFS. An empty file yields an empty slice, never nil.
func (d *Dir) ReadFile(name string) ([]byte, error) {
	file, err := d.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, wrapPathError(name, err)
	}
	if info.Size() > record.MaxFileBytes {
		return nil, &fs.PathError{Op: "read", Path: name, Err: ErrTooLarge}
	}
	data := make([]byte, info.Size())
	n, err := io.ReadFull(file, data)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF) {
		return nil, wrapPathError(name, err)
	}
	return data[:n], nil
}

// readIfExists returns the content of the file name, or nil if it does not exist.
func (d *Dir) readIfExists(name string) ([]byte, error) {
	data, err := d.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// wrapPathError replaces the absolute path in err with the project-relative name.
func wrapPathError(name string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: "open", Path: name, Err: UnwrapPathError(err)}
}

// UnwrapPathError strips the operation and paths from a file error.
func UnwrapPathError(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}
