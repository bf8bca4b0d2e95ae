package markdown

import "strings"

// ParseListMarker returns the indent, the bullet or number and the spaces that start a list item, or "".
func ParseListMarker(line string) string {
	text := strings.TrimLeft(line, " \t")
	markerBytes, rest := "-*+", strings.TrimLeft(text, "0123456789")
	if rest != text {
		markerBytes = ".)"
	}
	if rest == "" || !strings.Contains(markerBytes, rest[:1]) || len(rest) > 1 && rest[1] != ' ' && rest[1] != '\t' {
		return ""
	}
	return line[:len(line)-len(strings.TrimLeft(rest[1:], " \t"))]
}

// TrimListMarker returns a line without its ParseListMarker.
func TrimListMarker(line string) string { return line[len(ParseListMarker(line)):] }

// CutListMarker removes the bullet or number from line, if it is an unindented list item.
func CutListMarker(line string) (text string, ok bool) {
	marker := ParseListMarker(line)
	if marker == "" || line[0] == ' ' || line[0] == '\t' {
		return line, false
	}
	return line[min(len(line), len(strings.TrimRight(marker, " \t"))+1):], true
}

// UnwrapListItem joins the list item at lines[i] with its continuation lines. end is the index after the last of them.
func UnwrapListItem(lines []string, blocks []Block, i int) (line string, end int) {
	if end = i + 1; ParseListMarker(lines[i]) == "" {
		return lines[i], end
	}
	for end < len(lines) && blocks[end] == Prose && continuesItem(lines[end]) {
		end++
	}
	if end == i+1 {
		return lines[i], end
	}
	parts := []string{strings.TrimRight(lines[i], " \t")}
	for _, next := range lines[i+1 : end] {
		parts = append(parts, strings.TrimSpace(next))
	}
	return strings.Join(parts, " "), end
}

func continuesItem(line string) bool {
	return (strings.HasPrefix(line, "  ") || strings.HasPrefix(line, "\t")) && !IsBlank(line) && ParseListMarker(line) == ""
}
