package savefile

import (
	"slices"
	"strings"

	"github.com/lore/lore/kb/markdown"
)

// continuationIndent is the indentation of a list item's continuation lines.
const continuationIndent = "  "

// listFieldValues returns the values of field from all of its sections in f.
func listFieldValues(f *markdown.File, field Field) []value {
	var all []value
	for _, s := range parseSections(f.Lines) {
		if s.field == field {
			all = append(all, s.values...)
		}
	}
	return all
}

// normalizeValues returns texts as they will be parsed: in a prose field, each paragraph is a value.
func normalizeValues(field Field, texts []string) []string {
	var all []string
	for _, text := range texts {
		parts := []string{strings.Join(markdown.Lines(text), "\n")}
		if !field.IsList() {
			parts = strings.Split(parts[0], "\n\n")
		}
		for _, part := range parts {
			if part = strings.TrimSpace(part); part != "" {
				all = append(all, part)
			}
		}
	}
	return all
}

func formatValue(text string, item bool) []string {
	lines := markdown.EscapeBlock(text)
	for i, line := range lines {
		_, numbered := markdown.CutListMarker(line)
		switch {
		case item && i == 0:
			lines[i] = "- " + line
		case item && line != "", numbered && i > 0:
			lines[i] = continuationIndent + line
		case numbered:
			return formatValue(text, true) // as a paragraph it would lose its number
		}
	}
	return lines
}

// Append adds to field those of additions that it does not contain. It creates the heading if necessary.
func Append(f *markdown.File, field Field, additions ...string) {
	old := listFieldValues(f, field)
	item := field.IsList() || len(old) > 0 && old[len(old)-1].isListItem
	isKnown := map[string]bool{}
	for _, v := range old {
		isKnown[v.text] = true
	}
	var blocks [][]string
	for _, text := range normalizeValues(field, additions) {
		if !isKnown[text] {
			isKnown[text] = true
			blocks = append(blocks, formatValue(text, item))
		}
	}
	appendBlocks(f, field, blocks)
}

// setValues replaces the values of field with newValues. Values that it already has keep their formatting.
func setValues(f *markdown.File, field Field, newValues []string) {
	newValues = normalizeValues(field, newValues)
	old := listFieldValues(f, field)
	prefixLength := 0
	for prefixLength < min(len(old), len(newValues)) && old[prefixLength].text == newValues[prefixLength] {
		prefixLength++
	}
	linesByText := map[string][]string{}
	for _, v := range old[prefixLength:] {
		linesByText[v.text] = slices.Clone(f.Lines[v.start:v.end])
	}
	var blocks [][]string
	for _, text := range newValues[prefixLength:] {
		if linesByText[text] == nil {
			linesByText[text] = formatValue(text, field.IsList())
		}
		blocks = append(blocks, linesByText[text])
	}
	for _, v := range slices.Backward(old[prefixLength:]) {
		f.Cut(v.start, v.end)
	}
	appendBlocks(f, field, blocks)
}

func appendBlocks(f *markdown.File, field Field, blocks [][]string) {
	if len(blocks) == 0 {
		return
	}
	s := ensureSection(f, field)
	index, afterItem := s.end, false
	if n := len(s.values); n > 0 {
		index, afterItem = s.values[n-1].end, s.values[n-1].isListItem
	}
	var lines []string
	for _, block := range blocks {
		_, item := markdown.CutListMarker(block[0])
		if !item || !afterItem {
			lines = append(lines, "")
		}
		lines, afterItem = append(lines, block...), item
	}
	if index < len(f.Lines) && !markdown.IsBlank(f.Lines[index]) {
		lines = append(lines, "")
	}
	f.Splice(index, index, lines...)
}

// ensureSection returns the last section of field, inserting one in the standard order if there is none.
func ensureSection(f *markdown.File, field Field) section {
	all := parseSections(f.Lines)
	for _, s := range slices.Backward(all) {
		if s.field == field {
			return s
		}
	}
	heading := "## " + field.Heading()
	if nextIndex := slices.IndexFunc(all, func(s section) bool { return s.field.getIndex() > field.getIndex() }); nextIndex >= 0 {
		index := all[nextIndex].start
		f.Splice(index, index, heading, "")
		return section{field: field, start: index, end: index + 1}
	}
	f.AppendBlock(heading)
	return section{field: field, start: len(f.Lines) - 1, end: len(f.Lines)}
}
