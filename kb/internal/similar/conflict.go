package similar

import (
	"slices"
	"strings"
)

const (
	// minConflictCoverage is the coverage below which two statements are assumed to have different subjects.
	minConflictCoverage = 0.5
	// minSingleWordCoverage is the coverage that both statements need if they share only one word.
	minSingleWordCoverage = 0.45
	// oneWordWeight is the unmatched weight that is tolerated when one statement negates the other.
	oneWordWeight = weightName
)

func isAnyTerm(*term) bool     { return true }
func isWord(t *term) bool      { return !t.isQuantity() }
func isInSubject(t *term) bool { return t.isSubject && !t.isQuantity() }
func isLabel(t *term) bool     { return t.dimension == dimLabel }
func isSpecific(t *term) bool  { return t.isName || t.choice != 0 || t.dimension != "" }

func isInScope(t *term) bool {
	return (t.preposition == roleFor || t.preposition == roleIn) && !t.isQuantity()
}

// bothHaveUnmatched reports whether each statement has an unmatched term that satisfies keep.
func (c *comparison) bothHaveUnmatched(keep func(*term) bool) bool {
	return len(c.earlier.filterUnmatched(keep)) > 0 && len(c.later.filterUnmatched(keep)) > 0
}

// computeMinUnmatchedWeight returns the smaller unmatched weight of the two statements. It is 0 if one contains the other.
func (c *comparison) computeMinUnmatchedWeight(keep func(*term) bool) float64 {
	return min(c.earlier.sumUnmatchedWeight(keep), c.later.sumUnmatchedWeight(keep))
}

// hasDifferentSubject reports whether the subjects differ, or the later one is more specific ("admin sessions" after "sessions").
func (c *comparison) hasDifferentSubject() bool {
	return c.bothHaveUnmatched(isInSubject) || c.bothHaveUnmatched(isLabel) ||
		len(c.later.filterUnmatched(isInSubject)) > 0 && c.later.narrowsSubject(&c.earlier)
}

// narrowsSubject reports whether s adds a modifier to the subject of other.
func (s *side) narrowsSubject(other *side) bool {
	for i := 0; i+1 < len(s.terms); i++ {
		t, next := &s.terms[i], s.partner[s.terms[i+1].key]
		if t.isSubject && t.isContent() && s.partner[t.key] == nil && next != nil && next.isSubject && s.terms[i+1].isSubject {
			return len(other.filterUnmatched(isInSubject)) == 0
		}
	}
	return false
}

// isConflict reports whether the statements are mutually exclusive.
func (c *comparison) isConflict() bool {
	if c.earlier.question || c.later.question || !c.hasSufficientOverlap() {
		return false
	}
	if c.isDisplacement() {
		return true
	}
	if max(c.earlier.computeWordCoverage(), c.later.computeWordCoverage()) < minConflictCoverage {
		return false
	}
	return c.excludeUnchosen().hasContradiction()
}

// excludeUnchosen returns a copy of c without the discarded alternatives, since rejecting two different options is no conflict.
func (c *comparison) excludeUnchosen() *comparison {
	chosen := *c
	for _, s := range []*side{&chosen.earlier, &chosen.later} {
		s.unmatched = slices.DeleteFunc(slices.Clone(s.unmatched), func(t *term) bool { return t.unchosen })
	}
	return &chosen
}

// hasContradiction reports whether two similar statements differ in value, choice, polarity or order.
func (c *comparison) hasContradiction() bool {
	if c.hasDifferentSubject() {
		return c.hasRivalChoices()
	}
	return c.hasDifferentChoice() || !c.bothHaveUnmatched(isInScope) &&
		(c.hasDifferentValue() || c.hasOppositePolarity() || c.hasOppositeOrder() || c.isWithdrawal())
}

// hasSufficientOverlap excludes an incidental mention, and a single shared word unless both statements are short.
func (c *comparison) hasSufficientOverlap() bool {
	minCoverage := min(c.earlier.computeWordCoverage(), c.later.computeWordCoverage())
	if c.sharedWeight < 2*weightPart {
		return c.sharedWeight >= weightWord && minCoverage >= minSingleWordCoverage
	}
	return minCoverage >= minConflictCoverage/2
}

