// Package decision recognises, parses and writes decision records, in lore's own style and in existing ADR styles.
//
// There is no parser per style. A record is split into labelled fields (headings, inline labels, table cells or front matter),
// and a multilingual vocabulary assigns each a role. A new record copies its field syntax from a sibling record.
package decision

import (
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// Parse reads the record at path. It reports false for a README, an index, a template or a guide.
// Supersedes and SupersededBy hold an id where the link has one, and otherwise one of the other record's References.
func Parse(path string, f *markdown.File) (record.Item, bool) {
	d := parseDocument(path, f)
	if !d.isRecord() {
		return record.Item{}, false
	}
	endLine := max(1, markdown.FindContentEnd(d.lines, 0, len(d.lines)))
	d.clearPlaceholders()
	item := record.Item{
		ID: d.id, IDWritten: d.id != "", Commit: d.commit, By: d.author,
		Layer: record.Decision, Kind: record.KindDecision,
		Path: path, Line: d.heading.Index + 1, EndLine: endLine,
		Title: d.parseTitle(), Number: d.parseRecordNumber(), Date: d.parseDate(), Keywords: d.parseKeywords(), Text: d.joinMarkdown(),
		Fields: record.Fields{
			Background: d.extractText(roleBackground), Conclusion: d.extractText(roleConclusion), Impact: d.extractText(roleImpact),
			Origin: d.parseOrigin(), Prose: d.extractUnlabelledText(),
		},
	}
	if !item.IDWritten {
		item.ID = record.DeriveID(path, d.heading.Text)
	}
	item.Options = d.findRejectedOptions(item.Title, item.Fields.Conclusion)
	d.assignStatus(&item)
	item.Annotate(slices.DeleteFunc(markdown.ParseAnnotations(d.lines, d.outline.Blocks), func(a record.Annotation) bool {
		return a.Target != item.ID
	}))
	return item, true
}

func (d *document) joinMarkdown() string {
	if len(d.lines) == 0 {
		return ""
	}
	return strings.Join(d.lines, "\n") + "\n"
}

// assignStatus sets the status and links of item. A record that names a successor is superseded, even if its status is still
// "Accepted".
func (d *document) assignStatus(item *record.Item) {
	s := d.parseSuccession()
	isSelf := func(ref string) bool { return ref == item.ID || slices.Contains(ListReferences(*item), ref) }
	item.Supersedes, item.SupersededBy = slices.DeleteFunc(s.supersedes, isSelf), slices.DeleteFunc(s.supersededBy, isSelf)
	item.Status, item.StatusText = d.resolveStatus()
	if len(item.SupersededBy) == 0 || item.Status == record.StatusSuperseded || item.Status == record.StatusRejected {
		return
	}
	item.Status = record.StatusSuperseded
	if item.StatusText != s.statusText {
		item.StatusText = strings.TrimPrefix(item.StatusText+"; "+s.statusText, "; ")
	}
}

var keywordSeparator = lazy.Regexp(`\s+/\s+|\s*[,，、;]\s*|\s+#`)

func (d *document) parseKeywords() []string {
	var found []string
	for _, f := range d.findFields(roleKeywords) {
		for _, v := range d.listValues(f) {
			if f.text == "" && f.syntax == inLine && strings.Contains(v.text, ":") {
				break // the next label
			}
			text := markdown.UnescapeInline(plaintext.TruncateBytes(v.text, maxPlainBytes))
			parts := keywordSeparator().Split(text, -1)
			if len(parts) == 1 && f.text != "" && f.syntax != inFrontMatter && d.id == "" {
				parts = strings.Fields(text) // as log4brains allows
			}
			for _, part := range parts {
				if part = strings.TrimLeft(strings.Trim(part, "[]\"'` "), "#"); part != "" {
					found = append(found, part)
				}
			}
		}
	}
	return slices.Compact(found)
}

func (d *document) parseOrigin() string {
	return markdown.UnescapeInline(d.findBestField(roleOrigin).text)
}

// extractUnlabelledText returns the notes of lore's own record, or the body of a record without content sections.
func (d *document) extractUnlabelledText() string {
	if d.id != "" {
		return d.extractText(roleNotes)
	}
	if d.hasField(roleBackground, roleConclusion) {
		return ""
	}
	from := d.findBodyStart()
	for _, f := range d.fields {
		if f.line < from {
			continue
		}
		if f.role.isContent() || d.joinLines("", from, f.line) != "" {
			break
		}
		if from = f.line + 1; f.syntax == underHeading {
			from = f.end
		}
	}
	return d.joinLines("", from, len(d.lines))
}
