package catalog

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/lore/lore/kb/internal/discover"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// A Snapshot queries the base, and any personal bases and read-only sources that it was asked to include, as one collection.
// It reflects the refresh that preceded it, or a later one. It is safe for concurrent use.
type Snapshot struct {
	catalog *Catalog
	sources []*sourceShard
	mounts  []*Catalog // of personal bases
}

// Snapshot returns a snapshot of the base alone.
func (c *Catalog) Snapshot() *Snapshot { return &Snapshot{catalog: c} }

// ExcludeSources returns s without its read-only sources.
func (s *Snapshot) ExcludeSources() *Snapshot { return s.catalog.Snapshot().IncludePersonal(s.mounts) }

// A Scope says which read-only sources a Snapshot includes, and how current they must be.
type Scope struct {
	Layers         []record.Layer // those of the base are ignored, since it is always included
	IsBaseOptional bool           // a repository with commits needs no base; implied by Layers
	Freshness      Freshness
	Progress       func(step string, done, total int) // of a sync that takes long; may be nil
}

// Freshness trades the currency of a read-only source for latency.
type Freshness int

// The degrees of freshness.
const (
	Current Freshness = iota // sync now
	Recent                   // use this process's last sync, and renew it in the background; for keystrokes
	Cached                   // use whatever any process has indexed, and never sync; for hooks, so it omits untrusted sources
)

// recentSyncAge is the age at which a Recent read starts a new sync.
const recentSyncAge = 3 * time.Second

// Include returns a snapshot of the base and of the sources in scope.
func (s *Snapshot) Include(ctx context.Context, scope Scope) (*Snapshot, error) {
	c := s.catalog
	included := s.ExcludeSources()
	var stale []*sourceShard
	for _, source := range c.sources {
		if !slices.Contains(scope.Layers, source.Layer) || scope.Freshness == Cached && source.Traits.Untrusted || !source.isAvailable() {
			continue
		}
		included.sources = append(included.sources, source)
		switch last := source.last.Load(); {
		case scope.Freshness == Cached:
			source.shard().UseStored(ctx)
			_ = source.recordSync(ctx, nil) // an unreadable cache answers as an empty one
		case scope.Freshness == Current || last == nil:
			stale = append(stale, source)
		case time.Since(last.time) > recentSyncAge:
			c.startSync(source)
		}
	}
	return included, c.awaitSyncs(ctx, stale, scope.Progress)
}

// listSourceLayers returns the layers of all read-only sources.
func (s *Snapshot) listSourceLayers() (layers []record.Layer) {
	for _, source := range s.catalog.sources {
		layers = append(layers, source.Layer)
	}
	return layers
}

// FindRequestedLayers returns the read-only layers that a filter, or an "in:" operator in query, names.
func (s *Snapshot) FindRequestedLayers(f Filter, query string) (layers []record.Layer) {
	names := []string{string(f.Layer)}
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		if name, found := strings.CutPrefix(word, tagLayer); found {
			names = append(names, name)
		}
	}
	for _, name := range names {
		if layer, _ := s.parseLayer(name); s.catalog.findSource(layer) != nil {
			layers = append(layers, layer)
		}
	}
	return layers
}

// DescribeGaps says, in sentences, what the included sources are missing. It is usually "".
func (s *Snapshot) DescribeGaps() (gaps string) {
	for _, source := range s.sources {
		if last := source.last.Load(); last != nil && last.warning != nil {
			gaps = plaintext.JoinNonEmpty(" ", gaps, language.FormatSentence(last.warning.Error()))
		}
	}
	return gaps
}

// index returns the lexical index of the snapshot.
func (s *Snapshot) index() search.Index {
	openBaseShard := s.catalog.baseShard
	if !s.catalog.IsIndexed() {
		openBaseShard = s.catalog.emptyShard
	}
	shards := []*search.Shard{openBaseShard()}
	for _, source := range s.sources {
		shards = append(shards, source.shard())
	}
	for _, mount := range s.mounts {
		shards = append(shards, mount.baseShard())
	}
	return search.Index{Shards: shards}
}

// Files returns the base's files, sorted by path. The caller must not change the slice.
func (s *Snapshot) Files() []File { return s.catalog.scan.Load().files }

// Records says which documents outside the base are decision records.
func (s *Snapshot) Records() *discover.Records { return s.catalog.scan.Load().records }

// Skipped returns a warning for each file of the base that could not be read.
func (s *Snapshot) Skipped() []record.Problem { return s.catalog.scan.Load().skipped }

// ResolveCase returns the path of an existing file whose name differs from name
// only in case, such as context.md, or else name.
func (s *Snapshot) ResolveCase(name string) string {
	found := name
	for _, file := range s.Files() {
		if file.Path == name {
			return name
		}
		if len(file.Path) == len(name) && strings.EqualFold(file.Path, name) {
			found = file.Path
		}
	}
	return found
}
