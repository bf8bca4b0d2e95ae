package match

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

const (
	// lexicalLimit is the number of lexical hits that are compared. Each requires parsing its file.
	lexicalLimit = 14
	// expansionLimit is the number of additional hits for the query expansion.
	expansionLimit = 12
	// semanticLimit is the number of additional hits by vector similarity.
	semanticLimit = 6
	// todayLimit is the number of today's entries that are compared.
	todayLimit = 30
	// minIDFItemCount is the minimum item count that is assumed when normalising IDF.
	minIDFItemCount = 20
)

// retrieveCandidates returns the items to compare with c, in priority order: precomputed matches, semantic hits, lexical hits,
// today's latest entries, and hits for the query expansion.
func retrieveCandidates(ctx context.Context, cat *catalog.Snapshot, c Claim, scope Scope) ([]record.Item, error) {
	var semantic, lexical, expanded []record.Item
	var group errgroup.Group
	retrieve := func(result *[]record.Item, method search.Method, text string, limit int) {
		group.Go(func() error {
			texts := []string{plaintext.TruncateBytes(text, record.MaxQueryBytes)}
			hits, err := cat.Retrieve(ctx, catalog.Request{Texts: texts, Selection: scope.Selection, Method: method, Limit: limit})
			if err == nil {
				*result, err = cat.LoadItems(ctx, catalog.CollectRefs(hits))
			}
			return err
		})
	}
	if scope.Matcher.supportsText(c.modelInput) {
		retrieve(&semantic, search.Semantic, c.modelInput, semanticLimit)
	}
	retrieve(&lexical, search.Lexical, c.full.Text(), lexicalLimit)
	if expansion := c.full.ExpandQuery(); expansion != "" {
		retrieve(&expanded, search.Lexical, expansion, expansionLimit)
	}
	precomputed, err := scope.Precomputed.reloadItems(ctx, cat, c)
	if err = cmp.Or(group.Wait(), err); err != nil {
		return nil, err
	}
	var items []record.Item
	for _, item := range slices.Concat(precomputed, semantic, lexical, scope.Today[max(0, len(scope.Today)-todayLimit):], expanded) {
		sameID := func(other record.Item) bool { return other.ID == item.ID }
		if slices.ContainsFunc(items, sameID) {
			continue
		}
		if staged := slices.IndexFunc(scope.Today, sameID); staged >= 0 {
			if item, err = cat.Relate(ctx, scope.Today[staged]); err != nil {
				return nil, err
			}
		}
		items = append(items, item)
	}
	return items, nil
}

// loadIDF returns a function that gives the inverse document frequency of a word of text, scaled to 1 for a word that occurs in
// one item.
func loadIDF(ctx context.Context, cat *catalog.Snapshot, text string) (func(word string) float64, error) {
	// Stop words are omitted: they are common and slow to count.
	terms := language.ExtractTerms(plaintext.TruncateBytes(text, record.MaxQueryBytes))
	total, counts, err := cat.CountDocumentFrequencies(ctx, terms)
	if err != nil {
		return nil, err
	}
	return func(word string) float64 {
		count := total
		for _, token := range search.Tokens(word) {
			if i, counted := slices.BinarySearch(terms, token.Term); counted {
				count = min(count, counts[i])
			}
		}
		return language.ComputeIDF(total+1, count) / language.ComputeIDF(max(total, minIDFItemCount)+1, 1)
	}, nil
}
