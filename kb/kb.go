// Package kb opens a project's memory, and holds the one path that every write takes:
// plan it in a [Tx], scan it for secrets, and commit it under the lock.
//
// Each operation is a package below this one. The terminal UI, the command line and
// the MCP server all call those packages, so they check for duplicates and secrets alike.
package kb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/config"
	"github.com/lore/lore/kb/internal/discover"
	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/record"
)

// ErrNoBase reports that a project lacks the base or the records that an operation needs.
var ErrNoBase = errors.New("no knowledge base")

// A Base is an open project. It is safe for concurrent use, and any number of processes may share its files.
type Base struct {
	Dir    *store.Dir
	Finder *discover.Finder
	Git    git.Repo

	CheckRules []CheckRule

	options Options
	// isInDataDirectory disables discovery and the read-only sources, whose files and history include every project's private notes.
	isInDataDirectory bool
	personal          personalBases
	// These are set only for a personal base.
	scope   record.Scope
	project *Base // that opened it
	mount   *catalog.Catalog

	start     string // the directory in which it was opened, from the root
	catalog   *catalog.Catalog
	matchMemo match.OutputCache
	config    atomic.Pointer[config.Config]

	refreshing          sync.Mutex
	writeCount          atomic.Int64 // by this process
	refreshedWriteCount atomic.Int64 // how many of them the catalog is known to have seen; -1 before any refresh
	hasUnreportedChange atomic.Bool  // the catalog has changed since Refresh last said so
}

// Options adjust Open. The zero value suits a program.
type Options struct {
	// Now replaces the system clock, for tests.
	Now func() time.Time
	// Models is the directory of models, usually [search.ResolveModelDirectory]. Without it, matching is lexical.
	Models string
	// PersonalDirectory holds the personal bases, and is usually [personal.ResolveDirectory]. Without it, there are no personal notes.
	PersonalDirectory string
	// CheckRules are the rules that "lore check" applies in addition to its own.
	CheckRules []CheckRule
}

// Open finds the project that dir is in: the nearest directory at or above it with a base,
// never above git's top level; or else the nearest with a directory such as docs/adr; or
// else git's top level. A project without a base opens too, so that a base can be started there.
func Open(start string, options Options) (*Base, error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	if info, err := os.Stat(start); err != nil {
		return nil, fmt.Errorf("cannot open %s: %w; name a directory of the project", start, store.UnwrapPathError(err))
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s is not a directory; name a directory of the project", start)
	}
	first, err := store.Open(start)
	if err != nil {
		return nil, err
	}
	dir, err := findRoot(first)
	if err != nil {
		return nil, err
	}
	below, err := filepath.Rel(dir.Root(), first.Root())
	if err != nil {
		return nil, err
	}
	b := newBase(dir, filepath.ToSlash(below), options, false)
	return b, b.loadConfig()
}

func newBase(dir *store.Dir, start string, options Options, isPersonal bool) *Base {
	b := &Base{Dir: dir, Finder: discover.New(dir), Git: git.NewRepo(dir.Root()), start: start, options: options}
	b.CheckRules, b.personal.byRoot = options.CheckRules, map[string]*Base{}
	dataDirectory, _ := filepath.EvalSymlinks(options.PersonalDirectory) // it need not exist
	definitions := sources
	if b.isInDataDirectory = isPersonal || dir.Root() == dataDirectory; b.isInDataDirectory {
		definitions = nil
	}
	b.catalog = catalog.New(dir, b.start, definitions, dataDirectory) // a repository of dotfiles may contain it
	dir.SetCallbacks(newStoreCallbacks(b.Git, b.purgeCaches))
	b.refreshedWriteCount.Store(-1)
	b.catalog.UseModels(options.Models)
	return b
}

func (b *Base) purgeCaches(ctx context.Context) error {
	if b.mount != nil {
		return errors.Join(b.catalog.Purge(ctx), b.mount.Purge(ctx))
	}
	return b.catalog.Purge(ctx)
}

func (b *Base) loadConfig() error {
	if _, err := b.Dir.Resolve(record.BaseDir); isBadLink(err) {
		return fmt.Errorf("%s %w; move the directory itself into the project", record.BaseDir, store.UnwrapPathError(err))
	}
	c, err := config.Load(b.Dir)
	if err == nil {
		b.config.Store(&c)
		b.catalog.Configure(&c)
	}
	return err
}

// OpenedAtRoot reports whether the project was opened in its root, and not in a directory below.
func (b *Base) OpenedAtRoot() bool { return b.start == "." }

// Config returns lore.toml as of the last refresh.
func (b *Base) Config() config.Config { return *b.config.Load() }

// Now returns the clock's time in the base's zone.
func (b *Base) Now() time.Time { return b.options.Now().In(b.Config().Zone) }

// HasBase reports whether knowledge-base/ exists.
func (b *Base) HasBase() bool { return hasBase(b.Dir) }

