package similar

import (
	"slices"
	"strings"

	"github.com/lore/lore/search"
)

// A side is one statement of a comparison, with its terms aligned to the other statement's.
type side struct {
	*Statement
	partner       map[string]*term // the other statement's term for each shared key
	unmatched     []*term          // content terms that the other statement lacks
	sharedClauses map[int]bool     // indexes of the clauses that share a content term with the other statement
	coverage      float64          // the fraction of its weight that is shared
}

// A comparison holds two statements with aligned terms.
type comparison struct {
	earlier, later side
	sharedWeight   float64 // the weight of the shared terms
	overlap        float64 // Dice's coefficient over weights, from 0 to 1
}

func alignStatements(earlier, later *Statement) *comparison {
	c := &comparison{earlier: newSide(earlier, later), later: newSide(later, earlier)}
	c.alignFuzzy()
	a, b := c.earlier.partitionTerms(), c.later.partitionTerms()
	c.sharedWeight = min(a, b)
	if total := earlier.weight + later.weight; total > 0 {
		c.overlap = (a + b) / total
	}
	return c
}

func newSide(s, other *Statement) side {
	partner := map[string]*term{}
	for _, t := range s.distinct {
		if o := other.byKey[t.key]; o != nil {
			partner[t.key] = o
		}
	}
	return side{Statement: s, partner: partner, sharedClauses: map[int]bool{}}
}

// partitionTerms collects the unmatched terms of s, and returns the weight of the shared ones.
func (s *side) partitionTerms() (shared float64) {
	for _, t := range s.distinct {
		if s.partner[t.key] != nil {
			shared += t.getEffectiveWeight()
			s.sharedClauses[t.clause] = s.sharedClauses[t.clause] || t.isContent()
		} else if t.isContent() {
			s.unmatched = append(s.unmatched, t)
		}
	}
	if s.weight > 0 {
		s.coverage = shared / s.weight
	}
	return shared
}

// getEffectiveWeight returns the weight of t, discounted if it is in an aside.
func (t *term) getEffectiveWeight() float64 {
	if t.isAside {
		return t.weight * asideFactor
	}
	return t.weight
}

// maxFuzzyPairs bounds the quadratic fuzzy alignment. Larger inputs are aligned by key only.
const maxFuzzyPairs = 80 * 80

// alignFuzzy aligns the remaining terms by spelling: "fail over" with "failover", an acronym with its expansion, "rebake" with
// "bake", and a typo with the correct word.
func (c *comparison) alignFuzzy() {
	if len(c.earlier.terms)*len(c.later.terms) > maxFuzzyPairs {
		return
	}
	for _, sides := range [][2]*side{{&c.earlier, &c.later}, {&c.later, &c.earlier}} {
		one, other := sides[0], sides[1]
		for _, t := range one.distinct {
			if one.partner[t.key] != nil || t.dimension != "" || t.isBigram {
				continue
			}
			for i := range other.terms {
				if n := countVariantTerms(t, other.terms[i:]); n > 1 || n == 1 && other.partner[other.terms[i].key] == nil {
					one.partner[t.key] = &other.terms[i]
					other.assignPartner(other.terms[i:i+n], t)
					break
				}
			}
		}
	}
}

func (s *side) assignPartner(candidates []term, partner *term) {
	for _, t := range candidates {
		if t.key != "" && s.partner[t.key] == nil {
			s.partner[t.key] = partner
		}
	}
}

// countVariantTerms returns the number of terms at the start of candidates that form a spelling variant of t.
func countVariantTerms(t *term, candidates []term) int {
	first := &candidates[0]
	if first.key == "" || first.dimension != "" || first.isBigram || first.text[0] != t.text[0] && !strings.HasPrefix(t.text, "re") {
		return 0
	}
	if len(candidates) > 1 && candidates[1].text != "" && strings.HasPrefix(t.text, first.text) &&
		search.Stem(first.text+candidates[1].text) == search.Stem(t.text) {
		return 2
	}
	if t.isName && isAcronym(t.text, candidates) {
		return len(t.text)
	}
	if len(first.text) > 2 && strings.TrimRight(t.text, "0123456789") == first.text { // python3, Python
		return 1
	}
	if !t.isName && !first.isName && (t.key == "re"+first.key || isTypo(t.text, first.text)) {
		return 1
	}
	return 0
}

func isAcronym(letters string, candidates []term) bool {
	if len(letters) < 2 || len(letters) > len(candidates) {
		return false
	}
	for i := range len(letters) {
		if candidates[i].key == "" || candidates[i].text[0] != letters[i] {
			return false
		}
	}
	return true
}

// minTypoLength is the word length from which an edit distance of 1 usually indicates a typo.
const minTypoLength = 7

// isTypo reports whether long equals short with one inserted letter.
func isTypo(long, short string) bool {
	if len(long) != len(short)+1 || len(long) < minTypoLength {
		return false
	}
	i := 0
	for i < len(short) && long[i] == short[i] {
		i++
	}
	return long[i+1:] == short[i:]
}

// hasSharedTerm reports whether any aligned pair of terms satisfies predicate.
func (s *side) hasSharedTerm(predicate func(t, partner *term) bool) bool {
	return slices.ContainsFunc(s.distinct, func(t *term) bool { return s.partner[t.key] != nil && predicate(t, s.partner[t.key]) })
}

// filterUnmatched returns the unmatched terms that satisfy keep, excluding asides and clauses without a shared term.
func (s *side) filterUnmatched(keep func(*term) bool) (rest []*term) {
	for _, t := range s.unmatched {
		if !t.isAside && s.sharedClauses[t.clause] && keep(t) {
			rest = append(rest, t)
		}
	}
	return rest
}

func (s *side) sumUnmatchedWeight(keep func(*term) bool) (weight float64) {
	for _, t := range s.filterUnmatched(keep) {
		weight += t.weight
	}
	return weight
}

// findDifferences returns the spans of the terms that other lacks or has with the opposite polarity.
func (s *side) findDifferences(other *side) (spans []Span) {
	for i := range s.terms {
		t := &s.terms[i]
		partner := s.partner[t.key]
		differs := t.isContent() && (partner == nil || partner.isAntonym != t.isAntonym) ||
			t.role.isNegation() && s.negations != other.negations
		if !differs {
			continue
		}
		if last := len(spans) - 1; last >= 0 && t.Start <= spans[last].End+1 {
			spans[last].End = t.End
		} else {
			spans = append(spans, t.Span)
		}
	}
	return spans
}
