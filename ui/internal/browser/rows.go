package browser

import (
	"cmp"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// minWidthForLabels is the minimum row width at which a badge includes its label.
const minWidthForLabels = 56

func newLogPane(env *screen.Env, onChange func() tea.Cmd) *itemPane {
	row := func(item record.Item, width int, active bool) widget.Row {
		styles := env.Styles
		glyph, word := styles.RenderBadge(item)
		if width >= minWidthForLabels && word != "" {
			glyph = word + " " + glyph
		}
		r, timestamp := widget.Row{}, style.FormatShortDate(item.Date)
		if active {
			r.Group, timestamp = formatDayHeading(item.Date, env.Now()), layout.Fit(style.SanitizeLine(item.Time), len("15:04"))
		}
		r.Lines = []string{layout.Justify(styles.Muted.Render(timestamp)+" "+styles.RenderTitle(item), glyph, width)}
		return r
	}
	return &itemPane{env: env, onChange: onChange, filter: catalog.Filter{Layer: record.Log}, renderRow: row, newEmptyState: newEmptyLogState}
}

func newDecisionPane(env *screen.Env, onChange func() tea.Cmd) *itemPane {
	row := func(item record.Item, width int, active bool) widget.Row {
		styles := env.Styles
		prefix, title, date := styles.RenderGlyph(item)+" ", styles.RenderTitle(item), styles.Muted.Render(style.FormatDateWithYear(item.Date))
		if item.Number != "" {
			title = styles.Accent.Render(style.SanitizeLine(item.Number)) + " " + title
		}
		if _, word := styles.RenderBadge(item); width >= minWidthForLabels && item.Status != record.StatusAccepted {
			date = strings.TrimSpace(word + " " + date)
		}
		switch {
		case width >= minWidthForLabels:
			return widget.NewRow(layout.Justify(prefix+title, date, width))
		case !active:
			return widget.NewRow(prefix + title)
		}
		// In a narrow pane the title wraps to a second line, which ends with the date.
		width -= layout.Width(prefix)
		lines := layout.Wrap(title, width)
		if len(lines) > 1 || item.Date != "" {
			lines = []string{lines[0], layout.Justify(strings.Join(lines[1:], " "), date, width)}
		}
		return widget.Row{Lines: layout.IndentHanging(prefix, lines)}
	}
	return &itemPane{
		env: env, onChange: onChange, filter: catalog.Filter{Layer: record.Decision}, renderRow: row, newEmptyState: newEmptyDecisionsState,
	}
}

func formatDayHeading(date string, now time.Time) string {
	heading := cmp.Or(style.FormatDateWithWeekday(date, now), "Undated")
	switch date {
	case now.Format(time.DateOnly):
		return heading + " · today"
	case now.AddDate(0, 0, -1).Format(time.DateOnly):
		return heading + " · yesterday"
	}
	return heading
}
