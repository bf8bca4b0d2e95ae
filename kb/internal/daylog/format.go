package daylog

import (
	"slices"
	"strings"

	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A Spec is an entry plus the metadata that is assigned when it is written.
type Spec struct {
	record.Entry
	ID, Date, Time, Commit, By string
	Supersedes                 []record.Link
}

// continuationIndent is the indentation of a field's continuation lines.
const continuationIndent = "  "

// maxSharedLines is the maximum number of consecutive lines that two entries may share. Git's union merge treats a longer run, or a
// common first or last line, as text that both branches added, and interleaves the two entries.
const maxSharedLines = 3

// Append adds one or more entries of the same date at the end of the day file f, and the title if f is empty.
func Append(f *markdown.File, specs ...Spec) {
	date := specs[0].Date
	if len(markdown.TrimBlank(f.Lines)) == 0 {
		f.Append("# " + date)
	}
	outline := markdown.Scan(f.Lines)
	unpersistedID, closer := findUnpersistedID(f, outline, date), findClosingDelimiter(f, outline)
	// On a hosting site the id comment closes an unclosed comment, without hiding anything from lore.
	if closer != "" && (unpersistedID == "" || closer != "-->") {
		f.Append(closer)
	}
	if unpersistedID != "" {
		f.Append(markdown.FormatFooter(unpersistedID, ""))
	}
	for _, spec := range specs {
		f.AppendBlock(formatEntry(spec)...)
	}
}

// findUnpersistedID returns the derived id of the last entry if it has no heading, or only an untimed level-1 heading. Unless the id is
// persisted, that entry could be parsed as the preamble of the next.
func findUnpersistedID(f *markdown.File, outline markdown.Outline, date string) string {
	p := parser{date: date, lines: f.Lines, blocks: outline.Blocks}
	starts, _ := p.findEntries(outline)
	if n := len(starts); n == 0 || starts[n-1].level > 1 || starts[n-1].time != "" {
		return ""
	}
	items := Parse(GetFilePath(date), f).Items
	if last := items[len(items)-1]; !last.IDWritten {
		return last.ID
	}
	return ""
}

// findClosingDelimiter returns the delimiter that closes an unclosed fence or comment, which would otherwise hide the new entry
// on a hosting site.
func findClosingDelimiter(f *markdown.File, outline markdown.Outline) string {
	if len(outline.Unclosed) == 0 {
		return ""
	}
	open := outline.Unclosed[0]
	// Closing it must not hide text that is parsed as an entry or an annotation.
	headingFollows := len(outline.Headings) > 0 && outline.Headings[len(outline.Headings)-1].Index > open.Index
	if headingFollows || len(markdown.ParseAnnotations(f.Lines[open.Index:], outline.Blocks[open.Index:])) > 0 {
		return ""
	}
	return open.Closer
}

func formatEntry(s Spec) []string {
	var body []string
	for _, labelled := range []struct {
		field field
		text  string
	}{
		{background, s.Fields.Background}, {conclusion, s.Fields.Conclusion}, {evidence, s.Fields.Evidence},
		{nextSteps, s.Fields.NextSteps}, {kind, formatKind(s.Kind)}, {files, formatFiles(s.Files)},
		{until, s.Fields.Until}, {guard, s.Fields.Guard}, {origin, s.Fields.Origin},
	} {
		body = append(body, formatField(labelled.field, labelled.text)...)
	}
	if len(s.Supersedes) > 0 {
		links := make([]string, len(s.Supersedes))
		for i, link := range s.Supersedes {
			links[i] = markdown.FormatLink(link)
		}
		body = append(body, formatFieldPrefix(supersedes)+strings.Join(links, ", "))
	}
	lines := appendBlock(appendBlock(nil, body...), markdown.NestBlocks(s.Fields.Prose)...)
	closing := []string{markdown.SignFooter(markdown.FormatFooter(s.ID, s.Commit), s.By)}
	if words := JoinKeywords(s.Keywords); words != "" {
		closing = slices.Insert(closing, 0, labels[keywords][0]+": "+markdown.EscapeInline(words))
	}
	// A blank line and the keywords follow the body. They stay unmarked, because scripts parse them.
	markSharedRuns(lines, len(closing), s.ID)
	return slices.Concat([]string{formatHeading(s.Time, s.Topic, s.ID)}, appendBlock(lines, closing...))
}

// appendBlock adds a block, if it has any lines, after the blank line that formatters require.
func appendBlock(lines []string, block ...string) []string {
	if len(block) == 0 {
		return lines
	}
	return append(append(lines, ""), block...)
}

// markSharedRuns appends id to the fewest lines of body that keep every shared run within maxSharedLines, given followingCount unmarked
// lines after it. It prefers late lines, which hold metadata and not prose.
func markSharedRuns(body []string, followingCount int, id string) {
	blocks := markdown.Scan(body).Blocks
	unique, candidate := -1, -1 // indexes of the last unique line and of the last line that can be marked
	for i := range len(body) + followingCount {
		switch {
		case i >= len(body):
		case markdown.IsBlank(body[i]):
			body[i] = ""
		case blocks[i] == markdown.Prose && !strings.HasPrefix(strings.TrimSpace(body[i]), "|") && !markdown.IsRule(body[i]):
			candidate = i // a marker would be visible in code, and would break a table or a rule
		}
		if i-unique > maxSharedLines && candidate > unique {
			body[candidate], unique = markdown.AppendIDMarker(body[candidate], id), candidate
		}
	}
}

func formatFieldPrefix(f field) string { return "- **" + labels[f][0] + "**: " }

func formatField(f field, text string) []string {
	if markdown.IsBlank(text) {
		return nil
	}
	lines := markdown.Lines(text)
	for i := range lines {
		lines[i] = continuationIndent + lines[i]
	}
	blocks := markdown.ScanBlocks(lines)
	isPreformatted := func(i int) bool { return blocks[i] == markdown.Code || isPlainRow(lines[i]) }
	formatted, start := []string{strings.TrimSpace(formatFieldPrefix(f))}, 0
	if len(lines) == 1 || !isPreformatted(0) {
		formatted[0], start = formatFieldPrefix(f)+markdown.EscapeInline(lines[0][len(continuationIndent):]), 1
	}
	for i := start; i < len(lines); i++ {
		switch {
		case blocks[i] == markdown.Code:
			formatted = append(formatted, lines[i])
		case isPreformatted(i):
			formatted = append(formatted, markdown.EscapeInline(lines[i]))
		default:
			formatted = append(formatted, markdown.EscapeLine(lines[i]))
		}
	}
	return formatted
}

// isPlainRow reports whether line is a list item or a table row that would not be parsed as a field.
func isPlainRow(line string) bool {
	f, _ := cutLabel(line)
	isItem := markdown.ParseListMarker(line) != "" && len(strings.Fields(line)) > 1 && !markdown.IsRule(line)
	return f == noField && (isItem || strings.HasPrefix(strings.TrimSpace(line), "|"))
}

func formatKind(k record.Kind) string {
	if k == record.KindNote {
		return ""
	}
	return string(k)
}

func formatFiles(paths []string) string {
	quoted := make([]string, len(paths))
	for i, path := range paths {
		quoted[i] = markdown.FormatCodeSpan(path)
	}
	return strings.Join(quoted, ", ")
}

// PersistID persists item's derived id in f, so that it survives edits to the heading. The id goes below the heading, because a
// merge can move an entry's last line under another entry.
func PersistID(f *markdown.File, item record.Item) {
	index := item.EndLine
	outline := markdown.Scan(f.Lines)
	heading := slices.IndexFunc(outline.Headings, func(h markdown.Heading) bool { return h.Index == item.Line-1 })
	if heading >= 0 {
		index = outline.Headings[heading].Body()
	}
	// Every branch that appends to the file rewrites an unterminated last line. A merge would duplicate that line if one branch
	// inserted directly above it.
	if index == item.EndLine-1 {
		index = item.EndLine
	}
	lines := []string{markdown.FormatFooter(item.ID, "")}
	if heading >= 0 && index < item.EndLine && markdown.IsBlank(f.Lines[index]) {
		lines = slices.Insert(lines, 0, "") // preserve the blank line that formatters require
	}
	f.Splice(index, index, lines...)
}

// AddAnchor adds an HTML anchor to a manually written entry that has a persisted id, without changing its heading.
func AddAnchor(f *markdown.File, item record.Item) {
	if HasAnchor(item) {
		return
	}
	if index := slices.IndexFunc(f.Lines[item.Line-1:item.EndLine], markdown.IsFooter); index >= 0 {
		f.Splice(item.Line-1+index, item.Line-1+index, markdown.FormatAnchor(item.ID))
	}
}

// HasAnchor reports whether item contains the anchor for a link to #id.
func HasAnchor(item record.Item) bool {
	return strings.Contains(item.Text, markdown.FormatAnchor(item.ID))
}
