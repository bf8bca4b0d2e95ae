package why

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/why"
	"github.com/lore/lore/search"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
)

const (
	// A quote is truncated to the window's height, but not below minQuoteLines.
	minQuoteLines = 5
	// A passage above the selected one gets 1/precedingHeightDivisor of the page.
	precedingHeightDivisor = 12
	// A detail beneath the quote gets at most 1/detailHeightDivisor of the page.
	detailHeightDivisor = 4
	// The bounds on the height of an unselected passage, with its title.
	minCollapsedLines, maxCollapsedLines = 2, 4
	// reservedTrailLines keep the start of the trail visible below the passages.
	reservedTrailLines = 4
	// maxRenderedBytes bounds the Markdown that is rendered for a quote.
	maxRenderedBytes = 4 << 10
)

// drawExpanded draws the passage of c with its location and its related fields.
func (s *model) drawExpanded(p *reader.PageBuilder, c why.Claim) {
	st := p.Env.Styles
	p.AddBlankLine()
	p.AddLinked(func(p *reader.PageBuilder) {
		p.AddText(st.Strong.Render(style.SanitizeLine(style.FormatNumberedTitle(c.Item))))
		drawLocation(p, c)
	})
	p.AddURL(c.URL)
	if s.isConfirmed(c) {
		p.AddText(st.Good.Render("✓ " + s.judgeName + " confirms that this gives the reason"))
	}
	if c.Correction != "" {
		p.AddField("Corrected", func(p *reader.PageBuilder) { p.AddText(st.Warning.Render(style.SanitizeLine(c.Correction))) })
		p.AddBlankLine()
	}
	bar, height := st.Accent.Render("▌")+" ", max(s.countFreeLines(p)-minCollapsedLines-1, minQuoteLines)
	p.AddPrefixed(bar, bar, func(p *reader.PageBuilder) {
		lines := s.highlight(renderText(p, c, s.getQuote(c)))
		if c.Quote != "" {
			lines = s.scrollToBestWindow(lines, height)
		}
		p.AddLinked(func(p *reader.PageBuilder) { drawLines(p, lines, height) })
	})
	for _, detail := range listDetails(c) {
		if detail.text != "" {
			p.AddField(detail.label, func(p *reader.PageBuilder) {
				drawLines(p, slices.DeleteFunc(renderText(p, c, detail.text), layout.IsBlank), max(s.pageHeight/detailHeightDivisor, 1))
			})
		}
	}
	drawOtherLocations(p, c.Also)
	p.AddBlankLine()
}

// drawOtherLocations draws links to the first few locations that state the same reason.
func drawOtherLocations(p *reader.PageBuilder, locations []why.Location) {
	const maxListed = 2
	if len(locations) == 0 {
		return
	}
	p.AddField("Also in", func(p *reader.PageBuilder) {
		for i, location := range locations[:min(len(locations), maxListed)] {
			note := screen.TextIf(i == maxListed-1 && len(locations) > maxListed, "and "+style.FormatNumber(len(locations)-maxListed)+" more")
			p.AddAnchorWithNote("", location.Location, note, location.ID)
		}
	})
}

// drawLocation draws the status, date and location of c.
func drawLocation(p *reader.PageBuilder, c why.Claim) {
	st := p.Env.Styles
	glyph, word := st.RenderBadge(c.Item)
	status := strings.TrimSpace(glyph + " " + word)
	if !c.IsActive() && !c.Traits.ReadOnly {
		status += st.Warning.Render(", no longer in force")
	}
	location := style.SanitizeLine(c.ID + " · " + c.Author)
	if c.URL != "" {
		location = style.SanitizeLine(c.Author)
	} else if c.Path != "" {
		location = style.SanitizeLine(c.Path) + ":" + strconv.Itoa(cmp.Or(c.QuoteLine, c.Line))
	}
	facts := slices.DeleteFunc([]string{
		reader.PrependScope(c.Item, ""), status, style.FormatDateWithYear(c.Date), style.SanitizeLine(c.FormatSection()),
	}, layout.IsBlank)
	if freeWidth := p.Width - layout.Width(strings.Join(facts, " · ")+" · "); layout.Width(location) > freeWidth && c.Path != "" {
		if location = path.Base(location); layout.Width(location) > freeWidth && freeWidth >= p.Width/3 {
			location = "…" + layout.TakeSuffix(location, freeWidth-1)
		}
	}
	facts = append(facts, location)
	for i, fact := range facts {
		facts[i] = style.ApplyDefault(fact, st.Muted)
	}
	p.AddText(strings.Join(facts, st.Muted.Render(" · ")))
}

