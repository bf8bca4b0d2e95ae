package decision

import (
	"strings"

	"github.com/lore/lore/kb/markdown"
)

// escapeProse escapes user text for inclusion under a heading. Code, lists and tables are preserved.
func escapeProse(text string) []string {
	lines := markdown.Lines(text)
	for i, block := range markdown.ScanBlocks(lines) {
		switch {
		case block == markdown.Code:
		case isPlainRow(lines[i]):
			lines[i] = markdown.EscapeInline(lines[i])
		default:
			lines[i] = markdown.EscapeLine(lines[i])
		}
	}
	return lines
}

// unescapeProse is the inverse of escapeProse.
func unescapeProse(text string) string {
	lines := markdown.Lines(text)
	for i, block := range markdown.ScanBlocks(lines) {
		if block != markdown.Code {
			lines[i] = markdown.UnescapeLine(lines[i])
		}
	}
	return strings.Join(lines, "\n")
}

// isPlainRow reports whether line is a table row, or a list item that starts with a word and so is neither an annotation nor a
// nested block.
func isPlainRow(line string) bool {
	item := markdown.TrimListMarker(line)
	isCode := strings.HasPrefix(item, "`") && !strings.HasPrefix(item, "```")
	opensPlainly := isCode || strings.IndexFunc(strings.TrimLeft(item, "*_["), isWordRune) == 0
	_, isAnnotation := markdown.ParseAnnotation(line, 0)
	return isListItem(line) && opensPlainly && !isAnnotation || strings.HasPrefix(line, "| ")
}
