package style

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// RenderBar renders value as a fraction of total in width cells. A positive value fills at least one cell.
func (l *Styles) RenderBar(value, total, width int) string {
	width = max(width, 0)
	filled := 0
	if value > 0 && total > 0 {
		filled = min(max(value*width/total, 1), width)
	}
	return l.Accent.Render(strings.Repeat("━", filled)) + l.Border.Render(strings.Repeat("─", width-filled))
}

// RenderSparkline renders one cell for each of values, scaled to peak or to the largest value, whichever is greater.
func (l *Styles) RenderSparkline(values []int, peak int) string {
	if len(values) == 0 {
		return ""
	}
	levels := []rune("▂▃▄▅▆▇")
	peak = max(peak, slices.Max(values))
	var out strings.Builder
	for _, v := range values {
		if v <= 0 {
			out.WriteString(l.Border.Render("▁"))
			continue
		}
		out.WriteString(l.Accent.Render(string(levels[(v*len(levels)-1)/peak])))
	}
	return out.String()
}

// FormatNumber formats n with thousands separators.
func FormatNumber(n int) string { return humanize.Comma(int64(n)) }

// FormatCount formats n with the singular or plural noun: "1 entry", "1,200 entries".
func FormatCount(n int, singular, plural string) string {
	if n == 1 {
		return "1 " + singular
	}
	return FormatNumber(n) + " " + plural
}

// FormatPosition formats the zero-based index row and total as "3 of 412".
func FormatPosition(row, total int) string { return FormatNumber(row+1) + " of " + FormatNumber(total) }
