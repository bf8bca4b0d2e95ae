// Package stats reports how a base is used, and whether the memory is effective.
package stats

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/handoff"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/usage"
)

// Stats describe the size and usage of a base.
type Stats struct {
	Recording bool        `json:"recording"` // whether usage events are recorded
	Weeks     []Week      `json:"weeks"`     // the last half year, oldest first
	Layers    []LayerSize `json:"layers"`
	Metrics   []Metric    `json:"signs"`
	Recovery  Recovery    `json:"recovery"`
}

// A Week runs from Monday to Sunday.
type Week struct {
	Start string `json:"start"`
	Items int    `json:"items"` // log entries and decisions
}

// A LayerSize is the item, file and byte count of one layer.
type LayerSize struct {
	Layer record.Layer `json:"layer"`
	Items int          `json:"items"`
	Files int          `json:"files"`
	Bytes int          `json:"bytes"`
}

// FormatSize formats Bytes, as in "4.2 kB".
func (l LayerSize) FormatSize() string {
	switch {
	case l.Bytes < 1e3:
		return fmt.Sprintf("%d B", l.Bytes)
	case l.Bytes < 1e6:
		return fmt.Sprintf("%.1f kB", float64(l.Bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(l.Bytes)/1e6)
}

// Recovery is the token cost of starting new sessions.
type Recovery struct {
	Tokens int     `json:"tokens"` // of the briefing, which each session loads
	Splits []Split `json:"splits"`
	Advice string  `json:"advice"`
}

// A Split is the briefing cost of one task that spans several sessions.
type Split struct {
	Starts int `json:"starts"`
	Tokens int `json:"tokens"`
	Extra  int `json:"extra"` // tokens beyond those of a single session
}

const (
	weekCount = 26
	day       = 24 * time.Hour
	week      = 7 * day
)

// Compute returns the statistics of base and of its use in this checkout.
func Compute(ctx context.Context, base *kb.Base) (Stats, error) {
	briefing, err := handoff.Assemble(ctx, base, handoff.Options{TextOnly: true})
	if err != nil {
		return Stats{}, err
	}
	snapshot, err := base.ProjectSnapshot(ctx)
	if err != nil {
		return Stats{}, err
	}
	return computeStats(ctx, snapshot, briefing.Tokens)
}

// computeStats requires a refreshed catalog. briefingTokens is the size of the briefing.
func computeStats(ctx context.Context, snapshot *kb.Snapshot, briefingTokens int) (Stats, error) {
	c := newCalendar(snapshot.Now())
	s := Stats{
		Recording: usage.IsRecording(snapshot.Base), Metrics: computeMetrics(usage.ReadEvents(snapshot.Base), c),
		Recovery: computeRecovery(briefingTokens),
	}
	for i := range weekCount {
		s.Weeks = append(s.Weeks, Week{Start: c.first.AddDate(0, 0, 7*i).Format(time.DateOnly)})
	}
	for _, layer := range []record.Layer{record.Static, record.Decision, record.Log, record.State, record.Archive} {
		days, err := snapshot.Catalog.CountByDay(ctx, catalog.SelectLayers(layer))
		if err != nil {
			return Stats{}, err
		}
		size := measureLayer(layer, snapshot.Catalog.Files())
		for _, count := range days {
			size.Items += count.N
			date, _ := time.Parse(time.DateOnly, count.Key)
			if i, isInRange := c.getWeekIndex(date); isInRange && (layer == record.Log || layer == record.Decision) {
				s.Weeks[i].Items += count.N
			}
		}
		s.Layers = append(s.Layers, size)
	}
	return s, nil
}

func measureLayer(layer record.Layer, files []catalog.File) LayerSize {
	roles := map[record.Layer][]catalog.Role{
		record.Static: {catalog.StaticFile}, record.Decision: {catalog.DecisionFile}, record.Log: {catalog.DayFile},
		record.State: {catalog.StateFile}, record.Archive: {catalog.ArchiveFile, catalog.OrphanFile},
	}[layer]
	size := LayerSize{Layer: layer}
	for _, f := range files {
		if slices.Contains(roles, f.Role) {
			size.Files++
			size.Bytes += int(f.Size)
		}
	}
	return size
}

func computeRecovery(tokens int) Recovery {
	r := Recovery{Tokens: tokens, Advice: "Split a task only when the context window forces it: " +
		"each further start pays for the briefing again, and rereads the code."}
	for _, starts := range []int{1, 2, 3, 5} {
		r.Splits = append(r.Splits, Split{Starts: starts, Tokens: starts * tokens, Extra: (starts - 1) * tokens})
	}
	return r
}

// A calendar represents dates as UTC midnights, so that a daylight saving change moves no event to another week.
type calendar struct {
	today time.Time
	first time.Time // the Monday of the oldest week shown
}

func newCalendar(now time.Time) calendar {
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
	sinceMonday := (int(today.Weekday()) + 6) % 7
	return calendar{today: today, first: today.AddDate(0, 0, -sinceMonday-7*(weekCount-1))}
}

func (c calendar) getWeekIndex(date time.Time) (index int, isInRange bool) {
	return int(date.Sub(c.first) / week), !date.Before(c.first) && !date.After(c.today)
}
