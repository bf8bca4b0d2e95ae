// Package review implements the quarterly review: it groups a quarter's entries by topic, finds stable facts, promotes them to
// the static layer or a decision record, and archives the quarter. It only appends to the log.
package review

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/record"
)

// A Quarter is the number of calendar quarters since the year 0.
type Quarter int

var quarterName = lazy.Regexp(`^([1-9]\d{3})-?[Qq]([1-4])$`)

// ParseQuarter parses a name such as "2026-Q2".
func ParseQuarter(name string) (Quarter, error) {
	m := quarterName().FindStringSubmatch(strings.TrimSpace(name))
	if m == nil {
		return 0, fmt.Errorf("invalid quarter %.40q: expected a name such as 2026-Q2", name)
	}
	year, _ := strconv.Atoi(m[1])
	lineNumber, _ := strconv.Atoi(m[2])
	return Quarter(4*year + lineNumber - 1), nil
}

// QuarterOf returns the quarter that contains t.
func QuarterOf(t time.Time) Quarter { return Quarter(4*t.Year() + int(t.Month()-1)/3) }

func (q Quarter) String() string { return fmt.Sprintf("%04d-Q%d", int(q)/4, int(q)%4+1) }

func (q Quarter) formatFirstDay() string { return fmt.Sprintf("%04d-%02d-01", int(q)/4, int(q)%4*3+1) }

func (q Quarter) getSummaryPath(snapshot *kb.Snapshot) string {
	return snapshot.Catalog.ResolveCase(record.ArchiveDir + "/" + q.String() + ".md")
}

func (q Quarter) isArchived(snapshot *kb.Snapshot) bool {
	return snapshot.Dir.Exists(q.getSummaryPath(snapshot))
}

// listItems returns the items of layer that are dated in q, oldest first.
func (q Quarter) listItems(ctx context.Context, snapshot *kb.Snapshot, layer record.Layer) ([]record.Item, error) {
	items, err := snapshot.Catalog.List(ctx, catalog.Filter{Layer: layer, Since: q.formatFirstDay(), Before: (q + 1).formatFirstDay()})
	slices.Reverse(items)
	return items, err
}

// ListPendingQuarters returns the names of the unarchived quarters that have entries, oldest first.
func ListPendingQuarters(ctx context.Context, base *kb.Base) ([]string, error) {
	snapshot, err := base.ProjectSnapshot(ctx)
	if err != nil {
		return nil, err
	}
	days, err := snapshot.Catalog.CountByDay(ctx, catalog.SelectLayers(record.Log))
	var quarters []Quarter
	for _, day := range slices.Backward(days) {
		if date, err := time.Parse(time.DateOnly, day.Key); err == nil {
			quarters = append(quarters, QuarterOf(date))
		}
	}
	var names []string
	for _, q := range slices.Compact(quarters) {
		if !q.isArchived(snapshot) {
			names = append(names, q.String())
		}
	}
	return names, err
}

// FindDueQuarter returns the oldest finished quarter that is not archived, or "".
func FindDueQuarter(ctx context.Context, base *kb.Base) (string, error) {
	pending, err := ListPendingQuarters(ctx, base)
	if len(pending) == 0 || pending[0] >= QuarterOf(base.Now()).String() {
		return "", err
	}
	return pending[0], err
}
