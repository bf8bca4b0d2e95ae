package style

import (
	"strings"

	"github.com/lore/lore/ui/internal/layout"
)

// A Frame holds the labels and options of a box's border.
type Frame struct {
	Title    string
	Note     string // top right: a count or a position
	Footer   string // bottom right
	Focused  bool
	NoMargin bool   // no margin inside the side borders
	Scroll   Scroll // drawn on the right border
}

// A Scroll describes the visible range of some content, in any unit.
type Scroll struct{ First, Visible, Total int }

// ComputeInnerSize returns the content width and height of a box of the given size.
func ComputeInnerSize(width, height int) (int, int) { return max(width-4, 0), max(height-2, 0) }

// RenderBox renders body in a titled border of exactly width and height, clipping overflow. With a height of 1, only the title is
// rendered.
func (l *Styles) RenderBox(f Frame, body string, width, height int) string {
	if width < 4 || height < 1 {
		return layout.Clip("", width, height)
	}
	border, title := l.Border, l.Text
	if f.Focused {
		border, title = l.Accent, l.Key
	}
	renderEdge := func(left, label, note, right string) string {
		availableWidth := width - 4
		if label != "" {
			label = " " + ApplyDefault(layout.Truncate(label, availableWidth-2), title) + " "
		}
		if note != "" && layout.Width(label)+layout.Width(note)+3 <= availableWidth {
			note = " " + ApplyDefault(note, l.Muted) + " "
		} else {
			note = ""
		}
		horizontalLine := strings.Repeat("─", max(availableWidth-layout.Width(label)-layout.Width(note), 0))
		return layout.Fit(border.Render(left+"─")+label+border.Render(horizontalLine)+note+border.Render("─"+right), width)
	}
	if height == 1 {
		return renderEdge("─", f.Title, f.Note, "─")
	}

	side, thumb, margin := border.Render("│"), border.Render("┃"), " "
	if f.NoMargin {
		margin = ""
	}
	rows := make([]string, height-2)
	copy(rows, layout.SplitLines(body))
	start, end := f.Scroll.computeThumbRange(len(rows))
	for i, row := range rows {
		right := side
		if i >= start && i < end {
			right = thumb
		}
		rows[i] = side + margin + layout.Fit(row, width-2-2*len(margin)) + margin + right
	}
	return layout.JoinVertical(renderEdge("╭", f.Title, f.Note, "╮"), strings.Join(rows, "\n"), renderEdge("╰", "", f.Footer, "╯"))
}

// computeThumbRange returns the rows that the scroll bar's thumb covers, with end exclusive.
func (s Scroll) computeThumbRange(rows int) (start, end int) {
	if s.Total <= s.Visible || rows < 2 {
		return 0, 0
	}
	size := max(rows*s.Visible/s.Total, 1)
	start = (rows - size) * s.First / (s.Total - s.Visible)
	return start, start + size
}

// FormatHint renders key followed by title, as in the footer.
func (l *Styles) FormatHint(key, title string) string {
	if key == "right" && !l.Terminal.ASCII { // "right next" would read as a phrase, not as a key and its label
		key = "→"
	}
	return l.Key.Render(key) + " " + l.Muted.Render(title)
}
