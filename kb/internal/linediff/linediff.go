// Package linediff records the lines that an edit changed, and reverts them in a file that later edits have changed too.
package linediff

import (
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"

	"github.com/lore/lore/kb/markdown"
)

// A Hunk is a run of lines that replaced another run. Either may be empty.
type Hunk struct {
	Index    int      `json:"index"`              // of the first added line in the edited file, from 0
	Previous string   `json:"previous,omitempty"` // the nearest non-blank line above Index
	Removed  []string `json:"removed,omitempty"`
	Added    []string `json:"added,omitempty"`
}

// Compute returns the hunks that turn before into after, in file order.
func Compute(before, after []string) []Hunk {
	oldText := joinLines(before)
	var hunks []Hunk
	offset, index := 0, 0
	for _, edit := range udiff.Lines(oldText, joinLines(after)) {
		index += strings.Count(oldText[offset:edit.Start], "\n")
		hunk := Hunk{Index: index, Removed: splitLines(oldText[edit.Start:edit.End]), Added: splitLines(edit.New)}
		if end := markdown.FindContentEnd(after, 0, index); end > 0 {
			hunk.Previous = after[end-1]
		}
		hunks = append(hunks, hunk)
		offset, index = edit.End, index+len(hunk.Added)
	}
	return hunks
}

func joinLines(lines []string) string {
	return strings.Join(append(slices.Clip(lines), ""), "\n")
}

func splitLines(text string) []string {
	lines := strings.Split(text, "\n")
	return lines[:len(lines)-1]
}

// NormalizeLine returns the words of line, without the list marker, escapes and emphasis that a formatter may change.
func NormalizeLine(line string) string {
	line, _ = markdown.CutListMarker(strings.TrimSpace(line))
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(`\*_`, r) {
			return -1
		}
		return r
	}, line)
}

// FilterContent returns the lines that are neither blank nor headings, or the headings if there are no others.
func FilterContent(lines []string) []string {
	nonBlank := slices.DeleteFunc(slices.Clone(lines), markdown.IsBlank)
	if content := slices.DeleteFunc(slices.Clone(nonBlank), isHeading); len(content) > 0 {
		return content
	}
	return nonBlank
}

func isHeading(line string) bool { return parseHeadingLevel(line) < textLevel }

// textLevel is the level of a line that is not a heading: deeper than any heading.
const textLevel = 7

func parseHeadingLevel(line string) int {
	if marker, _, _ := strings.Cut(line, " "); marker != "" && strings.Trim(marker, "#") == "" {
		return min(len(marker), textLevel)
	}
	return textLevel
}

// Revert undoes hunks in f. If a line that they added is missing it returns false, and f must be discarded.
func Revert(f *markdown.File, hunks []Hunk) bool {
	for _, hunk := range slices.Backward(hunks) {
		if !hunk.revert(f) {
			return false
		}
	}
	return true
}

func (h Hunk) revert(f *markdown.File) bool {
	indexes, found := h.locateAdded(f.Lines)
	if !found {
		return false
	}
	if len(indexes) == 0 {
		return h.restoreRemoved(f)
	}
	if start, end := indexes[0], indexes[len(indexes)-1]+1; len(markdown.TrimBlank(h.Removed)) > 0 {
		if !slices.Equal(f.Lines[start:end], markdown.TrimBlank(h.Added)) {
			return false
		}
		f.Splice(start, end, markdown.TrimBlank(h.Removed)...)
		return true
	}
	for _, index := range slices.Backward(indexes) {
		// A heading stays if a later edit has added content to its section.
		following := markdown.TrimBlank(f.Lines[index+1:])
		if len(following) == 0 || parseHeadingLevel(following[0]) <= parseHeadingLevel(f.Lines[index]) {
			f.Cut(index, index+1)
		}
	}
	return true
}

// locateAdded returns the ascending indexes in lines of the hunk's non-blank added lines.
func (h Hunk) locateAdded(lines []string) (indexes []int, found bool) {
	start, shift := 0, 0
	for offset, added := range h.Added {
		if markdown.IsBlank(added) {
			continue
		}
		index := findNearestLine(lines, start, added, h.Index+offset+shift)
		if index < 0 {
			return nil, false
		}
		indexes, start, shift = append(indexes, index), index+1, index-h.Index-offset
	}
	return indexes, true
}

// restoreRemoved inserts the removed lines below the line that preceded them.
func (h Hunk) restoreRemoved(f *markdown.File) bool {
	index := 0
	if h.Previous != "" {
		if index = findNearestLine(f.Lines, 0, h.Previous, h.Index-1) + 1; index == 0 {
			return false
		}
	}
	for index < min(h.Index, len(f.Lines)) && markdown.IsBlank(f.Lines[index]) {
		index++
	}
	f.Splice(index, index, h.Removed...)
	return true
}

// findNearestLine returns the index, at or after start, of the occurrence of line that is nearest to expectedIndex, or -1.
func findNearestLine(lines []string, start int, line string, expectedIndex int) int {
	nearest := -1
	for i := start; i < len(lines); i++ {
		if lines[i] == line && (nearest < 0 || i-expectedIndex < expectedIndex-nearest) {
			nearest = i
		}
	}
	return nearest
}