// HasMemory reports whether there is anything to read: a base, or decision records kept elsewhere.
func (b *Base) HasMemory() bool {
	return b.HasBase() || !b.isInDataDirectory && b.Finder.Any(context.Background())
}

func (b *Base) newNoBaseError() error {
	if err := b.checkSparseExclusion(context.Background(), record.BaseDir, record.BaseDir); errors.Is(err, errSparseExcluded) {
		return fmt.Errorf("%w: %w", ErrNoBase, err)
	}
	return fmt.Errorf(`%w in %s; run "lore init" to start one, or "lore demo" to look around a sample`, ErrNoBase, b.Dir.Root())
}

// Refresh syncs the index with the files, and reports whether its content has changed since the last call.
// Reads do not wait for it: during the first build they find nothing.
func (b *Base) Refresh(ctx context.Context, progress func(done, total int)) (changed bool, err error) {
	if err := b.Recover(ctx); err != nil && !b.HasPersonalNotes(ctx) {
		return false, err
	}
	first := b.refreshedWriteCount.CompareAndSwap(-1, 0)
	if err := b.refresh(ctx, progress); err != nil {
		if first {
			b.refreshedWriteCount.Store(-1)
		}
		return false, err
	}
	return b.hasUnreportedChange.Swap(false), nil
}

// Recover finishes an interrupted write before files are read directly. It returns ErrNoBase if there is nothing to read.
func (b *Base) Recover(ctx context.Context) error {
	if !b.HasMemory() {
		return b.newNoBaseError()
	}
	// Reads continue if recovery fails; the next write reports the error.
	_ = b.Dir.Recover(ctx)
	return nil
}

// recoverAndRefresh returns ErrNoBase if there is nothing to read, in the project or in a personal base.
func (b *Base) recoverAndRefresh(ctx context.Context) error {
	if err := b.Recover(ctx); err != nil && !b.HasPersonalNotes(ctx) {
		return err
	}
	return b.refresh(ctx, nil)
}

func (b *Base) refresh(ctx context.Context, progress func(done, total int)) error {
	b.refreshing.Lock()
	defer b.refreshing.Unlock()
	if err := b.loadConfig(); err != nil {
		return err
	}
	writeCount := b.writeCount.Load()
	hasPersonalChanged := b.refreshPersonal(ctx)
	changed, err := b.refreshCatalog(ctx, progress)
	if changed || hasPersonalChanged {
		b.hasUnreportedChange.Store(true)
	}
	if err == nil {
		b.refreshedWriteCount.Store(writeCount)
	}
	return err
}

func (b *Base) refreshCatalog(ctx context.Context, progress func(done, total int)) (changed bool, err error) {
	if len(b.listMounted()) > 0 && !b.catalog.IsIndexed() && !b.HasMemory() {
		return false, ctx.Err() // reading personal notes creates no cache in a project without a base
	}
	var records discover.Records
	if !b.isInDataDirectory {
		records = b.Finder.Find(ctx, b.Config().DecisionDirectories)
	}
	if err := ctx.Err(); err != nil { // a cancelled scan would make records seem deleted
		return false, err
	}
	return b.catalog.Refresh(ctx, &records, progress)
}

// Close releases the caches.
func (b *Base) Close() (err error) {
	b.personal.mu.Lock()
	defer b.personal.mu.Unlock()
	for _, opened := range b.personal.byRoot {
		err = errors.Join(err, opened.Close(), opened.mount.Close())
	}
	return errors.Join(err, b.catalog.Close())
}

// Root returns the project's absolute path. Items' paths start from it.
func (b *Base) Root() string { return b.Dir.Root() }

// Warnings returns a problem for each file that the last refresh had to skip.
func (b *Base) Warnings() []record.Problem {
	b.personal.mu.Lock()
	defer b.personal.mu.Unlock()
	return slices.Concat(b.catalog.Snapshot().Skipped(), b.personal.problems)
}

// ListWatchedDirectories returns the absolute paths of the directories in which a change calls for a Refresh.
func (b *Base) ListWatchedDirectories() []string {
	names := []string{".", record.BaseDir, record.LogDir, record.DecisionDir, record.StateDir, record.ArchiveDir}
	names = append(names, b.Records().Directories...)
	for _, file := range b.catalog.Snapshot().Files() {
		if directory := path.Dir(file.Path); directory != names[len(names)-1] {
			names = append(names, directory)
		}
	}
	slices.Sort(names)
	var dirs []string
	for _, name := range slices.Compact(names) {
		if dir, err := b.Dir.Resolve(name); err == nil && b.Dir.Exists(name) {
			dirs = append(dirs, dir)
		}
	}
	for _, mounted := range b.listMounted() {
		dirs = append(dirs, mounted.ListWatchedDirectories()...)
	}
	return dirs
}

// Records returns the decision records outside the base, as of the last refresh.
func (b *Base) Records() *discover.Records { return b.catalog.Snapshot().Records() }
