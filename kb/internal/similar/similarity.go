package similar

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/lore/lore/search"
)

const (
	// sameSubjectScore is the score of two different words from one subject. A shared rare word scores 1.
	sameSubjectScore = 0.5
	// weakSubjectScore applies if neither statement has a second word from that subject, since a single word may be ambiguous.
	weakSubjectScore = 0.3
	// derivationScore is the score of synonyms, of a tool and its purpose, and of a word and its derivative.
	derivationScore = 0.7
	// verbFactor discounts a shared main verb or number, which does not imply a shared subject.
	verbFactor = 0.6
	// minSharedWeight is the threshold for a non-zero similarity. One related pair or one common word is below it.
	minSharedWeight = 0.55
	// typicalPairCount is the number of word pairs in two short sentences. Above it, related words are discounted.
	typicalPairCount = 64
	// rejectionBoost raises the score of a rejection, which is costly to miss and rarely shares wording.
	rejectionBoost = 1.25
	// proposalBoost raises it further if the later statement is imperative. It applies only above minSharedWeight.
	proposalBoost = 1.4
	// minWeight is a lower bound on a statement's weight, so that one word does not match a short title.
	minWeight = 4
	// minRootLength is the minimum length of a word that is treated as the root of a longer one.
	minRootLength = 4
)

// ComputeSimilarity returns the topical similarity of earlier and later, from 0 to 1. It is the cosine of their terms: a shared word is
// weighted by getIDF (from 0 to 1), and related words get a partial score.
func ComputeSimilarity(earlier, later *Statement, getIDF func(word string) float64) float64 {
	c := alignStatements(earlier, later)
	var sharedWeight float64
	for _, t := range later.distinct {
		if o := c.later.partner[t.key]; o != nil && t.isContent() && o.isContent() {
			idfWeight := getIDF(later.text[t.Start:t.End])
			if search.Stem(t.text) != search.Stem(o.text) {
				idfWeight *= derivationScore
			}
			weight := min(t.getEffectiveWeight(), earlier.getTopicWeight(o)) * idfWeight
			if (t == later.verb || o == earlier.verb) && !earlier.rejection || t.isQuantity() {
				weight *= verbFactor
			}
			sharedWeight += weight
		}
	}
	lengthPenalty := max(1, float64(len(c.earlier.unmatched)*len(c.later.unmatched))/typicalPairCount)
	relatedTerms := c.pairRelatedTerms()
	for _, t := range c.earlier.unmatched {
		if pair, found := relatedTerms[t]; found {
			sharedWeight += min(earlier.getTopicWeight(t), pair.getEffectiveWeight()) * pair.similarity / lengthPenalty
		}
	}
	if earlier.rejection && !later.rejection {
		sharedWeight *= rejectionBoost
	}
	if sharedWeight < minSharedWeight {
		return 0
	}
	if earlier.rejection && !later.rejection && later.imperative {
		sharedWeight *= proposalBoost
	}
	var weight float64
	for _, t := range earlier.distinct {
		weight += earlier.getTopicWeight(t)
	}
	return min(1, sharedWeight/math.Sqrt(max(weight, minWeight)*max(later.weight, minWeight)))
}

// getTopicWeight returns the weight of t for the topic of s. In a rejection, terms outside the proposal are discounted.
func (s *Statement) getTopicWeight(t *term) float64 {
	if s.rejection && !slices.ContainsFunc(s.proposal, func(p term) bool { return p.key == t.key }) {
		return t.weight * asideFactor
	}
	return t.getEffectiveWeight()
}

// A relatedTerm is a term of the later statement, with its similarity to a term of the earlier one.
type relatedTerm struct {
	*term
	similarity float64
}

// pairRelatedTerms pairs the unmatched terms by similarity. The result is keyed by the earlier term.
func (c *comparison) pairRelatedTerms() map[*term]relatedTerm {
	if len(c.earlier.unmatched)*len(c.later.unmatched) > maxFuzzyPairs {
		return nil
	}
	pairs := map[*term]relatedTerm{}
	for _, t := range c.later.unmatched {
		var closest *term
		var bestSimilarity float64
		for _, o := range c.earlier.unmatched {
			if similarity := c.scoreRelatedness(o, t); similarity > bestSimilarity && pairs[o].term == nil {
				closest, bestSimilarity = o, similarity
			}
		}
		if closest != nil {
			pairs[closest] = relatedTerm{t, bestSimilarity}
		}
	}
	return pairs
}

func (c *comparison) scoreRelatedness(a, b *term) float64 {
	if len(a.key) > len(b.key) {
		a, b = b, a
	}
	switch {
	case a.dimension != "" || b.dimension != "":
		return 0
	case isDerivative(b.key, a.key), a.purpose == b.key, b.purpose == a.key:
		return derivationScore
	case a.subjects&b.subjects&(c.earlier.subjects|c.later.subjects) != 0, a.choice != 0 && a.choice == b.choice:
		return sameSubjectScore
	case a.subjects&b.subjects != 0, startsWithHan(a.text) && strings.ContainsAny(a.text, b.text): // a Han character is a root
		return weakSubjectScore
	}
	return 0
}

// isDerivative reports whether long is root with a suffix ("renderer") or a preceding word ("soft delete").
func isDerivative(long, root string) bool {
	const maxSuffixLength = 3
	return len(root) >= minRootLength && (strings.HasPrefix(long, root) && len(long)-len(root) <= maxSuffixLength ||
		strings.HasSuffix(long, " "+root))
}

// subjectSet is a bit set of the lines of words/subjects.txt.
type subjectSet uint64

// collectSubjects returns the subjects that match at least one of terms, and those that match at least two.
func collectSubjects(terms []*term) (matched, confirmed subjectSet) {
	for _, t := range terms {
		matched, confirmed = matched|t.subjects, confirmed|matched&t.subjects
	}
	return matched, confirmed
}

// ExpandQuery returns a query expansion for s: the synonyms and purposes of its terms, and the vocabulary of its subjects.
func (s *Statement) ExpandQuery() string {
	const maxExpandedTerms = 24 // a longer text matches too many subjects
	if len(s.distinct) > maxExpandedTerms {
		return ""
	}
	var lists []string
	for _, t := range s.distinct {
		if t.isContent() {
			lists = append(lists, getLexicon().synonyms[t.key], t.purpose)
		}
	}
	matched, _ := collectSubjects(s.distinct)
	for set := uint64(matched); set != 0; set &= set - 1 {
		lists = append(lists, getLexicon().vocabularies[bits.TrailingZeros64(set)])
	}
	return strings.TrimSpace(strings.Join(lists, " "))
}
