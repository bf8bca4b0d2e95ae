package style

import (
	"strings"

	"github.com/lore/lore/ui/internal/layout"
)

// RenderDiff renders a unified diff of one or more files, wrapped to width.
func (l *Styles) RenderDiff(unified string, width int) []string {
	var out []string
	lines := layout.SplitLines(strings.TrimSuffix(Sanitize(unified), "\n"))
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		if name, ok := parseFileHeader(lines[i:]); ok {
			if len(out) > 0 {
				out = append(out, "")
			}
			out = append(out, l.Heading.Render(layout.Truncate(name, width)))
			i += 2
			continue
		}
		style, sign := l.Muted, " "
		switch {
		case strings.HasPrefix(line, "@@"):
			line = "…"
		case strings.HasPrefix(line, "+"):
			style, sign = l.Good, "+"
		case strings.HasPrefix(line, "-"):
			style, sign = l.Bad, "-"
		}
		prefix := sign + " "
		for _, part := range layout.Wrap(strings.TrimPrefix(line, sign), width-4) {
			out, prefix = append(out, style.Render(prefix+part)), sign+"   " // continuation lines are indented
		}
	}
	return out
}

// parseFileHeader returns the file name if lines starts with the "---", "+++" and "@@" lines of a unified diff.
func parseFileHeader(lines []string) (name string, ok bool) {
	if len(lines) < 3 || !strings.HasPrefix(lines[0], "--- ") || !strings.HasPrefix(lines[1], "+++ ") ||
		!strings.HasPrefix(lines[2], "@@") {
		return "", false
	}
	if name = lines[1][len("+++ "):]; name == "/dev/null" {
		return strings.TrimPrefix(lines[0][len("--- "):], "a/") + " (removed)", true
	}
	return strings.TrimPrefix(name, "b/"), true
}
