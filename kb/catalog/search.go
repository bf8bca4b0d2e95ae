package catalog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// A Query is a search request.
type Query struct {
	Text   string
	Filter Filter // with Offset and Limit for the hits
	// LexicalOnly leaves the models out, which is fast enough for each keystroke.
	LexicalOnly bool
	Month       string // YYYY-MM: narrows the hits, but not the months
	Typing      bool   // the last word may be unfinished

	AllSources bool // every read-only source is searched, without an "in:" operator in Text
}

// Results are the matching months and items of a search.
type Results struct {
	Months    []Month  `json:"months"`
	Hits      []Hit    `json:"hits"`
	Total     int      `json:"total"`     // hits before the limit
	Corrected string   `json:"corrected"` // the query after typo repair, or ""
	Absent    []string `json:"absent"`    // the words of the query that nothing has

	Warning string `json:"lacking,omitempty"` // what the searched sources lack, as a sentence
}

// A Month is a month whose index matches, with its number of hits.
type Month struct {
	Month string `json:"month"`
	Count int    `json:"count"`
}

// A Hit is an item that matches.
type Hit struct {
	record.Item
	Score       float64 `json:"score"`
	Snippet     string  `json:"snippet"`
	PassageLine int     `json:"passage_line"` // the line of the file at which the best passage starts

	SnippetMarks, TitleMarks []search.Span `json:"-"` // the matched words
}

// CheckQuery returns an error if text is over the size limit for a query.
func CheckQuery(text string) error {
	if len(text) > record.MaxQueryBytes {
		return fmt.Errorf("the query is over the limit of %d KiB; search for its key words", record.MaxQueryBytes>>10)
	}
	return nil
}

// Search ranks the items that match q.
func (s *Snapshot) Search(ctx context.Context, q Query) (Results, error) {
	selection, err := s.Select(q.Filter)
	if err = cmp.Or(CheckQuery(q.Text), err); err != nil {
		return Results{}, err
	}
	query := search.Query{Text: q.Text, Filter: selection.toFilter(), Month: q.Month, Typing: q.Typing}
	if q.Filter.Limit > 0 {
		query.Limit = q.Filter.Offset + q.Filter.Limit
	}
	found, err := s.retrieve(ctx, query, q.LexicalOnly)
	if err != nil {
		return Results{}, err
	}
	results := Results{Total: found.Total, Corrected: found.Corrected, Absent: found.Absent, Warning: s.DescribeGaps()}
	for _, month := range found.Months {
		results.Months = append(results.Months, Month(month))
	}
	results.Hits, err = s.loadHits(ctx, paginate(found.Hits, q.Filter))
	promoteSuccessors(results.Hits)
	return results, err
}

func (s *Snapshot) loadHits(ctx context.Context, found []search.Hit) ([]Hit, error) {
	s.preload(CollectRefs(found))
	hits := make([]Hit, 0, len(found))
	for _, hit := range found {
		item, exists, err := s.LoadItem(ctx, hit.Ref)
		if err != nil {
			return nil, err
		}
		if !exists {
			continue
		}
		line := item.Line
		if item.Layer != record.Log && item.Path != "" {
			line = max(line, item.FirstLine()+hit.Passage.FirstLine)
		}
		if item.Layer == record.Decision && hit.Passage.Text != "" && len(hit.PassageMarks) == 0 {
			hit.Passage.Text = formatOpeningSnippet(item)
		}
		hits = append(hits, Hit{
			Item: item, Score: hit.Score, Snippet: hit.Passage.Text, PassageLine: line, SnippetMarks: hit.PassageMarks, TitleMarks: hit.TitleMarks,
		})
	}
	return hits, nil
}

// promoteSuccessors moves each hit before any that it supersedes. The scores stay in descending order.
func promoteSuccessors(hits []Hit) {
	for old, moves := 0, 0; old < len(hits); old++ {
		if len(hits[old].SupersededBy) == 0 {
			continue
		}
		gap := slices.IndexFunc(hits[old+1:], func(h Hit) bool { return slices.Contains(hits[old].SupersededBy, h.ID) })
		// The bound on moves ends the loop if two items supersede each other.
		if gap < 0 || moves >= len(hits) {
			continue
		}
		successor := hits[old+1+gap]
		successor.Score = hits[old].Score
		copy(hits[old+1:], hits[old:old+1+gap])
		hits[old] = successor
		old, moves = old-1, moves+1
	}
}

// minRelatedScoreRatio is the fraction of an item's score against itself that another item must reach to be related.
const minRelatedScoreRatio = 0.3

// FindRelated returns up to limit items on the same subject, other than those that the item links to already.
func (s *Snapshot) FindRelated(ctx context.Context, item record.Item, limit int) ([]record.Item, error) {
	if item.Layer != record.Log && item.Layer != record.Decision {
		return nil, nil
	}
	linked := slices.Concat([]string{item.ID}, item.Supersedes, item.SupersededBy, item.PromotedTo)
	subject := item.Title + "\n" + strings.Join(item.Keywords, "\n")
	hits, err := s.Retrieve(ctx, Request{
		Texts: []string{subject}, Selection: SelectLayers(record.Log, record.Decision), Method: search.Lexical, Limit: limit + len(linked),
	})
	if err != nil {
		return nil, err
	}
	var related []search.Ref
	for _, hit := range hits {
		if hit.Score >= minRelatedScoreRatio*hits[0].Score && !slices.Contains(linked, hit.ID) && len(related) < limit {
			related = append(related, hit.Ref)
		}
	}
	return s.LoadItems(ctx, related)
}

// CollectRefs returns the Ref of each of hits.
func CollectRefs(hits []search.Hit) []search.Ref {
	refs := make([]search.Ref, len(hits))
	for i, hit := range hits {
		refs[i] = hit.Ref
	}
	return refs
}
