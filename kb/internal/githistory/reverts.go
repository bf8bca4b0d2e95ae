package githistory

import (
	"context"
	"fmt"

	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

const revertCacheName = "cache/reverts.json"

// RevertedEntries maps the id of a log entry to the hash of the commit that reverted it. "git revert" leaves an entry
// in its file if a later entry follows it, because the union merge driver resolves the conflict by keeping both.
type RevertedEntries map[string]string

// A revert is the effect of one "git revert" on the log.
type revert struct {
	Target   string   // the hash of the reverted commit
	EntryIDs []string // the entries that Target added and that the revert did not delete
}

// LoadRevertedEntries returns the reverted entries of the project in dir. A revert that was itself reverted has no effect.
func LoadRevertedEntries(ctx context.Context, dir *store.Dir) RevertedEntries {
	entries, revertedCommits := RevertedEntries{}, map[string]bool{}
	for _, e := range loadEvents(ctx, dir, revertCacheName, scanReverts) {
		if revertedCommits[e.Commit] {
			continue
		}
		revertedCommits[e.Value.Target] = true
		for _, id := range e.Value.EntryIDs {
			entries[id] = e.Commit
		}
	}
	return entries
}

// Apply returns item with the status retracted if it is an active entry that was reverted, and otherwise unchanged.
func (r RevertedEntries) Apply(item record.Item) record.Item {
	if commit, found := r[item.ID]; found && item.IsActive() {
		item.Status, item.StatusText = record.StatusRetracted, fmt.Sprintf("reverted by commit %.12s", commit)
	}
	return item
}

func scanReverts(ctx context.Context, repo git.Repo, span git.Range) ([]event[revert], error) {
	var events []event[revert]
	var targets []string
	err := repo.ListReverts(ctx, span, func(commit, target string) {
		events, targets = append(events, event[revert]{commit, revert{Target: target}}), append(targets, target)
	})
	if err != nil {
		return nil, err
	}
	changedFiles, _ := repo.ListChangedFiles(ctx, targets, record.LogDir) // a partial clone may not have the trees
	for i, e := range events {
		for _, name := range changedFiles[e.Value.Target] {
			if daylog.IsIndex(name) {
				continue
			}
			before, kept := readEntryIDs(ctx, repo, e.Value.Target+"^", name), readEntryIDs(ctx, repo, e.Commit, name)
			for id := range readEntryIDs(ctx, repo, e.Value.Target, name) {
				if !before[id] && kept[id] {
					events[i].Value.EntryIDs = append(events[i].Value.EntryIDs, id)
				}
			}
		}
	}
	return events, ctx.Err()
}

// readEntryIDs returns the ids of the entries in the day file name at revision, or none if the file does not exist there.
func readEntryIDs(ctx context.Context, repo git.Repo, revision, name string) map[string]bool {
	content, _ := repo.ReadFileAt(ctx, revision, name)
	ids := map[string]bool{}
	for _, entry := range daylog.Parse(name, markdown.Parse(content)).Items {
		ids[entry.ID] = true
	}
	return ids
}
