package rank

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"

	"github.com/lore/lore/search/internal/cache"
	"github.com/lore/lore/search/internal/segment"
	"github.com/lore/lore/search/internal/spell"
)

// A Month is a candidate month and the number of hits in it.
type Month struct {
	Month string // YYYY-MM
	Count int
}

// monthScores maps a month to how well its index file matches the query, from 0 to 1.
type monthScores map[segment.Date]float32

func scoreMonths(v *cache.View, terms []*term) monthScores {
	months := monthScores{}
	var totalWeight float32
	for _, c := range terms {
		if c.idfWeight == 0 || !c.admitsDocument || len(c.Word) == 1 { // a single letter matches every month
			continue
		}
		totalWeight += c.idfWeight
		for month, count := range countIndexMatches(v, c) {
			months[month] += c.idfWeight * saturate(count) / (saturation + 1)
		}
	}
	for month := range months {
		months[month] /= totalWeight
	}
	return months
}

// countIndexMatches counts, by month, the index words that match c. A fuzzy match counts as the fraction of its letters that the query
// has.
func countIndexMatches(v *cache.View, c *term) map[segment.Date]float32 {
	// Counts are integer percentages, so that the order of addition cannot affect the result.
	const whole = 100
	percent := map[segment.Date]int{}
	pattern := c.Word
	if strings.HasPrefix(c.Word, c.Term) {
		pattern = c.Term
	}
	words := findIndexWords(v, c, pattern)
	addMatches := func(e segment.Entry, weightPercent int) {
		for p := range e.Postings {
			if d := v.Docs[p.Doc]; d.IsLive() {
				percent[d.Date] += weightPercent * p.Body
			}
		}
	}
	for _, e := range words.exact {
		addMatches(e, whole)
	}
	for _, match := range fuzzy.FindFromNoSort(pattern, words.fuzzyCandidates) {
		addMatches(words.fuzzyCandidates[match.Index], whole*len(pattern)/len(match.Str))
	}
	counts := make(map[segment.Date]float32, len(percent))
	for month, n := range percent {
		counts[month] = float32(n) / whole
	}
	return counts
}

// indexWords is a fuzzy.Source.
type indexWords []segment.Entry

func (w indexWords) Len() int            { return len(w) }
func (w indexWords) String(i int) string { return w[i].Word }

// findIndexWords partitions the index words with the prefix of pattern into exact matches of c, and candidates for a fuzzy match,
// which are at most twice as long as pattern.
func findIndexWords(v *cache.View, c *term, pattern string) (words struct{ exact, fuzzyCandidates indexWords }) {
	spellings := map[string]bool{}
	for _, e := range slices.Concat(c.variants[0].words...) {
		spellings[e.Word] = true
	}
	completed := slices.ContainsFunc(c.variants, func(r variant) bool { return r.prefix != "" })
	letters := spell.Letters(pattern)
	v.Scan(segment.OutlineWords, getStablePrefix(pattern), func(e segment.Entry) {
		if spellings[e.Word] || completed && strings.HasPrefix(e.Word, c.Word) {
			words.exact = append(words.exact, e)
		} else if len(pattern) <= len(e.Word) && len(e.Word) <= 2*len(pattern) && spell.Letters(e.Word).Contains(letters) {
			words.fuzzyCandidates = append(words.fuzzyCandidates, e)
		}
	})
	return words
}

// groupHits counts hits by month, in descending order of the months' scores. Months without a score are included last, so that no hit
// is hidden.
func (months monthScores) groupHits(v *cache.View, hits []int32) []Month {
	counts := countByPeriod(v, hits, segment.Date.Month)
	delete(counts, 0)
	order := slices.SortedFunc(maps.Keys(counts), func(a, b segment.Date) int {
		return cmp.Or(cmp.Compare(months[b], months[a]), cmp.Compare(b, a))
	})
	groups := make([]Month, len(order))
	for i, month := range order {
		groups[i] = Month{month.String(), counts[month]}
	}
	return groups
}
