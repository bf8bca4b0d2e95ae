package rank

import (
	"cmp"
	"math"
	"sync"

	"github.com/lore/lore/search/internal/cache"
	"github.com/lore/lore/search/internal/segment"
)

// A scorer accumulates BM25 one term at a time. Each document's sum is taken in query order, so it does not depend on the layout
// of the cache. Its accumulators are separate slices by document number, for cache locality.
type scorer struct {
	*cache.View
	selected     selection // only these are scored, though all count towards document frequency
	accumulators []accumulator
	frequencies  []float32 // term frequencies of the current variant, weighted by field and length
	bestScores   []float32 // the best score of any variant of the current term
	found        []int32   // the documents with a nonzero frequency
	matched      []int32   // the documents with a nonzero best score
	totalWeight  float32   // of all terms so far
	batch        [256]segment.Posting
}

// A accumulator accumulates the score of one document.
type accumulator struct {
	score    float32
	covered  float32 // the weight of the terms that it matches, reduced for a single occurrence in a long body
	admitted bool
}

// scorers is a pool, so that a keystroke does not allocate megabytes.
var scorers = sync.Pool{New: func() any { return new(scorer) }}

func newScorer(v *cache.View, selected selection) *scorer {
	s := scorers.Get().(*scorer)
	if n := len(v.Docs); len(s.accumulators) != n {
		*s = scorer{accumulators: make([]accumulator, n), frequencies: make([]float32, n), bestScores: make([]float32, n)}
		s.found, s.matched = make([]int32, 0, n), make([]int32, 0, n)
	}
	// Clear new memory too: a page that is read before it is written faults twice.
	clear(s.accumulators)
	clear(s.frequencies)
	clear(s.bestScores)
	s.View, s.selected, s.matched, s.totalWeight = v, selected, s.matched[:0], 0
	return s
}

func (s *scorer) release() {
	s.View = nil
	scorers.Put(s)
}

// add scores the term c. A document gets the score of its best variant, and no variant has a higher inverse document frequency
// than the first, which is the word as typed.
func (s *scorer) add(c *term) {
	maxIDF := float32(math.MaxFloat32)
	for _, r := range c.variants {
		if s.countVariant(r, c.Word); len(s.found) == 0 {
			continue
		}
		variantIDF := min(computeIDF(len(s.found), s.Count), maxIDF)
		if c.idfWeight == 0 {
			maxIDF, c.idfWeight = variantIDF, c.weight*r.weight*variantIDF
		}
		s.applyFrequencies(c.weight * r.weight * variantIDF)
	}
	for _, n := range s.matched {
		accumulator, best := &s.accumulators[n], s.bestScores[n]
		accumulator.score += best
		accumulator.covered += min(best, c.idfWeight)
		accumulator.admitted = accumulator.admitted || c.admitsDocument
		s.bestScores[n] = 0
	}
	s.matched = s.matched[:0]
	s.totalWeight += c.idfWeight
}

// applyFrequencies converts the frequencies of the current variant to scores with weight, and resets them.
func (s *scorer) applyFrequencies(weight float32) {
	selected, counts, bestScores, matched := s.selected, s.frequencies, s.bestScores, s.matched
	for _, n := range s.found {
		if selected[n] {
			if bestScores[n] == 0 {
				matched = append(matched, n)
			}
			bestScores[n] = max(bestScores[n], weight*saturate(counts[n]))
		}
		counts[n] = 0
	}
	s.matched, s.found = matched, s.found[:0]
}

func computeIDF(documentCount, all int) float32 {
	return float32(math.Log(1 + (float64(all-documentCount)+0.5)/(float64(documentCount)+0.5)))
}

func saturate(count float32) float32 { return count * (saturation + 1) / (count + saturation) }

// countVariant counts the occurrences of r in every live document, and lists those documents in s.found.
func (s *scorer) countVariant(r variant, typed string) {
	switch {
	case r.prefix != "":
		visitCompletions(s.View, r.prefix, func(e segment.Entry) { s.countWord(&e, typed) })
	case len(r.words) == 1:
		for i := range r.words[0] {
			s.countWord(&r.words[0][i], typed)
		}
	default:
		s.VisitPhrase(r.words, func(n int) { s.addPostings([]segment.Posting{{Doc: n, Body: 1}}, 1) })
	}
}

func (s *scorer) countWord(e *segment.Entry, typed string) {
	weight := float32(inflectionWeight)
	if e.Word == typed {
		weight = 1
	}
	for postings := e.Reader(); postings.More(); {
		s.addPostings(postings.Read(s.batch[:]), weight)
	}
}

// addPostings adds postings to the frequencies with weight. It is the innermost loop of a search.
func (s *scorer) addPostings(postings []segment.Posting, weight float32) {
	counts, lengths, found, perWord := s.frequencies, s.Lengths, s.found, lengthNormalization/s.MeanLength()
	for _, p := range postings {
		length := lengths[p.Doc]
		if length == cache.NotListed {
			continue
		}
		if counts[p.Doc] == 0 {
			found = append(found, int32(p.Doc))
		}
		counts[p.Doc] += titleWeight*(weight*float32(p.Head)) + weight*float32(p.Body)/(1-lengthNormalization+perWord*length)
	}
	s.found = found
}

// listAdmitted returns the documents that are hits.
func (s *scorer) listAdmitted() []int32 {
	for n := range s.accumulators {
		if s.accumulators[n].admitted {
			s.matched = append(s.matched, int32(n))
		}
	}
	return s.matched
}

// compareScores compares documents by descending score, and then newest first.
func (s *scorer) compareScores(a, b int32) int {
	if order := cmp.Compare(s.accumulators[b].score, s.accumulators[a].score); order != 0 {
		return order
	}
	return s.CompareRecency(int(a), int(b))
}
