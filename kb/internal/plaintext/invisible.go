package plaintext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lore/lore/kb/internal/lazy"
)

// subdivisionFlag matches the only emoji that consist of tag characters: the flags of England, Scotland and Wales.
var subdivisionFlag = lazy.Regexp(`^\x{1F3F4}\x{E0067}\x{E0062}[\x{E0061}-\x{E007A}]{3}\x{E007F}`)

// RemoveInvisible removes the characters that have no glyph, such as tag characters and bidirectional or zero-width controls.
// It keeps a joiner or a variation selector where that can affect the preceding character.
func RemoveInvisible(text string) string {
	var output strings.Builder
	copiedEnd, previous := 0, ' '
	for offset, flagEnd := 0, 0; offset < len(text); {
		r, size := utf8.DecodeRuneInString(text[offset:])
		if r == '\U0001F3F4' {
			flagEnd = offset + len(subdivisionFlag().FindString(text[offset:]))
		}
		if r >= utf8.RuneSelf && offset >= flagEnd && isInvisible(r) && !affectsGlyph(previous, r, text[offset+size:]) {
			output.WriteString(text[copiedEnd:offset])
			copiedEnd = offset + size
		} else {
			previous = r
		}
		offset += size
	}
	if copiedEnd == 0 {
		return text
	}
	return output.String() + text[copiedEnd:]
}

func isInvisible(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) &&
		!unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

// affectsGlyph reports whether the invisible character r changes how previous is drawn. rest is the text after r.
func affectsGlyph(previous, r rune, rest string) bool {
	const zeroWidthNonJoiner, zeroWidthJoiner, mongolianVowelSeparator, emojiSelector = '\u200c', '\u200d', '\u180e', '\ufe0f'
	hasForms := previous >= utf8.RuneSelf && !isInvisible(previous) && !unicode.In(previous, unicode.Latin, unicode.Z)
	switch {
	case r == zeroWidthJoiner, r == zeroWidthNonJoiner, r == mongolianVowelSeparator:
		return hasForms || previous == emojiSelector
	case r == emojiSelector && strings.HasPrefix(rest, "\u20e3"): // a keycap, whose base is ASCII
		return true
	}
	return hasForms && unicode.Is(unicode.Variation_Selector, r)
}
