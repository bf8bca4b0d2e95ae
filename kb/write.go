package kb

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/record"
)

// WithWaitNotice returns a context under which a write calls notify once it has waited one second for the lock.
func WithWaitNotice(ctx context.Context, notify func()) context.Context {
	return store.WithWaitNotice(ctx, notify)
}

// A Write is an operation that changes files and returns a result of type R.
// Nothing happens until Preview or Apply is called. It is not safe for concurrent use.
type Write[R any] struct {
	project        *Base
	base           *Base                                // that is written to; it differs from project only if route selects a personal base
	route          func(context.Context) (*Base, error) // may be nil
	need           Precondition
	prepare        func(context.Context, *Snapshot) error // may be nil
	plan           func(context.Context, *Tx) (R, error)
	edits          []store.Edit
	previewedEdits []store.Edit
	afterUnlock    []func(context.Context) error

	allowsPersonalText bool
}

// NewWrite returns a Write that stages its edits by calling plan. plan may run more than once, so it must have no other effect.
func NewWrite[R any](b *Base, need Precondition, plan func(context.Context, *Tx) (R, error)) *Write[R] {
	return &Write[R]{project: b, base: b, need: need, plan: plan}
}

// WithPreparation sets a function that runs once per Preview or Apply, before the lock is taken. It is where models run.
// With models installed, the catalog is current by then. Other processes may write between prepare and the plan.
func (w *Write[R]) WithPreparation(prepare func(context.Context, *Snapshot) error) *Write[R] {
	w.prepare = prepare
	return w
}

// Preview returns the result that Apply would return, and changes nothing.
func (w *Write[R]) Preview(ctx context.Context) (R, error) { return w.runPreview(ctx, w.prepare) }

// PreviewLexical is Preview without the preparation, and so without models. It is fast enough to run on every keystroke.
func (w *Write[R]) PreviewLexical(ctx context.Context) (R, error) { return w.runPreview(ctx, nil) }

func (w *Write[R]) runPreview(ctx context.Context, prepare func(context.Context, *Snapshot) error) (R, error) {
	var zero R
	w.edits, w.previewedEdits = nil, nil
	if err := w.selectBase(ctx); err != nil {
		return zero, err
	}
	for _, b := range slices.Compact([]*Base{w.base, w.project}) {
		if b.HasMemory() || b.HasPersonalNotes(ctx) {
			if _, err := b.Snapshot(ctx); err != nil {
				return zero, err
			}
		}
	}
	if prepare != nil {
		if err := prepare(ctx, w.project.newSnapshot()); err != nil {
			return zero, err
		}
	}
	tx := w.base.beginTx(ctx, w.project, true)
	result, err := w.runPlan(ctx, tx)
	if err != nil {
		return zero, err
	}
	w.edits, w.previewedEdits = tx.change.Edits, tx.change.Edits
	return result, nil
}

// maxAttempts limits how often a write is planned after an editor or git, which take no lock, changed one of its files.
const maxAttempts = 5

// Apply plans the write under the lock and commits it atomically. Its result can differ from a preview's.
//
// It returns ErrChanged if a previewed file has changed since the preview. Log files
// are exempt: other writers append to them often, and a replanned append loses nothing.
func (w *Write[R]) Apply(ctx context.Context) (result R, err error) {
	var zero R
	w.edits = nil
	if err := w.selectBase(ctx); err != nil {
		return zero, err
	}
	if w.prepare != nil {
		if w.base.HasModels() {
			if err := w.project.recoverAndRefresh(ctx); err != nil && !errors.Is(err, ErrNoBase) {
				return zero, err
			}
		}
		if err := w.prepare(ctx, w.project.newSnapshot()); err != nil {
			return zero, err
		}
	}
	if result, err = w.lockAndCommit(ctx); err != nil {
		return zero, err
	}
	for _, callback := range w.afterUnlock {
		err = errors.Join(err, callback(ctx))
	}
	return result, err
}

