package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/source"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// ErrNotFound reports that an id or a link matches no item.
var ErrNotFound = errors.New("no such item")

// minIDPrefixLength is the minimum length of an id prefix.
const minIDPrefixLength = 3

// maxListedCandidates is the maximum number of candidates that an error lists.
const maxListedCandidates = 5

// Get returns the item with that id, the only one whose id has that prefix, or the decision record with that number.
func (s *Snapshot) Get(ctx context.Context, id string) (record.Item, error) {
	full, err := s.resolveID(ctx, strings.TrimSpace(id))
	if err != nil {
		return record.Item{}, err
	}
	refs, err := s.ListNewest(ctx, Selection{IDs: []string{full}}, 0)
	if err != nil {
		return record.Item{}, err
	}
	items, err := s.LoadItems(ctx, refs)
	if err != nil {
		return record.Item{}, err
	}
	if len(items) == 0 {
		return record.Item{}, fmt.Errorf(`%w: %.40q; "lore search" and "lore list" show the ids`, ErrNotFound, id)
	}
	return items[len(items)-1], nil // the oldest, if the id is duplicated
}

// Show is Get that also finds the items of read-only sources, which it syncs one by one until it does.
// Writes use Get, and so never read history or scan the repository.
func (s *Snapshot) Show(ctx context.Context, id string) (record.Item, error) {
	item, notFound := s.ExcludeSources().Get(ctx, id)
	if !errors.Is(notFound, ErrNotFound) {
		return item, notFound
	}
	for _, shard := range s.catalog.sources {
		if !shard.isAvailable() {
			continue
		}
		if !slices.Contains(s.sources, shard) {
			if err := s.catalog.awaitSyncs(ctx, []*sourceShard{shard}, nil); err != nil {
				return item, err
			}
		}
		item, err := (&Snapshot{catalog: s.catalog, sources: []*sourceShard{shard}}).findReadOnlyItem(ctx, strings.TrimSpace(id))
		if !errors.Is(err, ErrNotFound) {
			return item, err
		}
	}
	return item, notFound
}

// findReadOnlyItem looks in the one source that s includes.
func (s *Snapshot) findReadOnlyItem(ctx context.Context, id string) (record.Item, error) {
	shard := s.sources[0]
	finder, ok := shard.source.(source.Finder)
	if !ok {
		return s.Get(ctx, id)
	}
	item, found, err := finder.FindItem(ctx, id)
	if !found {
		return item, cmp.Or(err, ErrNotFound)
	}
	return shard.markIfReverted(shard.Complete(item, s.catalog.config.Load().Secrets.Allow)), err
}

// resolveID resolves name, an id prefix or a record number, to an id. It returns name in lower case if nothing matches.
func (s *Snapshot) resolveID(ctx context.Context, name string) (id string, err error) {
	id = strings.ToLower(name)
	if record.IsID(id) {
		return id, nil
	}
	var ids []string
	if len(id) >= minIDPrefixLength {
		if ids, err = s.ListIDs(ctx, id); err != nil {
			return "", err
		}
	}
	if numbered, err := s.findByNumber(ctx, name, ids); err != nil || numbered != "" {
		return numbered, err
	}
	switch len(ids) {
	case 0:
		return id, nil
	case 1:
		return ids[0], nil
	}
	some := strings.Join(ids[:min(len(ids), maxListedCandidates)], ", ")
	return "", fmt.Errorf("%d ids begin with %q (%s); give more of it", len(ids), name, some)
}

// ListIDs returns the ids that begin with prefix, sorted.
func (s *Snapshot) ListIDs(ctx context.Context, prefix string) ([]string, error) {
	return s.listTagValues(ctx, tagID, prefix)
}

// FollowLink returns the item that a Markdown link in the file at from leads to.
func (s *Snapshot) FollowLink(ctx context.Context, from, destination string) (record.Item, error) {
	link := markdown.ParseDestination(destination)
	if link.ID != "" {
		if item, err := s.Get(ctx, link.ID); !errors.Is(err, ErrNotFound) {
			return item, err
		}
	}
	target := path.Join(path.Dir(from), link.Href)
	if link.Href == "" {
		target = from
	} else if strings.HasPrefix(link.Href, "/") {
		target = path.Clean(link.Href[1:])
	}
	items, err := s.LoadFileItems(ctx, s.ResolveCase(target))
	if err != nil {
		return record.Item{}, err
	}
	if len(items) == 0 {
		return record.Item{}, fmt.Errorf("%w: %s leads outside the knowledge base", ErrNotFound, destination)
	}
	_, fragment, _ := strings.Cut(destination, "#")
	named := slices.IndexFunc(items, func(it record.Item) bool {
		return record.FormatHeadingAnchor(it.Title) == record.FormatHeadingAnchor(fragment)
	})
	return items[max(named, 0)], nil
}
