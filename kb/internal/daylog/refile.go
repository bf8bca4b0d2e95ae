package daylog

import (
	"slices"
	"strings"

	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// applyMetadataAnnotations applies the annotations that change item's topic, kind and keywords.
func applyMetadataAnnotations(item *record.Item) {
	for _, a := range item.Annotations {
		switch a.Verb {
		case record.Retitled:
			if topic := markdown.CollapseWhitespace(a.Text); topic != "" {
				if f := &item.Fields; f.Conclusion+f.Background+f.Prose == "" {
					f.Prose = item.Title // the old topic is the entry's only text
				}
				item.Title = topic
			}
		case record.Retagged:
			item.Keywords = SplitKeywords(a.Text)
		case record.Refiled:
			if kind, err := record.ParseKind(a.Text); err == nil {
				setKind(item, kind)
			}
		}
	}
}

// setKind sets item's kind. A shim or blocker gets the status open, unless it already has a status.
func setKind(item *record.Item, kind record.Kind) {
	item.Kind = kind
	if item.Status == "" && kind.StaysOpen() {
		item.Status, item.StatusText = record.StatusOpen, string(record.StatusOpen)
	} else if item.Status == record.StatusOpen && !kind.StaysOpen() {
		item.Status, item.StatusText = "", ""
	}
}

// JoinKeywords normalizes keywords into a list that SplitKeywords parses.
func JoinKeywords(keywords []string) string {
	return strings.Join(SplitKeywords(strings.Join(keywords, ",")), keywordSeparator)
}

// GetOriginalKey returns the index key for the topic in item's heading, ignoring Retitled annotations. Earlier releases know only
// this key, and restore its line when they fix an index.
func GetOriginalKey(item record.Item) string {
	line := NewIndexLine(item)
	first, _, _ := strings.Cut(item.Text, "\n")
	if headings := markdown.Scan([]string{first}).Headings; len(headings) > 0 {
		line.Topic = parseHeading(headings[0]).topic
	}
	return line.Key()
}

// UpdateIndexLine updates the index line of before, if f contains it, to the topic and keywords of after.
func UpdateIndexLine(f *markdown.File, before, after record.Item) (found bool) {
	filterByKey := func(key string) []IndexLine {
		lines := ParseIndex(f)
		for i, line := range lines {
			lines[i] = line.Unwrap(f, NewIndexLine(before))
		}
		return slices.DeleteFunc(lines, func(l IndexLine) bool { return l.Key() != key })
	}
	lines := filterByKey(NewIndexLine(before).Key())
	if len(lines) == 0 {
		lines = filterByKey(GetOriginalKey(before))
	}
	if len(lines) == 0 {
		return false
	}
	// Entries with the same topic are distinguished by their keywords.
	line := lines[max(0, slices.IndexFunc(lines, func(l IndexLine) bool { return slices.Equal(l.Keywords, before.Keywords) }))]
	f.Splice(line.Index+1, line.WrapEnd)
	line.Topic = after.Title
	if !slices.Equal(before.Keywords, after.Keywords) { // otherwise, preserve manually edited keywords
		line.Keywords = after.Keywords
	}
	f.SetLine(line.Index, line.String())
	return true
}
