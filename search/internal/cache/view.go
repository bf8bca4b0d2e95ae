package cache

import "sort"

import (
	"cmp"
	"context"

	"github.com/lore/lore/search/internal/blobs"
	"github.com/lore/lore/search/internal/segment"
)

// A reader reads one snapshot inside one transaction, and records its first failure.
type reader struct {
	table *table
	segment.DocumentReader
	err error
}

func (s *snapshot) read(store blobs.Reader, read func(*reader) error) error {
	t, err := s.load(store)
	if err != nil {
		return err
	}
	return read(&reader{table: t, DocumentReader: segment.DocumentReader{Store: store}})
}

// A View reads the snapshots of several caches as one index, for one goroutine.
// After a failure its methods return nothing and Read retries, so callers need not check errors.
type View struct {
	*table
	readers []*reader
}

// Read runs read on the union of caches, each as of its last Sync. It may run read more than once.
func Read(ctx context.Context, caches []*Cache, read func(*View) error) error {
	readers, tables := make([]*reader, len(caches)), make([]*table, len(caches))
	var readFrom func(index int) error
	readFrom = func(index int) error {
		if index == len(caches) {
			return read(&View{joinTables(tables), readers})
		}
		var innerErr error // kept apart, so that only a cache's own failure makes it rebuild
		err := caches[index].read(ctx, func(r *reader) error {
			readers[index], tables[index] = r, r.table
			innerErr = readFrom(index + 1)
			return r.err
		})
		return cmp.Or(err, innerErr)
	}
	return readFrom(0)
}

// An Generation is equal for views in which documents have the same numbers.
type Generation struct{ table *table }

// Generation returns the edition of v.
func (v *View) Generation() Generation { return Generation{v.table} }

// Scan visits the entries of a space whose names start with prefix, segment by
// segment. Their postings include dead documents.
func (v *View) Scan(space segment.Space, prefix string, visit func(segment.Entry)) {
	for _, p := range v.segmentViews {
		if r := v.readers[p.shard]; r.err == nil {
			r.err = p.Scan(r.Store, space, prefix, p.base, visit)
		}
	}
}

// VisitPhrase calls visit for each occurrence of the phrase words in a live document. Each word may be any of its entries.
func (v *View) VisitPhrase(words [][]segment.Entry, visit func(n int)) {
	for _, p := range v.segmentViews {
		if r := v.readers[p.shard]; r.err == nil {
			r.err = p.VisitPhrase(r.Store, words, p.base, func(n int) {
				if v.Docs[n].IsLive() {
					visit(n)
				}
			})
		}
	}
}

func (v *View) findSegment(n int) *segmentView {
	return &v.segmentViews[sort.Search(len(v.segmentViews), func(i int) bool { return v.segmentViews[i].base > n })-1]
}

// Document reads the stored document with number n.
func (v *View) Document(n int) (d segment.Document) {
	p := v.findSegment(n)
	if r := v.readers[p.shard]; r.err == nil {
		d, r.err = r.Document(p.Segment, n-p.base)
	}
	return d
}

// Digests returns the digest of each document, by number.
func (v *View) Digests() []segment.Digest {
	all := make([]segment.Digest, len(v.Docs))
	for _, p := range v.segmentViews {
		r := v.readers[p.shard]
		digests, err := p.Digests(r.Store)
		r.err = cmp.Or(r.err, err)
		for i := range digests.Len() {
			all[p.base+i] = digests.At(i)
		}
	}
	return all
}

// Path returns the file of the live document with number n.
func (v *View) Path(n int) string {
	p := v.findSegment(n)
	return p.files[v.Docs[n].file-p.firstFile-1].Path
}

// CompareRecency compares the live documents a and b by date, time, path and line, all descending. Undated documents come last, by path
// and line ascending.
func (v *View) CompareRecency(a, b int) int {
	x, y := &v.Docs[a], &v.Docs[b]
	if x.Date != y.Date {
		return cmp.Compare(y.Date, x.Date)
	}
	order := cmp.Or(cmp.Compare(x.file, y.file), cmp.Compare(a, b))
	if x.Date == 0 {
		return order
	}
	return cmp.Or(cmp.Compare(y.Clock, x.Clock), -order)
}
