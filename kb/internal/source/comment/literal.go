package comment

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/lore/lore/kb/internal/plaintext"
)

// This file has the rules' functions: the context tests, and the literals that fixed delimiters cannot describe.

// findLineEnd returns the offset of the first line break at or after offset, or the end of text.
func findLineEnd(text string, offset int) int {
	if length := strings.IndexByte(text[offset:], '\n'); length >= 0 {
		return offset + length
	}
	return len(text)
}

// skipPast returns the offset after the first delimiter at or after offset, or the end of text.
func skipPast(text string, offset int, delimiter string) int {
	_, rest, _ := strings.Cut(text[offset:], delimiter)
	return len(text) - len(rest)
}

// getBracketPair returns bracket with its closing bracket, or "" if it is not an opening bracket.
func getBracketPair(bracket byte) string {
	if index := strings.IndexByte("([{<", bracket); index >= 0 {
		return "()[]{}<>"[2*index:][:2]
	}
	return ""
}

func isLetter(char byte) bool { return 'a' <= char|0x20 && char|0x20 <= 'z' || char >= utf8.RuneSelf }

func isIdentifierByte(char byte) bool {
	return isLetter(char) || '0' <= char && char <= '9' || char == '_'
}

// readIdentifier returns the identifier at the start of text.
func readIdentifier(text string) string {
	end := 0
	for end < len(text) && isIdentifierByte(text[end]) {
		end++
	}
	return text[:end]
}

// endsWithAny reports whether text is empty or its last byte is in chars.
func endsWithAny(text, chars string) bool {
	return text == "" || strings.IndexByte(chars, text[len(text)-1]) >= 0
}

func isAtColumnZero(text string, offset int) bool { return endsWithAny(text[:offset], "\n") }

func isFirstOnLine(text string, offset int) bool {
	return endsWithAny(strings.TrimRight(text[:offset], " \t"), "\n")
}

func isAtWordStart(text string, offset int) bool { return endsWithAny(text[:offset], " \t\n;") }

// isOutsideURL rejects the "//" of an unquoted URL, as in JSX text and CSS.
func isOutsideURL(text string, offset int) bool { return offset == 0 || text[offset-1] != ':' }

// isAtScalarStart distinguishes a YAML indicator from the same character inside a plain scalar.
func isAtScalarStart(text string, offset int) bool {
	return endsWithAny(strings.TrimRight(text[:offset], " \t"), "\n:-[{,")
}

// isAtOperandStart distinguishes a regular expression from a division.
func isAtOperandStart(text string, offset int) bool {
	before := strings.TrimRight(text[:offset], " \t")
	return endsWithAny(before, "\n(,=:[!&|?{;~+") || strings.HasSuffix(before, "=>") ||
		strings.HasSuffix(before, "return") || strings.HasSuffix(before, " when") || strings.HasSuffix(before, " if")
}

// isAtStatementStart distinguishes a Python docstring from a string that continues an expression.
func isAtStatementStart(text string, offset int) bool {
	if !isFirstOnLine(text, offset) {
		return false
	}
	before := strings.TrimRight(text[:offset], " \t\n")
	return before == "" || !endsWithAny(before, "([{,=+%\\")
}

// findEscapeEnd matches one character with the prefix that makes it literal, such as the shell's \#.
func findEscapeEnd(text string, offset int) int { return min(offset+2, len(text)) }

// findCharacterEnd matches a character literal, and not a Rust lifetime or a Haskell prime.
func findCharacterEnd(text string, offset int) int {
	rest := text[offset+1:]
	_, size := utf8.DecodeRuneInString(rest)
	if len(rest) > 2 && rest[0] == '\\' {
		size = 2 + len(readIdentifier(rest[2:]))
	}
	if !strings.HasPrefix(rest[size:], "'") {
		return 0
	}
	return offset + size + 2
}

// findHashedStringEnd matches, at the quote, Rust's r"…" and r#"…"# and Swift's #"…"#.
func findHashedStringEnd(text string, offset int) int {
	before := strings.TrimRight(text[:offset], "#")
	if len(before) == offset && !strings.HasSuffix(before, "r") {
		return 0
	}
	return skipPast(text, offset+1, `"`+text[len(before):offset])
}

