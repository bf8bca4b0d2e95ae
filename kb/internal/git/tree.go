package git

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Tree is the project's files in git's index or in a commit. It implements fs.FS, is safe for concurrent use, and reads all
// files through one git process.
type Tree struct {
	nodes map[string]*node
	blobs *blobReader
}

// findTopLevel returns the Repo of the working tree's top-level directory, and the project's path relative to it. Commands that
// take paths run there, because inside a hook git may treat the current directory as the top level.
func (r Repo) findTopLevel() (topLevel Repo, project string) {
	for topLevel = r; !IsTopLevel(topLevel.dir) && filepath.Dir(topLevel.dir) != topLevel.dir; {
		project, topLevel.dir = path.Join(filepath.Base(topLevel.dir), project), filepath.Dir(topLevel.dir)
	}
	return topLevel, path.Clean(project)
}

// OpenIndexTree returns the files in git's index. The caller must close the tree.
func (r Repo) OpenIndexTree(ctx context.Context) (*Tree, error) {
	topLevel, project := r.findTopLevel()
	listing, err := topLevel.Run(ctx, "ls-files", "-z", "--stage", "--", project)
	if err != nil {
		return nil, err
	}
	t := newTree()
	for fields, name := range iterateRows(listing, project) { // mode, object, stage
		if fields[2] != "0" {
			return nil, fmt.Errorf(`%s is not merged yet; resolve it and "git add" it`, name)
		}
		t.addNode(name, fields[0], fields[1])
	}
	t.blobs, err = topLevel.startBlobReader(ctx)
	return t, err
}

// OpenRevisionTree returns the files of revision. The caller must close the tree.
func (r Repo) OpenRevisionTree(ctx context.Context, revision string) (*Tree, error) {
	topLevel, project := r.findTopLevel()
	if !r.Exists() {
		return nil, ErrNoRepo
	}
	commit := ""
	if !strings.HasPrefix(revision, "-") { // git would parse it as an option
		commit = topLevel.runOptional(ctx, "rev-parse", "--verify", "--quiet", revision+"^{commit}")
	}
	if commit == "" || strings.HasPrefix(commit, "^") {
		return nil, fmt.Errorf("git knows no commit %q; name a branch, tag or commit, and fetch it first in a shallow clone", revision)
	}
	listing, err := topLevel.Run(ctx, "ls-tree", "-z", "-r", commit, "--", project)
	if err != nil {
		return nil, err
	}
	t := newTree()
	for fields, name := range iterateRows(listing, project) { // mode, type, object
		t.addNode(name, fields[0], fields[2])
	}
	t.blobs, err = topLevel.startBlobReader(ctx)
	return t, err
}

// iterateRows yields the three metadata fields of each row of listing, and its path relative to project.
func iterateRows(listing []byte, project string) func(func([]string, string) bool) {
	return func(yield func([]string, string) bool) {
		for row := range strings.SplitSeq(string(listing), "\x00") {
			metadata, name, _ := strings.Cut(row, "\t")
			if fields := strings.Fields(metadata); len(fields) == 3 && !yield(fields, strings.TrimPrefix(name, project+"/")) {
				return
			}
		}
	}
}

func newTree() *Tree { return &Tree{nodes: map[string]*node{".": {name: ".", mode: fs.ModeDir}}} }

func (t *Tree) addNode(name, mode, object string) {
	n := &node{name: path.Base(name), object: object}
	switch mode {
	case "120000":
		n.mode = fs.ModeSymlink
	case "040000", submoduleMode: // a submodule is treated as an empty directory
		n.mode = fs.ModeDir
	}
	directory := path.Dir(name)
	if t.nodes[directory] == nil {
		t.addNode(directory, "040000", "")
	}
	t.nodes[name], t.nodes[directory].children = n, append(t.nodes[directory].children, fs.FileInfoToDirEntry(n))
}

// Close stops the git process.
func (t *Tree) Close() error { return t.blobs.close() }

// maxLinks bounds the symbolic links that Resolve follows, to break cycles.
const maxLinks = 40

// Resolve returns name with the symbolic links inside the project resolved.
func (t *Tree) Resolve(name string) (string, error) {
	resolved, rest := ".", strings.Split(name, "/")
	for linkCount := 0; len(rest) > 0; {
		resolved, rest = path.Join(resolved, rest[0]), rest[1:]
		n := t.nodes[resolved]
		if n == nil || linkCount > maxLinks {
			return "", &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
		}
		if n.mode == fs.ModeSymlink {
			target, err := t.blobs.readBlob(n.object)
			if err != nil || path.IsAbs(string(target)) {
				return "", &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
			}
			resolved, rest, linkCount = path.Dir(resolved), append(strings.Split(string(target), "/"), rest...), linkCount+1
		}
	}
	return resolved, nil
}

// Stat implements fs.StatFS. Sizes are not known, and are 0.
func (t *Tree) Stat(name string) (fs.FileInfo, error) {
	resolved, err := t.Resolve(name)
	if err != nil {
		return nil, err
	}
	return t.nodes[resolved], nil
}

// ReadDir implements fs.ReadDirFS.
func (t *Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	resolved, err := t.Resolve(name)
	if err != nil {
		return nil, err
	}
	return slices.SortedFunc(slices.Values(t.nodes[resolved].children), func(a, b fs.DirEntry) int {
		return strings.Compare(a.Name(), b.Name())
	}), nil
}

// ReadFile implements fs.ReadFileFS.
func (t *Tree) ReadFile(name string) ([]byte, error) {
	resolved, err := t.Resolve(name)
	if err != nil {
		return nil, err
	}
	if t.nodes[resolved].IsDir() {
		return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrInvalid}
	}
	return t.blobs.readBlob(t.nodes[resolved].object)
}

// Open implements fs.FS, for files only.
func (t *Tree) Open(name string) (fs.File, error) {
	data, err := t.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return openFile{bytes.NewReader(data), &node{name: path.Base(name)}}, nil
}

type openFile struct {
	*bytes.Reader
	node *node
}

func (f openFile) Stat() (fs.FileInfo, error) { return f.node, nil }
func (openFile) Close() error                 { return nil }

// A node is a file or directory of a Tree. It implements fs.FileInfo.
type node struct {
	name, object string
	mode         fs.FileMode
	children     []fs.DirEntry
}

func (n *node) Name() string       { return n.name }
func (n *node) Size() int64        { return 0 }
func (n *node) Mode() fs.FileMode  { return n.mode }
func (n *node) ModTime() time.Time { return time.Time{} }
func (n *node) IsDir() bool        { return n.mode.IsDir() }
func (n *node) Sys() any           { return nil }
