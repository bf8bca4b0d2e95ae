package quarter

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/lore/lore/kb/review"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

const (
	listPercent = 45
	barWidth    = 12
	// maxDetailEntries limits the entries in the detail pane of one point.
	maxDetailEntries = 5
)

func (s *model) View(width, height int) string {
	styles := s.env.Styles
	_, area := layout.NewRect(width, height).CutTop(1)
	if s.isShowingProposals() {
		title := " " + styles.Strong.Render(s.review.Quarter) + " starts with " + style.FormatCount(s.proposals.Len(), "proposal", "proposals")
		return layout.JoinVertical(layout.Justify(title, styles.Muted.Render(s.formatCoverage()), width), s.proposals.View(area))
	}
	left, right := area.SplitPanes(listPercent)
	s.list.EmptyText = "Reading the quarter…"
	if s.review.Quarter != "" {
		s.list.EmptyText = "Nothing to review.\n\n" +
			"This session ranks what a quarter's log entries kept coming back to, so that you can promote what lasts to CONTEXT.md."
	}
	frame := style.Frame{Title: s.Title() + " " + s.review.Quarter, Note: s.formatQuarterStatus(), Focused: true}
	if len(s.rows) == 0 {
		return layout.JoinVertical(s.renderHeader(width), s.list.View(styles, frame, area, s.renderRow))
	}
	r := s.rows[s.list.Index()]
	detailFrame := style.Frame{Title: cmp.Or(style.SanitizeLine(r.Topic), r.group)}
	detail := s.pager.View(styles, detailFrame, right, func(width int) []string { return s.renderDetail(r, width) })
	return layout.JoinVertical(s.renderHeader(width), area.JoinPanes(s.list.View(styles, frame, left, s.renderRow), detail))
}

func (s *model) formatQuarterStatus() string {
	switch entries := style.FormatCount(s.review.Entries, "entry", "entries"); {
	case s.review.Quarter == "":
		return ""
	case s.review.Archived:
		return entries + ", archived"
	case !s.review.Over:
		return entries + " so far"
	default:
		return entries
	}
}

// Status returns the progress of the assistant, or else the count of marked rows.
func (s *model) Status() string {
	if s.assistLoader.IsBusy() {
		return "Asking " + style.SanitizeLine(s.judge.Name()) + "…"
	}
	return screen.TextIf(len(s.marked) > 0, fmt.Sprintf("%d marked", len(s.marked)))
}

func (s *model) renderHeader(width int) string {
	styles, agenda, decidedCount := s.env.Styles, s.listAgendaRows(), 0
	for _, r := range agenda {
		if c, hasChoice := s.findChoice(r); hasChoice && c.Action != review.DoSkip {
			decidedCount++
		}
	}
	if s.review.Quarter == "" {
		return " "
	}
	progress := fmt.Sprintf(" %d of %d decided %s", decidedCount, len(agenda), styles.RenderBar(decidedCount, len(agenda), barWidth))
	if len(agenda) == 0 {
		progress = " No candidates"
	}
	size := s.review.Static
	static := fmt.Sprintf("Static: %d of %d lines, %s tokens ", size.Lines, size.Guide, style.FormatNumber(size.Tokens))
	if layout.Width(progress+static) >= width {
		static = fmt.Sprintf("%d/%d lines ", size.Lines, size.Guide)
	}
	return layout.Justify(progress, styles.Muted.Render(static), width)
}

func (s *model) renderRow(i, width int) widget.Row {
	styles, r := s.env.Styles, s.rows[i]
	glyph, note, title := " ", "", style.SanitizeLine(r.Title)
	if r.Line == nil {
		title = styles.Muted.Render(style.FormatShortDate(r.Items[0].Date)) + " " + styles.RenderGlyph(r.Items[0]) + " " +
			styles.RenderTitle(r.Items[0])
	}
	if c, hasChoice := s.findChoice(r); hasChoice {
		glyph, note = styles.Good.Render("✓"), styles.Muted.Render(formatChoice(c))
		if c.Action == review.DoSkip {
			glyph = styles.Muted.Render("·")
		}
	} else if len(r.Items[0].PromotedTo) > 0 && r.Line == nil {
		note = styles.Muted.Render("promoted")
	} else if len(r.Dates) > 1 {
		note = styles.Accent.Render(fmt.Sprintf("×%d", len(r.Dates)))
	}
	if s.marked[r.key()] {
		glyph = styles.Key.Render("●")
	}
	return widget.Row{Group: r.group, Lines: []string{layout.Justify(glyph+title, note, width)}}
}

// formatChoice returns a one-word label for c.
func formatChoice(c review.Choice) string {
	switch {
	case c.Action != review.DoPromote:
		return string(c.Action)
	case c.Promotion.LinkOnly:
		return string(review.ToDecision)
	}
	return string(c.Promotion.To)
}

