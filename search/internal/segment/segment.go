// Package segment builds and reads the immutable pieces of an inverted index.
//
// # Format
//
// A segment is a run of blobs, keyed by its ID and a number. Values are
// encoded by package wire, and documents are numbered from 0.
//
//	blob 0     head: the rows, as one string of 12 bytes a document (date, length, clock, flags, discount); the number
//	           of positions; the first key of each dictionary block; the first document of each document block
//	blob 1     the Digests of the documents' titles and bodies
//	blob 2     how many positions each document spans
//	then       dictionary blocks: entries of key, postings and positions, sorted by key
//	then       document blocks: each document as one string of its fields
//
// A key is a Space and a name. In Words the name is a stem, a zero byte and a
// word (left out if it equals the stem), so the forms of a stem lie together.
// In Initials it is a letter or digit, and then Subjects for the words that may be completed from it.
// In Vocabulary it is one byte, and in place of postings stand the words that
// start with it: each as its set of letters (4 bytes), its length (1 byte) and itself.
//
// A posting is one number: the gap from the document before, a bit for the count in the head (title and
// keywords) and three for that in the body. If the counts do not fit, these bits are 0 and the counts follow.
// Positions are gaps too. They run on through the whole segment, so a phrase is found without any postings.
//
// A change to any of this, or to analysis, needs a new Format.
package segment

import (
	"math/rand/v2"
	"sort"
	"strings"
	"sync"

	"github.com/lore/lore/search/internal/blobs"
	"github.com/lore/lore/search/internal/wire"
)

// Format identifies the encoding and the text analysis.
const Format = "6"

const (
	headBlob = iota
	digestBlob
	spanBlob
	firstBlock

	blobBits = 24
)

// An ID identifies a segment. IDs are random, so that a segment that a process has cached cannot be confused with one of a
// rebuilt index.
type ID int64

// NewID returns an ID that is not 0.
func NewID() ID { return 1 + rand.N[ID](1<<(62-blobBits)) }

func (id ID) key(n int) blobs.Key { return blobs.Key(id)<<blobBits + blobs.Key(n) }

// Delete removes the segment from the store.
func (id ID) Delete(w blobs.Writer) error { return w.Delete(id.key(0), id.key(1<<blobBits-1)) }

// A Segment loads blobs on demand, and caches all except document blocks. It is safe for concurrent use.
type Segment struct {
	id        ID
	rows      string
	positions uint32
	firstKeys []string
	firstDocs []int

	mu          sync.Mutex
	cachedBlobs map[int]string
}

// Load reads the head of a segment.
func Load(store blobs.Reader, id ID) (*Segment, error) {
	head, err := store.Get(id.key(headBlob))
	if err != nil {
		return nil, err
	}
	r := wire.NewReader(head)
	s := &Segment{id: id, rows: r.Text(), positions: uint32(r.Int()), cachedBlobs: map[int]string{}}
	s.firstKeys, s.firstDocs = r.Texts(), wire.List(&r, (*wire.Reader).Int)
	return s, r.Err()
}

// Len returns the number of documents.
func (s *Segment) Len() int { return len(s.rows) / rowBytes }

// Row returns the row of a document.
func (s *Segment) Row(doc int) Row { return decodeRow(s.rows[doc*rowBytes:]) }

// Digests returns the digest of each document.
func (s *Segment) Digests(store blobs.Reader) (Digests, error) {
	data, err := s.loadCached(store, digestBlob)
	if err == nil && Digests(data).Len() != s.Len() {
		return "", wire.ErrMalformed
	}
	return Digests(data), err
}

func (s *Segment) loadCached(store blobs.Reader, n int) (data string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	data, ok := s.cachedBlobs[n]
	if !ok {
		if data, err = store.Get(s.id.key(n)); err == nil {
			s.cachedBlobs[n] = data
		}
	}
	return data, err
}

// Scan visits the entries of a space whose names start with prefix, in order.
// Their postings will number the documents from base.
func (s *Segment) Scan(store blobs.Reader, space Space, prefix string, base int, visit func(Entry)) error {
	prefix = string(space) + prefix
	after := sort.Search(len(s.firstKeys), func(i int) bool { return s.firstKeys[i] > prefix })
	for n := max(after-1, 0); n < len(s.firstKeys) && (n < after || strings.HasPrefix(s.firstKeys[n], prefix)); n++ {
		block, err := s.loadCached(store, firstBlock+n)
		if err != nil {
			return err
		}
		r := wire.NewReader(block)
		for r.More() {
			key, postings, positions := r.Text(), r.Text(), r.Text()
			if strings.HasPrefix(key, prefix) {
				stem, word := space.split(key[1:])
				visit(Entry{stem, word, postings, positions, base, base + s.Len()})
			} else if key > prefix {
				break
			}
		}
		if r.Err() != nil {
			return r.Err()
		}
	}
	return nil
}

// A DocumentReader reads stored documents. It caches the last block, since adjacent documents are often read together.
type DocumentReader struct {
	Store blobs.Reader
	key   blobs.Key
	block string
}

// Document reads one document of a segment.
func (h *DocumentReader) Document(s *Segment, doc int) (Document, error) {
	n := sort.SearchInts(s.firstDocs, doc+1) - 1
	if n < 0 {
		return Document{}, wire.ErrMalformed
	}
	if key := s.id.key(firstBlock + len(s.firstKeys) + n); key != h.key {
		block, err := h.Store.Get(key)
		if err != nil {
			return Document{}, err
		}
		h.key, h.block = key, block
	}
	r := wire.NewReader(h.block)
	for range doc - s.firstDocs[n] {
		r.Text()
	}
	return decodeDocument(r.Text())
}