// getQuote returns the quote of c or, if it has none, the item's conclusion.
func (s *model) getQuote(c why.Claim) string {
	concludes := c.Layer == record.Log || c.Layer == record.Decision || c.Traits.ReadOnly
	switch {
	case c.Quote != "":
		return c.Quote
	case s.answer.Path != "" && !concludes: // the line that names the path
		return c.Conclusion
	case strings.TrimRight(c.MainText(), ".。") == c.Title:
		return ""
	}
	return c.MainText()
}

type detail struct{ label, text string }

func listDetails(c why.Claim) []detail {
	f := c.Fields
	switch {
	case c.Quote != "":
		label, text := c.FindComplement()
		return []detail{{label, text}}
	case c.Reason != "":
		return []detail{{"Why", f.Background}, {"Evidence", f.Evidence}, {"Until", f.Until}}
	case c.Background != "":
		return []detail{{"Background", f.Background}, {"Evidence", f.Evidence}, {"Until", f.Until}}
	}
	return []detail{{"Evidence", f.Evidence}, {"Until", f.Until}}
}

// drawCollapsed draws c in at most height lines: its title, and the lines that match the question best.
func (s *model) drawCollapsed(p *reader.PageBuilder, c why.Claim, height int) {
	st := p.Env.Styles
	bar := st.Border.Render("│") + " "
	text := s.getQuote(c)
	if c.Layer == record.Log && c.Fields.Background != c.MainText() {
		text = strings.TrimSpace(text + " " + c.Fields.Background)
	}
	origin := reader.FormatOrigin(c.Item, p.Env.Now())
	title := layout.Truncate(style.SanitizeLine(style.FormatNumberedTitle(c.Item)), max(p.Width-layout.Width("✓   "+origin), p.Width/3))
	glyph := cmp.Or(screen.TextIf(s.isConfirmed(c), st.Good.Render("✓")), st.RenderGlyph(c.Item))
	p.AddAnchorWithNote(glyph+" ", title, origin, c.ID)
	const spacedHeight = 4 // the minimum height that includes a blank line
	quoteLines := height - 1
	if height >= spacedHeight {
		quoteLines--
		defer p.AddBlankLine()
	}
	p.AddPrefixed(bar, bar, func(p *reader.PageBuilder) {
		lines := s.highlight(slices.DeleteFunc(renderText(p, c, text), layout.IsBlank))
		drawLines(p, s.scrollToBestWindow(lines, quoteLines), quoteLines)
	})
}

// scrollToBestWindow drops the lines before the window of n lines with the most matches.
func (s *model) scrollToBestWindow(lines []string, n int) []string {
	upTo := []int{0} // the number of matches before each line
	for i, line := range lines {
		upTo = append(upTo, upTo[i]+len(s.findHighlights(line)))
	}
	best := 0
	for start := 1; start+n <= len(lines) && n > 0; start++ {
		// A window that must skip lines starts as late as possible, because a reason follows its subject.
		gain := upTo[start+n] - upTo[start] - (upTo[best+n] - upTo[best])
		if gain > 0 || gain == 0 && best > 0 && upTo[start] == upTo[best] {
			best = start
		}
	}
	for best < len(lines)-1 && layout.IsBlank(lines[best]) {
		best++
	}
	if best > 0 {
		lines[best] = s.env.Styles.Muted.Render("…") + lines[best]
	}
	return lines[best:]
}

func (s *model) findHighlights(line string) []search.Span {
	return search.Mark(layout.StripCodes(line), cmp.Or(s.answer.Corrected, s.question))
}

// renderText renders text, a part of c, with space for an ellipsis at both ends of a line.
func renderText(p *reader.PageBuilder, c why.Claim, text string) []string {
	text, width := strings.ToValidUTF8(text[:min(len(text), maxRenderedBytes)], ""), max(p.Width-layout.Width("… …"), 1)
	switch {
	case text == "":
		return nil
	case c.Traits.PlainText:
		return reader.RenderPlainText(p.Env.Styles, text, width)
	}
	return slices.Clone(p.Env.Pages.GetPage(p.Env.Styles, text, width).Lines)
}

// drawLines draws up to most lines, and ends them with an ellipsis if there are more.
func drawLines(p *reader.PageBuilder, lines []string, limit int) {
	shown := lines[:max(min(len(lines), limit), 0)]
	for len(shown) > 0 && layout.IsBlank(shown[len(shown)-1]) {
		shown = shown[:len(shown)-1]
	}
	if len(shown) > 0 && len(lines) > limit {
		shown[len(shown)-1] += p.Env.Styles.Muted.Render(" …")
	}
	for _, line := range shown {
		p.AddText(line)
	}
}

// highlight marks the terms of the question in lines, if it is a question in words.
func (s *model) highlight(lines []string) []string {
	for i, line := range lines {
		if s.answer.IsEvidence() {
			lines[i] = style.HighlightSpans(line, s.findHighlights(line), s.env.Styles.Match)
		}
	}
	return lines
}