// formatDestination returns the target file and section of p.
func formatDestination(p review.Promotion) string {
	if p.To == review.ToDecision || p.LinkOnly {
		return "a decision record"
	}
	return strings.TrimSuffix(strings.ToUpper(string(p.To))+".md, "+style.SanitizeLine(p.Section), ", ")
}

func formatCodeNote(p review.Promotion) string {
	return screen.TextIf(p.Code != "", " (with its code)")
}

func (s *model) renderDetail(r row, width int) []string {
	styles, page := s.env.Styles, &reader.PageBuilder{Env: s.env, Width: width}
	if r.Line != nil {
		page.AddText(styles.Strong.Render(style.SanitizeLine(r.Line.Text)))
	}
	if r.Reason != "" {
		page.AddText(styles.Accent.Render(style.FormatSentence(r.Reason)))
		if len(r.Dates) > 1 {
			page.AddText(styles.Muted.Render(formatDates(r.Dates, s.env.Now())))
		}
		page.AddBlankLine()
	}
	c, hasChoice := s.findChoice(r)
	switch {
	case hasChoice && c.Action == review.DoPromote:
		page.AddText(styles.Good.Render("✓ Staged for " + formatDestination(c.Promotion)))
		page.AddText(style.SanitizeLine(c.Promotion.Text) + styles.Muted.Render(formatCodeNote(c.Promotion)))
	case hasChoice:
		page.AddText(styles.Good.Render(strings.TrimSpace("✓ Staged: " + formatChoice(c) + " " + style.SanitizeLine(c.Text))))
	case r.Suggestion != nil:
		page.AddText(styles.Muted.Render("Suggested for " + formatDestination(*r.Suggestion)))
		page.AddText(styles.Strong.Render(style.SanitizeLine(r.Suggestion.Text)) + styles.Muted.Render(formatCodeNote(*r.Suggestion)))
	}
	page.AddBlankLine()
	page.AddText(s.renderRowHints(r, hasChoice))
	page.AddBlankLine()
	drawSources(page, r)
	return page.Lines()
}

func formatDates(dates []string, now time.Time) string {
	formatted := make([]string, len(dates))
	for i, date := range dates {
		formatted[i] = style.PreventWrap(style.FormatDate(date, now))
	}
	return strings.Join(formatted, ", ")
}

// drawSources draws the items that r refers to.
func drawSources(page *reader.PageBuilder, r row) {
	styles := page.Env.Styles
	for _, item := range r.Items[:min(len(r.Items), maxDetailEntries)] {
		day := style.FormatDate(item.Date, page.Env.Now()) + " "
		page.AddText(styles.Muted.Render(day) + styles.Border.Render(strings.Repeat("─", max(page.Width-layout.Width(day), 0))))
		page.AddItem(item)
		page.AddBlankLine()
	}
	if omittedCount := len(r.Items) - maxDetailEntries; omittedCount > 0 {
		page.AddText(styles.Muted.Render(fmt.Sprintf("and %d more", omittedCount)))
	}
}

// renderRowHints returns the key hints that apply to r and do not fit in the footer.
func (s *model) renderRowHints(r row, hasChoice bool) string {
	var hints []string
	addHint := func(condition bool, action, title string) {
		if condition {
			hints = append(hints, style.PreventWrap(s.env.FormatHint(action, title)))
		}
	}
	promotable := !hasChoice && (r.Concern == review.Candidate || r.Concern == "" && r.Items[0].IsActive())
	addHint(hasChoice, "quarter-unstage", "take back")
	addHint(promotable, "quarter-context", "context")
	addHint(promotable, "quarter-conventions", "conventions")
	addHint(promotable, "quarter-decision", "decision")
	addHint(promotable && (len(r.Items) > 1 || len(s.marked) > 1), "quarter-merge", "merge")
	addHint(!hasChoice && r.Line != nil, "quarter-close", "remove the line")
	addHint(!hasChoice && !promotable && r.Line == nil && r.Concern != "", "quarter-close", "close")
	addHint(!hasChoice && r.Line == nil && r.Items[0].IsActive(), "guard", "pinned by a test")
	addHint(true, "quarter-read", "open")
	return strings.Join(hints, "  ")
}

// renderSizeChange renders the size of the static layer before and after a change.
func renderSizeChange(styles *style.Styles, before, after review.Size) string {
	text := fmt.Sprintf("Static layer: %d → %d of %d lines, %s → %s tokens",
		before.Lines, after.Lines, after.Guide, style.FormatNumber(before.Tokens), style.FormatNumber(after.Tokens))
	if after.Lines > after.Guide {
		return styles.Warning.Render(text)
	}
	return text
}
