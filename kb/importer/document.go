package importer

import (
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A document is a source parsed into a tree of sections, each made of blocks.
//
// A block's boundaries, its text and the path of its section are inputs to the fingerprints in the ledger. Changing any of them
// makes every base import its sources again.
type document struct {
	source       *source
	lines        []string
	outline      markdown.Outline
	root         *section
	headings     map[int]*section // keyed by line index
	sectionPaths []string         // for each line, the path of its section
}

// A section is a heading with its own text and its subsections.
type section struct {
	markdown.Heading     // level 0 for the root
	body, end        int // its own text is lines[body:ownEnd()]; with subsections it is lines[body:end]
	children         []*section
	path             string // a hash of its heading and its ancestors' headings
}

func (s *section) ownEnd() int {
	if len(s.children) > 0 {
		return s.children[0].Index
	}
	return s.end
}

// A block is a paragraph, a list item with its nested lines, a heading or a code fence. It is the unit of deduplication.
type block struct {
	lines     []string // with the blank lines that follow
	line, end int      // its range in the source is lines[line:end]
	heading   *section // nil unless the block is a heading
	isTitle   bool     // it repeats a heading that was too long for a title
}

func (b block) text() string { return strings.Join(b.lines, "\n") }

// emptyLine matches a template's empty list item, and a horizontal rule.
var emptyLine = lazy.Regexp(`^[\s*_+-]*$`)

func areLinesEmpty(lines []string) bool {
	return !slices.ContainsFunc(lines, func(line string) bool { return !emptyLine().MatchString(line) })
}

func (b block) isEmpty() bool { return areLinesEmpty(b.lines) }

func (b block) endsWithBlankLine() bool { return markdown.IsBlank(b.lines[len(b.lines)-1]) }

func parseDocument(s *source, text string) *document {
	d := &document{source: s, lines: strings.Split(text, "\n"), headings: map[int]*section{}}
	d.outline, d.sectionPaths = markdown.Scan(d.lines), make([]string, len(d.lines))
	d.root = &section{end: len(d.lines), Heading: markdown.Heading{Index: -1}}
	open := []*section{d.root}
	for _, h := range d.outline.Headings {
		if len(h.Text) > maxPartBytes/8 {
			continue // too long for an origin, so it is treated as text
		}
		for open[len(open)-1].Level >= h.Level {
			open[len(open)-1].end, open = h.Index, open[:len(open)-1]
		}
		s := &section{Heading: h, body: h.Body(), end: len(d.lines)}
		parent := open[len(open)-1]
		// The file's title is omitted from the path, so that retitling does not change every fingerprint.
		if isTitle := h.Level == 1 && len(d.headings) == 0 && decision.FindDate(h.Text) == ""; !isTitle {
			s.path = record.DeriveID(parent.path, h.Text)
		}
		d.headings[h.Index], d.sectionPaths[h.Index] = s, s.path
		parent.children, open = append(parent.children, s), append(open, s)
	}
	for i := 1; i < len(d.lines); i++ {
		if d.headings[i] == nil {
			d.sectionPaths[i] = d.sectionPaths[i-1]
		}
	}
	return d
}

// isEmptySection reports whether s has no content below its heading.
func (d *document) isEmptySection(s *section) bool { return areLinesEmpty(d.lines[s.body:s.end]) }

// splitBlocks splits lines[from:to] around each heading, and before each unindented list item, dated line and paragraph.
func (d *document) splitBlocks(from, to int) []block {
	var blocks []block
	for i := from; i < to; i++ {
		line := d.lines[i]
		if d.outline.Blocks[i] == markdown.FrontMatter {
			line = d.convertFrontMatterLine(line)
		}
		if n := len(blocks); n == 0 || d.startsBlock(i) || blocks[n-1].heading != nil && blocks[n-1].heading.body == i {
			blocks = append(blocks, block{line: i, heading: d.headings[i]})
		}
		last := &blocks[len(blocks)-1]
		last.lines, last.end = append(last.lines, line), i+1
	}
	return blocks
}

var listItem = lazy.Regexp(`^(?:[-*+]|\d{1,9}[.)])\s`)

func (d *document) startsBlock(i int) bool {
	line, kind, previous := d.lines[i], d.outline.Blocks[i], d.outline.Blocks[i-1]
	switch {
	case d.headings[i] != nil:
		return true
	case markdown.IsBlank(line) || line[0] == ' ' || line[0] == '\t':
		return false
	case kind != previous || kind != markdown.Prose:
		return kind != previous
	}
	followsHeading := d.headings[i-1] != nil && !d.headings[i-1].Underlined
	return markdown.IsBlank(d.lines[i-1]) || followsHeading || listItem().MatchString(line) || leadingDate().MatchString(line)
}

var metadataKey = lazy.Regexp(`^\s*(?:name:|modified:|metadata:\s*$|type:\s*(?:user|feedback|project|reference)\s*$)`)

// convertFrontMatterLine returns line as text, or "" if the title, layer or date already conveys it.
func (d *document) convertFrontMatterLine(line string) string {
	fence := strings.TrimSpace(line)
	if fence == "---" || fence == "+++" || d.source.frontMatter.kind != "" && metadataKey().MatchString(line) {
		return ""
	}
	return strings.TrimPrefix(line, "description: ")
}

var tableDelimiterRow = lazy.Regexp(`^\s*\|?\s*:?-+:?\s*\|[-:|\s]*$`)

// findFirstRow returns the index in b.lines of the first row below a table header, or 0.
func (b block) findFirstRow() int {
	if index := slices.IndexFunc(b.lines, tableDelimiterRow().MatchString); index > 0 && !startsFence(b.lines[0]) {
		return index + 1
	}
	return 0
}

func startsFence(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}
