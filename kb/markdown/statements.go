package markdown

import (
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
)

// A Statement is a list item with the lines that continue it, a table row, or prose up to a line that ends a sentence.
type Statement struct {
	Text       string // inline Markdown on one line, without the marker
	Start, End int    // the range of line indexes
	Marker     string // the indent and bullet or number; "" in prose and tables
	Heading    string // the nearest heading above it
}

// IsRow reports whether the statement is a row of a table.
func (s Statement) IsRow() bool { return s.Marker == "" && strings.HasPrefix(s.Text, "|") }

// Plain returns the statement's text without markup.
func (s Statement) Plain() string {
	if s.IsRow() {
		return Plain(strings.ReplaceAll(s.Text, "|", " "))
	}
	return Plain(s.Text)
}

// labelPrefix matches a line such as "Next step: …", which does not continue the prose above it.
var labelPrefix = lazy.Regexp(`^[*_]*\p{Lu}[\p{L} -]{0,24}[*_]*:[*_]* `)

// ParseStatements parses lines into statements, skipping headings, code, comments, thematic breaks and annotations.
func ParseStatements(lines []string) []Statement {
	outline := Scan(lines)
	headings, heading := outline.Headings, ""
	var found []Statement
	open, annotationEnd := false, 0
	for i, line := range lines {
		isHeading := len(headings) > 0 && headings[0].Index == i
		if isHeading {
			heading, headings = headings[0].Text, headings[1:]
		}
		if _, end := ParseAnnotationAt(lines, outline.Blocks, i); end > annotationEnd {
			annotationEnd = end
		}
		if isHeading || i < annotationEnd || outline.Blocks[i] != Prose || !hasContent(line) {
			open = false
			continue
		}
		text := strings.TrimSpace(line)
		marker := ParseListMarker(line)
		if !open || marker != "" || text[0] == '|' || strings.Contains(line, ": ") && labelPrefix().MatchString(line) {
			found = append(found, Statement{Start: i, Marker: marker, Heading: heading})
		}
		last := &found[len(found)-1]
		last.End = i + 1
		open = last.Marker != "" || text[0] != '|' && strings.TrimRight(text, ".!?:)。！？") == text
	}
	for i, s := range found {
		found[i].Text = CollapseWhitespace(strings.Join(lines[s.Start:s.End], " ")[len(s.Marker):])
	}
	return found
}

func hasContent(line string) bool {
	text := strings.TrimSpace(line)
	return strings.Trim(text, "-=*_|: \t") != "" && !strings.HasPrefix(text, "<!--")
}
