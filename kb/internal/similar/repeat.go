package similar

import (
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/language"
)

const (
	// minRepeatOverlap is the overlap from which two statements without a conflict are a repeat.
	minRepeatOverlap = 0.7
	// minParaphraseOverlap is that threshold for a paraphrase, which may use synonyms that are not in the lexicon.
	minParaphraseOverlap = 0.55
	// minContainedCoverage is the coverage from which a statement counts as contained in a longer one.
	minContainedCoverage = 0.9
	// minClaimWeight is the minimum shared weight of a repeat. It exceeds that of a two-word subject.
	minClaimWeight = 2.5
	// minRelatedOverlap is the overlap of two shared words in sentences of typical length.
	minRelatedOverlap = 0.2
	// minSingleWordOverlap is the overlap from which a single shared word makes statements related.
	minSingleWordOverlap = 0.28
)

// isRepeat reports whether the later statement restates the earlier one. The caller must have excluded a conflict.
func (c *comparison) isRepeat() bool {
	if c.hasMaterialDifference() {
		return false
	}
	if len(c.earlier.unmatched)+len(c.later.unmatched) == 0 {
		return c.overlap >= minRepeatOverlap
	}
	if c.sharedWeight < minClaimWeight || c.hasSubstitution() || !c.sharesPredicate() {
		return false
	}
	switch {
	case c.later.coverage >= minContainedCoverage:
		return c.earlier.coverage >= 0.4
	case c.earlier.coverage >= minContainedCoverage:
		return c.later.coverage >= 0.5 && !c.hasDifferentSubject()
	case c.hasSameFirstWord():
		return c.overlap >= minRepeatOverlap
	}
	return c.overlap >= minParaphraseOverlap
}

// hasMaterialDifference reports whether a difference that is not a conflict still excludes a repeat.
func (c *comparison) hasMaterialDifference() bool {
	return c.earlier.rejection != c.later.rejection || c.bothHaveUnmatched(isSpecific) || c.hasPolarityMismatch() ||
		c.hasDifferentVerb() || c.isCompletion() ||
		c.isRevision() || differsInOneToken(c.earlier.text, c.later.text) ||
		c.swapsSignificantWords() && c.hasSameFirstWord() && c.hasSameOrder() && !c.later.question
}

// isRevision reports whether the later statement repeats the earlier one to report a change: it adds a second value, or contrasts
// the past with the present.
func (c *comparison) isRevision() bool {
	secondValue := slices.ContainsFunc(c.later.unmatched, func(t *term) bool {
		return t.isQuantity() && !t.isAside && slices.ContainsFunc(c.earlier.distinct, func(o *term) bool { return o.dimension == t.dimension })
	})
	const change language.Phrases = "used to|now|previously|formerly|anymore|no longer|现在|以前|原来"
	return secondValue || len(c.later.unmatched) > 0 && change.OccursIn(c.later.text) && !change.OccursIn(c.earlier.text)
}

// differsInOneToken reports whether earlier and later differ in a single word that term comparison ignores: an operator ("==" and
// "==="), the case of a unit ("Mb" and "MB") or a particle ("log in" and "log out").
func differsInOneToken(earlier, later string) bool {
	earlierWords, laterWords := strings.Fields(strings.TrimRight(earlier, ".")), strings.Fields(strings.TrimRight(later, "."))
	if len(earlierWords) != len(laterWords) {
		return false
	}
	var a, b string
	for i := range earlierWords {
		if earlierWords[i] != laterWords[i] && (i > 0 || !strings.EqualFold(earlierWords[i], laterWords[i])) {
			if a != "" {
				return false
			}
			a, b = earlierWords[i], laterWords[i]
		}
	}
	roleA, roleB := getLexicon().roles[language.NormalizeWord(a)], getLexicon().roles[language.NormalizeWord(b)]
	if roleA != "" && roleB != "" && roleA != roleB {
		return true
	}
	a, b = strings.TrimRight(a, ",;:"), strings.TrimRight(b, ",;:")
	return a != b && language.Fold(a) == language.Fold(b) && (language.Fold(a) == "" || len(a) == len(b) && a[0] == b[0])
}

// isCompletion detects "added a test" after "add a test", which reports that a plan was executed.
func (c *comparison) isCompletion() bool {
	if !c.later.describesEvent() {
		return false
	}
	planned := c.later.partner[c.later.verb.key]
	return planned != nil && !strings.HasSuffix(planned.text, "ed") && !strings.HasSuffix(planned.text, "s")
}

// hasPolarityMismatch reports whether a shared term is affirmed in one statement and negated in the other.
func (c *comparison) hasPolarityMismatch() bool {
	if c.earlier.hasNegation() && c.later.hasNegation() {
		return false
	}
	return c.earlier.addsNegation(&c.later) || c.later.addsNegation(&c.earlier) || c.earlier.hasSharedTerm(areOpposed)
}

// addsNegation reports whether s equals other except for a negative word such as "disabled" or "forbidden".
func (s *side) addsNegation(other *side) bool {
	return len(other.filterUnmatched(isAnyTerm)) == 0 && len(s.filterUnmatched(func(t *term) bool { return t.isAntonym && !t.isSubject })) > 0
}

