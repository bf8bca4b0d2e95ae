package catalog

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// NewMount returns the catalog through which projects read the personal base in dir. It indexes the entries and decisions
// under their absolute paths, which no file of a project can have. Its shard is in dir, so no project caches personal text.
func NewMount(dir *store.Dir, scope record.Scope) *Catalog {
	c := New(dir, ".", nil, "")
	c.scope, c.pathPrefix = scope, filepath.ToSlash(dir.Root())+"/"
	c.baseShard = c.openLazily("cache/mount.db", search.ShardOptions{Version: cacheVersion})
	return c
}

// QualifyItem returns item, which was parsed from a file of the mount c, as projects see it.
func (c *Catalog) QualifyItem(item record.Item) record.Item {
	item.Scope, item.Path = c.scope, c.pathPrefix+strings.TrimPrefix(item.Path, c.pathPrefix)
	item.PromotedTo = nil // a mount has no static layer, so a promoted entry still stands for itself
	return item
}

// tagScope is followed by a personal scope. The items of a project have no such tag.
const tagScope = "scope:"

func (c *Catalog) addScopeTags(documents []search.Document) []search.Document {
	if c.scope.IsPersonal() {
		for i := range documents {
			documents[i].Tags = append(documents[i].Tags, tagScope+string(c.scope))
		}
	}
	return documents
}

// restrictScopes makes f select only the items of scopes.
func restrictScopes(f *search.Filter, scopes []record.Scope) {
	if !slices.Contains(scopes, record.ScopeProject) {
		f.Tags = append(f.Tags, formatTags(tagScope, scopes))
		return
	}
	excluded := slices.DeleteFunc(record.ListScopes(), func(scope record.Scope) bool { return slices.Contains(scopes, scope) })
	f.Without = append(f.Without, formatTags(tagScope, excluded)...)
}

// IncludePersonal returns s with the items of mounts.
func (s *Snapshot) IncludePersonal(mounts []*Catalog) *Snapshot {
	return &Snapshot{catalog: s.catalog, sources: s.sources, mounts: mounts}
}

// ExcludePersonal returns s without personal items.
func (s *Snapshot) ExcludePersonal() *Snapshot { return s.IncludePersonal(nil) }

// ListPersonal returns all personal items of s.
func (s *Snapshot) ListPersonal(ctx context.Context) (items []record.Item, err error) {
	for _, mount := range s.mounts {
		mounted, err := mount.Snapshot().List(ctx, Filter{})
		if err != nil {
			return nil, err
		}
		items = append(items, mounted...)
	}
	return items, nil
}

// findMount returns the mount that contains the file name, or nil. Private bases are inside the user's, and precede it.
func (s *Snapshot) findMount(name string) *Catalog {
	if i := slices.IndexFunc(s.mounts, func(c *Catalog) bool { return strings.HasPrefix(name, c.pathPrefix) }); i >= 0 {
		return s.mounts[i]
	}
	return nil
}
