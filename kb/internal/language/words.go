// Package language provides the natural-language functions that kb shares: word, clause and sentence segmentation, detection of
// reasons and negations, and truncation.
//
// The rules cover English and Chinese. Other languages are split at spaces and punctuation.
package language

import (
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/search"
)

// IsWordRune reports whether r is part of a word in a script that puts spaces between words.
func IsWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	isMark := unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || isMark) && !plaintext.IsHan(r)
}

// FindWordEnd returns the end offset of the word at text[start], including the suffix of a name such as C++ or C#.
func FindWordEnd(text string, start int) int {
	length := strings.IndexFunc(text[start:], func(r rune) bool { return !IsWordRune(r) })
	if length < 0 {
		return len(text)
	}
	end := start + length
	if length == 1 && text[start] > '9' {
		for _, suffix := range [...]string{"++", "#"} {
			if strings.HasPrefix(text[end:], suffix) {
				return end + len(suffix)
			}
		}
	}
	return end
}

// iterateSegments yields the lowercase words of text and the single characters between them, each with its first rune.
func iterateSegments(text string) iter.Seq2[rune, string] {
	return func(yield func(rune, string) bool) {
		for rest := strings.ToLower(text); rest != ""; {
			r, size := utf8.DecodeRuneInString(rest)
			if IsWordRune(r) {
				size = FindWordEnd(rest, 0)
			}
			if !yield(r, rest[:size]) {
				return
			}
			rest = rest[size:]
		}
	}
}

// SplitWords returns the words of text in lower case and in order. Each Chinese character counts as a word.
// To compare the topics of two texts, use [Terms].
func SplitWords(text string) []string {
	var words []string
	for r, segment := range iterateSegments(text) {
		if IsWordRune(r) || plaintext.IsHan(r) {
			words = append(words, segment)
		}
	}
	return words
}

// Fold joins the words of text with spaces, so that case and punctuation do not matter in a comparison.
func Fold(text string) string { return strings.Join(SplitWords(text), " ") }

// FoldStrictly is like [Fold], but preserves symbols, so that "x < 5" differs from "x > 5", and does not split Chinese text.
func FoldStrictly(text string) string {
	var output strings.Builder
	for r, segment := range iterateSegments(text) {
		if IsWordRune(r) || plaintext.IsHan(r) || unicode.IsSymbol(r) && r != '`' {
			output.WriteString(segment)
		} else {
			output.WriteByte(' ')
		}
	}
	return strings.Join(strings.Fields(output.String()), " ")
}

// AreEquivalent reports whether a and b are equal, ignoring whitespace, a final full stop and the case of the first letter.
func AreEquivalent(a, b string) bool {
	canonicalize := func(text string) string {
		text = strings.Join(strings.Fields(text), " ")
		if end := strings.LastIndexAny(text, ".。"); end > 0 && utf8.RuneCountInString(text[end:]) == 1 && EndsSentence(text, end) {
			text = text[:end]
		}
		first, size := utf8.DecodeRuneInString(text)
		return string(unicode.ToLower(first)) + text[size:]
	}
	return canonicalize(a) == canonicalize(b)
}

// NormalizeWord returns word in lowercase, without leading or trailing punctuation.
func NormalizeWord(word string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimFunc(word, unicode.IsPunct)), "’", "'")
}

// A TermSet is the sorted, deduplicated stems of a text's content words.
type TermSet []string

// ExtractTerms tokenizes and stems text with the search analyser, and omits stop words.
func ExtractTerms(text string) TermSet {
	var terms TermSet
	for _, token := range search.Tokens(text) {
		if !token.Stop {
			terms = append(terms, token.Term)
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// Has reports whether s contains term.
func (s TermSet) Has(term string) bool {
	_, found := slices.BinarySearch(s, term)
	return found
}

// CountShared returns the size of the intersection of s and other.
func (s TermSet) CountShared(other TermSet) (n int) {
	for _, term := range s {
		if other.Has(term) {
			n++
		}
	}
	return n
}

// ComputeJaccard returns the Jaccard similarity of s and other, from 0 to 1.
func (s TermSet) ComputeJaccard(other TermSet) float64 {
	shared := s.CountShared(other)
	return float64(shared) / float64(max(1, len(s)+len(other)-shared))
}

// ComputeIDF returns the inverse document frequency of a term that occurs in documentFrequency of itemCount items. A frequency of 0
// counts as 1.
func ComputeIDF(itemCount, documentFrequency int) float64 {
	return math.Log(1 + float64(itemCount)/float64(max(documentFrequency, 1)))
}
