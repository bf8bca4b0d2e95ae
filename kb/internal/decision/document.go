package decision

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lore/lore/kb/markdown"
)

// A fieldSyntax is the markup of a label and its value.
type fieldSyntax int

const (
	inFrontMatter fieldSyntax = iota // status: accepted
	inLine                           // - **Status**: accepted
	inTable                          // | Status | accepted |
	underHeading                     // ## Status
)

// A field is a labelled part of a record.
type field struct {
	role   role
	syntax fieldSyntax
	locale *locale // of the label
	label  string  // as written, without markup
	prefix string  // what stands before the value: the label with its markup
	level  int     // of its heading, if it has one
	value          // on the label's line; may be empty
	body   int     // the lines beneath the label are lines[body:end]
	end    int
}

// A value is a text with its position in the document.
type value struct {
	text string
	line int
	span
}

// A document is a record parsed into fields, independent of its style.
type document struct {
	path         string
	name         recordName // of its file, or of its own directory
	lines        []string   // as Markdown
	prose        []string   // lines, without code, comments, front matter, footer and annotations
	outline      markdown.Outline
	heading      markdown.Heading // the title; its level is 0 if there is none
	fields       []field          // in the order of their lines
	contentStart int              // the index of the line that starts the first content section
	id           string           // from the footer; non-empty only if lore wrote the record
	commit       string
	author       string
}

func parseDocument(path string, f *markdown.File) *document {
	lines := AsMarkdown(path, f.Lines)
	d := &document{path: path, name: parseName(path), lines: lines, contentStart: len(lines)}
	d.outline = markdown.Scan(fixTitleSpacing(lines))
	if detectMarkup(path) == &restructuredText {
		for i, h := range d.outline.Headings {
			d.outline.Headings[i].Underlined = h.Index+1 < len(lines) && isAdornment(f.Lines[h.Index+1])
		}
	}
	d.prose = make([]string, len(d.lines))
	annotationEnd := 0
	for i, line := range d.lines {
		if d.outline.Blocks[i] != markdown.Prose || i < annotationEnd {
			continue
		}
		if footer, ok := markdown.ParseFooter(line); ok {
			d.id, d.commit, d.author = footer.ID, footer.Commit, footer.By
		} else if _, annotationEnd = markdown.ParseAnnotationAt(d.lines, d.outline.Blocks, i); annotationEnd == i {
			d.prose[i] = line
		}
	}
	d.findTitle()
	d.readFrontMatter()
	d.readHeadings()
	d.readLabels()
	slices.SortStableFunc(d.fields, func(a, b field) int { return a.line - b.line })
	return d
}

// fixTitleSpacing inserts the missing space in a leading "#Title", which elsewhere would be a tag.
func fixTitleSpacing(lines []string) []string {
	if text, ok := strings.CutPrefix(getFirst(lines), "#"); ok && strings.IndexFunc(text, isWordRune) == 0 {
		return append([]string{"# " + text}, lines[1:]...)
	}
	return lines
}

// findTitle selects the first level-1 heading before the first field, or else the first heading.
func (d *document) findTitle() {
	for i, h := range d.outline.Headings {
		r := loadVocabulary().lookUpLabel(markdown.StripComments(h.Text)).meaning
		// A record may be titled "Resolution" if its fields have deeper headings.
		isParentOfFields := i == 0 && (d.id != "" || r != roleTitle && h.Level == 1 && d.findSectionEnd(0) == len(d.lines))
		if r != roleNone && !isParentOfFields {
			return
		}
		if i == 0 || h.Level == 1 {
			d.heading = h
		}
		if h.Level == 1 {
			return
		}
	}
}

// findSectionEnd returns the index of the line after the section of heading i.
func (d *document) findSectionEnd(i int) int {
	for _, next := range d.outline.Headings[i+1:] {
		if next.Level <= d.outline.Headings[i].Level {
			return next.Index
		}
	}
	return len(d.lines)
}

// findNextHeading returns the outline index of the first heading at or after line.
func (d *document) findNextHeading(line int) int {
	i, _ := slices.BinarySearchFunc(d.outline.Headings, line, func(h markdown.Heading, line int) int { return h.Index - line })
	return i
}

// findNextHeadingLine returns the line index of the first heading at or after line, or the line count.
func (d *document) findNextHeadingLine(line int) int {
	if i := d.findNextHeading(line); i < len(d.outline.Headings) {
		return d.outline.Headings[i].Index
	}
	return len(d.lines)
}

// findNextText returns the index of the first prose line at or after line, or the line count.
func (d *document) findNextText(line int) int {
	for line < len(d.prose) && markdown.IsBlank(d.prose[line]) {
		line++
	}
	return line
}

