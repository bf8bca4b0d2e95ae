package intake

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/lore/lore/kb/importer"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

const (
	listPercent  = 52
	wideRowWidth = 64 // the minimum row width for showing why a piece overflows to the log
	labelWidth   = len("CONVENTIONS.md")
)

func (s *model) View(width, height int) string {
	st, area := s.env.Styles, layout.NewRect(width, height)
	frame := style.Frame{Title: s.Title(), Focused: true}
	if s.scope.IsPersonal() {
		frame.Title += " · " + s.scope.Describe()
	}
	p, selected := widget.GetSelected(&s.list, s.pieces)
	if !selected {
		s.list.EmptyText = s.renderEmptyText()
		s.pager.Hide()
		return s.list.View(st, frame, area, s.renderRow)
	}
	frame.Note = style.FormatPosition(s.list.Index(), len(s.pieces))
	frame.Footer = screen.TextIf(len(s.marked) > 0, fmt.Sprintf("%d marked", len(s.marked)))
	top, rest := area.CutTop(1)
	left, right := rest.SplitPanes(listPercent)
	panes := rest.JoinPanes(s.list.View(st, frame, left, s.renderRow), s.renderDetail(p, right))
	return layout.JoinVertical(layout.Fit(" "+s.renderCounts(), top.Width), panes)
}

func (s *model) renderEmptyText() string {
	st, message := s.env.Styles, "No memory files were found here."
	switch {
	case !s.loaded:
		return st.Muted.Render("Looking for memory files…")
	case len(s.result.Sources) > 0:
		message = st.Good.Render("✓ ") + "Nothing is new in " + style.FormatCount(len(s.result.Sources), "memory file", "memory files") + "."
	}
	description := st.Muted.Render("lore looks for a memory bank, MEMORY.md, daily notes, PROGRESS.md, HANDOFF.md and DECISIONS.md.")
	hint := s.env.FormatHint("import-other", "names another file or directory")
	paragraphs := slices.Concat([]string{message, description}, s.renderSkipped(), []string{hint})
	return strings.Join(paragraphs, "\n\n")
}

func (s *model) renderSkipped() (lines []string) {
	for _, file := range s.result.Skipped {
		lines = append(lines, s.env.Styles.Muted.Render(style.SanitizeLine("Skipped "+file.Path+": "+file.Reason+".")))
	}
	return lines
}

func (s *model) getStyle(destination importer.Destination) lipgloss.Style {
	switch st := s.env.Styles; destination {
	case importer.Context, importer.Conventions:
		return st.Accent
	case importer.State:
		return st.Warning
	case importer.Decision:
		return st.Good
	case importer.Dropped:
		return st.Bad
	default:
		return st.Muted
	}
}

func (s *model) countPieces(destination importer.Destination) int {
	return len(s.filterPieces(func(p importer.Piece) bool { return s.getDestination(p) == destination }))
}

func (s *model) listOutcomes() []target {
	return append(s.listTargets(), target{destination: importer.Dropped, description: "left out, and not offered again"})
}

// renderCounts shows the number of pieces per destination, in the colours of the list.
func (s *model) renderCounts() string {
	var parts []string
	for _, t := range s.listOutcomes() {
		if n := s.countPieces(t.destination); n > 0 {
			parts = append(parts, s.getStyle(t.destination).Render(t.destination.Label())+" "+s.env.Styles.Strong.Render(style.FormatNumber(n)))
		}
	}
	return strings.Join(parts, "  ")
}

func (s *model) renderRow(i, width int) widget.Row {
	st, p := s.env.Styles, s.pieces[i]
	destination, title, prefix := s.getDestination(p), style.SanitizeLine(p.Title), "  "
	switch {
	case s.marked[p.ID]:
		prefix, title = st.Key.Render("● "), st.Strong.Render(title)
	case destination == importer.Dropped:
		title = st.Muted.Render(title)
	case s.proposed[p.ID].Recorded != "":
		prefix = st.Warning.Render("! ")
	case p.Status != "" && p.Status != record.StatusAccepted:
		prefix = st.RenderGlyph(toItem(p)) + " "
	}
	label := s.getStyle(destination).Render(formatShortLabel(destination))
	if destination == p.Destination && destination != p.Proposed && width >= wideRowWidth {
		label = st.Muted.Render(formatShortLabel(p.Proposed)+" is full → ") + label
	}
	return widget.Row{Group: layout.Truncate(style.SanitizeLine(p.Source), width), Lines: []string{layout.Justify(prefix+title, label, width)}}
}

