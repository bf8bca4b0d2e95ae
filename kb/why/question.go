package why

import (
	"cmp"
	"context"
	"slices"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// extraPassages are retrieved beyond the limit, to replace those that are merged with others.
const extraPassages = 24

// answerQuestion answers a question in words with ranked evidence.
func (b *answerBuilder) answerQuestion(ctx context.Context) error {
	limit := cmp.Or(b.options.Filter.Limit, DefaultLimit)
	result, err := b.sources.Query(ctx, catalog.Request{
		Texts: append([]string{b.answer.Question}, b.options.Expansions...), Selection: b.selection,
		Method: search.Question, LexicalOnly: b.options.LexicalOnly, Limit: limit + extraPassages,
	})
	if err != nil {
		return err
	}
	b.answer.Certainty, b.answer.Corrected, b.answer.Absent = FoundNearest, result.Corrected, result.Absent
	if result.RerankedCount > 0 {
		b.answer.MatchedBy = Semantic
	}
	claims, err := b.quoteHits(ctx, result.Hits, limit)
	if err != nil || len(claims) == 0 {
		return err
	}
	b.answer.Claims = claims[:min(len(claims), limit)]
	return b.buildTrail(ctx, claims[0].Item)
}

// quoteHits returns the claims for hits: one for each item, and one for duplicate passages. The items that the question names
// come first. A superseded item is replaced by its successor.
func (b *answerBuilder) quoteHits(ctx context.Context, hits []search.Hit, limit int) ([]Claim, error) {
	var ranking rankedClaims
	add := func(item record.Item) error {
		successors, err := b.followLinks(ctx, []record.Item{item}, func(it record.Item) []string { return it.SupersededBy })
		if err != nil {
			return err
		}
		current := selectActive(successors)[0]
		if i := slices.IndexFunc(hits, func(h search.Hit) bool { return h.ID == current.ID }); i >= 0 {
			ranking.add(quotePassage(current, hits[i].Passage), limit)
		} else {
			ranking.add(QuoteItem(current), limit)
		}
		return nil
	}
	for _, item := range b.mentionedItems {
		if err := add(item); err != nil {
			return nil, err
		}
	}
	items, err := b.sources.LoadItems(ctx, catalog.CollectRefs(hits))
	for _, item := range items {
		if err := add(item); err != nil {
			return nil, err
		}
	}
	return ranking.claims, err
}

// answerItem answers with whatever has replaced item, or else with item itself.
func (b *answerBuilder) answerItem(ctx context.Context, item record.Item) error {
	successors, err := b.followLinks(ctx, []record.Item{item}, func(it record.Item) []string { return it.SupersededBy })
	if err != nil {
		return err
	}
	for _, current := range selectActive(successors) {
		b.answer.Claims = append(b.answer.Claims, QuoteItem(current))
	}
	discussion, err := b.quoteDiscussions(ctx, []record.Item{item}, "")
	if err != nil {
		return err
	}
	b.answer.Claims = append(b.answer.Claims, discussion...)
	return b.buildTrail(ctx, b.answer.Claims[0].Item)
}

// buildTrail adds to the trail what item replaced, and the commits or entries that refer to it.
func (b *answerBuilder) buildTrail(ctx context.Context, item record.Item) error {
	if _, err := b.traceSupersession(ctx, item); err != nil {
		return err
	}
	switch {
	case item.Hash != "":
		return b.appendCitingItems(ctx, item)
	case item.Traits.ReadOnly:
		return nil
	}
	return b.appendRelatedCommits(ctx, b.answer.Question, item)
}
