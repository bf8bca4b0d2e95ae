// Package layout measures, truncates and arranges text in terminal cells. CJK characters and emoji are two cells wide, and SGR
// sequences in the input are preserved.
package layout

import (
	"iter"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Reset is the SGR sequence that clears all colours and attributes.
const Reset = "\x1b[0m"

// Width returns the display width of line in cells. It replaces ansi.StringWidth, which segments every box-drawing character as a
// grapheme cluster and is too slow to run on every keystroke.
func Width(line string) (width int) {
	for token, isSequence := range tokenize(line) {
		if !isSequence {
			_, usedWidth := measurePrefix(token, math.MaxInt)
			width += usedWidth
		}
	}
	return width
}

// StripCodes returns text without control sequences.
func StripCodes(text string) string { return ansi.Strip(text) }

// IsBlank reports whether text contains only white space and control sequences.
func IsBlank(text string) bool { return strings.TrimSpace(StripCodes(text)) == "" }

// Truncate limits line to width cells, ending it with an ellipsis if it was longer.
func Truncate(line string, width int) string {
	if width <= 0 {
		return ""
	}
	if Width(line) <= width {
		return line
	}
	return truncateWithTail(line, width-1, "…")
}

// truncateWithTail returns the graphemes of line that fit in width cells, followed by tail in the style of the last one.
func truncateWithTail(line string, width int, tail string) string {
	var out strings.Builder
	styled := false
	for token, isSequence := range tokenize(line) {
		if isSequence {
			styled = true
			out.WriteString(token)
			continue
		}
		size, usedWidth := measurePrefix(token, width)
		if width -= usedWidth; size < len(token) {
			out.WriteString(strings.TrimRight(token[:size], " "))
			break
		}
		out.WriteString(token)
	}
	out.WriteString(tail)
	if styled {
		out.WriteString(Reset)
	}
	return out.String()
}

// Graphemes yields each grapheme cluster of plain, which has no control sequences, and its width.
func Graphemes(plain string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for rest := plain; rest != ""; {
			var cluster string
			var width int
			if size := measureSimpleRune(rest); size > 0 && (size == len(rest) || measureSimpleRune(rest[size:]) > 0) {
				cluster, width = rest[:size], 1
			} else {
				cluster, width = ansi.FirstGraphemeCluster(rest, ansi.GraphemeWidth)
			}
			if !yield(cluster, width) {
				return
			}
			rest = rest[len(cluster):]
		}
	}
}

// measureSimpleRune returns the byte length of the first rune of s if it is ASCII or box-drawing, and otherwise 0. These runes
// are one cell wide and never combine with each other, so they skip grapheme segmentation.
func measureSimpleRune(s string) int {
	switch {
	case s[0] < utf8.RuneSelf:
		return 1
	case s >= "─" && s < "▀":
		return min(len("─"), len(s))
	}
	return 0
}

// measurePrefix returns the byte length and the width of the longest prefix of plain that fits in width cells.
func measurePrefix(plain string, width int) (size, usedWidth int) {
	for cluster, w := range Graphemes(plain) {
		if usedWidth+w > width {
			break
		}
		size, usedWidth = size+len(cluster), usedWidth+w
	}
	return size, usedWidth
}

// Fit truncates or pads a line to exactly width cells.
func Fit(line string, width int) string {
	usedWidth := Width(line)
	if usedWidth > width {
		line = Truncate(line, width)
		usedWidth = Width(line)
	}
	return line + RepeatSpace(width-usedWidth)
}

// AlignRight truncates or left-pads line to exactly width cells.
func AlignRight(line string, width int) string {
	line = Truncate(line, width)
	return RepeatSpace(width-Width(line)) + line
}

// Justify aligns left and right to the two ends of a line of width cells. If they do not both fit, left is truncated and right is
// limited to half of width.
func Justify(left, right string, width int) string {
	if right == "" {
		return Fit(left, width)
	}
	right = Truncate(right, max(width/2, width-Width(left)-1))
	availableWidth := width - Width(right)
	return Fit(Truncate(left, availableWidth-1), availableWidth) + right
}

// RepeatSpace returns n spaces, or "" if n is negative.
func RepeatSpace(n int) string { return strings.Repeat(" ", max(n, 0)) }

// IndentHanging prepends prefix to the first of lines, and indents the others by its width.
func IndentHanging(prefix string, lines []string) []string {
	indented := make([]string, len(lines))
	linePrefix, indent := prefix, RepeatSpace(Width(prefix))
	for i, line := range lines {
		indented[i], linePrefix = linePrefix+line, indent
	}
	return indented
}