// hasDifferentVerb reports whether the statements differ only in the action: by two verbs that are not synonyms, by an omitted
// verb, or by "keeps" and "deletes".
func (c *comparison) hasDifferentVerb() bool {
	a, b := c.earlier.unmatched, c.later.unmatched
	if len(a) == 1 && len(b) == 1 && a[0].verb != 0 && b[0].verb != 0 {
		return true
	}
	if verb := c.earlier.verb; slices.Contains(a, verb) && verb.verb != 0 && verb.verb&verbExclusive == 0 &&
		c.hasSameFirstWord() && c.hasSameOrder() {
		return true
	}
	keeps := func(s *side) bool { return s.byKey["keep"] != nil || s.byKey["kept"] != nil }
	deletes := c.earlier.byKey["delet"] != nil || c.later.byKey["delet"] != nil
	return deletes && keeps(&c.earlier) != keeps(&c.later) && len(c.earlier.listSharedQuantities()) == 0
}

// hasSubstitution reports whether one statement replaces a word of the other and keeps its structure. A paraphrase usually
// changes the structure, whereas a single replaced word changes the meaning.
func (c *comparison) hasSubstitution() bool {
	if !c.hasSameFirstWord() && !c.bothHaveUnmatched(isInSubject) {
		return false
	}
	return c.bothHaveUnmatched(isAnyTerm) && c.hasSameOrder()
}

// hasSameOrder reports whether the shared terms occur in the same order in both statements.
func (c *comparison) hasSameOrder() bool {
	last := -1
	for _, t := range c.earlier.distinct {
		if o := c.earlier.partner[t.key]; o != nil && t.isContent() {
			if o.Start < last {
				return false
			}
			last = o.Start
		}
	}
	return true
}

// hasSameFirstWord reports whether both statements start with the same content word, as two facts about one subject often do.
func (c *comparison) hasSameFirstWord() bool {
	a := slices.IndexFunc(c.earlier.distinct, (*term).isContent)
	b := slices.IndexFunc(c.later.distinct, (*term).isContent)
	return a >= 0 && b >= 0 && c.earlier.distinct[a].text == c.later.distinct[b].text
}

// sharesPredicate reports whether the statements share more than their subject.
func (c *comparison) sharesPredicate() bool {
	return c.earlier.hasSharedTerm(func(t, _ *term) bool { return t.isContent() && !t.isSubject })
}

// isExact reports whether a repeat has no differing number, name or negation, and no substituted word.
func (c *comparison) isExact() bool {
	return c.earlier.countSharedNegations() == c.later.countSharedNegations() && !c.bothHaveUnmatched(isAnyTerm) &&
		!c.hasDifferentSpecifics() &&
		!c.swapsSignificantWords() && !c.hasRespelledName() &&
		len(c.earlier.filterUnmatched(isSpecific))+len(c.later.filterUnmatched(isSpecific)) == 0 &&
		slices.Equal(c.earlier.listSharedQuantities(), c.later.listSharedQuantities())
}

// swapsSignificantWords detects pairs such as "went up" and "went down", or "must" and "may".
func (c *comparison) swapsSignificantWords() bool {
	return c.earlier.hasSignificantWordNotIn(c.later.Statement) && c.later.hasSignificantWordNotIn(c.earlier.Statement)
}

func (s *Statement) hasSignificantWordNotIn(other *Statement) bool {
	return slices.ContainsFunc(s.significant, func(word string) bool { return !slices.Contains(other.significant, word) })
}

// hasRespelledName reports whether a name matches only fuzzily: userId and user_id may be different identifiers.
func (c *comparison) hasRespelledName() bool {
	return c.later.hasSharedTerm(func(t, o *term) bool { return t.isName && o.isName && t.text != o.text })
}

// hasDifferentSpecifics reports whether each statement has an unmatched number or name, including in asides.
func (c *comparison) hasDifferentSpecifics() bool {
	return slices.ContainsFunc(c.earlier.unmatched, isSpecific) && slices.ContainsFunc(c.later.unmatched, isSpecific)
}

// countSharedNegations counts the negations in the clauses that share a term with the other statement.
func (s *side) countSharedNegations() (n int) {
	for i := range s.terms {
		if t := &s.terms[i]; t.role.isNegation() && s.sharedClauses[t.clause] {
			n++
		}
	}
	return n
}

// listSharedQuantities returns the keys of the shared quantities in order of first occurrence.
func (s *side) listSharedQuantities() (keys []string) {
	for _, t := range s.distinct {
		if t.dimension != "" && s.partner[t.key] != nil && !t.isAside && !s.partner[t.key].isAside {
			keys = append(keys, t.key)
		}
	}
	return keys
}

func (c *comparison) isRelated() bool {
	if c.sharedWeight > weightName+weightLight {
		return c.overlap >= minRelatedOverlap || max(c.earlier.coverage, c.later.coverage) >= 0.5
	}
	return c.sharedWeight >= weightBigram && c.overlap >= minSingleWordOverlap
}
