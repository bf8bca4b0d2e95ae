package catalog

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/lore/lore/kb/internal/source"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// A sourceShard keeps the index of one read-only source up to date. Only a read that needs the source syncs it.
type sourceShard struct {
	source.Definition
	source source.Source
	shard  func() *search.Shard

	syncs singleflight.Group
	// The progress of the running sync, in units.
	done, total atomic.Int64
	last        atomic.Pointer[syncResult] // nil until a sync has succeeded
}

// isAvailable is false for a source that reports that it has no data yet. A read skips it without opening its shard.
func (s *sourceShard) isAvailable() bool {
	optional, ok := s.source.(interface{ IsAvailable() bool })
	return !ok || optional.IsAvailable()
}

// A syncResult describes a finished sync.
type syncResult struct {
	time    time.Time
	warning error // why items are missing; the others answer all the same
	// reverts maps an item's id to the ids of the items that revert it.
	reverts map[string][]string
}

// progressInterval is how often a waiting read is told how far a sync is.
const progressInterval = 100 * time.Millisecond

// startSync joins the running sync of s, or starts one. A sync outlives the read that
// started it, or each keystroke in the UI would restart a long first build.
func (c *Catalog) startSync(s *sourceShard) <-chan singleflight.Result {
	return s.syncs.DoChan("", func() (any, error) {
		c.syncing.RLock()
		defer c.syncing.RUnlock()
		return nil, s.sync(c.syncContext, c.config.Load().Secrets.Allow)
	})
}

// awaitSyncs syncs sources concurrently. progress may be nil.
func (c *Catalog) awaitSyncs(ctx context.Context, sources []*sourceShard, progress func(step string, done, total int)) error {
	results := make([]<-chan singleflight.Result, len(sources))
	for i, s := range sources {
		results[i] = c.startSync(s)
	}
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	for i := 0; i < len(sources); {
		select {
		case result := <-results[i]:
			if i++; result.Err != nil {
				return result.Err
			}
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
			if s := sources[i]; progress != nil {
				progress(s.Traits.Label+"s", int(s.done.Load()), int(s.total.Load()))
			}
		}
	}
	return nil
}

func (s *sourceShard) sync(ctx context.Context, allowed []string) error {
	var preloading sync.WaitGroup
	preloading.Go(func() { s.shard().Preload(ctx) })
	units, warning := s.source.ListUnits(ctx)
	preloading.Wait()
	if err := ctx.Err(); err != nil { // a listing that was cut short would make units seem deleted
		return err
	}
	for i := range units {
		units[i].Version += strings.Join(allowed, "")
	}
	var loadFailure atomic.Pointer[error]
	load := func(key string) ([]search.Document, uint64, error) {
		items, err := s.source.LoadItems(ctx, key)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			loadFailure.Store(&err)
		}
		documents, checksum := make([]search.Document, len(items)), crc32.NewIEEE()
		for i, item := range items {
			d := encodeItem(s.Complete(item, allowed))
			documents[i] = d
			fmt.Fprint(checksum, d.ID, d.Line, d.Date, d.Time, d.Title, d.Body, d.Payload)
		}
		return documents, uint64(checksum.Sum32()), err
	}
	_, err := s.shard().Sync(ctx, units, load, func(done, total int) {
		s.done.Store(int64(done))
		s.total.Store(int64(total))
	})
	if err != nil {
		return err
	}
	if failure := loadFailure.Load(); failure != nil && warning == nil {
		warning = fmt.Errorf("some %ss are missing: %w", s.Traits.Label, *failure)
	}
	return s.recordSync(ctx, warning)
}

func (s *sourceShard) recordSync(ctx context.Context, warning error) error {
	tags, err := search.Index{Shards: []*search.Shard{s.shard()}}.Tags(ctx, tagReverts)
	if err != nil {
		return err
	}
	result := &syncResult{time: time.Now(), warning: warning, reverts: map[string][]string{}}
	for _, tag := range tags {
		reverted, by, _ := strings.Cut(strings.TrimPrefix(tag.Key, tagReverts), "\t")
		result.reverts[reverted] = append(result.reverts[reverted], by)
	}
	s.last.Store(result)
	return nil
}

// maxRevertDepth limits the recursion of revert resolution.
const maxRevertDepth = 8

// findActiveRevert returns the id of an item that reverts the one with id and is not itself reverted, or "".
func (r *syncResult) findActiveRevert(id string, depth int) string {
	for _, by := range r.reverts[id] {
		if depth > 0 && r.findActiveRevert(by, depth-1) == "" {
			return by
		}
	}
	return ""
}

// markIfReverted makes a reverted item superseded by its revert.
func (s *sourceShard) markIfReverted(item record.Item) record.Item {
	if last := s.last.Load(); last != nil {
		if by := last.findActiveRevert(item.ID, maxRevertDepth); by != "" {
			item.Status, item.StatusText, item.SupersededBy = record.StatusSuperseded, record.Reverted, []string{by}
		}
	}
	return item
}
