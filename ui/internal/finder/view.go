package finder

import (
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

const (
	// queryHeight is the height of the box that contains the input and the months.
	queryHeight = 4
	// minPreviewWidth is the minimum width at which the selected hit is previewed next to the list.
	minPreviewWidth = 100
	// Rows are expanded if minVisibleHits of them, or all hits, still fit.
	expandedRowHeight, minVisibleHits = 4, 8
)

func (f *finder) View(width, height int) string {
	top, rest := layout.NewRect(width, height).CutTop(queryHeight)
	if width < minPreviewWidth || f.list.Len() == 0 {
		f.preview.Hide()
		return layout.JoinVertical(f.renderQuery(top), f.renderHits(rest))
	}
	hits, preview := rest.SplitPanes(48)
	return layout.JoinVertical(f.renderQuery(top), rest.JoinPanes(f.renderHits(hits), f.preview.View(preview, false)))
}

func (f *finder) renderQuery(area layout.Rect) string {
	styles := f.env.Styles
	width, _ := style.ComputeInnerSize(area.Width, area.Height)
	frame := style.Frame{Title: f.Title(), Focused: true}
	if f.result.Corrected != "" {
		frame.Footer = styles.Warning.Render(layout.Truncate("showing results for "+style.Quote(f.result.Corrected), width-3))
	}
	input := styles.Key.Render("› ") + f.input.View(styles, width-2, true)
	return styles.RenderBox(frame, input+"\n"+f.months.render(styles, f.result.Months, f.month, width), area.Width, area.Height)
}

func (f *finder) renderHits(area layout.Rect) string {
	frame := style.Frame{Title: "Paragraphs", Focused: true}
	if f.month != "" {
		frame.Title += " of " + f.month
	}
	if f.list.Len() > 0 {
		frame.Note = style.FormatPosition(f.list.Index(), f.result.Total)
	}
	if f.result.refined && f.env.Sources().HasModels {
		frame.Footer = "by words and meaning"
	}
	innerWidth, _ := style.ComputeInnerSize(area.Width, area.Height)
	f.list.EmptyText = f.renderEmptyState(innerWidth)
	return f.list.View(f.env.Styles, frame, area, func(i, width int) widget.Row {
		return f.renderRow(f.result.Hits[i], width, area.Height-2 >= expandedRowHeight*min(f.list.Len(), minVisibleHits))
	})
}

// renderRow renders hit. If expanded is true, the snippet has two lines and an empty line follows.
func (f *finder) renderRow(hit catalog.Hit, width int, expanded bool) widget.Row {
	styles := f.env.Styles
	glyph, _ := styles.RenderBadge(hit.Item)
	title := layout.Fit(glyph, 2) + style.HighlightSpans(styles.Strong.Render(style.SanitizeLine(hit.Title)), hit.TitleMarks, styles.Match)
	if hit.Section != "" { // the innermost heading is the title
		parents := strings.TrimSuffix(strings.TrimSuffix(hit.Section, hit.Title), record.HeadingSeparator)
		title += "  " + styles.Muted.Render(style.SanitizeLine(parents))
	}
	lines := []string{layout.Justify(title, styles.Muted.Render(reader.FormatOrigin(hit.Item, f.env.Now())), width)}
	height := 1
	if expanded {
		height = 2
	}
	lines = append(lines, layout.IndentHanging("  ", renderSnippet(styles, hit, width-2, height))...)
	if successor, ok := f.result.successors[hit.ID]; ok {
		verb := "replaced by "
		if hit.Hash != "" {
			verb = "reverted by "
		}
		lines = append(lines, "  "+styles.Warning.Render(verb+style.SanitizeLine(successor.Title)))
	}
	return widget.Row{Lines: lines, Spaced: expanded}
}

// renderEmptyState returns the query syntax help that is displayed when there are no hits.
func (f *finder) renderEmptyState(width int) string {
	styles := f.env.Styles
	prefix := "Ask in your own words; typos are fine. To narrow it down:"
	if text := strings.TrimSpace(f.result.query.Text); text != "" && !f.isAwaitingHits() {
		prefix = "Nothing matches " + style.Quote(text) + ". Try other words, or fewer filters:"
	}
	var layers []string
	for _, layer := range kb.ListLayers() {
		layers = append(layers, string(layer))
	}
	lines := []string{"", prefix, ""}
	for _, example := range [][2]string{
		{`"a phrase"`, "these words together"},
		{"not:word", "without this word"},
		{"kind:rejected", "or shim, blocker, pitfall…"},
		{"since:2026-03", "or before:"},
		{"in:" + layers[0], "or " + strings.Join(layers[1:], ", ")},
	} {
		syntax := "  " + styles.Accent.Render(layout.Fit(example[0], 15))
		lines = append(lines, layout.IndentHanging(syntax, layout.Wrap(styles.Muted.Render(example[1]), width-layout.Width(syntax)))...)
	}
	return strings.Join(lines, "\n")
}
