package decision

import (
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

var strikethrough = lazy.Regexp(`~~.*?~~`)

// maxPlainBytes limits the text that is parsed as one title, status or date.
const maxPlainBytes = 1000

// toPlainText returns the first maxPlainBytes of line without markup or comments.
func toPlainText(line string) string {
	return markdown.Plain(plaintext.TruncateBytes(markdown.StripComments(line), maxPlainBytes))
}

// maskLinks overwrites each link in line with zeros, so that its label is not parsed. Offsets are preserved.
func maskLinks(line string) string {
	return markdown.ReplaceLinks(line, func(written string, _ record.Link) string { return strings.Repeat("0", len(written)) })
}

var decoration = lazy.Regexp(`(?i)</?(?:a|b|i|u|em|strong|span|p)(?:\s[^<>]*)?>|(?-i:\B:[a-z_]+:\B)|\{#[\w-]+\}`)

// maskDecoration replaces HTML emphasis, anchors and emoji codes in text with spaces. Offsets are preserved.
func maskDecoration(text string) string {
	if !strings.ContainsAny(text, "<{") && strings.Count(text, ":") < 2 {
		return text
	}
	return decoration().ReplaceAllStringFunc(text, func(written string) string { return strings.Repeat(" ", len(written)) })
}

// A span is a byte range in a line.
type span struct{ from, to int }

func (s span) slice(line string) string { return line[s.from:s.to] }

// trim returns s without leading and trailing characters in cutset.
func (s span) trim(line, cutset string) span {
	s.from = s.to - len(strings.TrimLeft(s.slice(line), cutset))
	s.to = s.from + len(strings.TrimRight(s.slice(line), cutset))
	return s
}

const spaces = " \t\u00a0\u3000"

// splitCells returns the cells of line, or nil if it is not a table row.
func splitCells(line string) []span {
	if !strings.Contains(line, "|") {
		return nil
	}
	var found []span
	from := 0
	for i := 0; i <= len(line); i++ {
		if i == len(line) || line[i] == '|' && (i == 0 || line[i-1] != '\\') {
			cell := span{from, i}.trim(line, spaces)
			if outside := from == 0 || i == len(line); !outside || cell.from < cell.to {
				found = append(found, cell)
			}
			from = i + 1
		}
	}
	return found
}

func isTableDelimiterRow(line string) bool {
	return strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "|-: \t") == ""
}

func isListItem(line string) bool { return markdown.ParseListMarker(line) != "" }
