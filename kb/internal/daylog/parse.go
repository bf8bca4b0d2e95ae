// Package daylog parses and formats the daily log: one file of entries per day, and its indexes. It accepts manually written
// entries, and writes a form that survives git's union merge.
package daylog

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A Day is a parsed day file.
type Day struct {
	Items []record.Item
	// Preamble is the text between the file's title and its first entry.
	Preamble string
	// MisplacedAnnotations are the annotations that are located outside their target entry, or whose target is not in this file.
	MisplacedAnnotations []record.Annotation
	// Unclosed are the unterminated fences and comments, which were parsed as prose.
	Unclosed []markdown.Unclosed
}

// GetFilePath returns the path of the day file or month index for date.
func GetFilePath(date string) string { return record.LogDir + "/" + date + ".md" }

// ParseFileDate returns the valid date that the file name in path starts with, or "".
func ParseFileDate(path string) string {
	stem := record.GetStem(path)
	stem = stem[:min(len(stem), len(time.DateOnly))]
	if _, err := time.Parse(time.DateOnly, stem); err != nil {
		return ""
	}
	return stem
}

// Parse parses the day file f. Text without any heading becomes one entry without a time.
func Parse(path string, f *markdown.File) Day {
	outline := markdown.Scan(f.Lines)
	p := parser{path: path, date: ParseFileDate(path), lines: f.Lines, blocks: outline.Blocks}
	starts, preamble := p.findEntries(outline)
	day := Day{Preamble: strings.Join(preamble, "\n"), Unclosed: outline.Unclosed, Items: make([]record.Item, 0, len(starts))}
	for i, start := range starts {
		end := len(f.Lines)
		if i+1 < len(starts) {
			end = starts[i+1].index
		}
		if i+1 == len(starts) || !p.isGroupHeading(start, starts[i+1]) {
			day.Items = append(day.Items, p.parseEntry(start, end))
		}
	}
	p.deriveIDs(day.Items)
	day.MisplacedAnnotations = p.bindAnnotations(day.Items)
	return day
}

type parser struct {
	path, date string
	lines      []string
	blocks     []markdown.Block
}

// findEntries returns the headings that start entries, and the text above them.
func (p *parser) findEntries(outline markdown.Outline) (starts []entryHeading, preamble []string) {
	top := outline.FrontMatterEnd()
	for i, h := range outline.Headings {
		heading := parseHeading(h)
		switch {
		case i == 0 && heading.time == "" && (h.Level == 1 || p.date != "" && isDayTitle(h.Text, p.date)):
			preamble = append(preamble, markdown.TrimBlank(p.lines[top:h.Index])...)
			top = heading.body
		case len(starts) == 0:
			if heading.time != "" || !h.Underlined {
				starts = append(starts, heading)
			}
		case heading.endsEntry(starts[len(starts)-1]):
			starts = append(starts, heading)
		}
	}
	end := len(p.lines)
	if len(starts) > 0 {
		end = starts[0].index
	}
	// Text before the first heading is an entry if there is no other entry, or if it has a persisted id.
	if len(starts) == 0 || slices.ContainsFunc(p.lines[top:end], markdown.IsFooter) {
		for i := top; i < end; i++ {
			if line := strings.TrimSpace(p.lines[i]); line != "" && p.blocks[i] != markdown.Comment && !strings.HasPrefix(line, "<!--") {
				return slices.Insert(starts, 0, entryHeading{index: i, body: i, topic: extractTopic(line)}), preamble
			}
		}
	}
	return starts, append(preamble, markdown.TrimBlank(p.lines[top:end])...)
}

// isDayTitle reports whether heading is the title for date, optionally preceded by a weekday.
func isDayTitle(heading, date string) bool {
	before, after, found := strings.Cut(heading, date)
	return found && (before == "" || after == "" && len(strings.Fields(before)) == 1)
}

// isGroupHeading reports whether group is a heading such as "## Morning" that contains only nested entries.
func (p *parser) isGroupHeading(group, next entryHeading) bool {
	return group.time == "" && next.level > group.level && len(markdown.TrimBlank(p.lines[group.body:next.index])) == 0
}

func extractTopic(line string) string {
	const maxTopicLength = 60
	return plaintext.TruncateRunes(strings.TrimLeft(line, "-*+> "), maxTopicLength)
}

