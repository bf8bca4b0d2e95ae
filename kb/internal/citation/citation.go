// Package citation matches files with the items that cite them. An item cites a file if the two have a key in common.
// A key is the current path of a cited file or directory, or suffixKeyPrefix and a path suffix.
package citation

import (
	"path"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/classify"
	"github.com/lore/lore/kb/internal/githistory"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/record"
)

const suffixKeyPrefix = "*/"

// ListKeys returns the keys for the Files field of item and for the paths in its text, following renames.
func ListKeys(locator *githistory.Locator, item record.Item) []string {
	text := strings.Join([]string{item.Title, item.Fields.Background, item.Fields.Conclusion, item.Fields.Prose}, "\n")
	var keys []string
	for _, citation := range slices.Concat(item.Files, classify.ExtractPaths(text)) {
		keys = append(keys, ResolveKeys(locator, citation)...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// ResolveKeys returns the keys for one citation, such as "a.go:12".
func ResolveKeys(locator *githistory.Locator, citation string) []string {
	citedPath, _ := language.SplitCitation(citation)
	keys, exists := locator.ListPaths(path.Clean(citedPath))
	if !exists { // it is cited without its directory, is deleted, or does not exist yet
		for i := range keys {
			keys[i] = suffixKeyPrefix + keys[i]
		}
	}
	return keys
}

// ListLookupKeys returns the keys that match files, followed by those that match their parent directories.
func ListLookupKeys(files ...string) []string {
	paths := slices.Clone(files)
	for i := 0; i < len(paths); i++ {
		if directory := path.Dir(paths[i]); directory != "." && !slices.Contains(paths, directory) {
			paths = append(paths, directory)
		}
	}
	return ListExactKeys(paths...)
}

// ListExactKeys returns the keys that match paths themselves.
func ListExactKeys(paths ...string) (keys []string) {
	for _, name := range paths {
		keys = append(keys, name)
		for suffix, hasMore := name, true; hasMore; _, suffix, hasMore = strings.Cut(suffix, "/") {
			keys = append(keys, suffixKeyPrefix+suffix)
		}
	}
	return keys
}
