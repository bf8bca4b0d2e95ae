package language

import (
	"strings"
	"unicode"

	"github.com/lore/lore/kb/internal/plaintext"
)

const (
	englishWords WordList = "the a an is are was were be to of and in on for with we it that this not because so but by from at"
	// ForeignWords are the most frequent words of other European languages.
	ForeignWords WordList = "der die das und ist nicht wir ein eine weil mit für auf den dem wird werden zu von " +
		"le la les des est et nous une pas pour parce que dans sur du au avec " +
		"de el los las es y por para porque con una del se en " +
		"não uma em são il di che per perché non sono het een niet van omdat och att är inte się nie jest"
)

// IsForeign reports whether text is clearly in a language other than English and Chinese.
func IsForeign(text string) bool {
	english, foreign, _ := countLanguageMarkers(text)
	return foreign > english+1 ||
		strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Hangul) })
}

// IsEnglish reports whether the word frequencies and scripts in text are consistent with English.
func IsEnglish(text string) bool {
	const maxWordsWithoutMarker = 12 // the longest English text that may have none of englishWords
	english, foreign, accented := countLanguageMarkers(text)
	return foreign+accented <= english && (english > 0 || len(strings.Fields(text)) <= maxWordsWithoutMarker) &&
		!strings.ContainsFunc(text, plaintext.IsHan)
}

// countLanguageMarkers counts the frequent English words, the words of other languages or scripts, and the accented words in text.
func countLanguageMarkers(text string) (english, foreign, accented int) {
	for word := range strings.FieldsSeq(text) {
		switch word = NormalizeWord(word); {
		case englishWords.Has(word):
			english++
		case word == "per" || word == "non": // also English words
		case ForeignWords.Has(word), strings.ContainsFunc(word, isOtherScript):
			foreign++
		case strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII && unicode.Is(unicode.Latin, r) }):
			accented++
		}
	}
	return english, foreign, accented
}

func isOtherScript(r rune) bool {
	return unicode.IsLetter(r) && !unicode.In(r, unicode.Latin, unicode.Han)
}