// computeWordCoverage returns the coverage of s without its unmatched numbers and names, which may be the conflict itself.
func (s *side) computeWordCoverage() float64 {
	return s.coverage * s.weight / max(s.weight-min(s.sumUnmatchedWeight(isSpecific), 2*weightName), weightWord)
}

// hasDifferentValue detects differing quantities: "expires after 15 minutes" and "expires after an hour".
func (c *comparison) hasDifferentValue() bool {
	tolerance := 0.0
	if !c.hasSameFirstWord() { // a paraphrase may contain one extra word
		tolerance = weightWord
	}
	if c.computeMinUnmatchedWeight(isWord) > tolerance ||
		max(c.earlier.sumUnmatchedWeight(isWord), c.later.sumUnmatchedWeight(isWord)) > c.sharedWeight+weightWord {
		return false
	}
	dimensions := map[string]bool{}
	for _, t := range c.earlier.filterUnmatched((*term).isQuantity) {
		dimensions[t.dimension] = true
	}
	sameWords := len(c.earlier.filterUnmatched(isWord))+len(c.later.filterUnmatched(isWord)) == 0
	return slices.ContainsFunc(c.later.filterUnmatched((*term).isQuantity), func(t *term) bool {
		return dimensions[t.dimension] || sameWords && len(dimensions) > 0
	})
}

// hasOppositePolarity detects a negation or an antonym.
func (c *comparison) hasOppositePolarity() bool {
	antonym := c.earlier.hasSharedTerm(func(t, o *term) bool { return t.isAntonym != o.isAntonym && areOpposed(t, o) })
	if !c.earlier.hasSharedTerm(areOpposed) || c.hasSharedNegation() || !antonym && c.earlier.hasNegation() && c.later.hasNegation() {
		return false
	}
	if c.hasSubstitution() && isOneSlot(c.earlier.filterUnmatched(isAnyTerm)) && isOneSlot(c.later.filterUnmatched(isAnyTerm)) &&
		len(c.earlier.unmatched) == len(c.later.unmatched) {
		return false // allowing one thing and forbidding another
	}
	if antonym {
		return c.computeMinUnmatchedWeight(isAnyTerm) <= oneWordWeight &&
			(c.overlap >= minConflictCoverage || c.computeMinUnmatchedWeight(isAnyTerm) == 0) && !c.bothHaveUnmatched((*term).isQuantity)
	}
	return c.computeMinUnmatchedWeight(isAnyTerm) == 0 || c.computeMinUnmatchedWeight(isAnyTerm) <= oneWordWeight && c.overlap >= 0.6
}

// hasSharedNegation reports whether a term that one statement negates is also in the scope of a negation in the other.
func (c *comparison) hasSharedNegation() bool {
	return c.earlier.hasSharedTerm(func(t, o *term) bool {
		return t.isAntonym == o.isAntonym && (t.negated && (o.underNegation || o.negated) || o.negated && t.underNegation)
	})
}

// areOpposed reports whether a and b, which have the same key, have opposite polarity outside asides.
func areOpposed(a, b *term) bool {
	if a.isAside || b.isAside {
		return false
	}
	if a.isAntonym != b.isAntonym {
		return a.negated == b.negated && a.underNegation == b.underNegation // "not enabled" agrees with "disabled"
	}
	return a.negated && !b.negated && !b.underNegation || b.negated && !a.negated && !a.underNegation
}

// hasNegation reports whether s contains a negation, or an unmatched negative word such as "forbidden".
func (s *side) hasNegation() bool {
	return s.negations > 0 || slices.ContainsFunc(s.unmatched, func(t *term) bool { return t.isAntonym })
}

// isDisplacement detects "Y instead of X" paired with a statement that chose X.
func (c *comparison) isDisplacement() bool {
	if c.bothHaveUnmatched(isInSubject) || c.bothHaveUnmatched(func(t *term) bool { return t.preposition == roleFor }) {
		return false
	}
	isDiscarded := func(t, o *term) bool {
		return t.isDisplaced && !t.isAside && !o.negated && !o.underNegation && !o.isAside && !o.isSubject &&
			c.sharedWeight >= t.weight+weightPart
	}
	return max(c.earlier.coverage, c.later.coverage) >= minConflictCoverage &&
		(c.earlier.hasSharedTerm(isDiscarded) || c.later.hasSharedTerm(isDiscarded))
}

