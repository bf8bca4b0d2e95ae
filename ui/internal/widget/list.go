// Package widget provides the components of screens: a list, a pager, inputs, a form and dialogs. A widget stores the area of its
// last render, which scrolling and mouse handling use.
package widget

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
)

// A Row is one selectable element of a list.
type Row struct {
	Group  string   // a heading, rendered above the first of consecutive rows with the same value
	Lines  []string // at least one
	Spaced bool     // an empty line follows
}

func (r Row) height() int {
	if r.Spaced {
		return len(r.Lines) + 1
	}
	return len(r.Lines)
}

// NewRow returns a Row with text as its only line.
func NewRow(text string) Row { return Row{Lines: []string{text}} }

// A List is a cursor over rows that its owner stores. It renders only the visible rows, so its cost is independent of the row
// count. The zero value is empty.
type List struct {
	// EmptyText is displayed when there are no rows.
	EmptyText string
	// HideCursor hides the cursor and the scroll bar.
	HideCursor bool

	rowCount, cursor, firstVisible int
	area                           layout.Rect
	rowByLine                      []int // the row index of each rendered line, or -1
	visibleCount                   int
	shouldCenter                   bool // the next render scrolls the cursor to the middle
}

// Len returns the row count.
func (l *List) Len() int { return l.rowCount }

// Height returns the number of visible lines at the last render.
func (l *List) Height() int { return max(l.area.Height-2, 1) }

// SetArea records area when other content is rendered instead of the rows. A click in it focuses the list but selects nothing.
func (l *List) SetArea(area layout.Rect) { l.area, l.rowByLine = area, nil }

// SetLen sets the row count to n.
func (l *List) SetLen(n int) {
	l.rowCount = n
	l.Select(l.cursor)
}

// Index returns the index of the selected row, or 0 if the list is empty.
func (l *List) Index() int { return l.cursor }

// Select moves the cursor to row i, clamped to the valid range.
func (l *List) Select(i int) { l.cursor = max(min(i, l.rowCount-1), 0) }

// SelectCentered is Select, and scrolls row i to the middle of a list whose rows are one line each.
func (l *List) SelectCentered(i int) {
	l.Select(i)
	l.shouldCenter = true
}

// Reselect moves the cursor to i, the new index of the selected row, and preserves that row's screen position.
func (l *List) Reselect(i int) {
	if l.firstVisible > 0 {
		l.firstVisible = max(l.firstVisible+i-l.cursor, 0)
	}
	l.Select(i)
}

// ReplaceItems sets *items to newItems, and keeps the selection on the item with the same key.
func ReplaceItems[T any](l *List, items *[]T, newItems []T, key func(T) string) {
	index := -1
	if old, ok := GetSelected(l, *items); ok {
		index = slices.IndexFunc(newItems, func(item T) bool { return key(item) == key(old) })
	}
	*items = newItems
	l.SetLen(len(newItems))
	if index >= 0 {
		l.Reselect(index)
	}
}

// GetSelected returns the element of items at the cursor of l.
func GetSelected[T any](l *List, items []T) (item T, ok bool) {
	if l.cursor >= len(items) {
		return item, false
	}
	return items[l.cursor], true
}

// Actions returns the actions that move the cursor.
func (l *List) Actions() []screen.Action {
	return buildMovementActions(func(delta int) { l.Select(l.cursor + delta) }, max(l.visibleCount-1, 1), l.rowCount)
}

func buildMovementActions(move func(moveBy int), pageSize, totalCount int) []screen.Action {
	moveBy := func(n int) func() tea.Cmd { return screen.AdaptFunc(func() { move(n) }) }
	return []screen.Action{
		{Name: "down", Keys: []string{"down", "j", "ctrl+n"}, Title: "Move down", Run: moveBy(1)},
		{Name: "up", Keys: []string{"up", "k", "ctrl+p"}, Title: "Move up", Run: moveBy(-1)},
		{Name: "page-down", Keys: []string{"pgdown", "ctrl+f", "ctrl+d"}, Title: "Move a page down", Run: moveBy(pageSize)},
		{Name: "page-up", Keys: []string{"pgup", "ctrl+b", "ctrl+u"}, Title: "Move a page up", Run: moveBy(-pageSize)},
		{Name: "top", Keys: []string{"g", "home"}, Title: "Go to the top", Run: moveBy(-totalCount)},
		{Name: "bottom", Keys: []string{"G", "end"}, Title: "Go to the bottom", Run: moveBy(totalCount)},
	}
}

// A MouseResult is the effect of a mouse event on a widget.
type MouseResult int

// The values of MouseResult.
const (
	Missed    MouseResult = iota // the event was outside the widget
	Scrolled                     // a wheel event
	Clicked                      // in a list, a row may have been selected
	Activated                    // the selected row was clicked again
)

