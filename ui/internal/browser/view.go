package browser

import (
	"context"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
)

const (
	// The width of the pane column: a percentage of the window, with lower and upper bounds.
	panePercent, minPaneWidth, maxPaneWidth = 42, 32, 84
	// minHeightForExpansion is the window height below which inactive panes collapse to their titles.
	minHeightForExpansion = 21
	// inactiveHeightDivisor gives an inactive pane one row per this many lines of the window.
	inactiveHeightDivisor = 9
)

// View implements screen.Screen.
func (b *Browser) View(width, height int) string {
	area := layout.NewRect(width, height)
	if b.isCodeActive {
		return b.codePane.View(width, height)
	}
	if b.summary.missing {
		return b.renderWelcome(area)
	}
	paneArea, readerArea := area.CutLeft(min(max(width*panePercent/100, minPaneWidth), maxPaneWidth))
	switch {
	case b.isReaderFocused && (b.isZoomed || area.IsNarrow()):
		paneArea, readerArea = layout.Rect{}, area
	case area.IsNarrow():
		paneArea, readerArea = area, layout.Rect{}
	}

	if b.codeArea = (layout.Rect{}); b.env.Sources().HasCommits {
		paneArea, b.codeArea = paneArea.CutTop(paneArea.Height - 1)
	}
	var column []string
	for i, h := range b.allocateHeights(paneArea.Height) {
		b.areas[i], paneArea = paneArea.CutTop(h)
		frame := style.Frame{
			Title: b.env.LookUpKey(formatPaneActionName(i)) + " " + paneNames[i], Focused: i == b.activePane && !b.isReaderFocused,
		}
		column = append(column, b.panes[i].render(frame, b.areas[i], i == b.activePane))
	}
	codeFrame := style.Frame{Title: b.env.LookUpKey("pane-code") + " " + b.codePane.Title()}
	column = append(column, b.env.Styles.RenderBox(codeFrame, "", b.codeArea.Width, b.codeArea.Height))
	if readerArea.Width == 0 {
		b.reader.Hide()
		return layout.JoinVertical(column...)
	}
	return layout.JoinHorizontal(layout.JoinVertical(column...), b.reader.View(readerArea, b.isReaderFocused))
}

// allocateHeights divides total among the panes. The active pane has priority, and the others get the rows it does not need.
func (b *Browser) allocateHeights(total int) (heights [len(paneNames)]int) {
	const border = 2
	remaining := total
	grow := func(i, target int) {
		delta := max(min(target-heights[i], remaining), 0)
		heights[i], remaining = heights[i]+delta, remaining-delta
	}
	preferredHeight := func(i int) int { return max(b.panes[i].countLines(i == b.activePane), 1) + border }

	grow(b.activePane, 1+border)
	for i := range heights {
		grow(i, 1)
		if total >= minHeightForExpansion {
			grow(i, min(preferredHeight(i), total/inactiveHeightDivisor+border))
		}
	}
	grow(b.activePane, preferredHeight(b.activePane))
	for _, i := range []int{logPane, decisionPane, indexPane, staticPane} {
		if total >= minHeightForExpansion {
			grow(i, preferredHeight(i))
		}
	}
	grow(b.activePane, total)
	return heights
}

// loadReminders collects the footer reminders of all features.
func (b *Browser) loadReminders() tea.Cmd {
	if b.summary.missing {
		return nil
	}
	base, features := b.env.Base, b.features
	work := func(ctx context.Context) ([]string, error) {
		reminders := make([]string, len(features))
		for i, feature := range features {
			if feature.Reminder != nil {
				reminders[i] = feature.Reminder(ctx, base)
			}
		}
		return reminders, nil
	}
	return screen.Load(b.env, &b.reminderLoader, work, func(reminders []string, _ error) tea.Cmd {
		var messages []string
		for i, reminder := range reminders {
			if action := features[i].ReminderAction; reminder != "" && action != "" {
				messages = append(messages, reminder+" ("+b.env.LookUpKey(action)+")")
			} else if reminder != "" {
				messages = append(messages, reminder)
			}
		}
		b.reminder = strings.Join(messages, " · ")
		return nil
	})
}

// Status implements screen.Reporter.
func (b *Browser) Status() string {
	if b.reminder != "" {
		return b.env.Styles.Warning.Render(style.SanitizeLine(b.reminder))
	}
	if n := b.summary.Counts[record.Log]; n > 0 {
		return style.FormatCount(n, "entry", "entries")
	}
	if n := b.summary.Counts[record.Decision]; n > 0 {
		return style.FormatCount(n, "decision", "decisions")
	}
	return ""
}
