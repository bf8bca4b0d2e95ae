package proposal

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/lore/lore/kb/proposal"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// minPairHeight is the height of the box that is reserved for the selected pair.
const minPairHeight = 14

var rowLabels = map[proposal.Relation]string{proposal.Repeats: "repeated?", proposal.Replaces: "replaced?", proposal.Resolves: "resolved?"}

// View renders the list above the selected pair.
func (p *Panel) View(area layout.Rect) string {
	styles := p.env.Styles
	frame := style.Frame{Title: "Proposals", Focused: true}
	selected, hasSelection := widget.GetSelected(&p.list, p.proposals)
	renderRow := func(i, width int) widget.Row { return widget.NewRow(RenderRow(p.env, p.proposals[i], width)) }
	if !hasSelection {
		p.list.EmptyText = "No proposal is open."
		return p.list.View(styles, frame, area, renderRow)
	}
	frame.Note = fmt.Sprintf("%d of %d decided", p.Len()-len(p.listUndecided()), p.Len())
	top, bottom := area.CutTop(min(p.Len()+2, max(area.Height-minPairHeight, area.Height/3)))
	pair := p.pager.View(styles, BuildFrame(selected), bottom, func(width int) []string { return RenderPair(p.env, selected, width) })
	return layout.JoinVertical(p.list.View(styles, frame, top, renderRow), pair)
}

// RenderRow renders p as one line of a list.
func RenderRow(env *screen.Env, p proposal.Proposal, width int) string {
	styles := env.Styles
	glyph := map[proposal.Choice]string{proposal.Accept: styles.Good.Render("✓"), proposal.Dismiss: styles.Bad.Render("✗")}[p.Choice]
	title := p.Earlier.Item.Title
	if layer := p.Earlier.Item.Layer; layer == record.Static || layer == record.State {
		title = p.Earlier.Text
	}
	return layout.Justify(cmp.Or(glyph, "·")+" "+style.SanitizeLine(title), styles.Muted.Render(rowLabels[p.Relation]), width)
}

// BuildFrame returns the frame for the pair of p, which names its relation and its origin.
func BuildFrame(p proposal.Proposal) style.Frame {
	origin := cmp.Or(screen.TextIf(p.IsJudged, "by your assistant"), "by the local matcher")
	return style.Frame{Title: "The later one " + string(p.Relation) + " the earlier", Footer: origin}
}

// RenderPair renders the statements of p side by side, followed by the effect of accepting it.
func RenderPair(env *screen.Env, p proposal.Proposal, width int) []string {
	const separator = " │ "
	columnWidth := max((width-layout.Width(separator))/2, 1)
	left, right := renderStatement(env, "Earlier", p.Earlier, columnWidth), renderStatement(env, "Later", p.Later, columnWidth)
	height := max(len(left), len(right))
	left, right = append(left, make([]string, height-len(left))...), append(right, make([]string, height-len(right))...)
	for i := range left {
		left[i] = layout.Fit(left[i], columnWidth) + env.Styles.Border.Render(separator) + right[i]
	}
	effect := env.Styles.Key.Render(env.LookUpKey("proposal-accept")) + " " + env.Styles.Muted.Render(p.DescribeEffect())
	return slices.Concat(left, []string{""}, layout.Wrap(effect, width))
}

func renderStatement(env *screen.Env, side string, s proposal.Statement, width int) []string {
	label := cmp.Or(s.Item.Traits.Label, string(s.Item.Kind), string(s.Item.Layer))
	switch {
	case s.Item.Layer == record.Static:
		label = fmt.Sprintf("%s:%d", path.Base(s.Item.Path), s.Line)
	case s.Item.Layer == record.State:
		label = "next step"
	case s.Item.Date != "":
		label = style.FormatDate(s.Item.Date, env.Now()) + " · " + label
	}
	page := &reader.PageBuilder{Env: env, Width: width}
	page.AddText(layout.Truncate(env.Styles.Accent.Render(side)+" "+env.Styles.Muted.Render(style.SanitizeLine(label)), width))
	page.AddText(layout.Truncate(env.Styles.Strong.Render(style.SanitizeLine(s.Item.Title)), width))
	page.AddMarkdown(s.Text, s.Line)
	return slices.Clone(page.Lines())
}
