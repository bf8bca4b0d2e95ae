package rank

import (
	"slices"

	"github.com/lore/lore/search/internal/cache"
	"github.com/lore/lore/search/internal/query"
	"github.com/lore/lore/search/internal/segment"
)

// A Filter selects documents. The zero Filter selects all.
type Filter struct {
	Tags          [][]string // a document needs one tag of every group
	Without       []string   // and none of these
	Since, Before string     // a date or a prefix of one; Since is inclusive, Before is not; either excludes undated documents
}

// A selection marks, by document number, the documents that may be hits.
type selection []bool

// selectDocuments selects the live documents that pass both the filter and a query's operators.
func selectDocuments(v *cache.View, f Filter, q query.Query) selection {
	since := max(segment.ParseDate(f.Since), q.Since)
	before := query.SelectEarlier(segment.ParseDate(f.Before), q.Before)
	selected := selection(slices.Clone(v.Listed))
	if since != 0 || before != 0 {
		for n, d := range v.Docs {
			selected[n] = selected[n] && d.Date >= since && (before == 0 || d.Date != 0 && d.Date < before)
		}
	}
	for _, group := range slices.Concat(f.Tags, q.Tags) {
		selected.keepMatches(v, [][]segment.Entry{lookUpTags(v, group)})
	}
	selected.dropMatches(v, [][]segment.Entry{lookUpTags(v, slices.Concat(f.Without, q.Without))})
	return selected
}

// keepMatches restricts s to the documents that contain the phrase words.
func (s selection) keepMatches(v *cache.View, words [][]segment.Entry) {
	kept := make(selection, len(s))
	kept.setMatches(v, words, true)
	for n := range s {
		s[n] = s[n] && kept[n]
	}
}

// dropMatches removes from s the documents that contain the phrase words.
func (s selection) dropMatches(v *cache.View, words [][]segment.Entry) { s.setMatches(v, words, false) }

func (s selection) setMatches(v *cache.View, words [][]segment.Entry, selected bool) {
	if len(words) != 1 {
		v.VisitPhrase(words, func(n int) { s[n] = selected })
		return
	}
	for i := range words[0] {
		for p := range words[0][i].Postings {
			s[p.Doc] = selected
		}
	}
}

func (s selection) countSelected() (n int) {
	for _, selected := range s {
		if selected {
			n++
		}
	}
	return n
}

func (s selection) listDocuments() []int32 {
	docs := make([]int32, 0, s.countSelected())
	for n, selected := range s {
		if selected {
			docs = append(docs, int32(n))
		}
	}
	return docs
}

// lookUpTags returns the dictionary entries of tags.
func lookUpTags(v *cache.View, tags []string) (found []segment.Entry) {
	for _, tag := range tags {
		v.Scan(segment.Tags, tag, func(e segment.Entry) {
			if e.Word == tag {
				found = append(found, e)
			}
		})
	}
	return found
}
