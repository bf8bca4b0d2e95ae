package why

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/why"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
)

func drawPlaceholder(p *reader.PageBuilder) {
	st := p.Env.Styles
	p.AddBlankLine()
	p.AddText("Ask in your own words. lore quotes the entries, records, commits, documents and comments that come closest.")
	p.AddBlankLine()
	for _, example := range [][2]string{
		{"why did we drop the cache", "a question"},
		{"maxBatchSize", "what explains a definition"},
		{"src/import.go", "what explains a file or a directory"},
		{"src/import.go:40-52", "what explains these lines"},
	} {
		p.AddText("  " + st.Accent.Render(layout.Fit(example[0], 28)) + st.Muted.Render(example[1]))
	}
}

// formatTitle returns the title of the page, which tells an exact answer from ranked evidence.
func (s *model) formatTitle() string {
	st := s.env.Styles
	selected, _ := s.getSelectedPassage()
	switch {
	case s.isProvisional():
		return "So far"
	case !s.answer.Found():
		return st.Muted.Render("No answer")
	case s.isNearest(), s.answer.IsConfirmed() && !s.isConfirmed(selected):
		return "Evidence"
	case len(s.passages) == 0 && s.answer.Lines == nil: // nothing is quoted, so there is only the trail
		return "History"
	}
	return st.Good.Render("✓ Answer")
}

// formatNote returns the page's note: the matching method, and the position of the selected passage.
func (s *model) formatNote() string {
	var parts []string
	switch {
	case s.isProvisional():
		parts = append(parts, s.env.Styles.Accent.Render("by words; matching by meaning…"))
	case s.isTyped && s.answer.Path == "":
		parts = append(parts, "by "+string(s.answer.MatchedBy))
	}
	if len(s.passages) > 1 {
		parts = append(parts, style.FormatPosition(s.selected, len(s.passages)))
	}
	return strings.Join(parts, " · ")
}

func (s *model) draw(p *reader.PageBuilder) {
	st, a := p.Env.Styles, s.answer
	p.Remote = s.source.GetRemote()
	if !a.Found() && s.refining.IsBusy() {
		p.AddText(st.Muted.Render("Nothing has these words."))
		return
	}
	if a.Warning != "" { // above the passages, so that it is visible without scrolling
		p.AddText(st.Muted.Render(style.SanitizeLine(a.Warning)))
	}
	if a.IsDeclined() {
		s.drawDeclined(p)
	} else if notice := a.FormatNotice(); notice != "" && !a.IsConfirmed() {
		p.AddText(st.Muted.Render(style.SanitizeLine(notice)) + screen.TextIf(!a.Found(), " Try other words."))
	}
	if a.Found() {
		s.drawAnswer(p)
	}
	if !a.IsDeclined() && (!a.Found() || s.offersModels()) {
		p.AddBlankLine()
		p.AddText(s.formatRemedyHints())
	}
}

// drawAnswer draws the passages in order of rank, only the selected one in full, and the selected one's trail.
func (s *model) drawAnswer(p *reader.PageBuilder) {
	st, a := p.Env.Styles, s.answer
	p.AddBlankLine()
	if a.Lines != nil {
		s.drawCode(p)
	}
	for i, c := range s.passages {
		switch {
		case i < s.selected:
			s.drawCollapsed(p, c, max(s.pageHeight/precedingHeightDivisor, 1))
		case i == s.selected:
			s.drawExpanded(p, c)
		default: // the following passages share the free lines
			height := (s.countFreeLines(p) - reservedTrailLines) / (len(s.passages) - i)
			s.drawCollapsed(p, c, min(max(height, minCollapsedLines), maxCollapsedLines))
		}
	}
	if a.HasTrail() {
		p.AddBlankLine()
		p.AddText(st.Heading.Render("Trail"))
		drawTrail(p, a, s.passages[s.selected:min(s.selected+1, len(s.passages))])
	}
	p.AddBlankLine()
	p.AddItemLinks("See also", slices.DeleteFunc(slices.Clone(a.SeeAlso), func(item record.Item) bool {
		return slices.ContainsFunc(s.passages, func(c why.Claim) bool { return c.ID == item.ID })
	}))
}

// drawCode draws the comment above the lines that were asked about, and the first few of them.
func (s *model) drawCode(p *reader.PageBuilder) {
	st, lines := p.Env.Styles, s.answer.Lines
	gutter := func(line int) string {
		return st.Muted.Render(layout.AlignRight(strconv.Itoa(line), len(strconv.Itoa(lines.To)))) + "  "
	}
	if lines.Comment != "" && !s.answer.QuotesLineComment() {
		p.AddIndented(gutter(lines.CommentLine), func(p *reader.PageBuilder) { p.AddText(style.SanitizeLine(lines.Comment)) })
	}
	code := layout.SplitLines(style.Sanitize(lines.Code))
	for i, line := range code[:min(len(code), max(s.pageHeight/detailHeightDivisor, 1))] {
		p.AddText(layout.Truncate(gutter(lines.From+i)+st.Code.Render(line), p.Width))
	}
	p.AddBlankLine()
}

// countFreeLines returns the number of unused lines on the page.
func (s *model) countFreeLines(p *reader.PageBuilder) int {
	return s.pageHeight - reader.ComputeTopMargin(s.pageHeight) - len(p.Lines())
}

func (s *model) formatRemedyHints() string {
	var hints []string
	if s.isTyped {
		hints = append(hints, s.env.FormatHint("why-log", "logs the answer"))
	}
	if s.offersModels() {
		size := humanize.Bytes(uint64(s.env.Sources().DownloadBytes))
		hints = append(hints, s.env.FormatHint("why-models", "gets the models that match by meaning ("+size+")"))
	}
	for i := range hints {
		hints[i] = style.PreventWrap(hints[i])
	}
	return strings.Join(hints, "  ")
}
