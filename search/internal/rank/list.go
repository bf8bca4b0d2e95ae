package rank

import (
	"maps"
	"slices"
	"strings"

	"github.com/lore/lore/search/internal/cache"
	"github.com/lore/lore/search/internal/query"
	"github.com/lore/lore/search/internal/segment"
)

// A Ref locates a document.
type Ref struct {
	ID, Path          string
	Line              int
	Date, Time, Title string
	Payload, Body     string // "" unless the document has a Payload
}

// A Count is the number of documents that share a key.
type Count struct {
	Key string
	N   int
}

func newRef(v *cache.View, n int32, d *segment.Document) Ref {
	// Cloned, so that a long list does not keep every body in memory.
	ref := Ref{ID: strings.Clone(d.ID), Path: v.Path(int(n)), Line: d.Line}
	ref.Date, ref.Time, ref.Title = strings.Clone(d.Date), strings.Clone(d.Time), strings.Clone(d.Title)
	if d.Payload != "" {
		ref.Payload, ref.Body = d.Payload, d.Body
	}
	return ref
}

// List returns a page of the documents that pass f, newest first.
func List(v *cache.View, f Filter, offset, limit int) []Ref {
	docs := selectDocuments(v, f, query.Query{}).listDocuments()
	offset = min(max(offset, 0), len(docs))
	if limit > 0 {
		limit = offset + min(limit, len(docs))
	}
	docs = selectTop(docs, limit, func(a, b int32) int { return v.CompareRecency(int(a), int(b)) })[offset:]
	refs := make([]Ref, len(docs))
	for i, n := range docs {
		d := v.Document(int(n))
		refs[i] = newRef(v, n, &d)
	}
	return refs
}

// selectTop returns the first limit of docs under order, sorted, or all of them if limit is 0.
func selectTop(docs []int32, limit int, order func(a, b int32) int) []int32 {
	if limit <= 0 || limit > len(docs) {
		limit = len(docs)
	}
	kept := make([]int32, 0, min(2*limit, len(docs)))
	truncate := func() {
		slices.SortFunc(kept, order)
		kept = kept[:min(limit, len(kept))]
	}
	full := false
	// Iterate backwards, since higher numbers are mostly newer, and newer documents win ties.
	for _, n := range slices.Backward(docs) {
		if full && order(n, kept[limit-1]) > 0 {
			continue
		}
		if kept = append(kept, n); len(kept) == 2*limit {
			truncate()
			full = true
		}
	}
	truncate()
	return kept
}

// CountByDay counts the documents that pass f by date, newest first and undated last.
func CountByDay(v *cache.View, f Filter) []Count {
	counts := countByPeriod(v, selectDocuments(v, f, query.Query{}).listDocuments(), func(d segment.Date) segment.Date { return d })
	days := make([]Count, 0, len(counts))
	for _, date := range slices.Backward(slices.Sorted(maps.Keys(counts))) {
		days = append(days, Count{date.String(), counts[date]})
	}
	return days
}

// countByPeriod counts docs by period. Adjacent documents mostly share a period, so it counts runs.
func countByPeriod(v *cache.View, docs []int32, period func(segment.Date) segment.Date) map[segment.Date]int {
	counts := map[segment.Date]int{}
	for len(docs) > 0 {
		current, run := period(v.Docs[docs[0]].Date), 1
		for run < len(docs) && period(v.Docs[docs[run]].Date) == current {
			run++
		}
		counts[current] += run
		docs = docs[run:]
	}
	return counts
}

// Tags returns the tags in use that start with prefix, sorted.
func Tags(v *cache.View, prefix string) []Count {
	counts := map[string]int{}
	v.Scan(segment.Tags, prefix, func(e segment.Entry) {
		if n := countLive(v, e); n > 0 {
			counts[e.Word] += n
		}
	})
	tags := make([]Count, 0, len(counts))
	for _, tag := range slices.Sorted(maps.Keys(counts)) {
		tags = append(tags, Count{tag, counts[tag]})
	}
	return tags
}

func countLive(v *cache.View, entries ...segment.Entry) (n int) {
	for _, e := range entries {
		for p := range e.Postings {
			if v.Docs[p.Doc].IsLive() {
				n++
			}
		}
	}
	return n
}

// Frequencies returns how many documents hold each term.
func Frequencies(v *cache.View, terms []string) []int {
	counts := make([]int, len(terms))
	countedFor := make([]int32, len(v.Docs)) // by document: the last term that it was counted for, from 1
	for i, term := range terms {
		for _, e := range lookUpStem(v, term) {
			for p := range e.Postings {
				if v.Listed[p.Doc] && countedFor[p.Doc] != int32(i+1) {
					countedFor[p.Doc] = int32(i + 1)
					counts[i]++
				}
			}
		}
	}
	return counts
}