// isWithdrawal reports whether the later statement rejects what the earlier one asserts.
func (c *comparison) isWithdrawal() bool {
	if !c.later.rejection || c.earlier.rejection || c.earlier.hasNegation() || len(c.earlier.filterUnmatched(isAnyTerm)) > 0 {
		return false
	}
	return !slices.ContainsFunc(c.later.proposal, func(t term) bool { return c.later.partner[t.key] == nil })
}

// hasRivalChoices detects two listed alternatives, at any position, in otherwise equal statements.
func (c *comparison) hasRivalChoices() bool {
	a, b := c.earlier.filterUnmatched(isAnyTerm), c.later.filterUnmatched(isAnyTerm)
	return len(a) == 1 && len(b) == 1 && a[0].choice != 0 && a[0].choice == b[0].choice &&
		(c.earlier.hasExclusiveVerb() || c.earlier.isEquative())
}

// hasDifferentChoice detects two values for one slot: "built with X" and "built with Y".
func (c *comparison) hasDifferentChoice() bool {
	a, b := c.earlier.filterUnmatched(isWord), c.later.filterUnmatched(isWord)
	if len(a) == 0 || len(b) == 0 || c.earlier.negations != c.later.negations ||
		(c.earlier.hasVerbClass(verbAdditive) || c.later.hasVerbClass(verbAdditive)) && !c.earlier.hasExclusiveVerb() {
		return false
	}
	single := isOneSlot(a) && isOneSlot(b) && a[0] != c.earlier.verb && b[0] != c.later.verb
	if x, y := findAlternatives(a, b); x != nil {
		return x.preposition != roleFor && y.preposition != roleFor && (single || len(a) == 1 || len(b) == 1) &&
			!c.bothHaveUnmatched(func(t *term) bool { return isInScope(t) && t != x && t != y })
	}
	if !single || a[0].preposition == roleFor || b[0].preposition == roleFor || c.earlier.describesEvent() ||
		c.bothHaveUnmatched((*term).isQuantity) {
		return false
	}
	namedA, namedB := slices.ContainsFunc(a, isSpecific), slices.ContainsFunc(b, isSpecific)
	exclusive := c.earlier.hasExclusiveVerb() && c.later.hasExclusiveVerb()
	if a[0].preposition == b[0].preposition && c.earlier.hasVerb && c.overlap >= minConflictCoverage {
		return exclusive && (namedA || namedB || a[0].preposition != "") || namedA && namedB
	}
	return exclusive && namedA && namedB
}

// findAlternatives returns a term of a and a term of b from the same list of choices, or nils.
func findAlternatives(a, b []*term) (x, y *term) {
	byChoice := map[int]*term{}
	for _, t := range a {
		byChoice[t.choice] = t
	}
	for _, t := range b {
		if t.choice != 0 && byChoice[t.choice] != nil {
			return byChoice[t.choice], t
		}
	}
	return nil, nil
}

// isOneSlot reports whether terms form one short contiguous phrase.
func isOneSlot(terms []*term) bool {
	const maxSlotTerms, maxGapBytes = 3, len(" & ")
	for i := 1; i < len(terms); i++ {
		if terms[i].Start > terms[i-1].End+maxGapBytes {
			return false
		}
	}
	return len(terms) <= maxSlotTerms
}

// hasVerbClass reports whether the main verb belongs to one of classes.
func (s *Statement) hasVerbClass(classes verbClass) bool {
	return s.verb != nil && s.verb.verb&classes != 0
}

// hasExclusiveVerb reports whether the main verb admits only one object, as "choose" does.
func (s *Statement) hasExclusiveVerb() bool { return s.hasVerbClass(verbChoosing | verbExclusive) }

// isEquative detects "X is the Y", which assigns X a unique role.
func (s *Statement) isEquative() bool {
	for i := 1; i < len(s.terms); i++ {
		if s.terms[i-1].role == roleBe && (s.terms[i].text == "the" || s.terms[i].text == "our") {
			return true
		}
	}
	return false
}

// describesEvent reports whether s describes a past event. Two events never conflict.
func (s *Statement) describesEvent() bool {
	return s.imperative && s.verb != nil && s.verb.verb&verbChoosing == 0 && strings.HasSuffix(s.verb.text, "ed")
}
