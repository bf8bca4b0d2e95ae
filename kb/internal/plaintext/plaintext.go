// Package plaintext provides string helpers that are independent of Markdown and of the knowledge base.
package plaintext

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// TruncateBytes returns the valid UTF-8 among the first size bytes of text.
func TruncateBytes(text string, size int) string {
	return strings.ToValidUTF8(text[:min(len(text), size)], "")
}

// TruncateRunes truncates text to maxRunes characters and appends an ellipsis if it was longer.
func TruncateRunes(text string, maxRunes int) string {
	if runes := []rune(text); len(runes) > maxRunes {
		return string(runes[:maxRunes]) + "…"
	}
	return text
}

// GetIndent returns the leading spaces and tabs of line.
func GetIndent(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// LowerASCII converts the ASCII letters of text to lowercase, which preserves byte offsets.
func LowerASCII(text string) string {
	var lower strings.Builder
	lower.Grow(len(text))
	copiedEnd := 0
	for i, c := range []byte(text) {
		if c-'A' <= 'Z'-'A' { // bytes below 'A' wrap around, so one comparison is enough
			lower.WriteString(text[copiedEnd:i])
			lower.WriteByte(c + 'a' - 'A')
			copiedEnd = i + 1
		}
	}
	lower.WriteString(text[copiedEnd:])
	return lower.String()
}

// IsHan reports whether r is Chinese or Japanese, which are written without spaces.
func IsHan(r rune) bool {
	const firstHan = 0x2E80 // spares most text the tables
	return r >= firstHan && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// FormatCount formats n with the singular or plural noun, as in "1 entry" and "2 entries".
func FormatCount(n int, singular, plural string) string {
	if n == 1 {
		return "1 " + singular
	}
	return strconv.Itoa(n) + " " + plural
}

// ShellQuote quotes text as one word for a POSIX shell.
func ShellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// JoinNonEmpty concatenates the non-empty texts with separator.
func JoinNonEmpty(separator string, texts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" }), separator)
}