func formatShortLabel(destination importer.Destination) string {
	return strings.ToLower(strings.TrimSuffix(destination.Label(), ".md"))
}

func toItem(p importer.Piece) record.Item {
	return record.Item{Layer: p.Destination.Layer(), Kind: p.Kind, Status: p.Status}
}

func (s *model) renderDetail(p importer.Piece, area layout.Rect) string {
	st := s.env.Styles
	frame := style.Frame{Title: style.SanitizeLine(path.Base(p.Source)), Note: fmt.Sprintf("line %d", p.Line)}
	return s.pager.View(st, frame, area, func(width int) []string {
		page := &reader.PageBuilder{Env: s.env, Width: width}
		page.AddText(st.Strong.Render(style.SanitizeLine(p.Title)))
		s.drawDestination(page, p)
		page.AddText(st.Border.Render(strings.Repeat("─", width)))
		page.AddMarkdown(p.Text, 0)
		return page.Lines()
	})
}

func (s *model) drawDestination(page *reader.PageBuilder, p importer.Piece) {
	st, destination := s.env.Styles, s.getDestination(p)
	remark := func(prefix, text string) {
		page.AddIndented(prefix, func(page *reader.PageBuilder) { page.AddText(text) })
	}
	where := s.getStyle(destination).Render(destination.Label())
	if destination != p.Destination {
		remark(s.getStyle(destination).Render("→ "), where)
		return
	}
	switch glyph, word := st.RenderBadge(toItem(p)); {
	case p.Section != "":
		where += st.Muted.Render(" › " + style.SanitizeLine(p.Section))
	case word != "":
		where += "  " + glyph + " " + word
	}
	remark(s.getStyle(destination).Render("→ "), where+screen.TextIf(p.Date != "", "  "+st.Muted.Render(p.Date)))
	if p.Note != "" {
		remark("  ", st.Muted.Render(style.FormatSentence(style.SanitizeLine(p.Note))))
	}
	if recorded := s.proposed[p.ID].Recorded; recorded != "" {
		remark(st.Warning.Render("! "), st.Warning.Render("It "+style.SanitizeLine(recorded)))
	}
}

func (s *model) renderTarget(prefix string, t target, width int) string {
	label := layout.Fit(s.getStyle(t.destination).Render(t.destination.Label()), labelWidth)
	return layout.Truncate(prefix+"  "+label+"  "+s.env.Styles.Muted.Render(t.description), width)
}

func (s *model) drawTargets(width int) (lines []string) {
	for _, t := range s.listTargets() {
		lines = append(lines, s.renderTarget(s.env.Styles.Key.Render(s.env.LookUpKey(t.formatActionName())), t, width))
	}
	return lines
}

func (s *model) drawSummary(width int) (lines []string) {
	st := s.env.Styles
	for _, t := range s.listOutcomes() {
		if n := s.countPieces(t.destination); n > 0 {
			lines = append(lines, s.renderTarget(layout.AlignRight(st.Strong.Render(style.FormatNumber(n)), len("1,000")), t, width))
		}
	}
	remarks := []string{"", "The sources stay as they are. It is one write, which can be undone."}
	if s.scope.IsPersonal() {
		remarks = append(remarks, "The scope is "+s.scope.Describe()+".")
	}
	for _, secret := range s.result.Redactions {
		message := fmt.Sprintf("A secret at %s:%d is redacted in the copy.", secret.Path, secret.Line)
		remarks = append(remarks, st.Warning.Render(style.SanitizeLine(message)))
	}
	return append(lines, layout.Wrap(strings.Join(append(remarks, s.renderSkipped()...), "\n"), width)...)
}
