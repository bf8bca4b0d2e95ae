package browse

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/search"
)

// CompleteKeyword returns the base's keywords that begin with prefix, the most used first.
func CompleteKeyword(ctx context.Context, base *kb.Base, prefix string) ([]string, error) {
	snapshot, err := base.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	tags, err := snapshot.Catalog.ListKeywords(ctx, prefix)
	slices.SortStableFunc(tags, func(a, b search.Count) int { return b.N - a.N })
	keywords := make([]string, len(tags))
	for i, tag := range tags {
		keywords[i] = tag.Key
	}
	return keywords, err
}

// CompletePath returns the project's files and directories whose paths begin with prefix. A directory ends in a slash.
func CompletePath(base *kb.Base, prefix string) []string {
	directory, start := path.Split(prefix)
	entries, _ := fs.ReadDir(base.Dir, path.Clean(directory)) // a directory that does not exist has no completions
	var paths []string
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, start) || start == "" && strings.HasPrefix(name, ".") {
			continue
		}
		if entry.IsDir() {
			name += "/"
		}
		paths = append(paths, directory+name)
	}
	return paths
}

// CompleteQuestion returns the paths and documented symbols that begin with the last word of question, each as a whole question.
// Within a sentence, it completes only a word that looks like code.
func CompleteQuestion(ctx context.Context, base *kb.Base, question string) ([]string, error) {
	start := strings.LastIndex(question, " ") + 1
	word := question[start:]
	if word == "" || start > 0 && !strings.ContainsAny(word, "/._") && word[1:] == strings.ToLower(word[1:]) {
		return nil, nil
	}
	snapshot, err := base.SnapshotWithSources(ctx, catalog.Scope{Layers: kb.ListLayers(), Freshness: catalog.Recent})
	if err != nil {
		return nil, err
	}
	symbols, err := snapshot.Catalog.ListSymbols(ctx, word)
	completions := append(CompletePath(base, word), symbols...)
	for i, completion := range completions {
		completions[i] = question[:start] + completion
	}
	return completions, err
}
