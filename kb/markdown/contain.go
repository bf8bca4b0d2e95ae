package markdown

import "strings"

// NestedLevel is the lowest heading level that does not start a new item.
const NestedLevel = 4

// NestBlocks returns the lines of text, adapted for embedding in an item. It demotes headings, and escapes footers, annotations,
// conflict markers and unclosed blocks.
func NestBlocks(text string) []string {
	// The blank line prevents a leading "---" from being parsed as front matter.
	lines := append([]string{""}, Lines(text)...)
	outline := Scan(lines)
	minLevel := NestedLevel
	for _, h := range outline.Headings {
		minLevel = min(minLevel, h.Level)
	}
	for _, h := range outline.Headings {
		lines[h.Index] = strings.Repeat("#", min(h.Level+NestedLevel-minLevel, 6)) + " " + EscapeInline(h.Text)
		if h.Underlined {
			lines[h.Index+1] = ""
		}
	}
	for _, open := range outline.Unclosed {
		lines[open.Index] = EscapeLine(lines[open.Index])
	}
	for i, line := range lines {
		_, annotation := ParseAnnotation(line, i)
		if outline.Blocks[i] == Prose && (IsFooter(line) || annotation || ParseConflictMarker(line) != 0) {
			lines[i] = EscapeLine(line)
		}
	}
	return TrimBlank(lines)
}
