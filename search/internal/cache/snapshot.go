package cache

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lore/lore/search/internal/blobs"
	"github.com/lore/lore/search/internal/segment"
	"github.com/lore/lore/search/internal/wire"
)

// A snapshot is the index that one manifest describes. Its table is loaded on first use.
type snapshot struct {
	store    blobs.Store
	manifest *manifest

	mu       sync.Mutex
	segments map[segment.ID]*segment.Segment // never changed in place; inherited until the table is loaded
	table    *table
}

// derive returns the snapshot for m, reusing the segments that s has loaded. s may be nil.
func (s *snapshot) derive(store blobs.Store, m *manifest) *snapshot {
	next := &snapshot{store: store, manifest: m}
	if s != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		if next.segments = s.segments; s.manifest == m {
			next.table = s.table
		}
	}
	return next
}

// A Doc is a document's row and its file in one snapshot.
type Doc struct {
	segment.Row
	file int32 // the file's index in the manifest plus one, or 0 if the document is deleted
}

// IsLive reports whether a current file holds the document.
func (d Doc) IsLive() bool { return d.file != 0 }

// A table numbers the documents of all segments consecutively. The numbers depend on the history of the cache, so no result may
// depend on them.
type table struct {
	Docs       []Doc
	Listed     []bool    // by document number: whether it is live and not an outline
	Lengths    []float32 // by document number: the body's length, or NotListed; scoring reads nothing else
	Count      int       // the number of listed documents
	Glossaries []int     // the live documents that define synonyms

	totalLength  int64
	segmentViews []segmentView
	union        atomic.Pointer[union] // the last one that began with this table
}

// NotListed is the length of a deleted document or an outline.
const NotListed = -1

type segmentView struct {
	*segment.Segment
	base      int          // the number of its first document
	shard     int          // which cache of a View holds it
	files     []fileRecord // of that cache
	firstFile int32        // what was added to its documents' file numbers
}

func (s *snapshot) load(store blobs.Reader) (*table, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.table != nil {
		return s.table, nil
	}
	t := &table{}
	segments, bases, total := map[segment.ID]*segment.Segment{}, map[segment.ID]int{}, 0
	for _, e := range s.manifest.segments {
		loaded := s.segments[e.id]
		if loaded == nil {
			var err error
			if loaded, err = segment.Load(store, e.id); err != nil {
				return nil, err
			}
		}
		segments[e.id], bases[e.id] = loaded, total
		t.segmentViews = append(t.segmentViews, segmentView{Segment: loaded, base: total, files: s.manifest.files})
		total += loaded.Len()
	}
	t.Docs = make([]Doc, total)
	for i, f := range s.manifest.files {
		seg, base := segments[f.segment], bases[f.segment]
		if f.count > 0 && !f.fitsIn(seg) {
			return nil, wire.ErrMalformed
		}
		for n := f.first; n < f.first+f.count; n++ {
			t.Docs[base+n] = Doc{seg.Row(n), int32(i + 1)}
		}
	}
	t.computeStatistics()
	s.segments, s.table = segments, t
	return t, nil
}

func (t *table) computeStatistics() {
	t.Listed, t.Lengths = make([]bool, len(t.Docs)), make([]float32, len(t.Docs))
	for n, d := range t.Docs {
		if !d.IsLive() || d.Flags&segment.Outline != 0 {
			t.Lengths[n] = NotListed
			continue
		}
		t.Listed[n], t.Lengths[n] = true, float32(d.Length)
		t.Count++
		t.totalLength += int64(d.Length)
		if d.Flags&segment.Glossary != 0 {
			t.Glossaries = append(t.Glossaries, n)
		}
	}
}

// MeanLength returns the mean length of the listed documents' bodies.
func (t *table) MeanLength() float32 { return max(float32(t.totalLength)/float32(max(t.Count, 1)), 1) }

// A union is the concatenation of several tables, so that their documents share one set of term statistics.
type union struct {
	members []*table
	*table
}

// joinTables returns the concatenation of members, of which there is at least one.
func joinTables(members []*table) *table {
	if len(members) == 1 {
		return members[0]
	}
	if cached := members[0].union.Load(); cached != nil && slices.Equal(cached.members, members) {
		return cached.table
	}
	documentCount := 0
	for _, member := range members {
		documentCount += len(member.Docs)
	}
	t := &table{Docs: make([]Doc, 0, documentCount), Listed: make([]bool, 0, documentCount), Lengths: make([]float32, 0, documentCount)}
	var firstFile int32
	for shard, member := range members {
		base, fileCount := len(t.Docs), 0
		for _, p := range member.segmentViews {
			t.segmentViews, fileCount = append(t.segmentViews, segmentView{p.Segment, base + p.base, shard, p.files, firstFile}), len(p.files)
		}
		for _, d := range member.Docs {
			if d.IsLive() {
				d.file += firstFile
			}
			t.Docs = append(t.Docs, d)
		}
		for _, n := range member.Glossaries {
			t.Glossaries = append(t.Glossaries, base+n)
		}
		t.Listed, t.Lengths = append(t.Listed, member.Listed...), append(t.Lengths, member.Lengths...)
		t.Count, t.totalLength, firstFile = t.Count+member.Count, t.totalLength+member.totalLength, firstFile+int32(fileCount)
	}
	members[0].union.Store(&union{slices.Clone(members), t})
	return t
}
