package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/lore/lore/kb/record"
)

// Resolve returns the absolute path of name with symbolic links resolved, or ErrOutside or ErrUnsafeLink. The file need not
// exist.
func (d *Dir) Resolve(name string) (string, error) {
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return "", wrapPathError(name, ErrOutside)
	}
	resolved, err := followLinks(filepath.Join(d.root, filepath.FromSlash(name)), 0)
	if err != nil {
		return "", wrapPathError(name, err)
	}
	target, err := filepath.Rel(d.root, resolved)
	if err != nil || !filepath.IsLocal(target) {
		return "", wrapPathError(name, ErrOutside)
	}
	if name, target = path.Clean(name), filepath.ToSlash(target); name != target {
		if err := d.validateLink(name, target); err != nil {
			return "", wrapPathError(name, err)
		}
	}
	return resolved, nil
}

// validateLink validates the link from name to target, which may come from a clone. It must neither expose a private file in a
// briefing, nor direct lore's output into an executable file.
func (d *Dir) validateLink(name, target string) error {
	if hasPathComponent(target, ".git") || hasPathComponent(target, LocalDir) || !d.hasSameFileType(name, target) {
		return ErrUnsafeLink
	}
	ignored, err := d.callbacks.ListIgnored()
	if err != nil {
		return fmt.Errorf("it is a link, and git cannot say whether it leads to a private file: %s", err.Error())
	}
	if ignored(target) && !ignored(name) { // an ignored link was created in this checkout
		return ErrUnsafeLink
	}
	return nil
}

// hasSameFileType reports whether target has the file type that name implies.
func (d *Dir) hasSameFileType(name, target string) bool {
	if record.IsMarkdown(name) {
		return record.IsMarkdown(target)
	}
	if info, err := os.Stat(filepath.Join(d.root, target)); err == nil && info.IsDir() {
		return true
	}
	if record.IsWithin(name, record.BaseDir) {
		return strings.EqualFold(path.Base(name), path.Base(target)) || path.Ext(name) == ""
	}
	return path.Ext(name) == "" || strings.EqualFold(path.Ext(name), path.Ext(target)) || record.IsMarkdown(target)
}

func hasPathComponent(name, directory string) bool {
	return strings.Contains("/"+strings.ToLower(name)+"/", "/"+directory+"/")
}

// resolveForWrite is Resolve, but also rejects paths in .git, where a file can be executed as a hook.
func (d *Dir) resolveForWrite(name string) (string, error) {
	if hasPathComponent(filepath.ToSlash(name), ".git") {
		return "", wrapPathError(name, ErrOutside)
	}
	return d.Resolve(name)
}

const maxLinkHops = 40

// followLinks is filepath.EvalSymlinks for a path whose last components may not exist.
func followLinks(path string, hops int) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || hops > maxLinkHops || filepath.Dir(path) == path {
		return resolved, err
	}
	parent, err := followLinks(filepath.Dir(path), hops)
	if err != nil {
		return "", err
	}
	path = filepath.Join(parent, filepath.Base(path))
	if target, err := os.Readlink(path); err == nil {
		if !filepath.IsAbs(target) {
			target = filepath.Join(parent, target)
		}
		return followLinks(target, hops+1)
	}
	return path, nil
}
