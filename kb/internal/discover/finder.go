package discover

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"os"
	"path"
	"slices"
	"sync"

	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/parallel"
	"github.com/lore/lore/kb/internal/store"
)

const (
	cacheName = "cache/records"
	// cacheVersion must be incremented whenever the same files would produce different entries.
	cacheVersion = 5
	// defaultCheckLimit is the number of entries, shallowest first, whose metadata every command checks.
	defaultCheckLimit = 2500
)

// A Finder finds the records of one project. It is safe for concurrent use.
type Finder struct {
	dir        *store.Dir
	checkLimit int

	mu    sync.Mutex
	cache scanResult
}

// A scanResult is the outcome of a scan. It is cached between commands.
type scanResult struct {
	Key      string // identifies every input other than the project's files
	GitIndex fileMetadata
	Entries  []entry // in breadth-first order
	Records  Records
}

// New returns the Finder of the project at dir. It does no I/O.
func New(dir *store.Dir) *Finder { return &Finder{dir: dir, checkLimit: defaultCheckLimit} }

// Find returns the project's records. settings is decision_folders from lore.toml.
//
// In a large project it checks only the upper directories and those of known records for changes,
// unless git's index has changed. A record in a new, deep directory may thus be missed until it is added to git.
func (f *Finder) Find(ctx context.Context, settings []string) Records {
	return f.findRecords(ctx, settings, false)
}

// FindAll is like Find, but always scans the whole project.
func (f *Finder) FindAll(ctx context.Context, settings []string) Records {
	return f.findRecords(ctx, settings, true)
}

// Any reports whether a project without settings has a record or a record directory.
func (f *Finder) Any(ctx context.Context) bool {
	return ReadDeclared(f.dir, nil).Any() || f.Find(ctx, nil).Any()
}

func (f *Finder) findRecords(ctx context.Context, settings []string, needsScan bool) Records {
	f.mu.Lock()
	defer f.mu.Unlock()
	repo := git.NewRepo(f.dir.Root())
	s := &scanner{root: f.dir.Root(), repo: repo, inGit: repo.Exists(), declared: ReadDeclared(f.dir, settings)}
	excludes, _ := os.ReadFile(repo.GetGitPath("info/exclude"))
	key := fmt.Sprintf("%d %t %x %q", cacheVersion, s.inGit, hashBytes(excludes), [][]string{settings, s.declared.Directories})
	if f.cache.Key != key {
		f.cache = f.loadCache(key)
	}
	result := scanResult{Key: key, GitIndex: readMetadata(repo.GetGitPath("index")), Records: f.cache.Records}
	indexChanged := result.GitIndex != f.cache.GitIndex
	var contentChanged bool
	result.Entries, contentChanged = f.refreshEntries(s, indexChanged)
	// "git add --force" can make a private file public, and changes only the index.
	if needsScan || contentChanged || len(result.Entries) == 0 || indexChanged && len(result.Records.Private) > 0 {
		var err error
		if result.Entries, result.Records, err = s.scanProject(ctx, result.Entries); err != nil {
			return result.Records // an incomplete scan is not cached
		}
	}
	if indexChanged || !slices.Equal(result.Entries, f.cache.Entries) || !slices.Equal(result.Records.Private, f.cache.Records.Private) {
		f.cache = result
		f.saveCache(s.inGit)
	}
	return result.Records
}

// refreshEntries returns the cached entries, rereading those whose metadata has changed, and reports whether
// the content of any has changed too. Unless checkAll is set, it skips deep entries outside the record directories.
func (f *Finder) refreshEntries(s *scanner, checkAll bool) (entries []entry, contentChanged bool) {
	recordDirectories := map[string]bool{}
	for _, directory := range f.cache.Records.Directories {
		recordDirectories[directory] = true
	}
	for _, file := range f.cache.Records.Files {
		recordDirectories[decision.ResolveDirectory(file)] = true
	}
	entries = slices.Clone(f.cache.Entries)
	parallel.ForEach(len(entries), func(i int) {
		e := entries[i]
		if (checkAll || i < f.checkLimit || recordDirectories[e.Path] || recordDirectories[path.Dir(e.Path)]) && !s.isCurrent(e) {
			entries[i], _ = s.readEntry(e)
		}
	})
	hasSameContent := func(a, b entry) bool { return a.Hash == b.Hash && a.Likeness == b.Likeness }
	return entries, !slices.EqualFunc(entries, f.cache.Entries, hasSameContent)
}

// loadCache returns the stored result if it has key. A missing, corrupt or outdated cache yields the zero value.
func (f *Finder) loadCache(key string) scanResult {
	var result scanResult
	data, _ := f.dir.ReadLocal(cacheName)
	if gob.NewDecoder(bytes.NewReader(data)).Decode(&result) != nil || result.Key != key {
		return scanResult{}
	}
	return result
}

// saveCache stores the last result. It creates no file in a project without records, unless that is a large repository.
func (f *Finder) saveCache(inGit bool) {
	if f.cache.Records.Any() || inGit && len(f.cache.Entries) > f.checkLimit || f.dir.Exists(store.LocalDir) {
		var data bytes.Buffer
		_ = gob.NewEncoder(&data).Encode(f.cache)     // this type always encodes
		_ = f.dir.WriteLocal(cacheName, data.Bytes()) // a read-only checkout is scanned every time
	}
}
