package kb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/personal"
	"github.com/lore/lore/kb/record"
)

// RouteByScope makes w write to the base of scope. A personal base need not exist.
func (w *Write[R]) RouteByScope(scope record.Scope) *Write[R] {
	w.route = func(ctx context.Context) (*Base, error) { return w.project.OpenScope(ctx, scope) }
	return w
}

// RouteByItem makes w write to the base that holds the item id.
func (w *Write[R]) RouteByItem(id string) *Write[R] {
	w.route = func(ctx context.Context) (*Base, error) {
		b := w.project
		if !b.HasPersonalNotes(ctx) {
			return b, nil
		}
		if err := b.recoverAndRefresh(ctx); err != nil {
			return nil, err
		}
		item, err := b.newSnapshot().IncludePersonal().Catalog.Get(ctx, id)
		if err != nil && !errors.Is(err, catalog.ErrNotFound) { // the plan reports a missing item
			return nil, err
		}
		for _, mounted := range b.listMounted() {
			if mounted.unqualifyPath(item.Path) != item.Path {
				return mounted, nil
			}
		}
		return b, nil
	}
	return w
}

// RouteByLastWrite makes w write to the base that received the latest write from this checkout that has not been undone.
func (w *Write[R]) RouteByLastWrite() *Write[R] {
	w.route = func(ctx context.Context) (target *Base, err error) {
		target = w.project
		bases, _ := target.listPersonalBases(ctx) // an unreadable base has nothing to undo
		if len(bases) == 0 {
			return target, nil
		}
		latest, _ := target.Dir.ReadLastStep() // the plan reports the error
		for _, b := range bases {
			steps := b.Dir.ListStepsSince(time.Time{})
			i := slices.IndexFunc(steps, func(step store.Step) bool { return step.Origin == w.project.Root() })
			if i < 0 || !steps[i].Time.After(latest.Time) {
				continue
			}
			if target, latest, err = b, steps[i], nil; i > 0 {
				err = fmt.Errorf(`not undone: the base of scope %s %w from %s; undo there first, or use "lore correct"`,
					b.scope, record.ErrChanged, steps[0].Origin)
			}
		}
		return target, err
	}
	return w
}

// selectBase sets the base that w writes to, and checks the precondition.
func (w *Write[R]) selectBase(ctx context.Context) error {
	if w.route != nil {
		target, err := w.route(ctx)
		if err != nil {
			return err
		}
		if w.base = target; target != w.project {
			return nil
		}
	}
	return w.base.CheckPrecondition(w.need)
}

// createDataDirectory creates the data directory for a write to the personal base b, readable only by its owner.
func (b *Base) createDataDirectory() error {
	if !b.scope.IsPersonal() {
		return nil
	}
	return store.WrapWriteError(os.MkdirAll(b.project.options.PersonalDirectory, 0o700))
}

// stageOrigin records the project from which a personal write is made: in the undo history, and in a private base's identity file.
func (tx *Tx) stageOrigin(ctx context.Context) error {
	if !tx.scope.IsPersonal() || len(tx.Edits()) == 0 || tx.change.Undoes != "" {
		return nil
	}
	if tx.change.Origin = tx.project.Root(); tx.scope != record.ScopePrivate {
		return nil
	}
	content, err := tx.Read(personal.IdentityFile)
	if err != nil {
		return err
	}
	tx.SkipSecretScan(personal.IdentityFile) // hashes resemble keys, and credentials are removed from URLs
	return tx.Write(personal.IdentityFile, personal.Identify(ctx, tx.project.Dir).MergeInto(content))
}

// purgeLocalData deletes the drafts, caches and undo data of b, which can hold copies of redacted personal text.
func (b *Base) purgeLocalData(ctx context.Context) error {
	if !b.Dir.Exists(store.LocalDir) {
		return nil
	}
	unlock, err := b.Dir.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return b.Dir.Commit(ctx, store.Change{Purges: true})
}

// QualifyItem returns item, which tx has loaded, as the project's snapshots show it.
func (tx *Tx) QualifyItem(item record.Item) record.Item {
	if !tx.GetResultScope().IsPersonal() || item.Path == "" {
		return item
	}
	return tx.mount.QualifyItem(item)
}

// GetResultScope returns the Scope that QualifyItem gives to the items of tx.
func (tx *Tx) GetResultScope() record.Scope {
	if tx.Base == tx.Project.Base {
		return record.ScopeProject
	}
	return tx.scope
}

// QualifyPath is QualifyItem for the path of a file in the base of tx.
func (tx *Tx) QualifyPath(name string) string {
	return tx.QualifyItem(record.Item{Path: name}).Path
}
