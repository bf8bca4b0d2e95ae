package handoff

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/citation"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

const (
	// maxChangeMatches limits the items that get priority for citing a changed file.
	maxChangeMatches = 12
	// maxQueryPaths limits the changed files that are searched for in the text of items.
	maxQueryPaths = 50
)

// changeScores maps the citation keys of the changed files to fileScore, and those of their parent directories to directoryScore.
type changeScores map[string]int

// The terms of an item's score. A constraint on a directory outranks a plain note on a file.
const directoryScore, fileScore, kindScore = 1, 2, 2

func newChangeScores(changedFiles []string) changeScores {
	scores := changeScores{}
	for _, name := range changedFiles {
		for _, key := range citation.ListLookupKeys(name) {
			scores[key] = max(scores[key], directoryScore)
		}
		for _, key := range citation.ListExactKeys(name) {
			scores[key] = fileScore
		}
	}
	return scores
}

// findBestScore returns the highest score of keys, or 0 if none is changed.
func (s changeScores) findBestScore(keys []string) (best int) {
	for _, key := range keys {
		best = max(best, s[key])
		for directory := path.Dir(key); directory != path.Dir(directory); directory = path.Dir(directory) {
			best = max(best, s[directory+"/"]) // git lists an untracked directory instead of its files
		}
	}
	return best
}

// retrieveChangeMatches returns the ids of the active items that cite one of changedFiles, and sets their d.matchRanks.
func (d *draft) retrieveChangeMatches(ctx context.Context, changedFiles []string) ([]string, error) {
	changedFiles = slices.DeleteFunc(changedFiles, func(name string) bool { return record.IsWithin(name, record.BaseDir) })
	if len(changedFiles) == 0 {
		return nil, nil
	}
	changed := newChangeScores(changedFiles)
	refs, err := d.listCitingRefs(ctx, changed, strings.Join(changedFiles[:min(len(changedFiles), maxQueryPaths)], " "))
	if err != nil {
		return nil, err
	}
	items, err := d.catalog.LoadItems(ctx, refs)
	var ids []string
	scores := map[string]int{}
	for _, item := range items {
		if score := changed.findBestScore(citation.ListKeys(d.tree.Locator, item)); score > 0 && item.IsActive() && scores[item.ID] == 0 {
			if cmp.Or(item.Kind, record.KindNote) != record.KindNote {
				score += kindScore
			}
			ids, scores[item.ID] = append(ids, item.ID), score
		}
	}
	slices.SortStableFunc(ids, func(a, b string) int { return scores[b] - scores[a] })
	ids = ids[:min(len(ids), maxChangeMatches)]
	for i, id := range ids {
		d.matchRanks[id] = i + 1
	}
	return ids, err
}

// listCitingRefs returns the newest rules and other items whose Files field matches changed, and the best hits for query.
// The index does not tag a path that an item mentions only in its text.
func (d *draft) listCitingRefs(ctx context.Context, changed changeScores, query string) ([]search.Ref, error) {
	citations, err := d.catalog.ListCitedFiles(ctx)
	if err != nil {
		return nil, err
	}
	citations = slices.DeleteFunc(citations, func(cited string) bool {
		return changed.findBestScore(citation.ResolveKeys(d.tree.Locator, cited)) == 0
	})
	ruleKinds := []record.Kind{record.KindConstraint, record.KindPitfall, record.KindRejected}
	var refs []search.Ref
	for _, selection := range []catalog.Selection{{Kinds: ruleKinds}, {NotKinds: ruleKinds}} {
		selection.Layers, selection.ActiveOnly = []record.Layer{record.Log, record.Decision}, true
		hits, err := d.catalog.Retrieve(ctx,
			catalog.Request{Texts: []string{query}, Selection: selection, Method: search.Lexical, Limit: maxChangeMatches})
		if err != nil {
			return nil, err
		}
		selection.Files = citations
		tagged, err := d.catalog.ListNewest(ctx, selection, maxChangeMatches)
		if err != nil {
			return nil, err
		}
		refs = append(refs, tagged...)
		for _, hit := range hits {
			refs = append(refs, hit.Ref)
		}
	}
	return refs, nil
}
