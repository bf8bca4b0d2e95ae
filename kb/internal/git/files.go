package git

import (
	"bytes"
	"context"
	"os"
	"path"
	"slices"
)

// ListOwnFiles returns the project's files that git tracks or does not ignore,
// except those that .gitattributes marks as vendored or generated.
func (r Repo) ListOwnFiles(ctx context.Context) ([]string, error) {
	out, err := r.Run(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	paths := splitNUL(string(out))
	marksFiles := func(name string) bool { // asking git about every file costs more than listing them
		if path.Base(name) != ".gitattributes" {
			return false
		}
		rules, _ := os.ReadFile(r.makeAbsolute(name))
		return bytes.Contains(rules, []byte("linguist-"))
	}
	if slices.ContainsFunc(paths, marksFiles) {
		vendored := r.FilterVendored(ctx, paths)
		slices.Sort(vendored)
		paths = slices.DeleteFunc(paths, func(name string) bool {
			_, found := slices.BinarySearch(vendored, name)
			return found
		})
	}
	return paths, err
}

// FindFilesContaining lists the tracked text files that contain word as a whole word.
func (r Repo) FindFilesContaining(ctx context.Context, word string) []string {
	return splitNUL(r.runOptional(ctx, "grep", "-l", "-z", "-I", "-w", "-F", "--no-color", "--no-full-name", "-e", word))
}
