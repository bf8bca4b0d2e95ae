package store

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/lore/lore/kb/record"
)

// journalDir holds a Step, as JSON, while its files are being written. Each branch has its own journal, so that a change is
// recovered only on the branch where it started.
const journalDir = "journal"

func getJournalPath(branch string) string { return journalDir + "/" + record.DeriveID(branch) }

func (s Step) getJournalPath() string { return getJournalPath(s.Branch) }

func (d *Dir) writeJournal(step Step) error {
	data, err := json.Marshal(step)
	if err != nil {
		return err
	}
	if err := d.writeWithToken(step.getJournalPath(), data); err != nil {
		return err
	}
	return d.syncDirectory(filepath.Join(d.root, LocalDir, journalDir))
}

// findInterruptedStep returns the step in the current branch's journal.
func (d *Dir) findInterruptedStep(ctx context.Context) (step Step, found bool) {
	if len(d.listLocal(journalDir)) == 0 {
		return Step{}, false
	}
	return d.readStep(getJournalPath(d.callbacks.GetBranch(ctx)))
}

// Recover completes an interrupted change, if there is one. It never blocks: a writer that holds the lock is still running.
func (d *Dir) Recover(ctx context.Context) error {
	if _, found := d.findInterruptedStep(ctx); !found {
		return nil
	}
	unlock, err := d.acquireLocks(ctx, tryLock)
	if err != nil {
		return err
	}
	defer unlock()
	return d.finishJournal(ctx)
}

func (d *Dir) finishJournal(ctx context.Context) error {
	if directory, err := d.resolveLocalPath(journalDir); err == nil {
		removeTemporaries(directory)
	}
	step, found := d.findInterruptedStep(ctx)
	if !found {
		return nil
	}
	edits, isStarted, err := d.listRemainingEdits(step)
	if err == nil && isStarted {
		_, err = d.applyEdits(edits)
	}
	if err != nil {
		return fmt.Errorf("cannot finish an interrupted change (%w); fix that, or delete %s/%s to discard the change", err, LocalDir, journalDir)
	}
	d.removeEmptyDirectories(step.Directories)
	if !isStarted {
		return d.RemoveLocal(step.getJournalPath()) // no caller was told that it succeeded
	}
	return d.finalizeStep(ctx, step)
}

// listRemainingEdits returns the unapplied edits of the interrupted step, and whether any edit was applied. It skips a file that has been
// modified since, to preserve that modification.
func (d *Dir) listRemainingEdits(step Step) (edits []Edit, isStarted bool, err error) {
	isStarted = len(step.Patches) == 0
	for _, patch := range step.Patches {
		resolved, err := d.resolveForWrite(patch.Path)
		if err != nil {
			return nil, false, err
		}
		removeTemporaries(filepath.Dir(resolved))
		current, err := d.readIfExists(patch.Path)
		if err != nil {
			return nil, false, err
		}
		after, isApplicable := patch.Apply(current)
		if !isApplicable {
			after, isApplicable = patch.resume(current)
			isStarted = isStarted || isApplicable
		}
		if isApplicable && !IsSameContent(current, after) {
			edits = append(edits, Edit{Path: patch.Path, Before: current, After: after})
		}
	}
	return edits, isStarted, nil
}
