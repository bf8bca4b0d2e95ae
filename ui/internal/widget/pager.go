package widget

import (
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
)

// linesPerWheelStep is the scroll distance of one mouse wheel event.
const linesPerWheelStep = 3

// A Pager scrolls through lines that its owner stores. The zero value is scrolled to the top.
type Pager struct {
	offset, lineCount int
	area              layout.Rect
}

// Hide marks the pager as not rendered, so that it ignores mouse events.
func (p *Pager) Hide() { p.area.Width = 0 }

// Offset returns the index of the first visible line.
func (p *Pager) Offset() int { return p.offset }

// ScrollTo makes line the first visible line. The offset is clamped at the next render.
func (p *Pager) ScrollTo(line int) { p.offset = max(line, 0) }

// ScrollIntoView scrolls by the minimum that makes line visible.
func (p *Pager) ScrollIntoView(line int) { p.ScrollTo(max(min(p.offset, line), line-p.Height()+1)) }

// Height returns the number of visible lines.
func (p *Pager) Height() int { return max(p.area.Height-2, 1) }

func (p *Pager) scrollBy(delta int) { p.ScrollTo(min(p.offset+delta, p.lineCount-p.Height())) }

// Actions returns the scroll actions of a focused pager. They use the same keys as a list's cursor.
func (p *Pager) Actions() []screen.Action {
	return buildMovementActions(p.scrollBy, max(p.Height()-1, 1), p.lineCount)
}

// SideActions returns the scroll actions of a pager next to a focused list.
func (p *Pager) SideActions() []screen.Action {
	half := max(p.Height()/2, 1)
	return []screen.Action{
		{
			Name: "scroll-down", Keys: []string{"J", "shift+down"}, Title: "Scroll the text down",
			Run: screen.AdaptFunc(func() { p.scrollBy(half) }),
		},
		{Name: "scroll-up", Keys: []string{"K", "shift+up"}, Title: "Scroll the text up", Run: screen.AdaptFunc(func() { p.scrollBy(-half) })},
	}
}

// HandleMouse scrolls on a wheel event.
func (p *Pager) HandleMouse(msg tea.MouseMsg) MouseResult {
	result, direction := classifyMouseEvent(msg, p.area)
	p.scrollBy(direction * linesPerWheelStep)
	return result
}

// LocateMouse returns the line and column of the content at the position of msg.
func (p *Pager) LocateMouse(msg tea.MouseMsg) (line, column int) {
	return p.offset + msg.Y - p.area.Y - 1, msg.X - p.area.X - 2
}

// View renders the pager in a box that fills area. renderLines returns all lines for the available width.
func (p *Pager) View(styles *style.Styles, frame style.Frame, area layout.Rect, renderLines func(width int) []string) string {
	p.area = area
	width, height := style.ComputeInnerSize(area.Width, area.Height)
	lines := renderLines(max(width, 1))
	p.lineCount = len(lines)
	p.scrollBy(0)
	end := min(p.offset+height, p.lineCount)
	frame.Scroll = style.Scroll{First: p.offset, Visible: height, Total: p.lineCount}
	if frame.Footer == "" && p.lineCount > height {
		frame.Footer = fmt.Sprintf("%d%%", 100*end/p.lineCount)
	}
	return styles.RenderBox(frame, strings.Join(lines[p.offset:end], "\n"), area.Width, area.Height)
}
