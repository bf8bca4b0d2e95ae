package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/proposal"
	"github.com/lore/lore/kb/record"
)

// A cluster is a group of entries that repeat each other.
type cluster struct {
	entries      []record.Item // oldest first
	conflictDate string        // the date of a later item that is proposed to replace or resolve one of them
	isDocumented bool          // one of them is proposed to repeat a static line or a decision record
}

// mergeFrom moves the entries of other into t.
func (t *cluster) mergeFrom(other *cluster) {
	t.entries, other.entries = append(t.entries, other.entries...), nil
	t.conflictDate, t.isDocumented = max(t.conflictDate, other.conflictDate), t.isDocumented || other.isDocumented
	slices.SortStableFunc(t.entries, compareByTime)
}

// isStable reports whether entry could state a lasting fact. Shims and blockers are temporary.
func isStable(entry record.Item) bool { return entry.IsActive() && !entry.Kind.StaysOpen() }

// clusterEntries groups the stable ones of entries with the entries, of any quarter, that proposals give as their repeats.
func clusterEntries(entries []record.Item, proposals []proposal.Proposal) []*cluster {
	var clusters []*cluster
	clusterOf := map[string]*cluster{}
	for _, entry := range entries {
		if isStable(entry) {
			clusterOf[entry.ID] = &cluster{entries: []record.Item{entry}}
			clusters = append(clusters, clusterOf[entry.ID])
		}
	}
	for _, p := range proposals {
		t, item := clusterOf[p.Earlier.Item.ID], p.Later.Item
		if t == nil && p.Relation == proposal.Repeats {
			t, item = clusterOf[p.Later.Item.ID], p.Earlier.Item
		}
		switch other := clusterOf[item.ID]; {
		case t == nil || p.Choice == proposal.Dismiss:
		case p.Relation != proposal.Repeats:
			t.conflictDate = max(t.conflictDate, item.Date)
		case item.Layer != record.Log:
			t.isDocumented = true
		case other != t:
			other = cmp.Or(other, &cluster{entries: []record.Item{item}})
			for _, entry := range other.entries {
				clusterOf[entry.ID] = t
			}
			t.mergeFrom(other)
		}
	}
	return slices.DeleteFunc(clusters, func(t *cluster) bool { return len(t.entries) == 0 })
}

func compareByTime(a, b record.Item) int { return cmp.Compare(a.Date+a.Time, b.Date+b.Time) }

func extractClaim(item record.Item) string { return markdown.FormatPortableLine(item.MainText()) }

// isResolved reports whether the cluster needs no promotion, because one of its entries is documented, promoted or guarded.
func (t *cluster) isResolved() bool {
	return t.isDocumented || slices.ContainsFunc(t.entries, func(e record.Item) bool { return len(e.PromotedTo) > 0 || e.Fields.Guard != "" })
}

// listDates returns the distinct dates on which the cluster was logged, in order.
func (t *cluster) listDates() []string {
	var dates []string
	for _, entry := range t.entries {
		dates = append(dates, entry.Date)
		for _, a := range entry.Annotations {
			if a.Verb == record.SeenAgain {
				// For a merged duplicate, count the day that it was logged, not the day of the merge.
				dates = append(dates, cmp.Or(daylog.ParseFileDate(a.Link.Href), a.Date))
			}
		}
	}
	slices.Sort(dates)
	return slices.Compact(dates)
}

// Weights of the stability score. Recurrence is the strongest signal, so one additional day outweighs any other, and a conflict
// cancels it.
const (
	dayScore          = 3.0
	weekScore         = 0.1 // a spread of a full quarter scores less than half of dayScore
	constraintScore   = 2.0
	decisionScore     = 1.0
	ruleScore         = 1.0
	contradictedScore = -3.0
)

// scoreStability scores the cluster as a stable fact, and explains the score. reason is "" if there is no signal.
func (t *cluster) scoreStability() (score float64, reason string) {
	var reasons []string
	addSignal := func(present bool, weight float64, words string) {
		if present {
			score, reasons = score+weight, append(reasons, words)
		}
	}
	has := func(kind record.Kind) bool {
		return slices.ContainsFunc(t.entries, func(e record.Item) bool { return e.Kind == kind })
	}
	dates := t.listDates()
	first, last := dates[0], dates[len(dates)-1]
	addSignal(len(dates) > 1, dayScore*float64(len(dates)-1)+weekScore*float64(countDaysBetween(first, last))/7,
		fmt.Sprintf("came up on %d days over %s", len(dates), formatDuration(first, last)))
	addSignal(has(record.KindConstraint), constraintScore, "logged as a constraint")
	addSignal(has(record.KindDecision), decisionScore, "logged as a decision")
	addSignal(!has(record.KindConstraint) && !has(record.KindRejected) && rulePattern().MatchString(extractClaim(t.entries[0])),
		ruleScore, "worded as a rule")
	if score == 0 {
		return 0, ""
	}
	addSignal(t.conflictDate != "", contradictedScore, "but contradicted on "+t.conflictDate)
	return score, strings.Join(reasons, ", ")
}

func countDaysBetween(first, last string) int {
	from, _ := time.Parse(time.DateOnly, first)
	to, _ := time.Parse(time.DateOnly, last)
	return int(to.Sub(from) / (24 * time.Hour))
}

// formatDuration formats the inclusive interval from the date first to the date last.
func formatDuration(first, last string) string {
	days := countDaysBetween(first, last) + 1
	if days < 14 {
		return plaintext.FormatCount(max(days, 1), "day", "days")
	}
	return plaintext.FormatCount((days+3)/7, "week", "weeks")
}
