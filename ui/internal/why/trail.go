package why

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/lore/lore/kb/why"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
)

// drawTrail draws the events of a as a timeline. It omits the text of the claims in above, which the page shows already.
func drawTrail(p *reader.PageBuilder, a why.Answer, above []why.Claim) {
	st := p.Env.Styles
	if a.Omitted > 0 {
		p.AddText(st.Muted.Render(style.FormatNumber(a.Omitted) + " earlier; a search for the path lists them"))
	}
	dateWidth := 0
	for _, e := range a.Trail {
		dateWidth = max(dateWidth, layout.Width(style.FormatDateWithYear(e.Date)))
	}
	for i, e := range a.Trail {
		date, line := style.FormatDateWithYear(e.Date), st.Border.Render("│")
		if i > 0 && a.Trail[i-1].Date == e.Date {
			date = ""
		}
		if i == len(a.Trail)-1 {
			line = " "
		}
		if slices.ContainsFunc(above, func(c why.Claim) bool { return c.ID == e.ID && c.Title == e.Title && isOwnEvent(e) }) {
			e.Text = ""
		}
		glyph, color := getEventGlyph(st, e)
		lead := st.Muted.Render(layout.Fit(date, dateWidth)) + " " + color.Render(glyph) + " "
		p.AddPrefixed(lead, layout.RepeatSpace(dateWidth+1)+line+" ", func(p *reader.PageBuilder) { drawEvent(p, e, color) })
	}
}

// isOwnEvent reports whether e is the creation of an item, and not an annotation.
func isOwnEvent(e why.Event) bool {
	return slices.Contains([]string{"recorded", "decided", "proposed", "rejected", "commit"}, e.What)
}

func drawEvent(p *reader.PageBuilder, e why.Event, color lipgloss.Style) {
	what := color.Render(layout.Fit(e.What, max(len(e.What), len("rejected")))) + " "
	p.AddAnchorWithNote(what, e.Title, screen.TextIf(len(e.ReplacedBy) > 0, "later replaced"), cmp.Or(e.ID, e.Commit))
	if e.Text != "" && strings.TrimRight(e.Text, ".。") != e.Title {
		p.AddLinked(func(p *reader.PageBuilder) { p.AddText(p.Env.Styles.Muted.Render(style.SanitizeLine(e.Text))) })
	}
}

func getEventGlyph(st *style.Styles, e why.Event) (glyph string, color lipgloss.Style) {
	switch {
	case len(e.ReplacedBy) > 0:
		return "→", st.Muted
	case e.What == "rejected":
		return "✗", st.Bad
	case e.What == "decided":
		return "✓", st.Good
	case e.What == "corrected":
		return "!", st.Warning
	case e.Commit != "":
		return "◇", st.Muted
	}
	return "●", st.Accent
}
