package markdown

import (
	"strings"
	"unicode"
)

// ReplaceControls replaces bidirectional overrides, and control characters other than line feed and tab, with U+FFFD.
func ReplaceControls(text string) string {
	return strings.Map(func(r rune) rune {
		isBidiControl := '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
		if isBidiControl || unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}
