package kb

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/store"
)

// ignoreListTTL lets one git process serve all the files in a symlinked directory.
const ignoreListTTL = 2 * time.Second

// newStoreCallbacks returns the functions through which the store queries repo and clears the open caches.
func newStoreCallbacks(repo git.Repo, purgeCaches func(context.Context) error) store.Callbacks {
	var (
		mu        sync.Mutex
		listedAt  time.Time
		isIgnored func(name string) bool
		err       error
	)
	listIgnored := func() (func(name string) bool, error) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(listedAt) > ignoreListTTL {
			isIgnored, err = repo.ListIgnored(context.Background())
			listedAt = time.Now()
		}
		return isIgnored, err
	}
	isUntracked := func(name string) bool {
		tracked, err := repo.Run(context.Background(), "ls-files", "--", name)
		return err == nil && len(tracked) == 0 || git.IsUnavailable(err)
	}
	return store.Callbacks{IsUntracked: isUntracked, GetBranch: repo.GetHeadName, ListIgnored: listIgnored, PurgeCaches: purgeCaches}
}

var errSparseExcluded = errors.New("is committed, but the sparse checkout excludes it")

// checkSparseExclusion returns errSparseExcluded if a sparse checkout excludes name, which is directory or a file in it.
func (b *Base) checkSparseExclusion(ctx context.Context, name, directory string) error {
	isExcluded, err := b.Git.IsSparseExcluded(ctx, name)
	if err != nil || !isExcluded {
		return err
	}
	return fmt.Errorf(`%s %w; run "git sparse-checkout add %s" in %s`, name, errSparseExcluded, directory, b.Root())
}
