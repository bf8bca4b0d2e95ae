package browse

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A Keyword is one of a month's keywords, with the number of entries that carry it.
type Keyword struct {
	Word  string
	Count int
}

// ListMonthKeywords returns the keywords of a YYYY-MM month, commonest first.
// It reads the month's index, or its entries where there is no index.
func ListMonthKeywords(ctx context.Context, base *kb.Base, month string) ([]Keyword, error) {
	counts := map[string]int{}
	add := func(keywords []string) {
		for _, word := range keywords {
			counts[strings.ToLower(word)]++
		}
	}
	if data, err := base.Dir.ReadFile(daylog.GetFilePath(month)); err == nil {
		for _, line := range daylog.ParseIndex(markdown.Parse(data)) {
			add(line.Keywords)
		}
	} else {
		for item, err := range All(ctx, base, NewMonthFilter(month)) {
			if err != nil {
				return nil, err
			}
			add(item.Keywords)
		}
	}
	var keywords []Keyword
	for word, count := range counts {
		keywords = append(keywords, Keyword{word, count})
	}
	slices.SortFunc(keywords, func(a, b Keyword) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Word, b.Word)) })
	return keywords, nil
}

// NewMonthFilter returns the filter for the log entries of month, given as YYYY-MM.
func NewMonthFilter(month string) catalog.Filter {
	filter := catalog.Filter{Layer: record.Log, Since: month}
	if first, err := time.Parse(daylog.MonthLayout, month); err == nil {
		filter.Before = first.AddDate(0, 1, 0).Format(daylog.MonthLayout)
	}
	return filter
}
