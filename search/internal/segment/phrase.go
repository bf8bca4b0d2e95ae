package segment

import (
	"math/bits"

	"github.com/lore/lore/search/internal/blobs"
	"github.com/lore/lore/search/internal/wire"
)

// VisitPhrase calls visit for each occurrence of the phrase words, in ascending document order. Each word may be any of its entries.
// Entries with another base, which belong to other segments, are ignored.
func (s *Segment) VisitPhrase(store blobs.Reader, words [][]Entry, base int, visit func(doc int)) error {
	for _, word := range words {
		if !hasEntryAt(word, base) {
			return nil
		}
	}
	spans, err := s.loadCached(store, spanBlob)
	if err != nil || len(words) == 0 {
		return err
	}
	starts, next := newPositionSet(s.positions), newPositionSet(s.positions)
	starts.add(words[0], base, 0)
	for i := 1; i < len(words); i++ {
		clear(next)
		next.add(words[i], base, i)
		starts.intersect(next)
	}
	doc, end, offset := -1, uint64(0), 0
	for position := range starts.all {
		for uint64(position) >= end {
			if doc++; doc >= s.Len() || offset >= len(spans) {
				return wire.ErrMalformed
			}
			var span uint64
			span, offset = wire.DecodeVarint(spans, offset)
			end += span
		}
		visit(base + doc)
	}
	return nil
}

func hasEntryAt(word []Entry, base int) bool {
	for i := range word {
		if word[i].base == base {
			return true
		}
	}
	return false
}

// A positionSet has a bit for each position of a segment.
type positionSet []uint64

func newPositionSet(positions uint32) positionSet { return make(positionSet, positions/64+1) }

// add adds the start position of each phrase that would have word at offset.
func (set positionSet) add(word []Entry, base, offset int) {
	for n := range word {
		if word[n].base != base {
			continue
		}
		data, start := word[n].positions, -uint64(offset)
		for i := 0; i < len(data); {
			var gap uint64
			gap, i = wire.DecodeVarint(data, i)
			if start += gap; start/64 < uint64(len(set)) { // also false before the segment's start
				set[start/64] |= 1 << (start % 64)
			}
		}
	}
}

func (set positionSet) intersect(other positionSet) {
	for i := range set {
		set[i] &= other[i]
	}
}

func (set positionSet) all(yield func(position int) bool) {
	for i, rest := range set {
		for ; rest != 0; rest &= rest - 1 {
			if !yield(64*i + bits.TrailingZeros64(rest)) {
				return
			}
		}
	}
}
