package catalog

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/githistory"
	"github.com/lore/lore/kb/internal/parallel"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// maxMemoBytes bounds the total size of the files whose parsed items are cached.
const maxMemoBytes = 4 << 20

// A memo caches derived data until the files change.
type memo struct {
	mu     sync.Mutex
	parsed map[string][]record.Item
	bytes  int
	graph  atomic.Pointer[record.Graph]

	gitState string // of HEAD and git's index when the memo was made
	reverted func() githistory.RevertedEntries
}

func (c *Catalog) resetMemo() {
	c.memo.Store(&memo{
		parsed: map[string][]record.Item{}, gitState: githistory.StateKey(git.NewRepo(c.dir.Root())),
		reverted: sync.OnceValue(func() githistory.RevertedEntries { return githistory.LoadRevertedEntries(c.syncContext, c.dir) }),
	})
}

// parseFile returns the items of the file name, or none if it was deleted since the last Refresh.
func (s *Snapshot) parseFile(name string) []record.Item {
	if mount := s.findMount(name); mount != nil {
		return mount.Snapshot().parseFile(name)
	}
	name = strings.TrimPrefix(name, s.catalog.pathPrefix)
	m := s.catalog.memo.Load()
	m.mu.Lock()
	items, ok := m.parsed[name]
	m.mu.Unlock()
	if ok {
		return items
	}
	data, err := s.catalog.dir.ReadFile(name)
	if err != nil {
		return nil
	}
	items = Parse(name, ClassifyFile(name, s.Records()), markdown.Parse(data))
	if s.catalog.scope.IsPersonal() {
		for i, item := range items {
			items[i] = s.catalog.QualifyItem(item)
		}
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	if m.bytes += len(data); m.bytes > maxMemoBytes {
		clear(m.parsed)
		m.bytes = len(data)
	}
	m.parsed[name] = items
	return items
}

// preload parses the files of refs in parallel, before their items are read one by one.
func (s *Snapshot) preload(refs []search.Ref) {
	const maxFiles = 100 // more could evict each other from the memo
	var names []string
	for _, ref := range refs[:min(len(refs), maxFiles)] {
		if ref.Payload == "" && !slices.Contains(names, ref.Path) {
			names = append(names, ref.Path)
		}
	}
	parallel.ForEach(len(names), func(i int) { s.parseFile(names[i]) })
}

// LoadItem returns the item at ref, with its relations to other items. found is false if it was deleted since the last Refresh.
func (s *Snapshot) LoadItem(ctx context.Context, ref search.Ref) (item record.Item, found bool, err error) {
	if ref.Payload != "" {
		return s.decodeItem(ref), true, nil
	}
	items := s.parseFile(ref.Path)
	index, found := slices.BinarySearchFunc(items, ref.Line, func(it record.Item, line int) int { return it.Line - line })
	if !found || items[index].ID != ref.ID {
		index = slices.IndexFunc(items, func(it record.Item) bool { return it.ID == ref.ID })
	}
	if index < 0 {
		return record.Item{}, false, nil
	}
	item, err = s.Relate(ctx, items[index])
	return item, err == nil, err
}

// LoadItems returns the items at refs, except those that were deleted.
func (s *Snapshot) LoadItems(ctx context.Context, refs []search.Ref) ([]record.Item, error) {
	s.preload(refs)
	items := make([]record.Item, 0, len(refs))
	for _, ref := range refs {
		item, found, err := s.LoadItem(ctx, ref)
		if err != nil {
			return nil, err
		}
		if found {
			items = append(items, item)
		}
	}
	return items, nil
}

// LoadFileItems returns the items of the base's file name, in file order.
func (s *Snapshot) LoadFileItems(ctx context.Context, name string) ([]record.Item, error) {
	items := slices.Clone(s.parseFile(name))
	for i, item := range items {
		var err error
		if items[i], err = s.Relate(ctx, item); err != nil {
			return nil, err
		}
	}
	return items, nil
}
