package cache

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lore/lore/search/internal/blobs"
	"github.com/lore/lore/search/internal/segment"
)

const (
	// A worker holds one segment in memory, at about seven times the size of its files. A build holds at most maxWorkers
	// segments, and at most half of its files, at once.
	maxSegmentBytes = 4 << 20
	maxWorkers      = 3
	// Below minBatchBytes, the overhead of more segments exceeds the gain from parallelism.
	minBatchBytes = 256 << 10
)

// An update applies a request to the stored index, inside one transaction.
type update struct {
	request
	next manifest

	mu          sync.Mutex // guards store, next.segments and done while workers run
	store       blobs.Writer
	done, total int
}

func (r request) apply(ctx context.Context, store blobs.Writer, old *manifest, options Options) (*manifest, error) {
	if old.isUpToDate(r.files) {
		return old, nil // another process did the work while this one waited
	}
	if old.encoded == "" {
		if err := store.Delete(0, math.MaxInt64); err != nil {
			return nil, err
		}
	}
	u := &update{request: r, store: store, next: manifest{segments: slices.Clone(old.segments)}}
	if err := u.readAll(ctx, u.carryOverRecords(old.files)); err != nil {
		return nil, err
	}
	u.next.files = slices.DeleteFunc(u.next.files, func(f fileRecord) bool { return f.hash == 0 })
	if err := u.compact(ctx, options.EraseRemoved); err != nil {
		return nil, err
	}
	encoded := u.next.encode(options.Version)
	if string(encoded) == old.encoded {
		return old, nil
	}
	next := u.next
	next.encoded = string(encoded)
	return &next, store.Put(manifestKey, encoded)
}

// carryOverRecords creates a record for every file from old, and returns those that must be loaded again.
func (u *update) carryOverRecords(old []fileRecord) (stale []*fileRecord) {
	u.next.files = make([]fileRecord, len(u.files))
	for i, f := range u.files {
		for len(old) > 0 && old[0].Path < f.Path {
			old = old[1:]
		}
		r := &u.next.files[i]
		if len(old) > 0 && old[0].Path == f.Path {
			*r = old[0]
		}
		if !r.isCurrent(f) {
			r.File = f
			stale = append(stale, r)
		}
	}
	return stale
}

func (u *update) readAll(ctx context.Context, stale []*fileRecord) error {
	u.total = len(stale)
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for _, batch := range splitIntoBatches(stale, workers) {
		group.Go(func() error { return u.build(ctx, batch, u.read) })
	}
	return group.Wait()
}

// splitIntoBatches divides files into batches of at most one segment each, evenly among workers.
func splitIntoBatches(files []*fileRecord, workers int) [][]*fileRecord {
	var total, size int64
	for _, f := range files {
		total += f.Size
	}
	rounds := max(total/(int64(workers)*maxSegmentBytes)+1, 2)
	limit := max(total/(rounds*int64(workers)), minBatchBytes)
	var all [][]*fileRecord
	start := 0
	for i, f := range files {
		if size += f.Size; size > limit || i == len(files)-1 {
			all = append(all, files[start:i+1])
			start, size = i+1, 0
		}
	}
	return all
}

// A documentSupplier returns a file's documents, or moved == false if they stay in their current segment.
type documentSupplier func(*fileRecord) (docs []segment.Document, moved bool, err error)

// build stores one segment with the documents of files, and points their records at it.
func (u *update) build(ctx context.Context, files []*fileRecord, supply documentSupplier) error {
	var size int64
	for _, f := range files {
		size += f.Size
	}
	builder, built := segment.NewBuilder(int(min(size, maxSegmentBytes))), segmentInfo{id: segment.NewID()}
	for _, f := range files {
		docs, moved, err := supply(f)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if moved {
			f.segment, f.first, f.count = 0, builder.Len(), len(docs)
		}
		if len(docs) > 0 {
			f.segment = built.id
			built.size += f.Size
		}
		for i := range docs {
			builder.Add(&docs[i])
		}
	}
	if built.documents = builder.Len(); built.documents == 0 {
		return nil
	}
	draft := builder.Finish()
	u.mu.Lock()
	defer u.mu.Unlock()
	u.next.segments = append(u.next.segments, built)
	return draft.Store(u.store, built.id)
}

// read is the supplier for files that may have changed. It clears the hash of one that cannot be read.
func (u *update) read(f *fileRecord) ([]segment.Document, bool, error) {
	defer u.reportProgress()
	f.isRacy = isRacilyClean(f.File, time.Now())
	docs, checksum, err := u.load(f.Path)
	previous := f.hash
	if f.hash = max(checksum, 1); err != nil {
		f.hash = 0
	}
	if f.hash == 0 || f.hash == previous {
		return nil, false, nil
	}
	return sortDocuments(docs), true, nil
}

func (u *update) reportProgress() {
	if u.progress != nil {
		u.mu.Lock()
		defer u.mu.Unlock()
		u.done++
		u.progress(u.done, u.total)
	}
}

// isRacilyClean reports whether an edit after now could leave the metadata of f unchanged. File systems with subsecond timestamps have
// a resolution of at most 16 ms, and the others of 2 s; both windows include a margin.
func isRacilyClean(f File, now time.Time) bool {
	window := 100 * time.Millisecond
	if f.ModTime%int64(time.Second) == 0 {
		window = 3 * time.Second
	}
	fitsIn := func(stamp int64) bool { return now.Sub(time.Unix(0, stamp)).Abs() < window }
	return fitsIn(f.ModTime) || fitsIn(f.ChangeTime)
}

// sortDocuments sorts a file's documents by line, and merges its outlines into one for each month, which is the granularity of month
// scoring.
func sortDocuments(parsed []segment.Document) []segment.Document {
	var docs []segment.Document
	months := map[segment.Date][]string{}
	for _, d := range parsed {
		if !d.Outline {
			docs = append(docs, d)
		} else if month := segment.ParseDate(d.Date).Month(); month != 0 {
			months[month] = append(append(months[month], d.Title), d.Keywords...)
		}
	}
	slices.SortStableFunc(docs, func(a, b segment.Document) int { return cmp.Compare(a.Line, b.Line) })
	for month, lines := range months {
		docs = append(docs, segment.Document{Outline: true, Date: month.String(), Body: strings.Join(lines, "\n")})
	}
	return docs
}
