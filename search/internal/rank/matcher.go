package rank

import (
	"bytes"

	"github.com/lore/lore/search/internal/analysis"
)

// A matcher finds a query's terms in text, by the spellings that the index has for them.
type matcher struct {
	terms             []*term // those that match any document, in query order
	matchesBySpelling map[string][]termMatch
	prefixes          []prefix // of the word being typed, and of an identifier that it ends
	totalWeight       float32
}

// A termMatch is the term that a spelling matches, and the weight of that match.
type termMatch struct {
	termIndex int
	weight    float32
}

type prefix struct {
	text []byte
	termMatch
}

// A match is an occurrence of a term in a text.
type match struct {
	termMatch
	analysis.Span
	position int
}

func newMatcher(terms []*term) *matcher {
	m := &matcher{matchesBySpelling: map[string][]termMatch{}}
	for _, c := range terms {
		if c.idfWeight == 0 {
			continue
		}
		for _, r := range c.variants {
			m.addVariant(r, termMatch{len(m.terms), c.idfWeight * min(r.weight/c.variants[0].weight, 1) / float32(max(len(r.words), 1))})
		}
		m.terms = append(m.terms, c)
		m.totalWeight += c.idfWeight
	}
	return m
}

func (m *matcher) addVariant(r variant, s termMatch) {
	if r.prefix != "" {
		m.prefixes = append(m.prefixes, prefix{[]byte(r.prefix), s})
	}
	for _, word := range r.words {
		for _, e := range word {
			known := m.matchesBySpelling[e.Word]
			if len(known) == 0 || known[len(known)-1].termIndex != s.termIndex {
				m.matchesBySpelling[e.Word] = append(known, s)
			}
		}
	}
}

func (m *matcher) findMatches(text string) (found []match) {
	analysis.Scan(text, func(w analysis.Word) {
		for _, s := range m.matchesBySpelling[string(w.Text)] {
			found = append(found, match{s, w.Span, w.Position})
		}
		for _, p := range m.prefixes {
			if bytes.HasPrefix(w.Text, p.text) && !analysis.IsEnglishStopWord(string(w.Text)) {
				found = append(found, match{p.termMatch, w.Span, w.Position})
			}
		}
	})
	return found
}

// findBestWindow returns the matches in the window of windowWords with the highest total weight, and that weight. The first window
// wins a tie.
func (m *matcher) findBestWindow(matches []match) (window []match, best float32) {
	weights := make([]float32, len(m.terms))
	for i, start := range matches {
		var sum float32
		end := i
		for ; end < len(matches) && matches[end].position < start.position+windowWords; end++ {
			if next := matches[end]; next.weight > weights[next.termIndex] {
				sum += next.weight - weights[next.termIndex]
				weights[next.termIndex] = next.weight
			}
		}
		if sum > best*(1+roundingTolerance) {
			best, window = sum, matches[i:end]
		}
		for _, seen := range matches[i:end] {
			weights[seen.termIndex] = 0
		}
	}
	return window, best
}

// roundingTolerance is the relative tolerance for sums that differ only by floating-point rounding.
const roundingTolerance = 1e-4

// scoreAdjacency sums, over consecutive query terms that are also adjacent in one of fields, the weight of the more frequent term.
func (m *matcher) scoreAdjacency(fields ...[]match) float32 {
	isAdjacent := make([]bool, len(m.terms)) // whether term i is adjacent to term i-1
	for _, matches := range fields {
		for i, a := range matches {
			for _, b := range matches[i+1:] {
				if b.position > a.position+adjacentWords {
					break
				}
				if a.Span != b.Span && (b.termIndex == a.termIndex+1 || b.termIndex == a.termIndex-1) {
					isAdjacent[max(a.termIndex, b.termIndex)] = true
				}
			}
		}
	}
	var total float32
	for i, near := range isAdjacent {
		if near {
			total += min(m.terms[i-1].idfWeight, m.terms[i].idfWeight)
		}
	}
	return total
}

// scoreProximity returns the bonus for query terms that are close together in head or body.
func (m *matcher) scoreProximity(head, body []match) float32 {
	_, inHead := m.findBestWindow(head)
	_, inBody := m.findBestWindow(body)
	return windowBonus*max(inHead, inBody) + adjacentBonus*m.scoreAdjacency(head, body)
}
