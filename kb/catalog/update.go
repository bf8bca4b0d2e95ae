package catalog

import (
	"context"

	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// IndexOptions say how to bring the caches up to date.
type IndexOptions struct {
	Background  bool // use one processor, and leave the others to the user
	LexicalOnly bool // leave the vectors for later
	// Progress is told how far a step is, such as "commits" or "vectors of comments". It may be nil.
	Progress func(step string, done, total int)
}

// IndexStats says what the caches hold.
type IndexStats struct {
	Items          int                  `json:"items"` // of the base and the personal bases
	Commits        int                  `json:"commits"`
	Sources        map[record.Layer]int `json:"sources"` // the indexed items of each read-only source
	PendingVectors int                  `json:"waiting"` // passages that still lack a vector; 0 without models
}

// UpdateVectors embeds every passage of the snapshot that lacks a vector, unless o says otherwise, and counts the items.
func (s *Snapshot) UpdateVectors(ctx context.Context, o IndexOptions) (indexed IndexStats, err error) {
	indexed.Sources = map[record.Layer]int{}
	for i, shard := range s.index().Shards {
		count, _, err := search.Index{Shards: []*search.Shard{shard}}.Frequencies(ctx, nil)
		if err != nil {
			return indexed, err
		}
		label := "item"
		if i == 0 || i > len(s.sources) {
			indexed.Items += count
		} else {
			label, indexed.Sources[s.sources[i-1].Layer] = s.sources[i-1].Traits.Label, count
		}
		pending, err := s.embedShard(ctx, shard, "vectors of "+label+"s", o)
		if indexed.PendingVectors += pending; err != nil {
			return indexed, err
		}
	}
	return indexed, nil
}

func (s *Snapshot) embedShard(ctx context.Context, shard *search.Shard, step string, o IndexOptions) (pending int, err error) {
	if o.LexicalOnly || s.catalog.Models() == nil {
		return 0, nil
	}
	s.catalog.embedding.Lock()
	defer s.catalog.embedding.Unlock()
	embedding := search.EmbedOptions{Background: o.Background}
	if o.Progress != nil {
		embedding.Progress = func(done, total int) { o.Progress(step, done, total) }
	}
	if err := shard.Embed(ctx, search.AsInference(s.catalog.Models()), embedding); err != nil {
		return 0, err
	}
	return shard.CountPending(ctx)
}
