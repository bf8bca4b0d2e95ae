package vectors

import (
	"math"

	"github.com/lore/lore/search/internal/model/kernel"
	"github.com/lore/lore/search/internal/segment"
	"github.com/lore/lore/search/internal/wire"
)

// scale quantises a component of a unit vector to a signed byte. With hundreds of dimensions, few components exceed ±0.3.
const scale = 400

func quantize(to []byte, vector []float32) []byte {
	for _, x := range vector {
		to = append(to, byte(int8(math.Round(float64(max(-127, min(127, x*scale)))))))
	}
	return to
}

// A Batch holds passage vectors to store, and the documents that they complete.
type Batch struct {
	passages  []segment.Digest
	vectors   []byte
	documents []document
}

type document struct {
	digest   segment.Digest
	passages []segment.Digest
}

// AddPassage adds the vector of a passage.
func (b *Batch) AddPassage(digest segment.Digest, vector []float32) {
	b.passages, b.vectors = append(b.passages, digest), quantize(b.vectors, vector)
}

// AddDocument says which passages a document has.
func (b *Batch) AddDocument(digest segment.Digest, passages []segment.Digest) {
	b.documents = append(b.documents, document{digest, passages})
}

func (b *Batch) encode(w *wire.Writer) {
	writeDigests(w, b.passages)
	w.Bytes(b.vectors)
	w.Int(len(b.documents))
	for _, d := range b.documents {
		writeDigests(w, append([]segment.Digest{d.digest}, d.passages...))
	}
}

func writeDigests(w *wire.Writer, digests []segment.Digest) {
	var packed []byte
	for _, d := range digests {
		packed = d.AppendTo(packed)
	}
	w.Bytes(packed)
}

// A Table is the stored vectors, in memory. Rows are numbered in the order in which they were stored.
type Table struct {
	blocks       []block
	rows         int
	passages     map[segment.Digest]int32
	documents    map[segment.Digest]span
	documentRows []int32 // the rows of one document after another
}

// A span is a part of Table.listed.
type span struct{ start, end int32 }

// A block is the vectors of one batch.
type block struct {
	digests segment.Digests
	vectors string
}

// newTable returns a table with capacity for passages, because growing its maps would take longer than reading the file.
func newTable(passages int) *Table {
	return &Table{passages: make(map[segment.Digest]int32, passages), documents: make(map[segment.Digest]span, passages)}
}

// read adds the encoded batches, and retains them. It skips a document with a missing vector, which is then embedded again.
func (t *Table) read(batches string) error {
	r := wire.NewReader(batches)
	for r.More() && r.Err() == nil {
		b := block{segment.Digests(r.Text()), r.Text()}
		if len(b.vectors) != b.digests.Len()*dimensions {
			return wire.ErrMalformed
		}
		t.blocks = append(t.blocks, b)
		for i := range b.digests.Len() {
			t.passages[b.digests.At(i)] = int32(t.rows)
			t.rows++
		}
		for _, digests := range r.Texts() {
			t.addDocument(segment.Digests(digests))
		}
	}
	return r.Err()
}

func (t *Table) addDocument(digests segment.Digests) {
	listed := t.documentRows
	for i := 1; i < digests.Len(); i++ {
		row, found := t.passages[digests.At(i)]
		if !found {
			return
		}
		listed = append(listed, row)
	}
	if len(listed) > len(t.documentRows) {
		t.documents[digests.At(0)], t.documentRows = span{int32(len(t.documentRows)), int32(len(listed))}, listed
	}
}

func (t *Table) getRows(document segment.Digest) []int32 {
	s := t.documents[document]
	return t.documentRows[s.start:s.end]
}

// HasPassage reports whether a passage has a vector.
func (t *Table) HasPassage(digest segment.Digest) bool {
	_, found := t.passages[digest]
	return found
}

// HasDocument reports whether all of a document's passages have one.
func (t *Table) HasDocument(digest segment.Digest) bool { return len(t.getRows(digest)) > 0 }

// extractBatches returns the vectors that documents use, as batches.
func (t *Table) extractBatches(documents []segment.Digest) []Batch {
	used := make([]bool, t.rows)
	for _, digest := range documents {
		for _, row := range t.getRows(digest) {
			used[row] = true
		}
	}
	var batches []Batch
	var digests []segment.Digest
	for _, b := range t.blocks {
		var kept Batch
		for i := range b.digests.Len() {
			if used[len(digests)] {
				kept.passages = append(kept.passages, b.digests.At(i))
				kept.vectors = append(kept.vectors, b.vectors[i*dimensions:][:dimensions]...)
			}
			digests = append(digests, b.digests.At(i))
		}
		if len(kept.passages) > 0 {
			batches = append(batches, kept)
		}
	}
	var last Batch
	for _, digest := range documents {
		var passages []segment.Digest
		for _, row := range t.getRows(digest) {
			passages = append(passages, digests[row])
		}
		last.AddDocument(digest, passages)
	}
	return append(batches, last)
}

// A Comparison is the cosine of one vector with every row of a Table.
type Comparison struct {
	table *Table
	dots  []int32
}

// Compare compares a unit vector with every row.
func (t *Table) Compare(vector []float32) Comparison {
	c, query, row := Comparison{t, make([]int32, t.rows)}, quantize(nil, vector), 0
	var vectors []byte
	for _, b := range t.blocks {
		vectors = append(vectors[:0], b.vectors...)
		kernel.ComputeDotProducts(c.dots[row:row+b.digests.Len()], query, vectors)
		row += b.digests.Len()
	}
	return c
}

// Cosines appends the cosine of each of a document's passages, or nothing if it has no vectors yet.
func (c Comparison) Cosines(to []float32, digest segment.Digest) []float32 {
	for _, row := range c.table.getRows(digest) {
		to = append(to, float32(c.dots[row])/(scale*scale))
	}
	return to
}