func (w *Write[R]) lockAndCommit(ctx context.Context) (result R, err error) {
	var zero R
	if err := w.base.createDataDirectory(); err != nil {
		return zero, err
	}
	unlock, err := w.base.Dir.Lock(ctx)
	if err != nil {
		return zero, err
	}
	defer unlock()
	if err := w.checkPreviewIsCurrent(); err != nil {
		return zero, err
	}
	for attempt := range maxAttempts {
		if result, err = w.planAndCommit(ctx, attempt > 0); !errors.Is(err, record.ErrChanged) {
			break
		}
	}
	if err != nil {
		return zero, err
	}
	return result, nil
}

func (w *Write[R]) checkPreviewIsCurrent() error {
	draft := w.base.Dir.NewDraft()
	for _, edit := range w.previewedEdits {
		if record.IsWithin(edit.Path, record.LogDir) {
			continue
		}
		current, err := draft.Read(edit.Path)
		if err != nil {
			return err
		}
		if !store.IsSameContent(current, edit.Before) {
			return store.NewChangedError(edit.Path)
		}
	}
	return nil
}

func (w *Write[R]) planAndCommit(ctx context.Context, isRetry bool) (result R, err error) {
	if err := w.base.refresh(ctx, nil); err != nil {
		return result, err
	}
	if w.base != w.project {
		if err := w.project.recoverAndRefresh(ctx); err != nil && !errors.Is(err, ErrNoBase) {
			return result, err
		}
	}
	tx := w.base.beginTx(ctx, w.project, false)
	if result, err = w.runPlan(ctx, tx); err != nil {
		return result, err
	}
	if err := tx.commit(ctx, isRetry); err != nil {
		return result, err
	}
	if tx.change.Purges && tx.project != nil {
		tx.AfterUnlock(tx.project.purgeLocalData) // the project's lock always precedes a personal base's
	}
	w.edits, w.afterUnlock = tx.change.Edits, tx.afterUnlock
	for _, callback := range tx.afterCommit {
		if err := callback(ctx); err != nil {
			return result, err
		}
	}
	return result, nil
}

// runPlan stages the edits in tx, and runs the checks that every write must pass.
func (w *Write[R]) runPlan(ctx context.Context, tx *Tx) (result R, err error) {
	if err := w.base.Config().CheckWritable(); err != nil {
		return result, err
	}
	if result, err = w.plan(ctx, tx); err != nil {
		return result, err
	}
	if err := tx.stageOrigin(ctx); err != nil {
		return result, err
	}
	tx.change.Edits = tx.Edits()
	tx.allowsPersonalText = w.allowsPersonalText && tx.author == ""
	if err := tx.checkPersonalLeaks(ctx); err != nil {
		return result, err
	}
	for _, edit := range tx.change.Edits {
		if edit.Before != nil {
			continue
		}
		if err := w.base.checkSparseExclusion(ctx, edit.Path, path.Dir(edit.Path)); err != nil {
			return result, fmt.Errorf("nothing was written: %w", err)
		}
	}
	return result, tx.scanEdits()
}

// Edits returns the edits that the last Preview planned, or the last Apply committed.
func (w *Write[R]) Edits() []store.Edit { return w.edits }

// ListChanges returns the files that the last Preview would change, or the last Apply did.
func (w *Write[R]) ListChanges() []FileChange {
	changes := make([]FileChange, len(w.edits))
	for i, edit := range w.edits {
		changes[i] = FileChange{Path: edit.Path, Action: "changed", edit: edit, base: w.base}
		if w.base != w.project {
			changes[i].Path = filepath.ToSlash(w.base.ResolvePath(edit.Path))
		}
		if edit.Before == nil {
			changes[i].Action = "created"
		} else if edit.After == nil {
			changes[i].Action = "removed"
		}
	}
	return changes
}
