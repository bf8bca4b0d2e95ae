package why

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/source/commits"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

const (
	maxCommits    = 5
	maxCommitHits = 40
	// A message is about a subject if it has this fraction of its terms: two of two, or two of three.
	minSubjectCoverage = 0.66
)

// QuoteItem returns the claim for all of item. A read-only item has no fields, so its text is quoted.
func QuoteItem(item record.Item) Claim {
	c := newClaim(item)
	if item.Traits.ReadOnly {
		c.Quote, c.QuoteLine, c.Section = language.TruncateAtBoundary(item.Fields.Prose, 2*maxQuoteBytes), item.Line, item.Section
	}
	return c
}

// convertCommits returns the items of the commits in log that pass the date filter, without duplicate messages.
func (b *answerBuilder) convertCommits(ctx context.Context, log []git.Commit) ([]record.Item, error) {
	items := make([]record.Item, len(log))
	var err error
	for i, c := range log {
		if items[i], err = b.sources.Relate(ctx, b.CommitReader().Item(c)); err != nil {
			return nil, err
		}
	}
	seenMessages := map[string]bool{}
	return slices.DeleteFunc(items, func(it record.Item) bool {
		repeated := seenMessages[it.Text]
		seenMessages[it.Text] = true
		return repeated || it.Date < b.options.Filter.Since || b.options.Filter.Before != "" && it.Date >= b.options.Filter.Before
	}), err
}

// appendRelatedCommits adds the commits that an item cites, that name it, or that have most of the words of its title or of the question.
func (b *answerBuilder) appendRelatedCommits(ctx context.Context, question string, item record.Item) error {
	for _, hash := range commits.FindCitedHashes(item.Fields.Evidence) {
		if cited, err := b.sources.Show(ctx, hash); err == nil && cited.Hash != "" { // or it is of another repository
			b.appendTrailEvents(cited)
		}
	}
	subjects, names := []string{extractSubject(question)}, []string{item.ID}
	if title := extractSubject(item.Title); strings.Contains(title, " ") {
		subjects = append(subjects, title)
	}
	if item.Layer == record.Decision {
		names = append(names, path.Base(item.Path))
	}
	words := language.Fold(strings.Join(slices.Concat(names, subjects), " "))
	found, err := b.sources.Search(ctx, catalog.Query{
		Text: language.TruncateAtBoundary(words, maxClaimBytes), LexicalOnly: true,
		Filter: catalog.Filter{Layer: commits.Definition.Layer, Limit: maxCommitHits},
	})
	if err != nil {
		return err
	}
	hits := found.Hits
	for i := range hits {
		hits[i].Score = scoreRelevance(hits[i].Text, subjects, names)
	}
	hits = slices.DeleteFunc(hits, func(h catalog.Hit) bool { return h.Score < minSubjectCoverage })
	slices.SortStableFunc(hits, func(a, b catalog.Hit) int { return cmp.Compare(b.Score, a.Score) })
	for _, hit := range slices.Backward(hits[:min(len(hits), maxCommits)]) {
		b.appendTrailEvents(hit.Item)
	}
	return nil
}

// extractSubject returns the search terms of query, without its operators and stop words.
func extractSubject(query string) string {
	var words []string
	marks := search.Mark(query, query+" ")
	for _, t := range search.Tokens(query) {
		if !t.Stop && slices.ContainsFunc(marks, func(m search.Span) bool { return m.Start <= t.Start && t.End <= m.End }) {
			words = append(words, query[t.Start:t.End])
		}
	}
	return strings.Join(words, " ")
}

// scoreRelevance returns the largest fraction of a subject's terms that message contains, plus 1 if it contains one of names.
func scoreRelevance(message string, subjects, names []string) (score float64) {
	messageTerms := language.ExtractTerms(message)
	for _, subject := range subjects {
		terms := language.ExtractTerms(subject)
		score = max(score, float64(terms.CountShared(messageTerms))/float64(max(len(terms), 1)))
	}
	if slices.ContainsFunc(names, func(name string) bool { return name != "" && strings.Contains(message, name) }) {
		score++
	}
	return score
}

// appendCitingItems adds to the trail the items of the base that cite commit.
func (b *answerBuilder) appendCitingItems(ctx context.Context, commit record.Item) error {
	found, err := b.searchBase(ctx, `"`+commit.ID+`"`, maxCommits)
	for _, hit := range found.Hits {
		if commits.IsCitedIn(hit.Text, commit.Hash) {
			b.appendTrailEvents(hit.Item)
		}
	}
	return err
}