func (p *parser) parseEntry(h entryHeading, end int) record.Item {
	end = markdown.FindContentEnd(p.lines, h.body, end)
	if end > h.body && markdown.IsRule(p.lines[end-1]) {
		end = markdown.FindContentEnd(p.lines, h.body, end-1)
	}
	item := record.Item{
		ID: h.id, IDWritten: h.id != "", Layer: record.Log, Path: p.path, Line: h.index + 1, EndLine: end,
		Date: p.date, Time: h.time, Title: h.topic, Kind: record.KindNote,
		Text: strings.Join(p.lines[h.index:end], "\n"),
	}
	readBody(&item, p.lines[h.body:end], p.blocks[h.body:end])
	setKind(&item, item.Kind)
	return item
}

// deriveIDs assigns an id to each of items that has none, from its date, time, topic and index among duplicates.
func (p *parser) deriveIDs(items []record.Item) {
	day := p.date
	if !strings.EqualFold(p.path, GetFilePath(day)) {
		day = p.path
	}
	itemsByID := make(map[string]*record.Item, len(items))
	for i := range items {
		itemsByID[items[i].ID] = &items[i]
	}
	duplicateCounts := make(map[[2]string]int, len(items))
	for i := range items {
		item := &items[i]
		key := [2]string{item.Time, item.Title}
		for ordinal := duplicateCounts[key]; item.ID == ""; ordinal++ {
			id := record.DeriveID("log", day, item.Time, item.Title, strconv.Itoa(ordinal))
			// A merge can move this entry's id line under a later entry, which must not take the id.
			if owner := itemsByID[id]; owner != nil && owner.Line > item.Line && owner.Time != item.Time {
				owner.ID, owner.IDWritten = "", false
			} else if owner != nil {
				continue
			}
			item.ID, itemsByID[id] = id, item
		}
		duplicateCounts[key]++
	}
}

// bindAnnotations attaches each annotation to its target in items, and returns those that are located outside it.
func (p *parser) bindAnnotations(items []record.Item) (misplaced []record.Annotation) {
	annotations := markdown.ParseAnnotations(p.lines, p.blocks)
	if len(annotations) == 0 {
		return nil
	}
	byTarget, byID := map[string][]record.Annotation{}, map[string]*record.Item{}
	for i := range items {
		byID[items[i].ID] = &items[i]
	}
	moved := map[int]bool{}
	for _, a := range annotations {
		byTarget[a.Target] = append(byTarget[a.Target], a)
		if target := byID[a.Target]; target == nil || a.Line < target.Line || a.Line > target.EndLine {
			misplaced = append(misplaced, a)
			for line, last := a.Line, p.findLastLine(a); line <= last; line++ {
				moved[line] = target != nil
			}
		}
	}
	for i := range items {
		items[i].Annotate(byTarget[items[i].ID])
		applyMetadataAnnotations(&items[i])
		if len(misplaced) > 0 {
			items[i].Text = p.assembleText(items[i], byTarget[items[i].ID], moved)
		}
	}
	slices.SortFunc(misplaced, func(a, b record.Annotation) int { return a.Line - b.Line })
	return misplaced
}

// findLastLine returns the last line number of annotation a, which a formatter may have wrapped.
func (p *parser) findLastLine(a record.Annotation) int {
	_, end := markdown.ParseAnnotationAt(p.lines, p.blocks, a.Line-1)
	return end
}

// assembleText returns item's text with each moved annotation placed under its target.
func (p *parser) assembleText(item record.Item, own []record.Annotation, moved map[int]bool) string {
	var lines []string
	for line := item.Line; line <= item.EndLine; line++ {
		if !moved[line] {
			lines = append(lines, p.lines[line-1])
		}
	}
	lines = markdown.TrimBlank(lines)
	for _, a := range own {
		if moved[a.Line] {
			lines = append(lines, p.lines[a.Line-1:p.findLastLine(a)]...)
		}
	}
	return strings.Join(lines, "\n")
}

// ParseAnnotations returns all annotations in the day file f, oldest first, including withdrawn ones.
func ParseAnnotations(f *markdown.File) []record.Annotation {
	return markdown.ParseAnnotations(f.Lines, markdown.Scan(f.Lines).Blocks)
}
