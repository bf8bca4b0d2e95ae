package decision

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
)

var (
	// A label ends at a colon, in or outside its emphasis, or at the end of its emphasis.
	colonLabel = lazy.Regexp(`^([^\pL]*)(\pL[^:：*]*?)[*_]*[\s\x{a0}]*[:：](?:[*_]{2}|[*_]\s)? *`)
	boldLabel  = lazy.Regexp(`^([^\pL]*(?:\*\*|__))(\pL[^:：*]*?)\.?(?:\*\*|__)(?:\s+[-–—]\s)?`)
	// A status or a date needs neither: "Status - accepted", or "Status" alone on a line.
	looseLabel = lazy.Regexp(`^(?:([\pL ]+?)\s*$|([-*] )?([\pL ]+?) [-–—] )`)
	// Several labels on one line: "Status: accepted · Date: 2026-04-22".
	labelSeparator = lazy.Regexp(`\s[·•|]\s|[｜　]|<br\s*/?>|` +
		`\s\*\*\pL[^*]*(?:[:：]\*\*|\*\*\s?[:：])|[.,;]\s+\pL+:\s|\s(?:Status|Date):\s`)
	frontMatterKey = lazy.Regexp(`^([\pL][\pL\d _-]*?)\s*[:=]\s*`)
)

// parseLabel parses span s of line as a label and its value, and reports whether the label has a role.
func parseLabel(line string, index int, s span) (field, bool) {
	start := maskDecoration(plaintext.TruncateBytes(s.slice(line), maxLabelBytes))
	if !strings.ContainsAny(start, ":：*_") {
		return field{}, false
	}
	m := colonLabel().FindStringSubmatch(start)
	if m == nil {
		if m = boldLabel().FindStringSubmatch(start); m == nil {
			return field{}, false
		}
	}
	t := loadVocabulary().lookUpLabel(m[2])
	v := newValue(line, index, span{s.from + len(m[0]), s.to})
	if strings.Count(m[0], "**") == 1 && strings.HasSuffix(v.text, "**") { // **Status: accepted**
		v = newValue(line, index, span{v.from, v.to - len("**")})
	}
	f := field{role: t.meaning, syntax: inLine, locale: t.locale, label: m[2], prefix: line[s.from:v.from], value: v}
	return f, t.meaning != roleNone && !strings.ContainsAny(m[1], "[`\\\"")
}

func parseLooseLabel(line string, index int) (field, bool) {
	m := looseLabel().FindStringSubmatch(line)
	if m == nil {
		return field{}, false
	}
	label := m[1] + m[3]
	t := loadVocabulary().lookUpLabel(label)
	f := field{role: t.meaning, syntax: inLine, locale: t.locale, label: label, prefix: m[2] + label + ": "}
	f.value = newValue(line, index, span{len(m[0]), len(line)})
	if f.text == "" {
		return f, (f.role == roleStatus || f.role == roleDate) && parseStatus(f.label) == ""
	}
	return f, f.hasValidMetadata()
}

// hasValidMetadata reports whether f is a status or date field whose value parses as one.
func (f field) hasValidMetadata() bool {
	return f.role == roleStatus && parseStatus(f.text) != "" || f.role == roleDate && FindDate(f.text) != ""
}

// parseLineFields returns the fields on line. Only a status or a date can share its line with other labels, and never in lore's
// own records.
func parseLineFields(line string, index int, s labelScope) []field {
	whole, ok := parseLabel(line, index, span{0, len(line)})
	isShared := s == anyLabel && len(line) <= maxPlainBytes && (!ok || whole.role == roleStatus || whole.role == roleDate)
	switch {
	case !isShared && ok:
		return []field{whole}
	case !isShared:
		return nil
	}
	if f, ok := parseLooseLabel(line, index); ok {
		return []field{f}
	}
	var found []field
	from := 0
	masked := maskLinks(line)
	for _, separator := range append(labelSeparator().FindAllStringIndex(masked, -1), []int{len(line), len(line)}) {
		next := separator[1]
		if strings.ContainsAny(masked[separator[0]:next], ":：") { // the separator includes the next label
			next = separator[0] + 1
		}
		if !strings.ContainsFunc(line[from:separator[0]], isWordRune) && separator[0] < len(line) {
			continue
		}
		if f, ok := parseLabel(line, index, span{from, separator[0]}); ok {
			found = append(found, f)
		}
		from = next
	}
	return found
}

// parseRowFields parses table row i as a label with its value, or else as labels above their values.
func (d *document) parseRowFields(i int) []field {
	line, row := d.prose[i], splitCells(d.prose[i])
	cellField := func(label span, v value) field {
		t := loadVocabulary().lookUpLabel(label.slice(line))
		name := strings.TrimSpace(label.slice(line))
		prefix := "| " + name + " | "
		return field{role: t.meaning, syntax: inTable, locale: t.locale, label: strings.Trim(name, "*_:："), prefix: prefix, value: v}
	}
	var found []field
	// A table with more rows lists other records, or reviews.
	if i+2 < len(d.prose) && isTableDelimiterRow(d.prose[i+1]) && (i+3 == len(d.prose) || splitCells(d.prose[i+3]) == nil) {
		below := splitCells(d.prose[i+2])
		for column, label := range row[:min(len(row), len(below))] {
			f := cellField(label, newValue(d.prose[i+2], i+2, below[column]))
			if f.hasValidMetadata() {
				found = append(found, f)
			}
		}
	}
	if len(found) == 0 && len(row) >= 2 {
		if f := cellField(row[0], newValue(line, i, row[1])); f.role != roleNone && !strings.Contains(f.label, "](") {
			found = append(found, f)
		}
	}
	return found
}

