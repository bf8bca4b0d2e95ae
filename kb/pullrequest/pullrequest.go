// Package pullrequest fetches pull requests from the project's GitHub remote through the user's gh. Once fetched, they are
// items of the layer "pull_request", and need no network.
package pullrequest

import (
	"context"
	"fmt"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/source/commits"
	source "github.com/lore/lore/kb/internal/source/pullrequest"
	"github.com/lore/lore/kb/record"
)

// FetchAll fetches the merged and closed pull requests that are new or have changed, newest first, and returns their count.
// Those fetched before an error are kept, and the next call resumes.
func FetchAll(ctx context.Context, base *kb.Base, progress func(step string, done, total int)) (fetchedCount int, err error) {
	fetcher, err := source.NewFetcher(ctx, base.Dir, base.Git, base.RedactSecrets)
	if err != nil {
		return 0, err
	}
	fetchedCount, err = fetcher.FetchAll(ctx, func(done, total int) { progress("pull requests", done, total) })
	if err != nil && fetchedCount > 0 {
		err = fmt.Errorf("%w (%d fetched and kept; the next run resumes)", err, fetchedCount)
	}
	return fetchedCount, err
}

// FetchForCommit fetches the pull request of the commit with this full hash, and returns its items, oldest first.
// It returns an error if there are none.
func FetchForCommit(ctx context.Context, base *kb.Base, hash string) ([]record.Item, error) {
	fetcher, err := source.NewFetcher(ctx, base.Dir, base.Git, base.RedactSecrets)
	if err != nil {
		return nil, err
	}
	if err := fetcher.FetchForCommit(ctx, hash); err != nil {
		return nil, err
	}
	snapshot, err := base.SnapshotWithSources(ctx, catalog.Scope{Layers: []record.Layer{source.Definition.Layer}})
	if err != nil {
		return nil, err
	}
	items, err := snapshot.Catalog.LoadDiscussion(ctx, commits.ID(hash))
	if err == nil && len(items) == 0 {
		err = fmt.Errorf("the pull request of commit %.7s has no text by a person", hash)
	}
	return items, err
}
