package handoff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/lore/lore/kb/handoff"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

const (
	borderHeight = 2
	// minSideBySideWidth is the minimum width at which the text is displayed next to the other panes.
	minSideBySideWidth       = 110
	sidePercent              = 42
	collapsedReadinessHeight = borderHeight + 2
)

func (s *model) View(width, height int) string {
	styles := s.env.Styles
	innerWidth, _ := style.ComputeInnerSize(width, 0)
	budget := s.renderBudget(innerWidth)
	top, rest := layout.NewRect(width, height).CutTop(len(budget) + borderHeight)
	frame := style.Frame{Title: s.formatHeading(), Note: s.formatSize()}
	if s.options.Task != "" { // the task may fill the top border
		frame.Note, frame.Footer = "", frame.Note
	}
	header := styles.RenderBox(frame, strings.Join(budget, "\n"), top.Width, top.Height)
	if width >= minSideBySideWidth {
		left, right := rest.CutLeft(width * (100 - sidePercent) / 100)
		parts, readiness := right.CutTop(right.Height - min(s.measureReadinessHeight(right.Width, len(s.readinessItems)), right.Height/2))
		return layout.JoinVertical(
			header, layout.JoinHorizontal(s.renderText(left), layout.JoinVertical(s.renderParts(parts), s.renderReadiness(readiness))),
		)
	}
	// Unfocused panes collapse to their titles, but the first warning stays visible below the text.
	heights := [paneCount]int{1, 1, 1}
	if s.focus == textPane && len(s.briefing.Review.Readiness) > 0 && rest.Height >= 3*collapsedReadinessHeight {
		heights[readinessPane] = min(s.measureReadinessHeight(width, len(s.briefing.Review.Readiness)), collapsedReadinessHeight)
	}
	heights[s.focus] += max(rest.Height-heights[textPane]-heights[partsPane]-heights[readinessPane], 0)
	views := []string{header}
	for p, view := range [paneCount]func(layout.Rect) string{s.renderText, s.renderParts, s.renderReadiness} {
		var area layout.Rect
		area, rest = rest.CutTop(heights[p])
		views = append(views, view(area))
	}
	return layout.JoinVertical(views...)
}

func (s *model) formatHeading() string {
	heading := s.Title() + " to " + cmp.Or(s.hostName, "any assistant")
	if s.options.Task != "" {
		heading += ": " + style.SanitizeLine(s.options.Task)
	}
	return heading
}

func (s *model) formatSize() string {
	b := s.briefing
	if b.Budget == 0 {
		return ""
	}
	size := style.FormatNumber(b.Tokens) + "/" + style.FormatNumber(b.Budget) + " tokens · " + style.FormatNumber(b.Bytes)
	if b.Cap > 0 {
		size += "/" + style.FormatNumber(b.Cap)
	}
	return size + " bytes"
}

// renderBudget renders each section's share of the token or byte limit, whichever is closer to being reached, and a legend.
func (s *model) renderBudget(width int) []string {
	styles, b := s.env.Styles, s.briefing
	if b.Budget == 0 {
		return []string{"", ""}
	}
	byBytes := b.Cap > 0 && b.Bytes*b.Budget > b.Tokens*b.Cap
	sectionStyles := listLegendStyles(styles)
	var bar, legend strings.Builder
	filled, usedFraction := 0, 0.0
	for i, section := range mergeSmallestShares(b.Review.Sections, len(sectionStyles)) {
		fraction := float64(section.Tokens) / float64(b.Budget)
		if byBytes {
			fraction = float64(section.Bytes) / float64(b.Cap)
		}
		usedFraction += fraction
		cells := max(int(usedFraction*float64(width))-filled, 1)
		filled += cells
		// Adjacent sections also differ in glyph, for terminals without colour.
		glyph := []string{"█", "▓"}[i%2]
		textStyle := sectionStyles[i].Render
		bar.WriteString(textStyle(strings.Repeat(glyph, cells)))
		name, _, _ := strings.Cut(section.Name, " ")
		legend.WriteString(textStyle("●") + style.PreventWrap(" "+name+" ") + styles.Muted.Render(style.FormatNumber(section.Tokens)) + " ")
	}
	bar.WriteString(styles.Border.Render(strings.Repeat("░", max(width-filled, 0))))
	return append([]string{layout.Fit(bar.String(), width)}, layout.Wrap(strings.TrimSpace(legend.String()), width)...)
}

// listLegendStyles returns one style for each distinct colour of the theme. Without colours, it returns them all.
func listLegendStyles(styles *style.Styles) (distinct []lipgloss.Style) {
	for _, candidate := range []lipgloss.Style{
		styles.Accent, styles.Good, styles.Bad, styles.Link.UnsetUnderline(), styles.Warning, styles.Heading, styles.Code,
		styles.Text, styles.Muted,
	} {
		hasSameColor := func(s lipgloss.Style) bool { return s.GetForeground() == candidate.GetForeground() }
		if candidate.GetForeground() == lipgloss.Color("") || !slices.ContainsFunc(distinct, hasSameColor) {
			distinct = append(distinct, candidate)
		}
	}
	return distinct
}

// mergeSmallestShares returns at most maxCount shares, of which the last may be the sum of the smallest.
func mergeSmallestShares(shares []handoff.Share, maxCount int) []handoff.Share {
	if len(shares) <= maxCount {
		return shares
	}
	shares, other := slices.Clone(shares), handoff.Share{Name: "other"}
	for len(shares) >= maxCount {
		smallest := slices.MinFunc(shares, func(a, b handoff.Share) int { return a.Tokens - b.Tokens })
		other.Tokens, other.Bytes = other.Tokens+smallest.Tokens, other.Bytes+smallest.Bytes
		shares = slices.DeleteFunc(shares, func(share handoff.Share) bool { return share == smallest })
	}
	return append(shares, other)
}

func (s *model) renderText(area layout.Rect) string {
	frame := style.Frame{Title: "Briefing", Note: "rendered", Focused: s.focus == textPane}
	if s.showRaw {
		frame.Note = "raw"
	}
	return s.text.View(s.env.Styles, frame, area, func(width int) []string {
		var lines []string
		var sources []int
		if s.showRaw {
			for source, line := range strings.Split(style.Sanitize(s.briefing.Text), "\n") {
				for _, row := range layout.Wrap(line, width) {
					lines, sources = append(lines, row), append(sources, source)
				}
			}
		} else {
			page := s.env.Pages.GetPage(s.env.Styles, s.briefing.Text, width)
			lines, sources = page.Lines, page.Sources
		}
		s.scrollToSelectedPart(sources)
		return lines
	})
}

// scrollToSelectedPart scrolls the text to a newly selected part. sources maps each rendered row to a line of the briefing.
func (s *model) scrollToSelectedPart(sources []int) {
	part, _ := widget.GetSelected(&s.partList, s.parts)
	if index := strings.Index(s.briefing.Text, part.Text); s.scrollPending && part.Text != "" && index >= 0 {
		line := strings.Count(s.briefing.Text[:index], "\n")
		if row := slices.IndexFunc(sources, func(source int) bool { return source >= line }); row >= 0 {
			s.text.ScrollTo(max(row-s.text.Height()/3, 0))
		}
	}
	s.scrollPending = false
}
