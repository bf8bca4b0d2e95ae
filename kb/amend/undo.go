package amend

import (
	"context"
	"fmt"
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// An UndoResult describes the write that was undone.
type UndoResult struct {
	Outcome Outcome       `json:"outcome"` // undone, or retracted if the log was already committed
	Summary string        `json:"summary"` // of the undone write
	Items   []record.Item `json:"items"`   // the entries that were annotated instead of restored
}

// Undo reverts the latest write that has not been undone. A committed log entry is marked as retracted instead. It returns
// ErrChanged if it would discard a later change, revert a write other than the previewed one, or revert a person's write on
// behalf of an assistant.
func Undo(base *kb.Base) *kb.Write[UndoResult] {
	return kb.NewWrite(base, kb.NeedsHistory, new(undoPlanner).Plan).RouteByLastWrite()
}

// An undoPlanner reverts the latest write. It removes that write's log additions, unless they are committed: others may have read
// those, so it retracts them.
type undoPlanner struct {
	previewedStepID string // the id of the step in the latest preview
}

// Plan stages the undo. After a preview, it reverts only the previewed write.
func (u *undoPlanner) Plan(ctx context.Context, tx *kb.Tx) (UndoResult, error) {
	step, err := tx.Dir.ReadLastStep()
	if err != nil {
		return UndoResult{}, err
	}
	if kb.GetAuthor(ctx) != "" && step.Author == "" {
		return UndoResult{}, newUndoError("the last write (%s) was made by a person, and an assistant cannot undo it", step.Summary)
	}
	if tx.DryRun {
		u.previewedStepID = step.ID
	} else if u.previewedStepID != "" && u.previewedStepID != step.ID {
		return UndoResult{}, newUndoError("the last write is now another one (%s); undo again to see it", step.Summary)
	}
	wasCommitted, err := isCommitted(ctx, tx, step)
	if err != nil {
		return UndoResult{}, fmt.Errorf("not undone: git cannot say whether the last write (%s) is committed: %w; fix that first",
			step.Summary, err)
	}
	result := UndoResult{Outcome: Undone, Summary: step.Summary}
	for _, patch := range slices.Backward(step.Patches) {
		// A retracted entry keeps its lines and its index line.
		if role := catalog.ClassifyFile(patch.Path, nil); !wasCommitted || role != catalog.DayFile && role != catalog.IndexFile {
			if err := revertPatch(ctx, tx, step, patch); err != nil {
				return UndoResult{}, err
			}
		}
	}
	if wasCommitted {
		result.Outcome = Retracted
		if result.Items, err = retractAdditions(ctx, tx, step); err != nil {
			return UndoResult{}, err
		}
	}
	if len(tx.Edits()) == 0 {
		return UndoResult{}, newMissingWriteError(ctx, tx, step)
	}
	tx.SetUndoneStep(step.Name)
	return result, nil
}

// A undoError is the reason that nothing was undone. It wraps record.ErrChanged.
type undoError string

func newUndoError(format string, args ...any) error { return undoError(fmt.Sprintf(format, args...)) }

func (r undoError) Error() string { return "not undone: " + string(r) }
func (undoError) Unwrap() error   { return record.ErrChanged }

// newMissingWriteError returns the error for a step whose edits are not in the working tree. The step stays in the history.
func newMissingWriteError(ctx context.Context, tx *kb.Tx, step store.Step) error {
	if isOnOtherBranch(ctx, tx, step) {
		return newUndoError("the last write (%s) was made on %s; switch to that, and undo there", step.Summary, step.Branch)
	}
	return newUndoError("the last write (%s) is no longer in the files; if it was stashed, bring it back first", step.Summary)
}

func isOnOtherBranch(ctx context.Context, tx *kb.Tx, step store.Step) bool {
	return step.Branch != "" && step.Branch != tx.Git.GetHeadName(ctx)
}

func revertPatch(ctx context.Context, tx *kb.Tx, step store.Step, patch store.Patch) error {
	current, err := tx.Read(patch.Path)
	if err != nil || patch.IsPending(current) {
		return err
	}
	before, isApplicable := patch.Reverse().Apply(current)
	switch {
	case isApplicable:
		tx.SkipSecretScan(patch.Path)
		return tx.Write(patch.Path, before)
	case current == nil || isOnOtherBranch(ctx, tx, step):
		return newMissingWriteError(ctx, tx, step)
	}
	return newUndoError(`%s has changed since the last write (%s), and that change would be lost; use "lore correct" or an editor`,
		patch.Path, step.Summary)
}

// isCommitted reports whether HEAD contains any of step's log additions.
func isCommitted(ctx context.Context, tx *kb.Tx, step store.Step) (bool, error) {
	for _, patch := range step.Patches {
		added := slices.DeleteFunc(slices.Clone(step.Added), func(a store.Addition) bool { return a.Path != patch.Path })
		if len(added) == 0 {
			continue
		}
		data, err := tx.Git.ReadCommittedFile(ctx, patch.Path)
		if err != nil {
			return false, err
		}
		if !patch.IsPending(data) && slices.ContainsFunc(added, newAdditionMatcher(patch.Path, markdown.Parse(data))) {
			return true, nil
		}
	}
	return false, nil
}

// newAdditionMatcher returns a predicate for the additions that the day file f contains.
func newAdditionMatcher(name string, f *markdown.File) func(store.Addition) bool {
	entries, annotations := daylog.Parse(name, f).Items, daylog.ParseAnnotations(f)
	return func(added store.Addition) bool {
		if a, ok := markdown.ParseAnnotation(added.Text, 0); ok && added.Annotation {
			return slices.ContainsFunc(annotations, a.IsDuplicateOf)
		}
		return slices.ContainsFunc(entries, func(it record.Item) bool { return it.ID == added.ID })
	}
}

// retractAdditions marks each of step's additions as retracted, and returns the annotated entries.
func retractAdditions(ctx context.Context, tx *kb.Tx, step store.Step) ([]record.Item, error) {
	var retracted []record.Item
	for _, added := range step.Added {
		f, err := tx.ReadFile(added.Path)
		if err != nil {
			return nil, err
		}
		if !newAdditionMatcher(added.Path, f)(added) {
			return nil, newMissingWriteError(ctx, tx, step)
		}
		item, err := tx.ReloadItem(ctx, record.Item{ID: added.ID, Path: added.Path})
		if err != nil {
			return nil, err
		}
		retraction := record.Annotation{Verb: record.Retracted}
		if a, ok := markdown.ParseAnnotation(added.Text, 0); ok && added.Annotation {
			retraction = record.NewWithdrawal(item, a)
		}
		if item, err = tx.Annotate(ctx, item, retraction); err != nil {
			return nil, err
		}
		retracted = append(slices.DeleteFunc(retracted, func(it record.Item) bool { return it.ID == item.ID }), tx.QualifyItem(item))
	}
	return retracted, nil
}
