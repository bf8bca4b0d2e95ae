package store

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"slices"
)

// An Edit changes one file from Before to After. Nil means that the file does not exist.
type Edit struct {
	Path          string
	Before, After []byte
}

// IsSameContent reports whether a and b are equal, distinguishing an empty file from a missing one.
func IsSameContent(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// A Draft stages edits in memory. Its reads include them; the disk is unchanged.
type Draft struct {
	dir      *Dir
	files    map[string]*Edit // by resolved path, so that a link and its target are one file
	isStaged map[*Edit]bool   // the members of order
	order    []*Edit          // by first write
}

// NewDraft starts an empty draft.
func (d *Dir) NewDraft() *Draft {
	return &Draft{dir: d, files: map[string]*Edit{}, isStaged: map[*Edit]bool{}}
}

func (d *Draft) load(name string) (*Edit, error) {
	resolved, err := d.dir.Resolve(name)
	if err != nil {
		return nil, err
	}
	if edit, ok := d.files[resolved]; ok {
		return edit, nil
	}
	data, err := d.dir.readIfExists(name)
	if err != nil {
		return nil, err
	}
	d.files[resolved] = &Edit{Path: path.Clean(name), Before: data, After: data}
	return d.files[resolved], nil
}

// Read returns the staged content of name, or nil if it does not exist.
func (d *Draft) Read(name string) ([]byte, error) {
	edit, err := d.load(name)
	if err != nil {
		return nil, err
	}
	return edit.After, nil
}

// Write stages a file's new content. Nil removes the file.
func (d *Draft) Write(name string, data []byte) error {
	edit, err := d.load(name)
	if err != nil {
		return err
	}
	if !d.isStaged[edit] {
		d.order, d.isStaged[edit] = append(d.order, edit), true
	}
	edit.After = data
	return nil
}

// List returns the sorted paths of the files directly in directory, including staged changes.
func (d *Draft) List(directory string) ([]string, error) {
	entries, err := fs.ReadDir(d.dir, directory)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, path.Join(directory, entry.Name()))
		}
	}
	for _, edit := range d.order {
		if edit.After == nil {
			names = slices.DeleteFunc(names, func(name string) bool { return name == edit.Path })
		} else if path.Dir(edit.Path) == directory {
			names = append(names, edit.Path)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// Discard drops all staged edits.
func (d *Draft) Discard() {
	clear(d.files)
	clear(d.isStaged)
	d.order = nil
}

// Edits returns the files that the draft changes, in the order they were first written.
func (d *Draft) Edits() []Edit {
	var edits []Edit
	for _, edit := range d.order {
		if !IsSameContent(edit.Before, edit.After) {
			edits = append(edits, *edit)
		}
	}
	return edits
}
