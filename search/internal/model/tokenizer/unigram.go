package tokenizer

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The special tokens of DeBERTa-v3.
const (
	debertaStart   int32 = 1
	debertaEnd     int32 = 2
	debertaUnknown int32 = 3
)

const (
	wordStart    = "▁"
	unknownScore = -34.5186 // 10 below the rarest piece
)

// EncodeUnigramPair encodes first and second for DeBERTa-v3 in at most limit tokens, including special tokens. It truncates the longer
// text first.
func (v Vocabulary) EncodeUnigramPair(first, second string, limit int) []int32 {
	a, b, tokenBudget := v.encodeUnigram(first), v.encodeUnigram(second), limit-3
	shorter, longer := &a, &b
	if len(a) > len(b) {
		shorter, longer = &b, &a
	}
	*shorter = (*shorter)[:min(len(*shorter), tokenBudget/2)]
	*longer = (*longer)[:min(len(*longer), tokenBudget-len(*shorter))]
	return slices.Concat([]int32{debertaStart}, a, []int32{debertaEnd}, b, []int32{debertaEnd})
}

func (v Vocabulary) encodeUnigram(text string) (ids []int32) {
	for word := range strings.FieldsSeq(norm.NFKC.String(strings.Map(cleanForSentencePiece, truncateInput(text)))) {
		ids = append(ids, v.segmentViterbi(wordStart+word)...)
	}
	return ids
}

// cleanForSentencePiece applies the mappings that SentencePiece's "nmt_nfkc" adds to NFKC.
func cleanForSentencePiece(r rune) rune {
	switch {
	case strings.ContainsRune("\t\n\f\r\u200B\u200C\u200D\u200E\u200F\u2581\uFEFF\uFFFD", r):
		return ' '
	case r < ' ' || r == 0x7F || r == 0x8F || r == 0x9F:
		return -1
	}
	return r
}

// segmentViterbi returns the segmentation of word with the highest total score, by the Viterbi algorithm.
func (v Vocabulary) segmentViterbi(word string) (ids []int32) {
	type segmentation struct {
		score float64
		last  Piece
	}
	best := make([]segmentation, len(word)+1) // of word[:i]
	for start, r := range word {
		pieces := v.findPrefixPieces(word[start:])
		if size := utf8.RuneLen(r); len(pieces) == 0 || pieces[0].length() != size {
			pieces = append(pieces, Piece{Score: unknownScore, ID: debertaUnknown, End: uint32(size)})
		}
		for _, piece := range pieces {
			score, end := best[start].score+piece.Score, &best[start+piece.length()]
			if end.last.length() == 0 || score > end.score {
				*end = segmentation{score, piece}
			}
		}
	}
	for end := len(word); end > 0; end -= best[end].last.length() {
		ids = append(ids, best[end].last.ID)
	}
	slices.Reverse(ids)
	return slices.CompactFunc(ids, func(a, b int32) bool { return a == debertaUnknown && b == debertaUnknown })
}
