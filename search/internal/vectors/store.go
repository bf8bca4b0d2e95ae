// Package vectors keeps the embeddings of passages, by the digest of their text, so that
// an edit or a branch switch costs only the passages that are new. It stores no text.
//
// # Format
//
// Values are encoded by package wire, and a list of digests is a string of 8 bytes each.
//
//	blob 0     version, generation
//	blob 1...  batches, added to the last blob until it is full. A batch is the digests of some passages,
//	           their vectors (a signed byte for each dimension), a count, and as many documents:
//	           each its own digest followed by those of its passages
package vectors

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"sync"

	"github.com/lore/lore/search/internal/blobs"
	"github.com/lore/lore/search/internal/model"
	"github.com/lore/lore/search/internal/passage"
	"github.com/lore/lore/search/internal/segment"
	"github.com/lore/lore/search/internal/wire"
)

const (
	version    = "1/" + passage.Format + "/" + model.EmbedderID
	dimensions = model.Dimensions

	headKey   blobs.Key = 0
	blobBytes           = 256 << 10

	// maxUnusedDocuments is the number of unused documents whose vectors are kept, since another branch may use them.
	maxUnusedDocuments = 10_000
)

// A Store is safe for concurrent use, and processes may share its file.
type Store struct {
	mu     sync.Mutex
	blobs  *blobs.Disposable
	table  *Table
	loaded position // how much of the file the table holds
}

// A position is an offset in the file. A rewritten file gets a new generation; 0 means no file.
type position struct {
	generation int64
	key        blobs.Key
	offset     int
}

// New returns a Store at path, or in memory if path is "". It does no I/O.
func New(path string) *Store { return &Store{blobs: blobs.NewDisposable(path), table: newTable(0)} }

// Close releases the file.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.blobs.Close()
}

// Purge removes every vector.
func (s *Store) Purge(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.table, s.loaded = newTable(0), position{}
	return s.blobs.Erase(ctx)
}

// Acquire returns the current vectors, those of other processes included. The table is valid until release is called.
func (s *Store) Acquire(ctx context.Context) (table *Table, release func(), err error) {
	s.mu.Lock()
	if err := s.blobs.Run(ctx, func(store blobs.Store) error { return store.View(ctx, s.loadNewBatches) }); err != nil {
		s.mu.Unlock()
		return nil, nil, err
	}
	return s.table, s.mu.Unlock, nil
}

// loadNewBatches loads the batches that were appended since the last call, or all of them if the file was rewritten.
func (s *Store) loadNewBatches(tx blobs.Reader) error {
	generation, err := readGeneration(tx)
	if generation != s.loaded.generation {
		s.table, s.loaded = newTable(0), position{generation: generation, key: headKey + 1}
	}
	var unread []string
	next, size := s.loaded, 0
	for key := next.key; generation != 0 && err == nil; key++ {
		var data string
		if data, err = tx.Get(key); err != nil {
			break
		}
		next.key, next.offset = key, len(data)
		if key == s.loaded.key && s.loaded.offset > 0 {
			data = strings.Clone(data[min(s.loaded.offset, len(data)):]) // so that the table does not retain the preceding bytes twice
		}
		unread, size = append(unread, data), size+len(data)
	}
	if err != nil && !errors.Is(err, blobs.ErrMissing) {
		return err
	}
	if s.table.rows == 0 {
		s.table = newTable(size / dimensions)
	}
	s.loaded = next
	for _, batches := range unread {
		if err := s.table.read(batches); err != nil {
			return err
		}
	}
	return nil
}

// readGeneration returns 0 for a file of another version.
func readGeneration(tx blobs.Reader) (int64, error) {
	head, err := tx.Get(headKey)
	if r := wire.NewReader(head); err == nil && r.Text() == version {
		return r.Int64(), r.Err()
	}
	return 0, err
}

// Add stores a batch.
func (s *Store) Add(ctx context.Context, b Batch) error {
	return s.update(ctx, func(tx blobs.Writer) error {
		if s.loaded.generation == 0 {
			return rewrite(tx, []Batch{b})
		}
		last, err := tx.Get(s.loaded.key)
		if err != nil && !errors.Is(err, blobs.ErrMissing) {
			return err
		}
		return write(tx, s.loaded.key, wire.Writer(last), []Batch{b})
	})
}

// Prune deletes the vectors of the documents that are not in live, once they are the majority.
func (s *Store) Prune(ctx context.Context, live []segment.Digest) error {
	return s.update(ctx, func(tx blobs.Writer) error {
		if len(s.table.documents) <= 2*len(live)+maxUnusedDocuments {
			return nil
		}
		return rewrite(tx, s.table.extractBatches(live))
	})
}

func (s *Store) update(ctx context.Context, change func(blobs.Writer) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.blobs.Run(ctx, func(store blobs.Store) error {
		return store.Update(ctx, func(tx blobs.Writer) error {
			if err := s.loadNewBatches(tx); err != nil {
				return err
			}
			return change(tx)
		})
	})
}

// rewrite replaces the file's content by batches.
func rewrite(tx blobs.Writer, batches []Batch) error {
	var head wire.Writer
	head.Text(version)
	head.Int64(1 + rand.Int64N(math.MaxInt64))
	return errors.Join(tx.Delete(headKey, math.MaxInt64), tx.Put(headKey, head), write(tx, headKey+1, nil, batches))
}

// write adds batches to the blob at key, which holds data so far, and to new blobs after it.
func write(tx blobs.Writer, key blobs.Key, data wire.Writer, batches []Batch) error {
	for _, b := range batches {
		if len(data) >= blobBytes {
			key, data = key+1, nil
		}
		b.encode(&data)
		if err := tx.Put(key, data); err != nil {
			return err
		}
	}
	return nil
}
