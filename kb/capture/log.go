package capture

import (
	"context"
	"fmt"
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/kb/internal/similar"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/scaffold"
	"github.com/lore/lore/kb/usage"
)

// Log adds note to today's log in its scope, unless it repeats or contradicts an item or contains a secret.
// Such a refusal is a result, not an error. A note that is identical to one of today's entries is merged into it.
func Log(base *kb.Base, note Note) *kb.Write[Result] {
	go similar.Load() // overlaps with waiting for the lock and refreshing the catalog
	var precomputed Precomputed
	return kb.NewWrite(base, kb.NeedsBase, func(ctx context.Context, tx *kb.Tx) (Result, error) {
		result, err := stageNote(ctx, tx, note, precomputed, false)
		if err == nil && result.Outcome == Written && !tx.HasBase() { // the first note of a personal scope
			_, err = scaffold.Stage(tx, "")
		}
		return convertSecretError(tx, result, err)
	}).WithPreparation(func(ctx context.Context, snapshot *kb.Snapshot) (err error) {
		precomputed, err = PrecomputeMatches(ctx, snapshot.IncludePersonal(), note)
		return err
	}).RouteByScope(note.Scope).AllowPersonalText(note.New)
}

// StageNote stages n as part of a larger, non-interactive write. A verbatim repeat annotates the existing item, and any other note is
// written. It sees the entries staged in tx. A secret is an error.
func StageNote(ctx context.Context, tx *kb.Tx, n Note) (Result, error) {
	return stageNote(ctx, tx, n, nil, true)
}

func stageNote(ctx context.Context, tx *kb.Tx, n Note, precomputed Precomputed, nonInteractive bool) (Result, error) {
	if err := n.validate(tx.Base); err != nil {
		return Result{}, err
	}
	go tx.Head() // run git concurrently with parsing
	replaced, err := loadReplacedItems(ctx, tx, n.Supersedes)
	if err != nil {
		return Result{}, err
	}
	entry, err := buildEntry(ctx, tx, n, replaced)
	if err != nil {
		return Result{}, err
	}
	r := Result{DryRun: tx.DryRun, Filled: n.fillFromEntry(entry), duplicatesResolved: n.New || len(n.Supersedes) > 0}
	claim := match.NewNoteClaim(n.Topic, entry.Fields, entry.Kind == record.KindRejected)
	searched := tx.Project.Catalog
	if nonInteractive {
		searched = tx.Catalog
	}
	if r.Matches, err = findClaimMatches(ctx, tx, searched, claim, precomputed); err != nil {
		return Result{}, err
	}

	first, isBlocked := r.findBlockingMatch(tx.GetResultScope())
	switch {
	case n.Merge != "":
		target, err := tx.GetItem(ctx, n.Merge)
		if err != nil {
			return Result{}, err
		}
		return r.mergeNote(ctx, tx, target, n, entry)
	case isBlocked && first.Scope == tx.GetResultScope() && match.IsIdentical(first) && (nonInteractive || isToday(tx, first.Item)):
		countRepeat(tx)
		return r.mergeNote(ctx, tx, first.Item, n, entry)
	}

	item, err := tx.AddEntry(ctx, entry, replaced...)
	if err != nil {
		return Result{}, err
	}
	item = tx.QualifyItem(item)
	r.Outcome, r.Item, r.Advice = Written, &item, buildAdvice(n, entry)
	r.dropReplaced(replaced)
	if isBlocked && !nonInteractive {
		r.markRefused(tx, first)
	}
	return r, nil
}

// findBlockingMatch returns the match that blocks a write in scope, and moves it to the front, unless an option resolves duplicates.
// A match in another scope is only a warning, except that a repeat of a personal note would publish it in the project.
func (r Result) findBlockingMatch(scope record.Scope) (Match, bool) {
	i := slices.IndexFunc(r.Matches, func(m Match) bool { return m.IsBlocking() && m.Scope == scope })
	if i < 0 && !scope.IsPersonal() {
		i = slices.IndexFunc(r.Matches, func(m Match) bool { return m.IsBlocking() && m.Relation == record.RelationRepeat })
	}
	if r.duplicatesResolved || i < 0 {
		return Match{}, false
	}
	r.Matches[0], r.Matches[i] = r.Matches[i], r.Matches[0]
	return r.Matches[0], true
}

// markRefused discards the staged item, and keeps its text for display.
func (r *Result) markRefused(tx *kb.Tx, blockingMatch Match) {
	tx.Discard()
	r.Item.ID, r.Item.IDWritten, r.Item.Text = "", false, markdown.StripIDs(r.Item.Text)
	r.Outcome, r.Reason = Refused, ReasonConflict
	if blockingMatch.Relation == record.RelationRepeat {
		r.Reason = ReasonRepeat
		countRepeat(tx)
	}
}

// countRepeat records a detected repeat in the usage metrics once the write is applied. An explicit merge is not counted, because
// the preceding refusal was.
func countRepeat(tx *kb.Tx) {
	tx.AfterCommit(func(context.Context) error {
		usage.RecordRepeat(tx.Base)
		return nil
	})
}

func isToday(tx *kb.Tx, item record.Item) bool {
	return item.Layer == record.Log && item.Date == tx.Today()
}

// loadReplacedItems returns the items with ids. It fails if one is already superseded.
func loadReplacedItems(ctx context.Context, tx *kb.Tx, ids []string) ([]record.Item, error) {
	var items []record.Item
	for _, id := range ids {
		item, err := tx.GetItem(ctx, id)
		if err != nil {
			return nil, err
		}
		if n := len(item.SupersededBy); n > 0 {
			return nil, fmt.Errorf("%s is superseded already, by %s; supersede that one", item.ID, item.SupersededBy[n-1])
		}
		if !slices.ContainsFunc(items, func(it record.Item) bool { return it.ID == item.ID }) {
			items = append(items, item)
		}
	}
	return items, nil
}
