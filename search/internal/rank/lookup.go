package rank

import (
	"strings"

	"github.com/lore/lore/search/internal/analysis"
	"github.com/lore/lore/search/internal/cache"
	"github.com/lore/lore/search/internal/segment"
)

// lookUpStem returns the live entries of every word with this stem.
func lookUpStem(v *cache.View, stem string) []segment.Entry {
	return lookUpPrefix(v, stem+segment.EndOfStem, func(segment.Entry) bool { return true })
}

// lookUpPrefix returns the accepted live words among those whose stems start with prefix.
func lookUpPrefix(v *cache.View, prefix string, accept func(segment.Entry) bool) (found []segment.Entry) {
	v.Scan(segment.Words, prefix, func(e segment.Entry) {
		if accept(e) && isLive(v, &e) {
			found = append(found, e)
		}
	})
	return found
}

func isLive(v *cache.View, e *segment.Entry) bool {
	for p := range e.Postings {
		if v.Docs[p.Doc].IsLive() {
			return true
		}
	}
	return false
}

// getStablePrefix returns the prefix of word that stemming never changes.
func getStablePrefix(word string) string { return word[:min(len(word), 2)] }

// visitCompletions visits the entries of the words that start with typed, except stop words. There may be thousands.
func visitCompletions(v *cache.View, typed string, visit func(segment.Entry)) {
	if len(typed) == 1 {
		v.Scan(segment.Initials, typed+segment.ContentWordSuffix, visit)
		if !analysis.IsEnglishStopWord(typed) {
			v.Scan(segment.Words, typed+segment.EndOfStem, visit)
		}
		return
	}
	v.Scan(segment.Words, getStablePrefix(typed), func(e segment.Entry) {
		if strings.HasPrefix(e.Word, typed) && !analysis.IsEnglishStopWord(e.Word) {
			visit(e)
		}
	})
}

// lookUpCompletions returns entries for all the words that start with typed, function words too.
func lookUpCompletions(v *cache.View, typed string) (found []segment.Entry) {
	if len(typed) > 1 {
		return lookUpPrefix(v, getStablePrefix(typed), func(e segment.Entry) bool { return strings.HasPrefix(e.Word, typed) })
	}
	v.Scan(segment.Initials, typed, func(e segment.Entry) { found = append(found, e) })
	return found
}

// containsPhrase reports whether a live document contains the phrase words.
func containsPhrase(v *cache.View, words [][]segment.Entry) (found bool) {
	v.VisitPhrase(words, func(int) { found = true })
	return found
}

func hasCompletion(v *cache.View, typed string) (found bool) {
	visitCompletions(v, typed, func(e segment.Entry) { found = found || isLive(v, &e) })
	return found
}

// lookUpInflections returns the entries of all inflections of each word in run.
func lookUpInflections(v *cache.View, run []analysis.Lexeme) [][]segment.Entry {
	words := make([][]segment.Entry, len(run))
	for i, l := range run {
		words[i] = lookUpStem(v, l.Term)
	}
	return words
}

// lookUpExactPhrase returns the entries of the exact spelling of each word in run.
func lookUpExactPhrase(v *cache.View, run []analysis.Lexeme) [][]segment.Entry {
	words := make([][]segment.Entry, len(run))
	for i, l := range run {
		words[i] = lookUpExactWord(v, l.Word)
	}
	return words
}

func lookUpExactWord(v *cache.View, word string) []segment.Entry {
	return lookUpPrefix(v, analysis.Stem(word)+segment.EndOfStem, func(e segment.Entry) bool { return e.Word == word })
}
