package layout

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/rivo/uniseg"
)

// Wrap breaks text into lines of at most width cells: at spaces, between CJK characters, and inside a word only if the word
// exceeds width.
func Wrap(text string, width int) []string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		if Width(line) <= width {
			lines = append(lines, line)
			continue
		}
		lines = append(lines, omitRanges(line, findBreaks(StripCodes(line), max(width, 1))...)...)
	}
	return lines
}

// findBreaks returns two byte offsets into plain for each line break: the end of one line and the start of the next.
func findBreaks(plain string, width int) []int {
	var offsets []int
	usedWidth, contentEnd := 0, 0
	for offset := 0; offset < len(plain); {
		word := scanWord(plain[offset:])
		end := offset + len(word)
		content := strings.TrimRight(word, " ")
		contentWidth := Width(content)
		if usedWidth > 0 && usedWidth+contentWidth > width && (contentWidth <= width || usedWidth > width-2) {
			offsets, usedWidth = append(offsets, contentEnd, offset), 0
		}
		for usedWidth+contentWidth > width {
			size, prefixWidth := measurePrefix(content, width-usedWidth)
			if size == 0 { // a wide character in a line of one cell
				cluster, w := ansi.FirstGraphemeCluster(content, ansi.GraphemeWidth)
				size, prefixWidth = len(cluster), w
			}
			offset, content, contentWidth, usedWidth = offset+size, content[size:], contentWidth-prefixWidth, 0
			offsets = append(offsets, offset, offset)
		}
		contentEnd = offset + len(content)
		usedWidth += contentWidth + end - contentEnd
		offset = end
	}
	if usedWidth > width {
		offsets = append(offsets, contentEnd)
	}
	return offsets
}

// scanWord returns text up to its first line break opportunity. Those after a slash or a hyphen are skipped, so that paths and
// flags are not split.
func scanWord(text string) string {
	rest, state := text, -1
	for {
		var segment string
		segment, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
		if rest == "" || rest[0] >= utf8.RuneSelf {
			break
		}
		if last := segment[len(segment)-1]; last == ' ' || last >= utf8.RuneSelf {
			break
		}
	}
	return text[:len(text)-len(rest)]
}
