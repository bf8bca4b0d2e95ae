package cache

import (
	"context"
	"slices"

	"github.com/lore/lore/search/internal/segment"
	"github.com/lore/lore/search/internal/wire"
)

// Segments of similar size are merged once there are mergeWidth of them, so a document is rewritten only a few times and most
// merges take milliseconds. A first build creates fewer small segments than that, so it triggers no merge.
const (
	mergeWidth    = 2*maxWorkers + 2
	smallestTier  = 32 << 10
	mergeableSize = maxSegmentBytes / 4
)

// compact drops dead segments, rewrites those that are mostly dead, and merges small ones.
func (u *update) compact(ctx context.Context, eraseRemoved bool) error {
	files, live := map[segment.ID][]*fileRecord{}, map[segment.ID]int64{}
	documents := map[segment.ID]int{}
	for i := range u.next.files {
		f := &u.next.files[i]
		files[f.segment] = append(files[f.segment], f)
		live[f.segment] += f.Size
		documents[f.segment] += f.count
	}
	var groups [][]segment.ID
	tiers := map[int][]segment.ID{}
	for _, s := range u.next.segments {
		switch size := live[s.id]; {
		case len(files[s.id]) == 0 || size < s.size/2 || eraseRemoved && documents[s.id] < s.documents:
			groups = append(groups, []segment.ID{s.id})
		case size < mergeableSize:
			t := computeTier(size)
			if tiers[t] = append(tiers[t], s.id); len(tiers[t]) == mergeWidth {
				groups, tiers[t] = append(groups, tiers[t]), nil
			}
		}
	}
	for _, group := range groups {
		if err := u.merge(ctx, group, files); err != nil {
			return err
		}
	}
	return nil
}

func computeTier(size int64) int {
	t := 0
	for ; size >= smallestTier; size /= mergeWidth {
		t++
	}
	return t
}

// merge replaces segments by one that holds their live documents. It analyses
// the stored text again, so there is one way to build a segment and no file is read.
func (u *update) merge(ctx context.Context, ids []segment.ID, files map[segment.ID][]*fileRecord) error {
	var records []*fileRecord
	for _, id := range ids {
		records = append(records, files[id]...)
	}
	if err := u.build(ctx, records, u.newStoredSupplier()); err != nil {
		return err
	}
	for _, id := range ids {
		if err := id.Delete(u.store); err != nil {
			return err
		}
	}
	u.next.segments = slices.DeleteFunc(u.next.segments, func(s segmentInfo) bool { return slices.Contains(ids, s.id) })
	return nil
}

// newStoredSupplier returns the supplier for files whose documents are in the cache.
func (u *update) newStoredSupplier() documentSupplier {
	shelf := segment.DocumentReader{Store: u.store}
	loaded := map[segment.ID]*segment.Segment{}
	return func(f *fileRecord) (docs []segment.Document, moved bool, err error) {
		if loaded[f.segment] == nil {
			if loaded[f.segment], err = segment.Load(u.store, f.segment); err != nil {
				return nil, false, err
			}
		}
		if !f.fitsIn(loaded[f.segment]) {
			return nil, false, wire.ErrMalformed
		}
		docs = make([]segment.Document, f.count)
		for i := range docs {
			if docs[i], err = shelf.Document(loaded[f.segment], f.first+i); err != nil {
				return nil, false, err
			}
		}
		return docs, true, nil
	}
}

func (r fileRecord) fitsIn(s *segment.Segment) bool { return s != nil && r.count <= s.Len()-r.first }