func (d *document) readHeadings() {
	var part field // the last top-level content section
	for i, h := range d.outline.Headings {
		t := loadVocabulary().lookUpHeading(markdown.StripComments(h.Text))
		nested := h.Index < part.end && part.level > 1
		isDetail := part.level > 1 && h.Level > part.level // such as the "State" subsection of a design
		if t.meaning == roleNone || h == d.heading || isDetail && !t.meaning.isContent() {
			continue
		}
		line := d.lines[h.Index]
		f := field{role: t.meaning, syntax: underHeading, locale: t.locale, value: value{line: h.Index}}
		f.label = toPlainText(maskDecoration(h.Text))
		if inline, ok := parseLabel(line, h.Index, span{0, len(line)}); ok && inline.text != "" {
			f = inline
			f.syntax = underHeading
		}
		f.level, f.body, f.end = h.Level, h.Body(), d.findSectionEnd(i)
		if !f.role.isContent() {
			f.end = d.findNextHeadingLine(f.body)
		} else if !nested {
			part, d.contentStart = f, min(d.contentStart, h.Index)
		}
		d.fields = append(d.fields, f)
	}
}

// findFields returns the fields that have one of roles.
func (d *document) findFields(roles ...role) []field {
	var found []field
	for _, f := range d.fields {
		if slices.Contains(roles, f.role) {
			found = append(found, f)
		}
	}
	return found
}

func (d *document) hasField(roles ...role) bool { return len(d.findFields(roles...)) > 0 }

// findBestField returns the field for role r, preferring a heading to a label and a shallower heading to a deeper one. If there
// is none it returns the zero field, which has roleNone and no lines.
func (d *document) findBestField(r role) field {
	candidates := d.findFields(r)
	if len(candidates) == 0 {
		return field{}
	}
	const belowHeadings = 7
	rank := func(f field) int {
		if f.syntax == underHeading {
			return f.level
		}
		return belowHeadings
	}
	return slices.MinFunc(candidates, func(a, b field) int { return rank(a) - rank(b) })
}

// maxValues limits the lines that are parsed as one field's values. A longer sequence is prose.
const maxValues = 50

// listValues returns the inline value of f and the lines below it, without list markers.
func (d *document) listValues(f field) []value {
	var found []value
	if f.text != "" {
		found = append(found, f.value)
		if f.syntax != underHeading {
			return found
		}
	}
	for i := f.body; i < f.end && len(found) < maxValues; i++ {
		line := d.prose[i]
		if f.syntax == inFrontMatter {
			line = d.lines[i]
		}
		v := newValue(line, i, span{len(line) - len(markdown.TrimListMarker(line)), len(line)})
		if v.text != "" && !markdown.IsRule(line) && !isTableDelimiterRow(line) {
			found = append(found, v)
		}
	}
	return found
}

// newValue returns span s of line, without surrounding space or a trailing comment.
func newValue(line string, index int, s span) value {
	text := maskLinks(s.slice(line))
	if i := strings.Index(text, "<!--"); i >= 0 && !strings.HasSuffix(text[:i], `\`) && strings.HasSuffix(strings.TrimSpace(text), "-->") {
		s.to = s.from + i
	}
	s = s.trim(line, spaces)
	return value{text: s.slice(line), line: index, span: s}
}

// extractText returns the text of the field for role r, up to the first nested field of another role.
func (d *document) extractText(r role) string {
	f := d.findBestField(r)
	if f.role == roleNone {
		return ""
	}
	text := d.joinLines(f.text, f.body, f.end)
	if r == roleNotes {
		return text
	}
	inner := slices.IndexFunc(d.fields, func(g field) bool {
		return g.line >= f.body && g.line < f.end && g.role != r && g.syntax == underHeading
	})
	if inner >= 0 {
		text = cmp.Or(d.joinLines(f.text, f.body, d.fields[inner].line), text)
	}
	if d.id != "" {
		return unescapeProse(text)
	}
	return text
}

// joinLines joins first and lines[from:to], without comments, footer and annotations.
func (d *document) joinLines(first string, from, to int) string {
	kept := []string{first}
	for i := from; i < to; i++ {
		switch block := d.outline.Blocks[i]; {
		case block == markdown.Code:
			kept = append(kept, d.lines[i])
		case block == markdown.Prose && d.id != "":
			kept = append(kept, d.prose[i])
		case block == markdown.Prose:
			kept = append(kept, strings.TrimRight(markdown.StripComments(d.prose[i]), spaces))
		}
	}
	kept = markdown.TrimBlank(kept)
	if n := len(kept); n > 0 && markdown.IsRule(kept[n-1]) && d.id == "" {
		kept = kept[:n-1]
	}
	return strings.TrimSpace(strings.Join(kept, "\n"))
}
