package kb

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A Tx is a write that is being planned. Read, Write and List include its staged edits; Catalog and Dir reflect only the disk.
type Tx struct {
	*Snapshot
	*store.Draft

	// Project is the project from which the write is made, with its personal items. Catalog has only the items of the base that
	// is written to, which differs from Project.Base in a write that was routed to a personal base.
	Project *Snapshot
	// DryRun is set in a preview.
	DryRun bool

	now    time.Time
	author string
	head   func() string
	change store.Change
	copied map[string]bool
	// supersededPaths are the decision records that a new item replaces. Retracting that item restores them.
	supersededPaths    map[string]bool
	redactText         func(string) string // nil unless the write is a redaction
	allowsPersonalText bool
	afterCommit        []func(context.Context) error
	afterUnlock        []func(context.Context) error
}

func (b *Base) beginTx(ctx context.Context, project *Base, dryRun bool) *Tx {
	return &Tx{
		Snapshot: b.newSnapshot(), Draft: b.Dir.NewDraft(), DryRun: dryRun, now: b.Now(), author: GetAuthor(ctx), copied: map[string]bool{},
		Project: project.newSnapshot().IncludePersonal(), supersededPaths: map[string]bool{},
		head: sync.OnceValue(func() string { return b.Git.GetShortHead(ctx) }),
	}
}

// commit writes the staged change, if there is one. The caller holds the lock.
func (tx *Tx) commit(ctx context.Context, isRetry bool) error {
	if len(tx.change.Edits) == 0 && tx.change.Undoes == "" && !tx.change.Purges {
		return nil
	}
	tx.change.Author, tx.change.Added, tx.change.IsRetry = tx.author, listAdditions(tx.change.Edits), isRetry
	if err := tx.recordAttributions(); err != nil {
		return err
	}
	defer tx.writeCount.Add(1)
	if tx.project != nil {
		defer tx.project.writeCount.Add(1)
	}
	return tx.Dir.Commit(ctx, tx.change)
}

// Now returns the timestamp of the whole write, in the base's time zone.
func (tx *Tx) Now() time.Time { return tx.now }

// Today returns the date of Now.
func (tx *Tx) Today() string { return tx.now.Format(time.DateOnly) }

// Head returns the current commit, or "".
func (tx *Tx) Head() string { return tx.head() }

// SetSummary sets the summary that undo shows, as in `log "Key every import"`. The last call wins.
func (tx *Tx) SetSummary(summary string) { tx.change.Summary = markdown.CollapseWhitespace(summary) }

// SetUndoneStep marks the write as reverting the history step called name.
func (tx *Tx) SetUndoneStep(name string) { tx.change.Undoes = name }

// EnablePurge makes the write delete the undo data, caches and drafts, even if its process is killed. redactText is applied to the
// attributions, which are kept.
func (tx *Tx) EnablePurge(redactText func(string) string) {
	tx.change.Purges, tx.redactText = true, redactText
}

// SignAs runs stage with author as the signer of the entries and annotations that it adds. An empty author changes nothing.
func (tx *Tx) SignAs(author string, stage func() error) error {
	defer func(previous string) { tx.author = previous }(tx.author)
	tx.author = cmp.Or(author, tx.author)
	return stage()
}

// AfterCommit registers callback to run under the lock after the commit. A preview does not run it.
func (tx *Tx) AfterCommit(callback func(context.Context) error) {
	tx.afterCommit = append(tx.afterCommit, callback)
}

// AfterUnlock is AfterCommit for a callback that runs without the lock, and so may write to any base.
func (tx *Tx) AfterUnlock(callback func(context.Context) error) {
	tx.afterUnlock = append(tx.afterUnlock, callback)
}

// ReadFile returns the staged content of the file name. A missing file has no lines.
func (tx *Tx) ReadFile(name string) (*markdown.File, error) {
	data, err := tx.Read(name)
	if err != nil {
		return nil, fmt.Errorf("nothing was written: %s: %w; make it a readable file inside the project", name, store.UnwrapPathError(err))
	}
	return markdown.Parse(data), nil
}

// EditFile stages the result of applying change to the file name, which need not exist.
func (tx *Tx) EditFile(name string, change func(*markdown.File)) error {
	f, err := tx.ReadFile(name)
	if err != nil {
		return err
	}
	change(f)
	return tx.Write(name, f.Bytes())
}

// ListItems returns the items in the staged content of the file name.
func (tx *Tx) ListItems(name string) ([]record.Item, error) {
	f, err := tx.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return parseItems(name, f), nil
}

func parseItems(name string, f *markdown.File) []record.Item {
	role := catalog.ClassifyFile(name, nil)
	if !record.IsWithin(name, record.BaseDir) && decision.IsDocument(name) { // discovery may not have seen a new record yet
		role = catalog.DecisionFile
	}
	return catalog.Parse(name, role, f)
}

// ReloadItem reloads item from the staged files, since earlier edits may have moved or annotated it.
func (tx *Tx) ReloadItem(ctx context.Context, item record.Item) (record.Item, error) {
	items, err := tx.ListItems(tx.unqualifyPath(item.Path))
	if err != nil {
		return record.Item{}, err
	}
	index := slices.IndexFunc(items, func(it record.Item) bool { return it.ID == item.ID })
	if index < 0 {
		return record.Item{}, store.NewChangedError(item.Path)
	}
	if !tx.HasMemory() {
		return items[index], nil // a preview must not create a cache in a project without a base
	}
	return tx.Catalog.Relate(ctx, items[index])
}

// GetItem returns the staged item whose id is, or uniquely starts with, id.
func (tx *Tx) GetItem(ctx context.Context, id string) (record.Item, error) {
	item, err := tx.Catalog.Get(ctx, id)
	if err != nil {
		if other, otherErr := tx.Project.Catalog.Get(ctx, id); otherErr == nil {
			err = fmt.Errorf(`not written: %s has scope %s, and a write in scope %s cannot refer to it; `+
				`write in that scope, or move a personal note into the project with "lore share"`, other.ID, other.Scope, tx.scope)
		}
		return record.Item{}, err
	}
	return tx.ReloadItem(ctx, item)
}

// newID derives an id from parts and the timestamp: unique with a nanosecond clock, and deterministic with a fixed one.
func (tx *Tx) newID(parts ...string) string {
	return record.DeriveID(append(parts, tx.now.Format(time.RFC3339Nano))...)
}
