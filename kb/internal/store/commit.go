package store

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/lore/lore/kb/record"
)

// A Change is a set of edits that are applied atomically.
type Change struct {
	Summary string     `json:"summary"`
	Author  string     `json:"author,omitempty"` // the assistant that made the change; "" for a person
	Origin  string     `json:"origin,omitempty"` // the root of the project from which a personal base was changed
	Edits   []Edit     `json:"-"`
	Added   []Addition `json:"added,omitempty"`
	// Undoes names the history step that this change reverts. Neither remains in the history.
	Undoes string `json:"undoes,omitempty"`
	// Purges deletes the history, the caches and the drafts from LocalDir.
	Purges bool `json:"purges,omitempty"`
	// IsRetry marks a retry. Lines appended to the log since planning then no longer abort the change, so that a continuously
	// appending program cannot starve lore.
	IsRetry bool `json:"-"`
}

// Commit applies change atomically. The caller holds the lock.
//
// If a step fails, the files already written are rolled back. If the process is killed, the journal remains and the next lock
// holder completes the change.
func (d *Dir) Commit(ctx context.Context, change Change) error {
	if err := d.verifyPreconditions(change); err != nil {
		return err
	}
	step := Step{
		Change: change, ID: rand.Text(), Time: time.Now(), Branch: d.callbacks.GetBranch(ctx), Directories: d.listAffectedDirectories(change),
	}
	for _, edit := range change.Edits {
		step.Patches = append(step.Patches, newPatch(edit))
	}
	defer d.removeEmptyDirectories(step.Directories)
	if err := retryOnDeletion(func() error { return d.writeJournal(step) }); err != nil {
		return WrapWriteError(errors.Join(err, d.RemoveLocal(step.getJournalPath())))
	}
	if appliedCount, err := d.applyEdits(change.Edits); err != nil {
		if d.rollBackEdits(change.Edits[:appliedCount]) != nil {
			// Not wrapped: the caller must not retry a partially applied change.
			return fmt.Errorf("written only in part (%s); the next lore command finishes it, so do not repeat it", err.Error())
		}
		_ = d.RemoveLocal(step.getJournalPath()) // if this fails, recovery discards the unapplied journal
		return WrapWriteError(err)
	}
	// The files are written, and recovery finalizes a leftover journal. Only an incomplete purge is an error.
	if err := d.finalizeStep(context.WithoutCancel(ctx), step); err != nil && change.Purges {
		return fmt.Errorf("the files are redacted, but %s may still hold the value (%w); delete that directory", LocalDir, err)
	}
	return nil
}

func (d *Dir) verifyPreconditions(change Change) error {
	for _, edit := range change.Edits {
		if len(edit.After) > record.MaxFileBytes {
			return fmt.Errorf("nothing was written: %s %w with this change; move some of its text to another file", edit.Path, ErrTooLarge)
		}
		current, err := d.readIfExists(edit.Path)
		if err != nil {
			return err
		}
		wasAppended := edit.Before != nil && bytes.HasPrefix(current, edit.Before) && record.IsWithin(edit.Path, record.LogDir)
		if !IsSameContent(current, edit.Before) && (!change.IsRetry || !wasAppended) {
			return NewChangedError(edit.Path)
		}
	}
	return nil
}

// NewChangedError returns an ErrChanged for the file name.
func NewChangedError(name string) error {
	return fmt.Errorf("nothing was written: %s %w; look at it and try again", name, record.ErrChanged)
}

// listAffectedDirectories returns the directories that change creates or deletes files from. An undo uses those of the reverted
// change, and so preserves directories that a person created.
func (d *Dir) listAffectedDirectories(change Change) []string {
	if change.Undoes != "" {
		undone, _ := d.ReadLastStep() // on failure, an empty directory remains
		return undone.Directories
	}
	var directories []string
	for _, edit := range change.Edits {
		for directory := path.Dir(edit.Path); directory != "." && (edit.After == nil || !d.Exists(directory)); directory = path.Dir(directory) {
			directories = append(directories, directory)
		}
	}
	slices.Sort(directories)
	slices.Reverse(directories)
	return slices.Compact(directories)
}

func (d *Dir) removeEmptyDirectories(directories []string) {
	for _, directory := range directories {
		if parent, err := d.resolveForWrite(path.Dir(directory)); err == nil {
			_ = syscall.Rmdir(filepath.Join(parent, path.Base(directory))) // fails for a non-empty directory
		}
	}
}

// WrapWriteError adds the file and a remedy to err. It returns nil if err is nil.
func WrapWriteError(err error) error {
	if err == nil {
		return nil
	}
	remedy := "; check that the directory is writable, and try again"
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		remedy = "; free some disk space and try again"
	case errors.Is(err, record.ErrChanged):
		remedy = "; look at it and try again"
	case errors.Is(err, errLocalLink):
		remedy = ""
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("nothing was written: %s: %w%s", pathErr.Path, pathErr.Err, remedy)
	}
	return fmt.Errorf("nothing was written: %w%s", err, remedy)
}
