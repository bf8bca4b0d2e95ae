package browser

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/style"
)

const (
	maxKeywords = 12
	// dayWidth is the width of a calendar cell: the day number, a bar and a gap.
	dayWidth = 5
	barWidth = 20
)

// A month holds how many entries were logged on each day of one month.
type month struct {
	name        string // YYYY-MM
	firstDay    time.Time
	entryCount  int
	dailyCounts []int // entry count per day
}

func groupByMonth(o browse.Overview) []month {
	var months []month
	for _, day := range o.Days {
		date, err := time.Parse(time.DateOnly, day.Date)
		if err != nil {
			continue
		}
		if first := date.AddDate(0, 0, 1-date.Day()); len(months) == 0 || !months[len(months)-1].firstDay.Equal(first) {
			months = append(months, month{name: first.Format("2006-01"), firstDay: first, dailyCounts: make([]int, first.AddDate(0, 1, -1).Day())})
		}
		m := &months[len(months)-1]
		m.entryCount += day.Count
		m.dailyCounts[date.Day()-1] += day.Count
	}
	return months
}

// countByWeek returns the entry counts of four equal parts of the month.
func (m month) countByWeek() []int {
	weeks := make([]int, 4)
	for day, n := range m.dailyCounts {
		weeks[day*len(weeks)/len(m.dailyCounts)] += n
	}
	return weeks
}

func (m month) buildContent(keywords []browse.Keyword) reader.Content {
	return reader.Content{
		Title: m.firstDay.Format("January 2006"), Note: style.FormatCount(m.entryCount, "entry", "entries"),
		Draw: func(s *reader.PageBuilder) {
			m.drawCalendar(s)
			s.AddBlankLine()
			drawKeywords(s, keywords)
			s.AddBlankLine()
			s.AddText(s.Env.FormatHint("open", "lists its entries"))
		},
	}
}

func (m month) drawCalendar(s *reader.PageBuilder) {
	styles := s.Env.Styles
	var cells []string
	for _, name := range strings.Fields("Mon Tue Wed Thu Fri Sat Sun") {
		cells = append(cells, styles.Heading.Render(name))
	}
	cells = append(cells, make([]string, (m.firstDay.Weekday()+6)%7)...)
	for i, n := range m.dailyCounts {
		cell := styles.Muted.Render(layout.AlignRight(strconv.Itoa(i+1), 2))
		if n > 0 {
			cell = layout.StripCodes(cell) + styles.RenderSparkline([]int{n}, slices.Max(m.dailyCounts))
		}
		cells = append(cells, cell)
	}
	for week := range slices.Chunk(cells, 7) {
		line := ""
		for _, cell := range week {
			line += layout.Fit(cell, min(dayWidth, s.Width/7))
		}
		s.AddText(line)
	}
}

func drawKeywords(s *reader.PageBuilder, keywords []browse.Keyword) {
	nameWidth, digitCount := 0, 0
	for _, k := range keywords {
		nameWidth, digitCount = max(nameWidth, layout.Width(style.SanitizeLine(k.Word))), max(digitCount, len(style.FormatNumber(k.Count)))
	}
	nameWidth = min(nameWidth, s.Width/2)
	for _, k := range keywords {
		bar := s.Env.Styles.RenderBar(k.Count, keywords[0].Count, min(barWidth, s.Width-nameWidth-digitCount-3))
		s.AddText(
			layout.Fit(style.SanitizeLine(k.Word), nameWidth) + "  " + bar + " " + layout.AlignRight(style.FormatNumber(k.Count), digitCount),
		)
	}
}
