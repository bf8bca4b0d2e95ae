// Package githistory applies git's history to the base: it locates cited files that were renamed,
// and finds the log entries whose commit was reverted. Git is optional; without it both results are empty.
package githistory

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/store"
)

// StateKey returns a value that changes with each commit, checkout, reset and staged change in repo. It starts no process.
func StateKey(repo git.Repo) string {
	key := ""
	for _, name := range []string{"index", "logs/HEAD"} {
		if info, err := os.Stat(repo.GetGitPath(name)); err == nil {
			key += fmt.Sprintf("%d@%d;", info.Size(), info.ModTime().UnixNano())
		}
	}
	return key
}

// An event is a value that was derived from one commit.
type event[T any] struct {
	Commit string
	Value  T
}

// An eventCache holds the events of the commits that are reachable from Head, newest first.
type eventCache[T any] struct {
	StateKey string
	Head     string
	Events   []event[T]
}

// A scanFunc returns the events of the commits in span, newest first.
type scanFunc[T any] func(ctx context.Context, repo git.Repo, span git.Range) ([]event[T], error)

// loadEvents returns the events of HEAD's history, newest first. It keeps them in the local file cacheName, and calls scan
// only for the commits that are new since. It starts no process while StateKey is unchanged.
func loadEvents[T any](ctx context.Context, dir *store.Dir, cacheName string, scan scanFunc[T]) []event[T] {
	repo := git.NewRepo(dir.Root())
	key := StateKey(repo)
	if key == "" {
		return nil
	}
	var cache eventCache[T]
	if data, err := dir.ReadLocal(cacheName); err != nil || json.Unmarshal(data, &cache) != nil {
		cache = eventCache[T]{}
	}
	if cache.StateKey == key {
		return cache.Events
	}
	head := repo.ResolveHead(ctx)
	if head == "" {
		return nil
	}
	if head != cache.Head {
		cache.dropUnreachable(ctx, repo, head)
		added, err := scan(ctx, repo, git.Range{Base: cache.Head, Head: head})
		if cache.Events = append(added, cache.Events...); err != nil {
			return cache.Events // incomplete, so it is not cached
		}
	}
	cache.StateKey, cache.Head = key, head
	if data, err := json.Marshal(cache); err == nil {
		_ = dir.WriteLocal(cacheName, data) // a read-only checkout scans again
	}
	return cache.Events
}

// dropUnreachable removes the events of the commits that head does not reach, as after a rebase or a branch switch.
// It resets c if c.Head is not a commit of repo.
func (c *eventCache[T]) dropUnreachable(ctx context.Context, repo git.Repo, head string) {
	unreachable, err := repo.ListHashes(ctx, git.Range{Base: head, Head: c.Head})
	if err != nil {
		*c = eventCache[T]{}
	}
	slices.Sort(unreachable)
	c.Events = slices.DeleteFunc(c.Events, func(e event[T]) bool {
		_, found := slices.BinarySearch(unreachable, e.Commit)
		return found
	})
}