// classifyMouseEvent returns the effect of msg on area, and the wheel direction.
func classifyMouseEvent(msg tea.MouseMsg, area layout.Rect) (MouseResult, int) {
	switch {
	case !area.Contains(msg.X, msg.Y) || msg.Action != tea.MouseActionPress:
		return Missed, 0
	case msg.Button == tea.MouseButtonWheelUp:
		return Scrolled, -1
	case msg.Button == tea.MouseButtonWheelDown:
		return Scrolled, 1
	case msg.Button == tea.MouseButtonLeft:
		return Clicked, 0
	}
	return Missed, 0
}

// HandleMouse moves the cursor on a wheel event or a click.
func (l *List) HandleMouse(msg tea.MouseMsg) MouseResult {
	result, direction := classifyMouseEvent(msg, l.area)
	l.Select(l.cursor + direction)
	line := msg.Y - l.area.Y - 1
	if result != Clicked || line < 0 || line >= len(l.rowByLine) || l.rowByLine[line] < 0 {
		return result
	}
	if l.rowByLine[line] == l.cursor {
		return Activated
	}
	l.Select(l.rowByLine[line])
	return Clicked
}

// View renders the list in a box that fills area. It calls renderRow for each visible row, with the available width.
func (l *List) View(styles *style.Styles, frame style.Frame, area layout.Rect, renderRow func(i, width int) Row) string {
	l.area, l.rowByLine, l.visibleCount = area, nil, 0
	width, height := style.ComputeInnerSize(area.Width, area.Height)
	if l.rowCount == 0 || height == 0 {
		return styles.RenderBox(frame, strings.Join(layout.Wrap(l.EmptyText, width), "\n"), area.Width, area.Height)
	}
	rows := map[int]Row{}
	getRow := func(i int) Row {
		if _, ok := rows[i]; !ok {
			rows[i] = renderRow(i, width)
		}
		return rows[i]
	}
	if l.shouldCenter {
		l.firstVisible, l.shouldCenter = max(l.cursor-height/2, 0), false
	}
	// Scroll by the minimum that keeps the cursor visible and the box full.
	l.firstVisible = min(max(l.firstVisible, findPageStart(l.cursor, height, getRow)), l.cursor)
	if l.rowCount-l.firstVisible < height {
		l.firstVisible = min(l.firstVisible, findPageStart(l.rowCount-1, height, getRow))
	}

	var lines []string
	for i := l.firstVisible; i < l.rowCount && len(lines) < height; i++ {
		r := getRow(i)
		if r.Group != "" && height > 1 && (i == l.firstVisible || r.Group != getRow(i-1).Group) {
			if len(lines) == height-1 { // a heading must be followed by a row
				break
			}
			lines, l.rowByLine = append(lines, " "+style.ApplyDefault(r.Group, styles.Heading)), append(l.rowByLine, -1)
		}
		for j, line := range r.Lines {
			lines, l.rowByLine = append(lines, l.decorateLine(styles, layout.Fit(line, width), i, j, frame.Focused)), append(l.rowByLine, i)
		}
		if len(lines) <= height {
			l.visibleCount++
		}
		if r.Spaced {
			lines, l.rowByLine = append(lines, ""), append(l.rowByLine, -1)
		}
	}
	frame.NoMargin = true
	if !l.HideCursor {
		frame.Scroll = style.Scroll{First: l.firstVisible, Visible: l.visibleCount, Total: l.rowCount}
	}
	return styles.RenderBox(frame, strings.Join(lines, "\n"), area.Width, area.Height)
}

// decorateLine adds the margins to line j of row i, and the cursor if the row is selected.
func (l *List) decorateLine(styles *style.Styles, line string, i, j int, focused bool) string {
	switch {
	case i != l.cursor, l.HideCursor, j > 0 && !focused:
		return " " + line
	case !focused:
		return styles.Muted.Render("▸") + line
	case j > 0:
		return styles.RenderSelected(" " + line + " ")
	}
	return styles.RenderSelected(styles.Key.Render("▸") + line + " ")
}

// findPageStart returns the lowest row index from which all rows up to last fit in height lines.
func findPageStart(last, height int, getRow func(int) Row) int {
	usedHeight := len(getRow(last).Lines)
	for first := last; first > 0; first-- {
		previousRow, heading := getRow(first-1), 0
		usedHeight += previousRow.height()
		if group := getRow(first).Group; group != "" && group != previousRow.Group {
			usedHeight++
		}
		if previousRow.Group != "" {
			heading = 1
		}
		if usedHeight+heading > height {
			return first
		}
	}
	return 0
}