// findRawStringEnd matches, at the quote, C++'s R"tag(…)tag".
func findRawStringEnd(text string, offset int) int {
	tag := readIdentifier(text[offset+1:])
	if !strings.HasSuffix(text[:offset], "R") || !strings.HasPrefix(text[offset+1+len(tag):], "(") {
		return 0
	}
	return skipPast(text, offset, ")"+tag+`"`)
}

// findPercentLiteralEnd matches Ruby's %w[…] and its variants.
func findPercentLiteralEnd(text string, offset int) int {
	start := offset + 1
	if start < len(text) && isLetter(text[start]) {
		start++
	}
	if start == len(text) || getBracketPair(text[start]) == "" || !endsWithAny(text[:offset], " \t\n([,=") {
		return 0
	}
	return skipBrackets(text, start)
}

// skipBrackets returns the offset after the bracket that closes the one at offset, or the end of text.
func skipBrackets(text string, offset int) int {
	pair, nesting := getBracketPair(text[offset]), 0
	for ; offset < len(text); offset++ {
		switch text[offset] {
		case '\\':
			offset++
		case pair[0]:
			nesting++
		case pair[1]:
			if nesting--; nesting == 0 {
				return offset + 1
			}
		}
	}
	return len(text)
}

// findRegexpEnd matches a regular expression between slashes on one line.
func findRegexpEnd(text string, offset int) int {
	inClass := false
	for offset++; offset < len(text) && text[offset] != '\n'; offset++ {
		switch char := text[offset]; {
		case char == '\\':
			offset++
		case char == '[' || char == ']':
			inClass = char == '['
		case char == '/' && !inClass:
			return offset + 1
		}
	}
	return min(offset, len(text))
}

// newHeredoc returns the rule for a here document whose tag follows operator and any of tagPrefixes.
func newHeredoc(operator, tagPrefixes string) rule {
	return rule{open: operator, findEnd: func(text string, offset int) int {
		rest := strings.TrimLeft(text[offset+len(operator):], tagPrefixes)
		tag := readIdentifier(rest)
		isShift := strings.HasPrefix(strings.TrimLeft(rest[len(tag):], " "), ")")
		if tag == "" || '0' <= tag[0] && tag[0] <= '9' || isShift && tag != strings.ToUpper(tag) {
			return 0
		}
		for offset = findLineEnd(text, offset); offset < len(text); offset = findLineEnd(text, offset+1) {
			line := strings.TrimLeft(text[offset+1:], " \t")
			if after, found := strings.CutPrefix(line, tag); found && (after == "" || strings.ContainsAny(after[:1], "\n;,)")) {
				return len(text) - len(after)
			}
		}
		return len(text)
	}}
}

// findBlockScalarEnd matches a YAML block scalar: the lines that are indented at least as far as its first.
func findBlockScalarEnd(text string, offset int) int {
	if rest := strings.TrimLeft(text[offset+1:], "+-123456789 "); rest == "" || rest[0] != '\n' && rest[0] != '#' {
		return 0
	}
	parentIndent := len(plaintext.GetIndent(text[strings.LastIndexByte(text[:offset], '\n')+1:]))
	contentIndent := 0
	for offset = findLineEnd(text, offset); offset < len(text); offset = findLineEnd(text, offset+1) {
		line := text[offset+1 : findLineEnd(text, offset+1)]
		if indent := len(plaintext.GetIndent(line)); indent < len(line) {
			if contentIndent = cmp.Or(contentIndent, indent); indent < contentIndent || indent <= parentIndent {
				break
			}
		}
	}
	return offset
}

// findVerbatimStringEnd matches C#'s @"…", in which a quote is escaped by doubling it.
func findVerbatimStringEnd(text string, offset int) int {
	for offset++; strings.HasPrefix(text[offset:], `"`); {
		offset = skipPast(text, offset+1, `"`)
	}
	return offset
}
