package rank

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/lore/lore/search/internal/analysis"
	"github.com/lore/lore/search/internal/cache"
	"github.com/lore/lore/search/internal/segment"
	"github.com/lore/lore/search/internal/spell"
)

const (
	// maxCorrections bounds the corrections in one query, each of which may scan the whole vocabulary.
	maxCorrections = 6
	// Shorter words are prefixes of too many unrelated words.
	minSharedPrefixBytes = 4
	// Inflectional suffixes are seldom longer, in any language.
	maxSuffixBytes = 3
	minHalfBytes   = 3
	// Few strings of this length are within the edit budget of a word by accident.
	longWordBytes = 7
)

// expandQuery adds looser variants to the query's terms: longer words that they abbreviate and, for a word that the index lacks, typo
// corrections. It returns the corrected query, or "". isWord, which may be nil, recognises correctly spelt words.
func (q *analyzedQuery) expandQuery(v *cache.View, isWord func(string) bool) string {
	var repaired strings.Builder
	copied, tries := 0, 0
	// Any nonsense is near some word. If several words are all unknown, a short one is corrected only for a common typo.
	unknown := len(q.listAbsentWords())
	isStrict := unknown > 1 && !slices.ContainsFunc(q.terms, func(c *term) bool { return c.isTopic() && len(c.variants) > 0 })
	for _, c := range q.terms {
		if !c.isExpandable() {
			continue
		}
		related := lookUpRelatedWords(v, c.Lexeme)
		if len(c.variants) == 0 && c.Role == analysis.Plain && tries < maxCorrections && (isWord == nil || !isWord(c.Word)) {
			tries++
			typed := q.text[c.Start:c.End]
			if corrected := c.correctTypo(v, typed, len(related) > 0 || isStrict && len(c.Word) < longWordBytes); corrected != "" {
				repaired.WriteString(q.text[copied:c.Start] + corrected)
				copied = c.End
			}
		}
		c.addVariant(sharedPrefixWeight, related)
	}
	if copied == 0 {
		return ""
	}
	return repaired.String() + q.text[copied:]
}

func (c *term) isExpandable() bool {
	return !c.Stop && !c.quoted && analysis.IsCorrectable(c.Word) && !analysis.IsConversational(c.Word)
}

func lookUpRelatedWords(v *cache.View, l analysis.Lexeme) []segment.Entry {
	if len(l.Term) < minSharedPrefixBytes {
		return nil
	}
	return lookUpPrefix(v, l.Term[:minSharedPrefixBytes], func(e segment.Entry) bool { return e.Stem != l.Term && sharesPrefix(l, e.Word) })
}

// sharesPrefix reports whether l is a prefix of word, or differs from it only in a short suffix.
func sharesPrefix(l analysis.Lexeme, word string) bool {
	shared := 0
	for shared < min(len(l.Word), len(word)) && l.Word[shared] == word[shared] {
		shared++
	}
	clipped := shared >= minSharedPrefixBytes && shared >= len(strings.TrimSuffix(l.Word, "s"))
	return clipped || shared > minSharedPrefixBytes && max(len(l.Word), len(word))-shared <= maxSuffixBytes
}

// correctTypo corrects an unknown word to the most probable indexed word, or splits it into two. If wary, it accepts only a common
// typo. It returns the correction to display, or "".
func (c *term) correctTypo(v *cache.View, typed string, isStrict bool) string {
	if all := findCorrections(v, c.Word); len(all) > 0 && (all[0].cost <= spell.CommonTypoCost || !isStrict) {
		corrected := all[0].word
		onlyAnEnding := isStrict && strings.HasPrefix(corrected, c.Word)
		c.Word, c.Term = corrected, analysis.Stem(corrected)
		if c.addVariant(correctionWeight, lookUpStem(v, c.Term)); onlyAnEnding {
			return ""
		}
		return corrected
	}
	if len(analysis.ExtractLexemes(typed)) > 1 {
		return "" // an identifier, whose parts are terms already
	}
	return c.splitCompound(v)
}

// splitCompound matches an unknown word as two that occur as a phrase. After the longest known prefix, the remainder may contain a typo.
func (c *term) splitCompound(v *cache.View) string {
	longest := true
	for i := len(c.Word) - minHalfBytes; i >= minHalfBytes; i-- {
		left := lookUpStem(v, analysis.Stem(c.Word[:i]))
		if len(left) == 0 {
			continue
		}
		rests := []correction{{word: c.Word[i:]}}
		if longest {
			rests, longest = append(rests, findCorrectionsByInitial(v, spell.NewChecker(c.Word[i:]), c.Word[i:i+1])...), false
		}
		for _, rest := range rests {
			halves := [][]segment.Entry{left, lookUpStem(v, analysis.Stem(rest.word))}
			if rest.cost <= spell.CommonTypoCost && containsPhrase(v, halves) {
				c.addVariant(joinedWeight, halves...)
				return c.Word[:i] + " " + rest.word
			}
		}
	}
	return ""
}

// A correction is an indexed word that may be the correction of a typo.
type correction struct {
	word                string
	cost, documentCount int
}

// findCorrections returns the words at the lowest edit cost from typed, most frequent first. It searches words with another first letter
// only if one could cost less.
func findCorrections(v *cache.View, typed string) []correction {
	checker := spell.NewChecker(typed)
	all := findCorrectionsByInitial(v, checker, typed[:1])
	if checker.AllowsFirstLetterEdit() && (len(all) == 0 || all[0].cost > spell.CommonTypoCost) {
		return findCorrectionsByInitial(v, checker, "")
	}
	return all
}

func findCorrectionsByInitial(v *cache.View, checker *spell.Checker, initial string) (all []correction) {
	costs := map[string]int{}
	v.Scan(segment.Vocabulary, initial, func(e segment.Entry) {
		e.VisitSpellings(checker, func(word string) {
			if cost, ok := checker.Cost(word); ok {
				costs[word] = cost
			}
		})
	})
	// Looking a word up is expensive, so costlier corrections are tried only if the cheaper ones occur in no live document.
	for _, word := range slices.SortedFunc(maps.Keys(costs), func(a, b string) int { return costs[a] - costs[b] }) {
		if len(all) > 0 && costs[word] > all[0].cost {
			break
		}
		if documentCount := countLive(v, lookUpExactWord(v, word)...); documentCount > 0 {
			all = append(all, correction{word, costs[word], documentCount})
		}
	}
	slices.SortFunc(all, func(a, b correction) int {
		return cmp.Or(cmp.Compare(b.documentCount, a.documentCount), cmp.Compare(a.word, b.word))
	})
	return all
}
