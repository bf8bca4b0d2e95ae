package browser

import (
	"context"
	"path"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// staticFilePane lists the two static files with their sections, and the save files.
type staticFilePane struct {
	env      *screen.Env
	onChange func() tea.Cmd

	summary          baseSummary
	rows             []staticRow
	list             widget.List
	collapsedList    widget.List // lists only the files, while the pane is inactive
	pendingSelection *record.Item
	loader           screen.Loader
}

type staticRow struct {
	item      record.Item
	note      string
	isSection bool
}

func (p *staticFilePane) activeList() *widget.List   { return &p.list }
func (p *staticFilePane) isSelectionPending() bool   { return len(p.rows) == 0 && p.loader.IsBusy() }
func (p *staticFilePane) prefetch(int, bool) tea.Cmd { return nil }

func (p *staticFilePane) requestSelection(item record.Item) bool {
	belongs := item.Layer == record.Static || item.Layer == record.State
	if belongs {
		p.pendingSelection = &item
	}
	return belongs
}

func (p *staticFilePane) reload(s baseSummary) tea.Cmd {
	p.summary = s
	base := p.env.Base
	work := func(ctx context.Context) ([]staticRow, error) { return loadStaticRows(ctx, base, s) }
	return screen.Load(p.env, &p.loader, work, func(rows []staticRow, err error) tea.Cmd {
		widget.ReplaceItems(&p.list, &p.rows, rows, func(r staticRow) string { return r.item.Path + r.item.ID })
		if p.pendingSelection != nil {
			p.list.Select(slices.IndexFunc(rows, func(r staticRow) bool { return r.item.ID == p.pendingSelection.ID }))
			p.pendingSelection = nil
		}
		return tea.Batch(p.env.ShowError(err), p.onChange())
	})
}

func loadStaticRows(ctx context.Context, base *kb.Base, s baseSummary) (rows []staticRow, err error) {
	for _, file := range s.Static {
		text, err := browse.ReadDocument(base, file.Path)
		if err != nil {
			return rows, err
		}
		fileItem := record.Item{Layer: record.Static, Path: file.Path, Line: 1, Title: path.Base(file.Path), Text: text}
		rows = append(rows, staticRow{item: fileItem, note: style.FormatCount(file.Lines, "line", "lines")})
		for _, section := range file.Sections {
			rows = append(rows, staticRow{item: section, isSection: true})
		}
	}
	if s.Counts[record.State] == 0 {
		return rows, nil
	}
	saveFiles, err := browse.List(ctx, base, catalog.Filter{Layer: record.State})
	for _, save := range saveFiles {
		rows = append(rows, staticRow{item: save, note: "save file"})
	}
	return rows, err
}

func (p *staticFilePane) buildContent() reader.Content {
	if p.pendingSelection != nil {
		return reader.Content{Item: *p.pendingSelection}
	}
	if row, ok := widget.GetSelected(&p.list, p.rows); ok {
		return reader.Content{Item: row.item}
	}
	return newMissingBaseState().buildContent()
}

func (p *staticFilePane) listVisibleRows(active bool) []staticRow {
	return slices.DeleteFunc(slices.Clone(p.rows), func(r staticRow) bool { return r.isSection && !active })
}

func (p *staticFilePane) countLines(active bool) int { return len(p.listVisibleRows(active)) }

func (p *staticFilePane) render(frame style.Frame, area layout.Rect, active bool) string {
	styles, rows := p.env.Styles, p.listVisibleRows(active)
	frame.Note = p.formatLineCount()
	list := &p.list
	if !active {
		list = &p.collapsedList
		list.SetLen(len(rows))
		p.list.SetArea(area)
	}
	if list.EmptyText = ""; p.summary.loaded && len(p.summary.Static) == 0 {
		list.EmptyText = newMissingBaseState().formatHint(p.env)
	}
	list.HideCursor = !active
	return list.View(styles, frame, area, func(i, width int) widget.Row {
		row := rows[i]
		if row.isSection {
			return widget.NewRow("  " + style.SanitizeLine(row.item.Title))
		}
		name := style.SanitizeLine(path.Base(row.item.Path))
		if row.item.Layer == record.State {
			name = strings.TrimSuffix(name, path.Ext(name))
		}
		if active {
			name = styles.Heading.Render(name)
		}
		return widget.NewRow(layout.Justify(name, styles.Muted.Render(row.note), width))
	})
}

// formatLineCount returns the line count of the static files and the recommended maximum.
func (p *staticFilePane) formatLineCount() string {
	lines := 0
	for _, file := range p.summary.Static {
		lines += file.Lines
	}
	text := style.FormatNumber(lines) + "/" + style.FormatNumber(p.summary.StaticGuide)
	switch {
	case lines == 0:
		return ""
	case lines > p.summary.StaticGuide:
		return p.env.Styles.Warning.Render("! " + text)
	}
	return text
}
