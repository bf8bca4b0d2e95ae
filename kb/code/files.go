// Package code reads a project's files together with what explains them: the items that cite a file, and the age, comment and
// commits of each line.
package code

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/githistory"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/why"
)

// maxFileBytes is the size above which a file is not read.
const maxFileBytes = 4 << 20

// A Location is a file or directory, and optionally a range of its lines.
type Location struct {
	Path     string // relative to the project root
	From, To int    // 1-based and inclusive; 0 for the whole file
}

// ParseLocation parses a path with an optional suffix such as ":40", ":40-52" or "#L40".
func ParseLocation(text string) Location {
	name, lines := language.CutLineRange(text)
	return Location{name, lines.From, lines.To}
}

// String formats l as ParseLocation accepts it.
func (l Location) String() string {
	switch {
	case l.From == 0:
		return l.Path
	case l.To <= l.From:
		return fmt.Sprintf("%s:%d", l.Path, l.From)
	}
	return fmt.Sprintf("%s:%d-%d", l.Path, l.From, l.To)
}

// ResolveLocation converts the absolute l.Path to a path from the project root. It fails for a path outside the project.
func ResolveLocation(base *kb.Base, l Location) (Location, error) {
	name := base.Dir.MakeRelative(l.Path)
	if !filepath.IsLocal(name) {
		return l, fmt.Errorf("%s is outside the project %s; select its project with -C DIR", l.Path, base.Root())
	}
	l.Path = name
	return l, nil
}

// IsRepositoryWithoutBase reports whether the project is in a git repository and has no knowledge base. It starts no process.
func IsRepositoryWithoutBase(base *kb.Base) bool { return !base.HasBase() && base.Git.Exists() }

// ListFiles returns the sorted paths that git tracks or does not ignore. A submodule is one path.
func ListFiles(ctx context.Context, base *kb.Base) ([]string, error) {
	files, err := base.Git.ListDifferences(ctx, "")
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = strings.TrimSuffix(file.Path, "/") // git lists an untracked repository as a directory
	}
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// ListCitations returns the citations in entries and records, keyed by the current path of the file or directory that they name.
func ListCitations(ctx context.Context, base *kb.Base) (map[string][]string, error) {
	snapshot, err := base.Snapshot(ctx)
	if errors.Is(err, kb.ErrNoBase) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	citations, err := snapshot.Catalog.ListCitedFiles(ctx)
	citationsByPath, locator := map[string][]string{}, githistory.NewLocator(ctx, base.Dir)
	for _, citation := range citations {
		name, _ := locator.Locate(path.Clean(ParseLocation(citation).Path))
		citationsByPath[name] = append(citationsByPath[name], citation)
	}
	return citationsByPath, err
}

// A File is the text of a file in the working tree. It may contain control characters.
type File struct {
	Path   string
	Lines  []string
	Notice string // why there are no Lines, as a sentence
}

// ReadFile reads the file name. It never blocks on a special file.
func ReadFile(base *kb.Base, name string) (File, error) {
	file := File{Path: name}
	info, err := base.Dir.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		file.Notice = "This file is deleted, or is not checked out."
	case err != nil:
		return file, err
	case info.IsDir():
		file.Notice = "This is a submodule, or a directory in which git lists no files."
	case !info.Mode().IsRegular():
		file.Notice = "This is not a regular file."
	case info.Size() > maxFileBytes:
		mebibytes := float64(info.Size()) / (1 << 20)
		file.Notice = fmt.Sprintf("This file is too large to show: %.1f MiB, and the limit is %d MiB.", mebibytes, maxFileBytes>>20)
	case info.Size() == 0:
		file.Notice = "This file is empty."
	}
	if file.Notice != "" {
		return file, nil
	}
	data, err := base.Dir.ReadFile(name)
	if !why.IsBinary(data) {
		file.Lines = markdown.Parse(data).Lines
	} else {
		file.Notice = "This is a binary file."
	}
	return file, err
}
