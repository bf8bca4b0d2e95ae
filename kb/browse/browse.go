// Package browse lists, shows and searches the items of a base.
package browse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// List returns the items that f selects, newest first and undated last.
func List(ctx context.Context, base *kb.Base, f catalog.Filter) ([]record.Item, error) {
	snapshot, err := base.SnapshotWithSources(ctx, catalog.Scope{Layers: base.FindRequestedLayers(f, "")})
	if err != nil {
		return nil, err
	}
	return snapshot.Catalog.List(ctx, f)
}

// All is List as an iterator, for a base too large to hold in memory. An error ends the iteration.
func All(ctx context.Context, base *kb.Base, f catalog.Filter) iter.Seq2[record.Item, error] {
	return func(yield func(record.Item, error) bool) {
		var refs []search.Ref
		snapshot, err := base.SnapshotWithSources(ctx, catalog.Scope{Layers: base.FindRequestedLayers(f, "")})
		if err == nil {
			refs, err = snapshot.Catalog.ListRefs(ctx, f)
		}
		if err != nil {
			yield(record.Item{}, err)
			return
		}
		for _, ref := range refs {
			item, found, err := snapshot.Catalog.LoadItem(ctx, ref)
			if (found || err != nil) && (!yield(item, err) || err != nil) {
				return
			}
		}
	}
}

// Search ranks the items that match a query. No text is a syntax error.
// A read-only source is left out unless the query asks for it.
func Search(ctx context.Context, base *kb.Base, q catalog.Query) (catalog.Results, error) {
	scope := catalog.Scope{Layers: base.FindRequestedLayers(q.Filter, q.Text)}
	if q.AllSources {
		scope = catalog.Scope{Layers: kb.ListLayers(), Freshness: catalog.Recent}
	}
	snapshot, err := base.SnapshotWithSources(ctx, scope)
	if errors.Is(err, kb.ErrNoBase) && base.HasCommits(ctx) {
		err = fmt.Errorf(`%w; "in:commits", "in:documents" and "in:comments" search the repository without one`, err)
	}
	if err != nil {
		return catalog.Results{}, err
	}
	return snapshot.Catalog.Search(ctx, q)
}

// ListRelated returns up to limit entries and decisions on an item's subject, other than those it links to.
func ListRelated(ctx context.Context, base *kb.Base, item record.Item, limit int) ([]record.Item, error) {
	snapshot, err := base.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	return snapshot.Catalog.FindRelated(ctx, item, limit)
}

// FollowLink returns the item that a Markdown link in an item leads to, or ErrNotFound.
func FollowLink(ctx context.Context, base *kb.Base, from record.Item, destination string) (record.Item, error) {
	snapshot, err := base.Snapshot(ctx)
	if err != nil {
		return record.Item{}, err
	}
	return snapshot.Catalog.FollowLink(ctx, from.Path, destination)
}

// ReadDocument returns the whole text of one of the project's files, as UTF-8 with LF line ends.
func ReadDocument(base *kb.Base, path string) (string, error) {
	data, err := base.Dir.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w; make it a readable file inside the project", path, store.UnwrapPathError(err))
	}
	return markdown.DecodeText(data), nil
}

// Show returns the item of any source whose id is id or starts with it.
// A hash, or a revision such as HEAD~2, identifies a commit, which is returned with its files.
func Show(ctx context.Context, base *kb.Base, id string) (record.Item, error) {
	snapshot, err := base.SnapshotWithSources(ctx, catalog.Scope{IsBaseOptional: true})
	if err != nil {
		return record.Item{}, err
	}
	return snapshot.Catalog.Show(ctx, cmp.Or(base.Git.ResolveHeadRevision(ctx, id), id))
}

// ListDiscussion returns the fetched passages that discuss the commit with commitID, oldest first.
func ListDiscussion(ctx context.Context, base *kb.Base, commitID string) ([]record.Item, error) {
	snapshot, err := base.SnapshotWithSources(ctx, catalog.Scope{Layers: kb.ListLayers(), Freshness: catalog.Recent})
	if err != nil {
		return nil, err
	}
	return snapshot.Catalog.LoadDiscussion(ctx, commitID)
}
