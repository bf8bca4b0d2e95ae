// Package cache synchronises an index with a set of files, in a store that processes share and that may be corrupted or deleted
// at any time.
//
// A Cache reflects its own last Sync, whatever other processes write. If a blob that it needs is missing or corrupt, it repeats
// that Sync and runs the read inside the same transaction.
package cache

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/lore/lore/search/internal/blobs"
	"github.com/lore/lore/search/internal/segment"
)

// A File is a unit of change detection: a key, and metadata that differs whenever its content does.
type File struct {
	Path                      string
	Size, ModTime, ChangeTime int64  // times in Unix nanoseconds, or 0; Size also balances the workers
	Version                   string // identifies whatever else the documents depend on
}

// A Loader returns the documents of the unit at path, and a checksum of its content. It is called concurrently.
// After an error the unit counts as absent until the next Sync.
type Loader func(path string) (documents []segment.Document, checksum uint64, err error)

// Options configure a Cache.
type Options struct {
	// Version invalidates a store that was built under another one.
	Version string
	// EraseRemoved rewrites a segment as soon as one of its documents is removed, instead of once most of them are.
	EraseRemoved bool
}

// A request is the arguments of a Sync.
type request struct {
	files    []File // sorted by path
	load     Loader
	progress func(done, total int)
}

// A Cache is safe for concurrent use.
type Cache struct {
	options        Options
	current        atomic.Pointer[snapshot] // nil before the first Sync
	stored         atomic.Pointer[snapshot] // what Preload found in the store
	storedReadable atomic.Bool              // reads may use stored before the first Sync

	lock     chan struct{} // a cancellable mutex for the fields below
	store    *blobs.Disposable
	last     request
	reported *manifest // as of the last Sync
}

// New returns a Cache that is stored at path, or in memory if path is "". It opens nothing yet.
func New(path string, options Options) *Cache {
	options.Version = segment.Format + "/" + options.Version
	return &Cache{options: options, lock: make(chan struct{}, 1), store: blobs.NewDisposable(path), reported: &manifest{}}
}

func (c *Cache) withLock(ctx context.Context, work func() error) error {
	select {
	case c.lock <- struct{}{}:
		defer func() { <-c.lock }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Close releases the store. Using the Cache afterwards opens it again.
func (c *Cache) Close() error { return c.withLock(context.Background(), c.store.Close) }

// Preload loads the manifest and the segment headers, so that the caller can list the files concurrently.
func (c *Cache) Preload(ctx context.Context) {
	_ = c.withLock(ctx, func() error { // Sync encounters the same error and handles it
		if c.current.Load() != nil {
			return nil
		}
		return c.store.Run(ctx, func(store blobs.Store) error {
			return store.View(ctx, func(tx blobs.Reader) error {
				m, err := loadManifest(tx, c.options.Version, c.reported)
				if err != nil {
					return err
				}
				s := &snapshot{store: store, manifest: m}
				if _, err = s.load(tx); err == nil {
					c.stored.Store(s)
				}
				return err
			})
		})
	})
}

// UseStored makes reads before the first Sync answer from whatever the store holds, however stale.
func (c *Cache) UseStored(ctx context.Context) {
	c.Preload(ctx)
	c.storedReadable.Store(true)
}

// getLatestSnapshot returns the most recently loaded snapshot, or nil.
func (c *Cache) getLatestSnapshot() *snapshot { return cmp.Or(c.current.Load(), c.stored.Load()) }

// Sync loads the files that changed, and reports whether the content differs from that after the previous Sync.
func (c *Cache) Sync(ctx context.Context, files []File, load Loader, progress func(done, total int)) (changed bool, err error) {
	files = slices.Clone(files)
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	files = slices.CompactFunc(files, func(a, b File) bool { return a.Path == b.Path })
	err = c.withLock(ctx, func() error {
		err := c.store.Run(ctx, func(store blobs.Store) error { return c.sync(ctx, store, request{files, load, progress}) })
		if err != nil {
			return err
		}
		now := c.current.Load().manifest
		changed = !now.hasSameContent(c.reported)
		c.last, c.reported = request{files: files, load: load}, now
		c.stored.Store(nil)
		return nil
	})
	return changed, err
}

// sync takes the store's write lock only if there is something to write.
func (c *Cache) sync(ctx context.Context, store blobs.Store, r request) error {
	stored := c.reported
	if s := c.stored.Load(); s != nil {
		stored = s.manifest
	}
	err := store.View(ctx, func(tx blobs.Reader) (err error) {
		stored, err = loadManifest(tx, c.options.Version, stored)
		return err
	})
	if err != nil {
		return err
	}
	if stored.isUpToDate(r.files) {
		c.current.Store(c.getLatestSnapshot().derive(store, stored))
		return nil
	}
	return c.write(ctx, store, r, stored, nil)
}

// write updates the store and, unless read is nil, runs read inside the same transaction.
func (c *Cache) write(ctx context.Context, store blobs.Store, r request, cached *manifest, read func(*reader) error) error {
	var next *snapshot
	err := store.Update(ctx, func(tx blobs.Writer) error {
		m, err := loadManifest(tx, c.options.Version, cached)
		if err != nil {
			return err
		}
		if m, err = r.apply(ctx, tx, m, c.options); err != nil {
			return err
		}
		if next = c.getLatestSnapshot().derive(store, m); read == nil {
			return nil
		}
		return next.read(tx, read)
	})
	if err == nil {
		c.current.Store(next)
	}
	return err
}

// read runs read on the index as of the last Sync, which is empty before the
// first. It may run it more than once, and does not wait for a Sync in progress.
func (c *Cache) read(ctx context.Context, read func(*reader) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s := c.current.Load()
	synced := s != nil
	if !synced && c.storedReadable.Load() {
		s = c.stored.Load()
	}
	if s == nil {
		s = s.derive(&blobs.Memory{}, &manifest{})
	}
	err := s.store.View(ctx, func(tx blobs.Reader) error { return s.read(tx, read) })
	if err == nil || ctx.Err() != nil || !synced {
		return err
	}
	return c.withLock(ctx, func() error {
		return c.store.Run(ctx, func(store blobs.Store) error { return c.write(ctx, store, c.last, c.reported, read) })
	})
}

// Purge removes all indexed text from the disk and from memory.
func (c *Cache) Purge(ctx context.Context) error {
	return c.withLock(ctx, func() error {
		c.current.Store(nil)
		c.stored.Store(nil)
		c.last, c.reported = request{}, &manifest{}
		return c.store.Erase(ctx)
	})
}
