package source

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strconv"

	"golang.org/x/sync/singleflight"

	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/parallel"
	"github.com/lore/lore/kb/internal/source/exclude"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// Files is a Source whose units are the project's files of some type.
type Files struct {
	Environment
	// Supports reports whether the file at path is of that type.
	Supports func(path string) bool
	// Parse returns the items in text, the content of the file at path. Their ID and Path are filled in afterwards.
	Parse func(path, text string) []record.Item
}

// ListUnits implements Source. It skips links, vendored files and files over the size limit.
func (f Files) ListUnits(ctx context.Context) ([]search.File, error) {
	paths, err := f.ListFiles(ctx)
	units := make([]search.File, len(paths))
	parallel.ForEach(len(paths), func(i int) {
		if !f.Supports(paths[i]) || exclude.IsVendored(paths[i]) {
			return
		}
		info, err := os.Lstat(f.Dir.Root() + "/" + paths[i])
		if err == nil && info.Mode().IsRegular() && info.Size() <= record.MaxFileBytes {
			units[i] = DescribeFile(paths[i], info)
		}
	})
	return slices.DeleteFunc(units, func(unit search.File) bool { return unit.Path == "" }), err
}

// DescribeFile returns the unit for the file at path.
func DescribeFile(path string, info fs.FileInfo) search.File {
	return search.File{Path: path, Size: info.Size(), ModTime: info.ModTime().UnixNano(), ChangeTime: getChangeTime(info)}
}

// LoadItems implements Source. An item's id depends on its path, its title and its ordinal under
// that title, so it survives edits elsewhere in the file and reveals nothing of its text.
func (f Files) LoadItems(_ context.Context, path string) ([]record.Item, error) {
	data, err := f.Dir.ReadFile(path)
	if err != nil {
		return nil, err
	}
	items, ordinals := f.Parse(path, markdown.DecodeText(data)), map[string]int{}
	for i := range items {
		item := &items[i]
		item.ID, item.Path = record.DeriveID("passage", path, item.Title, strconv.Itoa(ordinals[item.Title])), path
		ordinals[item.Title]++
	}
	return items, nil
}

// NewFileLister returns a function for Environment.ListFiles. It lists the files that git tracks or does not ignore,
// except those that skip reports and those that .gitattributes marks as vendored or generated.
// Concurrent calls share one git process, and must not modify the result. Without git it lists nothing.
func NewFileLister(repo git.Repo, skip func(path string) bool) func(context.Context) ([]string, error) {
	var listings singleflight.Group
	return func(ctx context.Context) ([]string, error) {
		paths, err, _ := listings.Do("", func() (any, error) {
			paths, err := repo.ListOwnFiles(ctx)
			return slices.DeleteFunc(paths, skip), err
		})
		if git.IsUnavailable(err) {
			err = nil
		}
		return paths.([]string), err
	}
}
