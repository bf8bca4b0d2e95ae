package tokenizer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The special tokens of uncased BERT.
const (
	bertUnknown int32 = 100
	bertStart   int32 = 101
	bertEnd     int32 = 102
)

const (
	continuation = "##" // the prefix of a non-initial piece
	maxWordRunes = 100  // a longer word is unknown
)

// EncodeWordPiece encodes text for uncased BERT in at most limit tokens, including special tokens.
func (v Vocabulary) EncodeWordPiece(text string, limit int) []int32 {
	ids := []int32{bertStart}
	for word := range strings.FieldsSeq(normalizeForBERT(truncateInput(text))) {
		ids = append(ids, v.segmentGreedy(word)...)
	}
	return append(ids[:min(len(ids), limit-1)], bertEnd)
}

// HasWord reports whether word is one piece, or one piece and a short suffix such as "s" or "ing".
func (v Vocabulary) HasWord(word string) bool {
	const maxSuffixLength = 3
	word = strings.TrimSpace(normalizeForBERT(word))
	ids, stems := v.segmentGreedy(word), v.findPrefixPieces(word)
	return len(stems) > 0 && len(ids) <= 2 && ids[0] != bertUnknown && len(word)-stems[len(stems)-1].length() <= maxSuffixLength
}

// segmentGreedy segments word by greedy longest match from the left.
func (v Vocabulary) segmentGreedy(word string) (ids []int32) {
	if utf8.RuneCountInString(word) > maxWordRunes {
		return []int32{bertUnknown}
	}
	for prefix := ""; word != ""; prefix = continuation {
		found := v.findPrefixPieces(prefix + word)
		if len(found) == 0 || found[len(found)-1].length() <= len(prefix) {
			return []int32{bertUnknown}
		}
		longest := found[len(found)-1]
		ids, word = append(ids, longest.ID), word[longest.length()-len(prefix):]
	}
	return ids
}

// normalizeForBERT lowercases text, removes accents and control characters, and surrounds punctuation and ideographs with spaces.
func normalizeForBERT(text string) string {
	var out strings.Builder
	for _, r := range norm.NFD.String(text) {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			out.WriteByte(' ')
		case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Mn):
		case unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r) || isIdeograph(r):
			out.WriteString(" " + string(r) + " ")
		default:
			out.WriteRune(unicode.ToLower(r))
		}
	}
	return out.String()
}

// ideographs are the ranges that BERT was trained with, which are not all of unicode.Han.
var ideographs = [][2]rune{
	{0x3400, 0x4DBF}, {0x4E00, 0x9FFF}, {0xF900, 0xFAFF}, {0x20000, 0x2A6DF}, {0x2A700, 0x2B81F}, {0x2B920, 0x2CEAF}, {0x2F800, 0x2FA1F},
}

func isIdeograph(r rune) bool {
	return slices.ContainsFunc(ideographs, func(span [2]rune) bool { return span[0] <= r && r <= span[1] })
}
