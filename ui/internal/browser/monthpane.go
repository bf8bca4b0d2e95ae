package browser

import (
	"context"
	"maps"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// monthPane is the Index pane. It lists months and quarterly summaries; opening a month lists its entries.
type monthPane struct {
	env      *screen.Env
	onChange func() tea.Cmd

	summary          baseSummary
	rows             []indexRow
	maxWeeklyCount   int // the highest weekly entry count
	list             widget.List
	keywords         map[string][]browse.Keyword // loaded for the months near the cursor
	staleKeywords    map[string][]browse.Keyword // from before the last change; displayed until reloaded
	month            *itemPane                   // the month that is open, if any
	pendingSelection *record.Item

	loader, keywordLoader screen.Loader
}

// An indexRow holds either a month or a quarterly summary.
type indexRow struct {
	month   month
	summary record.Item
}

func (r indexRow) key() string { return r.month.name + r.summary.ID }

func (p *monthPane) activeList() *widget.List {
	if p.month != nil {
		return p.month.activeList()
	}
	return &p.list
}

func (p *monthPane) isSelectionPending() bool {
	if p.month != nil {
		return p.month.isSelectionPending()
	}
	return len(p.rows) == 0 && p.loader.IsBusy()
}

func (p *monthPane) requestSelection(item record.Item) bool {
	p.pendingSelection, p.month = &item, nil
	return true
}

// openMonth opens the selected month, and reports whether a month was selected.
func (p *monthPane) openMonth() (tea.Cmd, bool) {
	row, ok := widget.GetSelected(&p.list, p.rows)
	if !ok || p.month != nil || row.summary.ID != "" {
		return nil, false
	}
	p.month = newLogPane(p.env, p.onChange)
	p.month.filter = browse.NewMonthFilter(row.month.name)
	return p.month.reload(p.summary), true
}

func (p *monthPane) reload(s baseSummary) tea.Cmd {
	p.summary = s
	base := p.env.Base
	work := func(ctx context.Context) ([]record.Item, error) {
		if s.Counts[record.Archive] == 0 {
			return nil, nil
		}
		return browse.List(ctx, base, catalog.Filter{Layer: record.Archive})
	}
	cmd := screen.Load(p.env, &p.loader, work, func(summaries []record.Item, err error) tea.Cmd {
		p.setRows(groupByMonth(s.Overview), summaries)
		return tea.Batch(p.env.ShowError(err), p.onChange())
	})
	if p.month != nil {
		return tea.Batch(cmd, p.month.reload(s))
	}
	return cmd
}

func (p *monthPane) setRows(months []month, summaries []record.Item) {
	var rows []indexRow
	p.maxWeeklyCount = 0
	for _, m := range months {
		for len(summaries) > 0 && summaries[0].Date >= m.name {
			rows, summaries = append(rows, indexRow{summary: summaries[0]}), summaries[1:]
		}
		rows, p.maxWeeklyCount = append(rows, indexRow{month: m}), max(p.maxWeeklyCount, slices.Max(m.countByWeek()))
	}
	for _, summary := range summaries {
		rows = append(rows, indexRow{summary: summary})
	}
	widget.ReplaceItems(&p.list, &p.rows, rows, indexRow.key)
	if p.pendingSelection != nil {
		p.list.Select(slices.IndexFunc(rows, func(r indexRow) bool { return r.summary.ID == p.pendingSelection.ID }))
		p.pendingSelection = nil
	}
	p.keywordLoader.Cancel()
	p.staleKeywords, p.keywords = p.keywords, map[string][]browse.Keyword{}
}

func (p *monthPane) prefetch(radius int, active bool) tea.Cmd {
	if p.month != nil {
		return p.month.prefetch(radius, active)
	}
	var missing []string
	prefetchRadius := radius
	if !active { // each month requires reading its index file
		prefetchRadius = max(p.list.Height(), radius/inactiveHeightDivisor)
	}
	for _, row := range p.rows[max(p.list.Index()-prefetchRadius, 0):min(p.list.Index()+prefetchRadius+1, len(p.rows))] {
		if _, ok := p.keywords[row.month.name]; !ok && row.summary.ID == "" {
			missing = append(missing, row.month.name)
		}
	}
	if len(missing) == 0 || p.keywordLoader.IsBusy() {
		return nil
	}
	base := p.env.Base
	work := func(ctx context.Context) (keywordsByMonth map[string][]browse.Keyword, err error) {
		keywordsByMonth = map[string][]browse.Keyword{}
		for _, month := range missing {
			keywords, err := browse.ListMonthKeywords(ctx, base, month)
			if err != nil {
				return nil, err
			}
			keywordsByMonth[month] = slices.Clone(keywords[:min(len(keywords), maxKeywords)])
		}
		return keywordsByMonth, nil
	}
	return screen.Load(p.env, &p.keywordLoader, work, func(keywordsByMonth map[string][]browse.Keyword, err error) tea.Cmd {
		if err != nil {
			return p.env.ShowError(err)
		}
		maps.Copy(p.keywords, keywordsByMonth)
		return p.onChange()
	})
}

func (p *monthPane) getKeywords(m month) []browse.Keyword {
	if keywords, ok := p.keywords[m.name]; ok {
		return keywords
	}
	return p.staleKeywords[m.name]
}

func (p *monthPane) buildContent() reader.Content {
	row, ok := widget.GetSelected(&p.list, p.rows)
	switch {
	case p.pendingSelection != nil:
		return reader.Content{Item: *p.pendingSelection}
	case p.month != nil:
		return p.month.buildContent()
	case !ok:
		return newEmptyLogState(p.summary).buildContent()
	case row.summary.ID != "":
		return reader.Content{Item: row.summary}
	}
	return row.month.buildContent(p.getKeywords(row.month))
}

func (p *monthPane) countLines(active bool) int {
	if p.month != nil {
		return p.month.countLines(active)
	}
	return len(p.rows)
}

func (p *monthPane) render(frame style.Frame, area layout.Rect, active bool) string {
	if p.month != nil {
		frame.Title += " › " + p.month.filter.Since
		return p.month.render(frame, area, active)
	}
	styles := p.env.Styles
	frame.Note, p.list.HideCursor = formatPosition(&p.list, active), !active
	if p.list.EmptyText = ""; p.summary.loaded && len(p.summary.Months) == 0 {
		p.list.EmptyText = styles.Muted.Render("No months yet")
	}
	digitCount := 0
	for _, m := range p.summary.Months {
		digitCount = max(digitCount, len(style.FormatNumber(m.Count)))
	}
	return p.list.View(styles, frame, area, func(i, width int) widget.Row {
		m, summary := p.rows[i].month, p.rows[i].summary
		if summary.ID != "" {
			return widget.NewRow(styles.Heading.Render(style.SanitizeLine(summary.Title)) + styles.Muted.Render(" summary"))
		}
		line := strings.Join([]string{
			m.name, styles.RenderSparkline(m.countByWeek(), p.maxWeeklyCount), layout.AlignRight(style.FormatNumber(m.entryCount), digitCount),
		}, " ")
		return widget.NewRow(line + " " + styles.Muted.Render(joinKeywords(p.getKeywords(m), width-layout.Width(line)-1)))
	})
}

// joinKeywords joins as many keywords as fit in width, and at least one.
func joinKeywords(keywords []browse.Keyword, width int) (list string) {
	for i, keyword := range keywords {
		candidate := strings.TrimPrefix(list+", "+style.SanitizeLine(keyword.Word), ", ")
		if i > 0 && layout.Width(candidate) > width {
			break
		}
		list = candidate
	}
	return list
}
