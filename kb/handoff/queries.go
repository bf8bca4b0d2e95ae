package handoff

import (
	"cmp"
	"context"
	"slices"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

func selectKind(kind record.Kind) catalog.Selection {
	return catalog.Selection{Kinds: []record.Kind{kind}}
}

// selectIDs returns a selection of ids, which matches nothing if ids is empty.
func selectIDs(ids []string) catalog.Selection {
	return catalog.Selection{IDs: append([]string{}, ids...)}
}

// A sectionQuery is an index query whose results are candidates for a section.
type sectionQuery struct {
	section section
	filter  catalog.Selection
}

// addItems adds entries and decisions without reading their files. The first query that matches an item determines its section.
func (d *draft) addItems(ctx context.Context, o Options) error {
	matches, err := d.retrieveTaskMatches(ctx, o.Task)
	if err != nil {
		return err
	}
	var changeMatchIDs []string
	if o.Task == "" {
		if changeMatchIDs, err = d.retrieveChangeMatches(ctx, slices.Concat(d.gitSummary.Changed, d.branchChanges)); err != nil {
			return err
		}
	}
	window, err := d.selectRecentLog(ctx, cmp.Or(o.Days, DefaultDays))
	if err != nil {
		return err
	}
	loggedDecisions := selectKind(record.KindDecision)
	loggedDecisions.Layers, loggedDecisions.Before = []record.Layer{record.Log}, window.Since
	d.queries = []sectionQuery{
		{open, selectKind(record.KindBlocker)}, {open, selectKind(record.KindShim)}, {task, selectIDs(nil)},
		{constraints, selectKind(record.KindConstraint)}, {rejected, selectKind(record.KindRejected)},
		{decisions, catalog.SelectLayers(record.Decision)}, {recent, window}, {decisions, loggedDecisions},
		{pinned, selectIDs(d.listPinnedKeys())}, {changes, selectIDs(changeMatchIDs)},
	}
	for _, s := range d.queries {
		refs, err := d.listNewest(ctx, s, cmp.Or(o.Budget, DefaultBudget)/minLineTokens)
		if err != nil {
			return err
		}
		if s.section == task {
			refs = matches // in rank order
		}
		for _, ref := range refs {
			c := newCandidate(ref)
			c.load = func() (rendering, Reason) { return d.loadItem(ctx, d.catalog, c, ref) }
			d.addCandidate(s.section, c)
		}
	}
	return nil
}

// addPersonalNotes adds the active personal items of snapshot regardless of their age: the best matches for the task, then the newest.
func (d *draft) addPersonalNotes(ctx context.Context, snapshot *catalog.Snapshot) error {
	selection := catalog.Selection{Scopes: []record.Scope{record.ScopePrivate, record.ScopeUser}, ActiveOnly: true}
	refs, err := snapshot.ListNewest(ctx, selection, 0)
	if err == nil && len(refs) > 0 && d.options.Task != "" {
		var hits []search.Hit
		hits, err = snapshot.Retrieve(ctx,
			catalog.Request{Texts: []string{d.options.Task}, Selection: selection, Method: search.Lexical, Limit: topMatchCount})
		for _, hit := range slices.Backward(hits) {
			refs = slices.Insert(refs, 0, hit.Ref)
		}
	}
	for _, ref := range refs {
		c := newCandidate(ref)
		c.load = func() (rendering, Reason) { return d.loadItem(ctx, snapshot, c, ref) }
		d.addCandidate(personal, c)
	}
	return err
}

func newCandidate(ref search.Ref) *candidate {
	return &candidate{key: ref.ID, id: ref.ID, title: ref.Title, path: ref.Path, line: ref.Line}
}

const (
	// minLineTokens is the size of a short title with its id. It bounds the number of items that fit in a budget.
	minLineTokens = 12
	// extraCandidateCount compensates for candidates that are excluded as promoted, guarded or duplicate.
	extraCandidateCount = 100
)

// listNewest returns the newest active items of s, up to maxFitCount plus a margin, and counts the rest in d.unlistedCounts.
func (d *draft) listNewest(ctx context.Context, s sectionQuery, maxFitCount int) ([]search.Ref, error) {
	s.filter.ActiveOnly = true
	refs, err := d.catalog.ListNewest(ctx, s.filter, maxFitCount+extraCandidateCount)
	if err != nil || len(refs) < maxFitCount+extraCandidateCount || d.choices[s.section.formatKey()] == Drop {
		return refs, err
	}
	days, err := d.catalog.CountByDay(ctx, s.filter)
	d.unlistedCounts[s.section] -= len(refs)
	for _, day := range days {
		d.unlistedCounts[s.section] += day.N
	}
	return refs, err
}

// addOmittedItems adds the items that addItems skipped as excluded candidates: inactive ones, and those past its limit.
func (d *draft) addOmittedItems(ctx context.Context) error {
	inactiveReasons := map[string]Reason{}
	for _, status := range []record.Status{record.StatusSuperseded, record.StatusDeprecated, record.StatusClosed, record.StatusRetracted} {
		refs, err := d.catalog.ListNewest(ctx, catalog.Selection{Statuses: []record.Status{status}}, 0)
		if err != nil {
			return err
		}
		for _, ref := range refs {
			inactiveReasons[ref.ID] = Reason(status)
		}
	}
	for _, s := range d.queries {
		refs, err := d.catalog.ListNewest(ctx, s.filter, 0)
		if err != nil {
			return err
		}
		for _, ref := range refs {
			c := newCandidate(ref)
			c.exclusionReason = cmp.Or(inactiveReasons[ref.ID], NoRoom)
			d.addCandidate(s.section, c)
		}
	}
	return nil
}

// selectRecentLog selects the entries of the newest dates that have any; days is the number of dates.
func (d *draft) selectRecentLog(ctx context.Context, days int) (catalog.Selection, error) {
	filter := catalog.SelectLayers(record.Log)
	active, err := d.catalog.CountByDay(ctx, filter)
	active = slices.DeleteFunc(active, func(day search.Count) bool { return day.Key == "" })
	if err != nil || days < 0 || len(active) == 0 {
		return selectIDs(nil), err
	}
	filter.Since = active[min(days, len(active))-1].Key
	return filter, nil
}

const (
	// maxTaskHits limits the task matches per category.
	maxTaskHits = 6
	// minTaskScoreRatio is a match's minimum score relative to the best. Lower scores come from common terms.
	minTaskScoreRatio = 0.3
)

// retrieveTaskMatches returns the matches for text by category: rejections, other items, and static sections.
func (d *draft) retrieveTaskMatches(ctx context.Context, text string) ([]search.Ref, error) {
	if language.FoldStrictly(text) == "" {
		return nil, nil
	}
	rejections := selectKind(record.KindRejected)
	otherItems := catalog.SelectLayers(record.Log, record.Decision, record.Archive)
	otherItems.NotKinds = rejections.Kinds
	var hits []search.Hit
	bestScore := 0.0
	for _, selection := range []catalog.Selection{rejections, otherItems, catalog.SelectLayers(record.Static)} {
		selection.ActiveOnly = true
		found, err := d.catalog.Retrieve(ctx,
			catalog.Request{Texts: []string{text}, Selection: selection, Method: search.Hybrid, Limit: maxTaskHits})
		if err != nil {
			return nil, err
		}
		for i, hit := range found {
			hits, bestScore = append(hits, hit), max(bestScore, hit.Score)
			d.matchRanks[hit.ID] = i + 1
		}
	}
	var refs []search.Ref
	for _, hit := range hits {
		if hit.Score >= minTaskScoreRatio*bestScore {
			refs = append(refs, hit.Ref)
		} else {
			delete(d.matchRanks, hit.ID)
		}
	}
	return refs, nil
}
