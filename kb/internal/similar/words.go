package similar

import (
	"strings"
	"unicode/utf8"

	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/search"
)

// A Word is a content word in its original spelling.
type Word struct {
	Text string
	Name bool // a proper name, an identifier or a known technology
	Verb bool // it is probably a verb
	Head bool // it ends a phrase of several words, or the subject of a sentence
}

// maxHanWordBytes limits a run of Chinese nouns to six characters.
const maxHanWordBytes = 6 * len("字")

// ExtractWords returns the content words of s in order, without function words and quantities. Compounds and identifiers are not split.
func (s *Statement) ExtractWords() []Word {
	var found []Word
	var last Span
	for i := range s.terms {
		t := &s.terms[i]
		if n := len(found) - 1; n >= 0 && t.dimension != "" && t.Start == last.End+1 && !startsWithHan(found[n].Text) {
			if s.continuesWord(last, t) { // SHA-256
				last.End = t.End
				found[n].Text = s.text[last.Start:last.End]
			}
			found[n].Name = found[n].Name || !found[n].Verb && isVersion(s.text[t.Start:t.End])
		}
		if t.key == "" || t.dimension != "" || t.role != "" && !t.isName || !t.isContent() && !t.isBigram && !s.continuesWord(last, t) {
			continue
		}
		verb := s.mayBeVerb(i)
		if n := len(found) - 1; n >= 0 && s.continuesWord(last, t) && (!startsWithHan(t.text) || !verb && !found[n].Verb) {
			last.End = t.End
			found[n] = Word{Text: s.text[last.Start:last.End], Name: found[n].Name || t.isName}
			continue
		}
		head := false
		if n := len(found) - 1; n >= 0 && t.Start == last.End+1 && !found[n].Verb {
			verb = verb || !t.isName && !found[n].Name && isPlural(s.terms[i-1].text) // "webhooks arrive"
			found[n].Head, head = verb, !verb && (!isPlural(t.text) || s.precedesVerb(i))
		}
		last = t.Span
		found = append(found, Word{Text: s.text[t.Start:t.End], Name: t.isName || t.choice != 0, Verb: verb, Head: head})
	}
	return found
}

func (s *Statement) mayBeVerb(index int) bool {
	t := &s.terms[index]
	if t.isName || s.precedesVerb(index) || index > 0 && s.terms[index-1].role == roleArticle && !strings.HasSuffix(t.text, "ed") {
		return false
	}
	afterNot := index > 1 && s.terms[index-1].text == "not" && s.terms[index-2].role == roleModal // "does not fit"
	return afterNot || t == s.verb || t.verb != 0 && !s.isNoun(index) || s.takesObject(index)
}

func isPlural(word string) bool {
	return strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") && !strings.HasSuffix(word, "is")
}

func isVersion(text string) bool {
	return strings.Contains(text, ".") && strings.Trim(text, "0123456789.") == ""
}

// precedesVerb detects a plural noun in subject position: "large imports wrote some rows".
func (s *Statement) precedesVerb(index int) bool {
	if index+1 == len(s.terms) || !isPlural(s.terms[index].text) {
		return false
	}
	next := &s.terms[index+1]
	return next.role.isAuxiliary() ||
		next.verb != 0 && !strings.HasSuffix(next.text, "s") && index+2 < len(s.terms) && s.terms[index+2].role == roleArticle
}

// takesObject detects a verb that is not in the lexicon by its suffix and context: "pins it", "was poking".
func (s *Statement) takesObject(index int) bool {
	text := s.terms[index].text
	if strings.HasSuffix(text, "ing") {
		return index > 0 && s.terms[index-1].role.isAuxiliary()
	}
	if index == 0 || index+1 == len(s.terms) || s.terms[index-1].key == "" || !strings.HasSuffix(text, "s") {
		return false
	}
	next := &s.terms[index+1]
	return next.role == roleArticle || next.text == "it" || next.text == "them" || next.isName
}

// isNoun reports whether the ambiguous word at index ends a noun phrase: "an idempotency key", "large imports".
func (s *Statement) isNoun(index int) bool {
	if index == 0 || startsWithHan(s.terms[index].text) || strings.HasSuffix(s.terms[index].text, "ed") {
		return false
	}
	before := &s.terms[index-1]
	takesObject := index+1 < len(s.terms) && s.terms[index+1].role == roleArticle
	return !takesObject && (before.role == roleArticle || before.key != "" && !strings.HasSuffix(before.text, "s"))
}

// continuesWord reports whether t continues the word at the span last.
func (s *Statement) continuesWord(last Span, t *term) bool {
	if last.End == 0 {
		return false
	}
	if r, _ := utf8.DecodeRuneInString(s.text[last.Start:]); plaintext.IsHan(r) || startsWithHan(t.text) {
		return plaintext.IsHan(r) && startsWithHan(t.text) && t.Start <= last.End && (t.Start < last.End || t.End-last.Start <= maxHanWordBytes)
	}
	return t.Start == last.End+1 && strings.IndexByte("-_./", s.text[last.End]) >= 0
}

// IsVerb reports whether word is a form of a verb in the lexicon.
func IsVerb(word string) bool {
	word = strings.ToLower(word)
	return getLexicon().roles[word].isAuxiliary() || getLexicon().senses[search.Stem(word)].verb != 0
}
