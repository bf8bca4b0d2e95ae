package language

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/lore/lore/kb/internal/plaintext"
)

// Phrases is a "|"-separated list of lowercase phrases, in which a phrase precedes its own prefixes. It is searched as a string,
// so it needs no initialisation.
type Phrases string

// The causal connectives and the negations.
const (
	Causes   Phrases = "because|since|因为|由于"
	Purposes Phrases = "so that|in order to|to avoid|to prevent|以免|为了"
	Results  Phrases = "so|therefore|hence|as a result|所以|因此"
	// Reasons are the connectives that introduce a reason.
	Reasons = "because of|" + Causes + "|" + Purposes + "|due to|thanks to|otherwise|否则"

	Negations Phrases = "no longer|no more|no one|not|no|never|cannot|nobody|none|nothing|neither|nor|avoids|avoid|" +
		"没有|无需|无法|不再|不要|不能|不得|不可|不会|避免|不|没|别|勿|未|无"
)

// ContainsNegation reports whether text contains a negation, including a contraction such as "don't".
func ContainsNegation(text string) bool {
	return Negations.OccursIn(text) || strings.Contains(text, "n't") || strings.Contains(text, "n’t")
}

// All yields each phrase.
func (p Phrases) All() iter.Seq[string] { return strings.SplitSeq(string(p), "|") }

// MatchPrefix returns the prefix of text that matches a phrase case-insensitively, or "".
func (p Phrases) MatchPrefix(text string) string {
	if text == "" {
		return ""
	}
	for phrase := range p.All() {
		n := len(phrase)
		if n <= len(text) && phrase[0]|0x20 == text[0]|0x20 && strings.EqualFold(text[:n], phrase) && isWordEnd(text, n) {
			return text[:n]
		}
	}
	return ""
}

// MatchesPrefix reports whether text starts with one of the phrases.
func (p Phrases) MatchesPrefix(text string) bool { return p.MatchPrefix(text) != "" }

// Find returns the offset and length of the first whole-word match in text. offset is -1 if there is none.
func (p Phrases) Find(text string) (offset, length int) {
	offset = -1
	lower := plaintext.LowerASCII(text)
	for phrase := range p.All() {
		for from := 0; ; {
			i := strings.Index(lower[from:], phrase)
			if i < 0 || offset >= 0 && from+i >= offset {
				break
			}
			if i += from; isWordStart(text, i) && isWordEnd(text, i+len(phrase)) {
				offset, length = i, len(phrase)
				break
			}
			from = i + 1
		}
	}
	return offset, length
}

// OccursIn reports whether text contains a whole-word match of a phrase.
func (p Phrases) OccursIn(text string) bool {
	offset, _ := p.Find(text)
	return offset >= 0
}

// isCompoundRune reports whether r can be part of a compound word such as "next-gen" or "next_id".
func isCompoundRune(r rune) bool { return IsWordRune(r) || strings.ContainsRune("_-/'’", r) }

// isWordEnd reports whether a word ends at offset in text. "next" does not end a word in "next.js".
func isWordEnd(text string, offset int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:offset])
	next, size := utf8.DecodeRuneInString(text[offset:])
	if next == '.' {
		next, _ = utf8.DecodeRuneInString(text[offset+size:])
	}
	return !isCompoundRune(before) || !isCompoundRune(next)
}

func isWordStart(text string, offset int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:offset])
	first, _ := utf8.DecodeRuneInString(text[offset:])
	return !isCompoundRune(first) || !isCompoundRune(before) && before != '.'
}

// A WordList is a space-separated list of lowercase words.
type WordList string

// Has reports whether l contains word.
func (l WordList) Has(word string) bool {
	for listed := range strings.SplitSeq(string(l), " ") {
		if listed == word {
			return true
		}
	}
	return false
}
