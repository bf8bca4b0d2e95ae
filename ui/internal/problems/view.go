package problems

import (
	"fmt"
	"path"
	"strconv"

	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// listPercent is the list's share of the width when it is next to the detail pane.
const listPercent = 55

func (s *model) View(width, height int) string {
	styles, area := s.env.Styles, layout.NewRect(width, height)
	frame := style.Frame{Title: s.Title(), Focused: true}
	if len(s.findings) == 0 {
		s.list.EmptyText = s.renderEmptyState()
		s.pager.Hide()
		return s.list.View(styles, frame, area, s.renderRow)
	}
	frame.Note = s.report.FormatSummary()
	if s.checkLoader.IsBusy() {
		frame.Note = "checking…"
	}
	// Messages are long, so the panes are side by side only in a wide window.
	const minSideBySideWidth = 140
	first, second := area.CutTop(height / 2)
	join := layout.JoinVertical
	if width >= minSideBySideWidth {
		first, second = area.CutLeft(width * listPercent / 100)
		join = layout.JoinHorizontal
	}
	f := s.excerpt.finding
	detail := style.Frame{Title: style.SanitizeLine(fmt.Sprintf("%s:%d", f.Path, max(f.Line, 1))), Note: f.Rule}
	if f.Path == "" {
		detail = style.Frame{}
	} else if s.excerpt.Redacted {
		detail.Footer = "secrets are hidden here, but still in the file"
	}
	return join(s.list.View(styles, frame, first, s.renderRow), s.pager.View(styles, detail, second, s.renderDetail))
}

func (s *model) renderEmptyState() string {
	switch {
	case !s.checked:
		return s.env.Styles.Muted.Render("Checking…")
	case s.err != nil:
		return s.env.Styles.RenderError(s.err)
	}
	return s.env.Styles.Good.Render("✓ ") + s.report.FormatSummary() + ".\n\n" + s.env.FormatHint("back", "goes back")
}

func (s *model) renderRow(i, width int) widget.Row {
	const locationWidth = len("2026-04-22.md:123")
	styles, f := s.env.Styles, s.findings[i]
	group, icon, note := "Errors", styles.Bad.Render("✗ "), ""
	if f.Severity != record.Error {
		group, icon = "Warnings", styles.Warning.Render("! ")
	}
	if f.Fixable {
		note = styles.Good.Render(" fixable")
	}
	line := fmt.Sprintf(":%d", max(f.Line, 1))
	location := layout.Fit(layout.Truncate(style.SanitizeLine(path.Base(f.Path)), locationWidth-len(line))+line, locationWidth)
	return widget.Row{
		Group: group, Lines: []string{layout.Justify(icon+styles.Muted.Render(location)+" "+style.SanitizeLine(f.Message), note, width)},
	}
}

func (s *model) renderDetail(width int) []string {
	styles, e := s.env.Styles, s.excerpt
	if e.finding.Path == "" {
		return nil
	}
	remedy := style.SanitizeLine(e.finding.Remedy)
	if e.finding.Fixable {
		remedy = s.env.FormatHint("check-fix", "fixes this, and all else that is fixable")
	}
	lines := layout.Wrap(styles.Strong.Render(style.SanitizeLine(e.finding.Message)), width)
	lines = append(lines, layout.IndentHanging(styles.Accent.Render("→ "), layout.Wrap(remedy, width-2))...)
	lines = append(lines, "")
	digitCount := len(strconv.Itoa(e.FirstLine + len(e.Lines)))
	for i, text := range e.Lines {
		gutter := styles.Muted.Render(fmt.Sprintf("  %*d │ ", digitCount, e.FirstLine+i))
		textStyle := styles.Muted
		if e.FirstLine+i == max(e.finding.Line, 1) {
			gutter, textStyle = styles.Accent.Render(fmt.Sprintf("▸ %*d │ ", digitCount, e.FirstLine+i)), styles.Text
		}
		lines = append(lines, layout.Truncate(gutter+textStyle.Render(style.Sanitize(text)), width))
	}
	return lines
}
