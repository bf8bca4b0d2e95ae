package markdown

import (
	"strings"
	"unicode"
)

// Lines splits text at LF, CRLF or CR, and trims trailing whitespace from each line and surrounding whitespace from text.
func Lines(text string) []string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.ToValidUTF8(text, "\uFFFD"))
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRightFunc(line, unicode.IsSpace)
	}
	return lines
}

// CollapseWhitespace joins text into one line with single spaces.
func CollapseWhitespace(text string) string {
	if isPlainLine(text) {
		return text
	}
	return strings.Join(strings.Fields(strings.ToValidUTF8(text, "\uFFFD")), " ")
}

// isPlainLine reports whether text is printable ASCII with single spaces between its words, as most text is.
func isPlainLine(text string) bool {
	previous := byte(' ')
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == ' ' && previous == ' ' {
			return false
		}
		previous = c
	}
	return previous != ' '
}

// EscapeInline escapes each "<" in line that would open an HTML tag or comment. It preserves emphasis, code spans and links.
func EscapeInline(line string) string {
	return rewriteTagStarts(line, func(backslashes int) int { return 2*backslashes + 1 })
}

// FormatInline joins text into one line and escapes it with EscapeInline.
func FormatInline(text string) string { return EscapeInline(CollapseWhitespace(text)) }

// FormatCodeSpan formats text as a single-line code span. It replaces backticks with apostrophes.
func FormatCodeSpan(text string) string {
	return "`" + strings.ReplaceAll(CollapseWhitespace(text), "`", "'") + "`"
}

// UnescapeInline is the inverse of EscapeInline.
func UnescapeInline(line string) string {
	return rewriteTagStarts(line, func(backslashes int) int { return backslashes / 2 })
}

// rewriteTagStarts changes the number of backslashes before each "<" that could open a tag outside code spans.
func rewriteTagStarts(line string, count func(backslashes int) int) string {
	if !strings.Contains(line, "<") {
		return line
	}
	var out strings.Builder
	lastRun := indexLastBacktickRuns(line)
	written, spanDelimiter := 0, 0 // spanDelimiter is the backtick count of the open code span, or 0
	for i := 0; i < len(line); i++ {
		switch {
		case line[i] == '`':
			run := countLeadingBackticks(line[i:])
			if run == spanDelimiter {
				spanDelimiter = 0
			} else if spanDelimiter == 0 && lastRun[run] > i && (i == 0 || line[i-1] != '\\') {
				spanDelimiter = run
			}
			i += run - 1
		case line[i] == '<' && spanDelimiter == 0 && opensTag(line[i+1:]):
			before := strings.TrimRight(line[written:i], `\`)
			out.WriteString(before + strings.Repeat(`\`, count(i-written-len(before))))
			written = i
		}
	}
	return out.String() + line[written:]
}

func countLeadingBackticks(s string) int { return len(s) - len(strings.TrimLeft(s, "`")) }

// indexLastBacktickRuns maps each backtick run length in line to the offset of the last such run.
func indexLastBacktickRuns(line string) map[int]int {
	last := map[int]int{}
	for i := 0; i < len(line); i++ {
		if run := countLeadingBackticks(line[i:]); run > 0 {
			last[run] = i
			i += run - 1
		}
	}
	return last
}

func opensTag(rest string) bool {
	return rest != "" && (strings.ContainsAny(rest[:1], "!/?") || 'a' <= rest[0]|0x20 && rest[0]|0x20 <= 'z')
}

// blockStarts are the characters that can open a heading, fence, rule, list item, quote or table.
const blockStarts = "#`~-=_*+>|\\"

// EscapeLine escapes line so that it opens no Markdown block.
func EscapeLine(line string) string {
	text := strings.TrimLeftFunc(line, unicode.IsSpace)
	indent := line[:len(line)-len(text)]
	if opensBlock(text) {
		text = `\` + text
	}
	return indent + EscapeInline(text)
}

// UnescapeLine is the inverse of EscapeLine.
func UnescapeLine(line string) string {
	line = UnescapeInline(line)
	text := strings.TrimLeftFunc(line, unicode.IsSpace)
	if rest, escaped := strings.CutPrefix(text, `\`); escaped && opensBlock(rest) {
		return line[:len(line)-len(text)] + rest
	}
	return line
}

// opensBlock reports whether text would open a block at the start of a line. A code span or emphasis does not.
func opensBlock(text string) bool {
	if ParseConflictMarker(text) != 0 {
		return true
	}
	if text == "" || !strings.Contains(blockStarts, text[:1]) {
		return false
	}
	rest := strings.TrimLeft(text, text[:1])
	switch run := len(text) - len(rest); text[0] {
	case '`', '~':
		return run >= 3
	case '*', '_':
		return rest == "" || rest[0] == ' ' || rest[0] == '\t'
	}
	return true
}

// EscapeBlock splits text into lines and escapes each, so that they render as paragraphs.
func EscapeBlock(text string) []string {
	lines := Lines(text)
	for i, line := range lines {
		lines[i] = EscapeLine(line)
	}
	return lines
}

// UnescapeBlock is the inverse of EscapeBlock.
func UnescapeBlock(lines []string) string {
	plain := make([]string, len(lines))
	for i, line := range lines {
		plain[i] = UnescapeLine(strings.TrimRightFunc(line, unicode.IsSpace))
	}
	return strings.TrimSpace(strings.Join(plain, "\n"))
}
