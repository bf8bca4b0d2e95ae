package finder

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/style"
)

// The screen position of the month strip: inside the first box, below the input.
const stripX, stripY = 2, 2

// A monthStrip is the line under the query that lists the months with hits.
type monthStrip struct{ areas map[string]layout.Rect }

func (s *monthStrip) render(styles *style.Styles, months []catalog.Month, selected string, width int) string {
	s.areas = map[string]layout.Rect{}
	line := styles.Heading.Render("Months ")
	if len(months) == 0 && selected == "" {
		return styles.Muted.Render("Months that match appear here")
	}
	renderChip := func(name, label string) string {
		if name == selected {
			return styles.RenderSelected(styles.Key.Render("[") + label + styles.Key.Render("]"))
		}
		return " " + label + " "
	}
	add := func(name, text string) {
		s.areas[name] = layout.Rect{X: stripX + layout.Width(line), Y: stripY, Width: layout.Width(text), Height: 1}
		line += text
	}
	add("", renderChip("", "all"))

	chips := make([]string, len(months))
	for i, m := range months {
		chips[i] = renderChip(m.Month, m.Month+" "+styles.Accent.Render(style.FormatNumber(m.Count)))
	}
	// Advance by whole pages until the selected month is visible.
	const overflowWidth = len(" +999")
	availableWidth := width - layout.Width(line) - overflowWidth
	selectedIndex := slices.IndexFunc(months, func(m catalog.Month) bool { return m.Month == selected })
	first, end := 0, findPageEnd(chips, 0, availableWidth)
	for end <= selectedIndex {
		first, end = end, findPageEnd(chips, end, availableWidth)
	}
	for i := first; i < end; i++ {
		add(months[i].Month, chips[i])
	}
	if end < len(chips) {
		line += styles.Muted.Render(" +" + style.FormatNumber(len(chips)-end))
	}
	return line
}

// findPageEnd returns the end index of the chips from first that fit in availableWidth. At least one is included.
func findPageEnd(chips []string, first, availableWidth int) int {
	for i := first; i < len(chips); i++ {
		if availableWidth -= layout.Width(chips[i]); availableWidth < 0 && i > first {
			return i
		}
	}
	return len(chips)
}

// findClickedMonth returns the month at the position of msg, or "" for all months.
func (s *monthStrip) findClickedMonth(msg tea.MouseMsg) (string, bool) {
	for month, area := range s.areas {
		if msg.Action == tea.MouseActionPress && msg.Button == tea.MouseButtonLeft && area.Contains(msg.X, msg.Y) {
			return month, true
		}
	}
	return "", false
}
