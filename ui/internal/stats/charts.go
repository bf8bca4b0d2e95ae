package stats

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/lore/lore/kb/stats"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/style"
)

const (
	minExpandedHeight = 36 // minimum height for the expanded charts
	minTwoColumnWidth = 70 // minimum width for sizes and costs side by side
	columnGap         = 4
)

type charts struct {
	styles   *style.Styles
	stats    stats.Stats
	expanded bool
}

func (c charts) render(width int) []string {
	lines := slices.Concat(c.renderMetrics(width), []string{""}, c.renderActivity(width), []string{""})
	if columnWidth := (width - columnGap) / 2; width >= minTwoColumnWidth {
		left := strings.Join(c.renderLayerSizes(columnWidth), "\n")
		columns := layout.JoinHorizontal(
			layout.Clip(left, columnWidth+columnGap, len(c.stats.Layers)+1), strings.Join(c.renderRecoveryCost(columnWidth), "\n"),
		)
		lines = append(lines, layout.SplitLines(columns)...)
	} else {
		lines = slices.Concat(lines, c.renderLayerSizes(width), []string{""}, c.renderRecoveryCost(width))
	}
	return slices.Concat(lines, []string{""}, layout.Wrap(c.styles.Muted.Render(c.stats.Recovery.Advice), width))
}

func (c charts) renderHeading(title, note string, width int) string {
	if layout.Width(title+note) >= width {
		note = ""
	}
	return layout.Justify(c.styles.Heading.Render(title), c.styles.Muted.Render(note), width)
}

func (c charts) renderMetrics(width int) []string {
	const titleWidth, valueWidth, targetWidth = 26, 22, 12
	const trendHeading = "by week"
	availableWidth := width - titleWidth - valueWidth - targetWidth
	lines := []string{c.styles.Heading.Render("Does the memory work?")}
	hasColumns := availableWidth >= len(trendHeading)
	if hasColumns {
		lines[0] = layout.Fit(lines[0], titleWidth+valueWidth) + c.styles.Muted.Render(layout.Fit("target", targetWidth)+trendHeading)
	}
	for _, metric := range c.stats.Metrics {
		icon, valueStyle := c.styles.Muted.Render("· "), c.styles.Strong
		switch {
		case metric.IsMet:
			icon = c.styles.Good.Render("✓ ")
		case metric.IsEvaluated:
			icon = c.styles.Bad.Render("✗ ")
		case metric.Samples == 0:
			valueStyle = c.styles.Muted
		}
		if !hasColumns {
			target := c.styles.Muted.Render("target " + metric.Target)
			lines = append(lines, layout.Justify(icon+metric.Title, target, width), "  "+valueStyle.Render(metric.Display))
			continue
		}
		line := layout.Fit(icon+metric.Title, titleWidth) + layout.Fit(valueStyle.Render(metric.Display), valueWidth) +
			layout.Fit(metric.Target, targetWidth)
		if metric.Samples > 0 {
			line += c.renderSparkline(metric.Weekly, availableWidth)
		}
		if lines = append(lines, line); c.expanded {
			lines = append(lines, "  "+c.styles.Muted.Render(metric.Source))
		}
	}
	return lines
}

// renderSparkline renders the most recent values of weekly that fit in width.
func (c charts) renderSparkline(weekly []float64, width int) string {
	var values []int
	for _, value := range weekly[min(len(weekly), max(0, len(weekly)-width)):] {
		values = append(values, int(math.Ceil(value)))
	}
	return c.styles.RenderSparkline(values, 0)
}

func (c charts) renderActivity(width int) []string {
	const title, minColumnWidth = "Entries and decisions by week", 3
	weeks := c.stats.Weeks
	step := max(minColumnWidth, width/len(weeks))
	weeks = weeks[max(0, len(weeks)-max(1, (width+1)/step)):]
	peak := slices.MaxFunc(weeks, func(a, b stats.Week) int { return a.Items - b.Items }).Items
	if peak == 0 {
		return []string{c.renderHeading(title, "", width), c.styles.Muted.Render(fmt.Sprintf("none in the last %d weeks", len(weeks)))}
	}
	height := 4
	note := fmt.Sprintf("peak %s · this week %s", style.FormatNumber(peak), style.FormatNumber(weeks[len(weeks)-1].Items))
	lines := []string{c.renderHeading(title, note, width)}
	if c.expanded {
		lines, height = append(lines, ""), 10
	}
	for row := height - 1; row >= 0; row-- {
		var line strings.Builder
		for _, week := range weeks {
			line.WriteString(c.renderColumnCell(week.Items, peak, row, height, step-1) + " ")
		}
		lines = append(lines, layout.Fit(strings.TrimSuffix(line.String(), " "), width))
	}
	return append(lines, c.styles.Muted.Render(c.renderMonthAxis(weeks, step)))
}

// renderColumnCell renders the part of a column that is in row, counted from the bottom.
func (c charts) renderColumnCell(value, peak, row, height, width int) string {
	levels := []rune(" ▁▂▃▄▅▆▇█")
	steps := len(levels) - 1
	if value == 0 && row == 0 {
		return c.styles.Border.Render(strings.Repeat("▁", width))
	}
	filled := (value*height*steps + peak - 1) / peak
	return c.styles.Accent.Render(strings.Repeat(string(levels[min(max(filled-row*steps, 0), steps)]), width))
}

// renderMonthAxis labels each month below the first week that starts in it.
func (c charts) renderMonthAxis(weeks []stats.Week, step int) string {
	const firstWeek = 7
	axis := ""
	for i, week := range weeks {
		if start, _ := time.Parse(time.DateOnly, week.Start); start.Day() <= firstWeek {
			axis = layout.Fit(axis, i*step) + start.Format("Jan")
		}
	}
	return axis
}

func (c charts) renderLayerSizes(width int) []string {
	largest := slices.MaxFunc(c.stats.Layers, func(a, b stats.LayerSize) int { return a.Bytes - b.Bytes }).Bytes
	lines := []string{c.renderHeading("Layers", "items     size", width)}
	for _, l := range c.stats.Layers {
		lines = append(
			lines, c.renderBar(string(l.Layer), l.Bytes, largest, fmt.Sprintf("%8s %8s", style.FormatNumber(l.Items), l.FormatSize()), width),
		)
	}
	return lines
}

func (c charts) renderRecoveryCost(width int) []string {
	splits := c.stats.Recovery.Splits
	lines := []string{c.renderHeading("Recovery cost", "tokens    extra", width)}
	for _, split := range splits {
		extra := ""
		if split.Extra > 0 {
			extra = "+" + style.FormatNumber(split.Extra)
		}
		values := fmt.Sprintf("%7s %8s", style.FormatNumber(split.Tokens), extra)
		label := style.FormatCount(split.Starts, "start", "starts")
		lines = append(lines, c.renderBar(label, split.Tokens, splits[len(splits)-1].Tokens, values, width))
	}
	return lines
}

func (c charts) renderBar(label string, value, total int, values string, width int) string {
	const labelWidth = 9
	return layout.Fit(label, labelWidth) + c.styles.RenderBar(value, total, width-labelWidth-len(values)) + values
}
