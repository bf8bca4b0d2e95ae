// Package catalog indexes a project's items and answers queries about them.
//
// The base has one shard of the search index, and each read-only source has its own, so a write never reads history or
// scans the repository. An item of the base is always parsed from its file; the index only says where it is.
package catalog

import (
	"context"
	"errors"
	"hash/crc32"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lore/lore/kb/internal/config"
	"github.com/lore/lore/kb/internal/discover"
	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/githistory"
	"github.com/lore/lore/kb/internal/source"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// cacheVersion changes whenever the same input would give other documents.
const cacheVersion = "10"

// A Catalog owns the index of one project. It is safe for concurrent use.
type Catalog struct {
	dir       *store.Dir
	start     string // the directory in which lore was started, from the root
	config    atomic.Pointer[config.Config]
	baseShard func() *search.Shard
	// emptyShard stands in for baseShard until the first Refresh, so that a read creates no cache where there is no base.
	emptyShard func() *search.Shard
	isIndexed  atomic.Bool
	sources    []*sourceShard
	scan       atomic.Pointer[baseScan]
	memo       atomic.Pointer[memo]

	// These are set only for a mount.
	scope      record.Scope
	pathPrefix string

	// Each sync of a source holds syncing for reading, so that Purge and Close can wait for all of them.
	syncing     sync.RWMutex
	syncContext context.Context
	cancelSyncs context.CancelFunc

	mu         sync.Mutex
	openShards []*search.Shard

	modelDirectory  string
	modelsRequested atomic.Bool // Models has been called
	embedding       sync.Mutex  // held while vectors are computed
}

// A baseScan is the result of listing the base's files.
type baseScan struct {
	records *discover.Records
	files   []File
	skipped []record.Problem
}

// New returns the catalog of the project in dir, for a user who works in its directory start. It opens no file until it is used.
// No source reads the files in excludedDirectory, an absolute path or "".
func New(dir *store.Dir, start string, definitions []source.Definition, excludedDirectory string) *Catalog {
	excluded, err := filepath.Rel(dir.Root(), excludedDirectory)
	excluded = filepath.ToSlash(excluded)
	c := &Catalog{dir: dir, start: start}
	c.syncContext, c.cancelSyncs = context.WithCancel(context.Background())
	c.scan.Store(&baseScan{records: &discover.Records{}})
	c.resetMemo()
	c.baseShard = c.openLazily("cache/index.db", search.ShardOptions{Version: cacheVersion})
	c.emptyShard = c.openLazily("", search.ShardOptions{})
	environment := source.Environment{
		Dir: dir, Git: git.NewRepo(dir.Root()),
		GetZone: func() *time.Location { return c.config.Load().Zone },
		ListFiles: source.NewFileLister(git.NewRepo(dir.Root()), func(name string) bool {
			return record.IsWithin(name, record.BaseDir) || err == nil && record.IsWithin(name, excluded) ||
				c.Snapshot().Records().IsRecordOrTemplate(name)
		}),
	}
	for _, d := range definitions {
		options := search.ShardOptions{Version: cacheVersion + "/" + d.Version, EraseRemoved: d.EraseRemoved}
		shard := c.openLazily("cache/"+string(d.Layer)+"s.db", options)
		c.sources = append(c.sources, &sourceShard{Definition: d, source: d.New(environment), shard: shard})
	}
	return c
}

// openLazily returns a function that opens the shard in the local file name, or in memory if name is "".
func (c *Catalog) openLazily(name string, options search.ShardOptions) func() *search.Shard {
	return sync.OnceValue(func() *search.Shard {
		var path string
		if name != "" {
			path, _ = c.dir.PrepareLocalPath(name) // with no path, a read-only checkout is indexed in memory
		}
		shard := search.OpenShard(path, options)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.openShards = append(c.openShards, shard)
		return shard
	})
}

// Configure sets the time zone and the allowed secrets by which sources are read. It must precede the first sync.
func (c *Catalog) Configure(settings *config.Config) { c.config.Store(settings) }

func (c *Catalog) findSource(layer record.Layer) *sourceShard {
	if i := slices.IndexFunc(c.sources, func(s *sourceShard) bool { return s.Layer == layer }); i >= 0 {
		return c.sources[i]
	}
	return nil
}

// Purge erases the text of every item from the cache. The next refresh rebuilds it.
func (c *Catalog) Purge(ctx context.Context) error {
	c.syncing.Lock()
	defer c.syncing.Unlock()
	err := c.baseShard().Purge(ctx)
	for _, s := range c.sources {
		s.last.Store(nil)
		err = errors.Join(err, s.shard().Purge(ctx))
	}
	return err
}

// Close cancels any running sync and releases the cache.
func (c *Catalog) Close() (err error) {
	c.cancelSyncs()
	c.syncing.Lock()
	defer c.syncing.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, shard := range c.openShards {
		err = errors.Join(err, shard.Close())
	}
	return err
}

// IsIndexed reports whether Refresh has been called.
func (c *Catalog) IsIndexed() bool { return c.isIndexed.Load() }

// Refresh brings the base's shard up to date with the files, and reports whether its content has changed.
// The caller must not run two at once. progress may be nil.
func (c *Catalog) Refresh(ctx context.Context, records *discover.Records, progress func(done, total int)) (changed bool, err error) {
	c.isIndexed.Store(true)
	var preloading sync.WaitGroup
	defer preloading.Wait()
	preloading.Go(func() { c.baseShard().Preload(ctx) })
	files, skipped := ScanFiles(c.dir, records)
	units := make([]search.File, 0, len(files))
	for _, file := range files {
		if !c.scope.IsPersonal() || file.Role == DayFile || file.Role == DecisionFile {
			file.Path = c.pathPrefix + file.Path
			units = append(units, file.File)
		}
	}
	var mu sync.Mutex
	load := func(name string) ([]search.Document, uint64, error) {
		name = strings.TrimPrefix(name, c.pathPrefix)
		data, err := c.dir.ReadFile(name)
		if err == nil {
			checksum := uint64(crc32.ChecksumIEEE(data))<<32 | uint64(len(data))
			return c.addScopeTags(buildDocuments(name, ClassifyFile(name, records), markdown.Parse(data))), checksum, nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			mu.Lock()
			defer mu.Unlock()
			skipped = append(skipped, NewUnreadableProblem(name, err))
		}
		return nil, 0, err
	}
	changed, err = c.baseShard().Sync(ctx, units, load, progress)
	mu.Lock()
	defer mu.Unlock()
	sorted := slices.SortedFunc(slices.Values(skipped), func(a, b record.Problem) int { return strings.Compare(a.Path, b.Path) })
	c.scan.Store(&baseScan{records, files, slices.Compact(sorted)})
	if changed || err != nil || c.memo.Load().gitState != githistory.StateKey(git.NewRepo(c.dir.Root())) {
		c.resetMemo()
	}
	return changed, err
}