// readLabels adds the fields that have no heading. Metadata is accepted only where it must be about this record: above the
// content, under its own heading, at the top of the decision, or in the trailer.
func (d *document) readLabels() {
	open := -1 // the index of the field whose body continues
	isRow := false
	scopes := d.computeLabelScopes()
	for i, line := range d.prose {
		opensTable := strings.HasPrefix(strings.TrimSpace(line), "|") || i+1 < len(d.prose) && isTableDelimiterRow(d.prose[i+1])
		isRow = strings.Contains(line, "|") && (isRow || opensTable)
		var found []field
		switch {
		case markdown.IsBlank(line) || scopes[i] == noLabels || d.findNextHeadingLine(i) == i:
		case !isRow:
			found = parseLineFields(line, i, scopes[i])
		case scopes[i] == anyLabel:
			found = d.parseRowFields(i)
		}
		for _, f := range found {
			if !f.role.isContent() && scopes[i] != anyLabel {
				continue
			}
			if open >= 0 {
				d.fields[open].end = min(d.fields[open].end, i)
			}
			if open = -1; !isRow {
				open, f.body, f.end = len(d.fields), i+1, d.findNextHeadingLine(i)
			}
			d.fields = append(d.fields, f)
		}
	}
}

// A labelScope selects which labels are recognised on a line.
type labelScope uint8

const (
	contentLabels labelScope = iota
	anyLabel
	noLabels
)

func (d *document) computeLabelScopes() []labelScope {
	scopes := make([]labelScope, len(d.lines))
	set := func(from, to int, s labelScope) {
		for i := from; i < to; i++ {
			scopes[i] = s
		}
	}
	set(0, d.contentStart, anyLabel)
	if d.id == "" {
		set(d.findTrailer(), len(d.lines), anyLabel)
	}
	for _, f := range d.fields {
		switch {
		case f.role == roleStatus:
			set(f.body, f.end, anyLabel)
		case f.role == roleConclusion && d.id == "":
			opening := d.findNextText(f.body)
			set(opening, min(opening+1, f.end), anyLabel)
		case f.role.listsOptions(), d.id != "" && f.role.isContent() && f.role != roleNotes && f.level <= 3:
			set(f.body, f.end, noLabels) // lore wrote user text there
		}
	}
	return scopes
}

// findTrailer returns the first line of the record's trailer: a horizontal rule that no heading follows, or else a last paragraph
// that is neither a list nor a table.
func (d *document) findTrailer() int {
	end := markdown.FindContentEnd(d.prose, 0, len(d.prose))
	paragraph := end
	for i := end - 1; i > 0 && d.findNextHeadingLine(i) != i; i-- {
		switch line := d.prose[i]; {
		case !markdown.IsBlank(d.lines[i-1]):
		case markdown.IsRule(line):
			return i
		case paragraph == end:
			paragraph = i
		}
	}
	if paragraph < end && (isListItem(d.prose[paragraph]) || splitCells(d.prose[paragraph]) != nil) {
		return end
	}
	return paragraph
}

// readFrontMatter parses line by line, because replacing a value requires its position, and because invalid YAML must still be
// readable.
func (d *document) readFrontMatter() {
	last := d.outline.FrontMatterEnd() - 1
	for i := 1; i < last; i++ {
		line := d.lines[i]
		m := frontMatterKey().FindStringSubmatch(line)
		if m == nil {
			continue
		}
		t := loadVocabulary().lookUpLabel(m[1])
		f := field{role: t.meaning, syntax: inFrontMatter, locale: t.locale, label: m[1], prefix: m[0], body: i + 1, end: i + 1}
		f.value = parseFrontMatterValue(line, i, len(m[0]))
		for f.end < last && strings.IndexAny(d.lines[f.end], " \t-") == 0 {
			f.end++
		}
		if f.role == roleNone {
			continue
		}
		if text := parseWrappedScalar(line[len(m[0]):], d.lines[f.body:f.end]); text != "" && text != f.text {
			f.value = value{text: text, line: i}
		}
		d.fields = append(d.fields, f)
	}
}

// parseWrappedScalar returns the YAML string that starts with first and continues in rest, or "" if there is none.
// A literal block yields "", because its line breaks may separate statements.
func parseWrappedScalar(first string, rest []string) string {
	var mapping struct{ Value string }
	if len(rest) == 0 || strings.HasPrefix(first, "|") ||
		yaml.Unmarshal([]byte("value: "+first+"\n"+strings.Join(rest, "\n")), &mapping) != nil {
		return ""
	}
	return markdown.CollapseWhitespace(mapping.Value)
}

var frontMatterScalar = lazy.Regexp(`^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|(.*?)(?:\s+#\s.*)?$)`)

func parseFrontMatterValue(line string, index, from int) value {
	m := frontMatterScalar().FindStringSubmatch(line[from:])
	if m[1] != "" {
		v := newValue(line, index, span{from, from + len(m[1])})
		if strings.Trim(v.text, "|>-+") == "" { // the text follows on the next lines
			v.text = ""
		}
		return v
	}
	v := value{line: index, span: span{from, from + len(m[0])}}
	if yaml.Unmarshal([]byte(m[0]), &v.text) != nil {
		v.text = strings.Trim(m[0], `"'`)
	}
	v.text = markdown.CollapseWhitespace(v.text)
	return v
}
