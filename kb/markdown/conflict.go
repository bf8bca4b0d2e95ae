package markdown

import (
	"slices"
	"strings"
)

// markerLength is the length of git's conflict markers.
const markerLength = 7

// ParseConflictMarker returns the marker character ('<', '|', '=' or '>') if line is a git conflict marker, and otherwise 0.
func ParseConflictMarker(line string) byte {
	if len(line) < markerLength || !strings.ContainsAny(line[:1], "<|=>") || strings.Trim(line[:markerLength], line[:1]) != "" {
		return 0
	}
	if label := line[markerLength:]; !IsBlank(label) && (label[0] != ' ' || line[0] == '=') {
		return 0
	}
	return line[0]
}

// A Conflict is an unresolved merge conflict.
type Conflict struct {
	Markers        []int // the indexes of its marker lines
	Quoted         bool  // it opens in a code block or a comment, where it may be an example
	markerSequence string
}

// IsComplete reports whether c has all of its markers, so that its two sides can be separated.
func (c Conflict) IsComplete() bool { return c.markerSequence == "<=>" || c.markerSequence == "<|=>" }

// FindConflicts returns the merge conflicts in lines. A "=======" line without an opening marker is a heading underline.
func FindConflicts(lines []string, blocks []Block) []Conflict {
	var found []Conflict
	open := false
	for i, line := range lines {
		marker := ParseConflictMarker(line)
		if marker == '<' || marker == '>' && !open {
			found, open = append(found, Conflict{Quoted: blocks[i] != Prose}), true
		}
		if marker != 0 && open {
			last := &found[len(found)-1]
			last.Markers, last.markerSequence, open = append(last.Markers, i), last.markerSequence+string(marker), marker != '>'
		}
	}
	return slices.DeleteFunc(found, func(c Conflict) bool { return c.Quoted && !c.IsComplete() })
}
