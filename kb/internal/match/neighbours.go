package match

import (
	"cmp"
	"hash/crc32"
	"math/bits"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/parallel"
	"github.com/lore/lore/kb/internal/plaintext"
)

// MaxComparedBytes limits the prefix of a text that is compared, in bytes.
const MaxComparedBytes = 1 << 10

// A termSet holds the sorted hashes of a text's terms.
type termSet []uint32

// buildTermSets analyses texts in parallel. Each worker analyses a distinct word only once.
func buildTermSets(texts []string) []termSet {
	sets, parts := make([]termSet, len(texts)), parallel.GetWorkerCount()
	parallel.ForEach(parts, func(part int) {
		byWord := map[string]termSet{}
		var set termSet
		for i := part * len(texts) / parts; i < (part+1)*len(texts)/parts; i++ {
			set = set[:0]
			for word := range strings.FieldsSeq(plaintext.TruncateBytes(texts[i], MaxComparedBytes)) {
				word = strings.TrimSuffix(word, ".") // otherwise a sentence's last word would miss the cache
				hashes, known := byWord[word]
				if !known {
					hashes = hashTerms(word)
					byWord[word] = hashes
				}
				set = append(set, hashes...)
			}
			slices.Sort(set)
			sets[i] = slices.Clone(slices.Compact(set))
		}
	})
	return sets
}

func hashTerms(word string) (hashes termSet) {
	for _, term := range language.ExtractTerms(word) {
		hashes = append(hashes, crc32.ChecksumIEEE([]byte(term)))
	}
	return hashes
}

// computeOverlap returns the Jaccard index of a and b.
func (a termSet) computeOverlap(b termSet) float64 {
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	return float64(shared) / float64(max(1, len(a)+len(b)-shared))
}

// A sketch is a 64-bit signature of a termSet, which excludes most pairs cheaply. Each term sets one bit.
type sketch struct {
	bits uint64
	size int
}

func (a termSet) buildSketch() sketch {
	s := sketch{size: len(a)}
	for _, term := range a {
		s.bits |= 1 << (term % 64)
	}
	return s
}

// boundOverlap returns an upper bound on the overlap of two sets: a bit in only one sketch implies a term in only one set.
func (a sketch) boundOverlap(b sketch) float64 {
	shared := min(a.size-bits.OnesCount64(a.bits&^b.bits), b.size-bits.OnesCount64(b.bits&^a.bits))
	return float64(shared) / float64(max(1, a.size+b.size-shared))
}

// Near-duplicates share their rarest words. Each text is therefore compared only with the latest texts that share one of those
// words, which keeps the cost linear.
const (
	rarestTermCount    = 4
	maxPostingsPerTerm = 8
	maxNeighbours      = 3
)

// FindNeighbours returns, for each of texts, the indexes of a few earlier ones with a term overlap of at least minOverlap, best
// first.
func FindNeighbours(texts []string, minOverlap float64) [][]int {
	sets, sketches := buildTermSets(texts), make([]sketch, len(texts))
	for i, set := range sets {
		sketches[i] = set.buildSketch()
	}
	neighbours, postings := make([][]int, len(sets)), map[uint32][]int{}
	var candidates []neighbour
	for i, words := range selectRarestTerms(sets) {
		candidates = candidates[:0]
		for _, word := range words {
			latest := postings[word]
			for _, j := range latest {
				isKnown := func(n neighbour) bool { return n.index == j }
				if sketches[i].boundOverlap(sketches[j]) >= minOverlap && !slices.ContainsFunc(candidates, isKnown) {
					candidates = append(candidates, neighbour{j, sets[i].computeOverlap(sets[j])})
				}
			}
			postings[word] = append(slices.Delete(latest, 0, max(0, len(latest)+1-maxPostingsPerTerm)), i)
		}
		neighbours[i] = selectBestNeighbours(candidates, minOverlap)
	}
	return neighbours
}

type neighbour struct {
	index   int
	overlap float64
}

func selectBestNeighbours(candidates []neighbour, threshold float64) []int {
	candidates = slices.DeleteFunc(candidates, func(n neighbour) bool { return n.overlap < threshold })
	slices.SortStableFunc(candidates, func(a, b neighbour) int { return cmp.Compare(b.overlap, a.overlap) })
	indexes := make([]int, min(len(candidates), maxNeighbours))
	for i := range indexes {
		indexes[i] = candidates[i].index
	}
	return indexes
}

// selectRarestTerms returns, for each of sets, its least frequent terms that also occur in another set.
func selectRarestTerms(sets []termSet) []termSet {
	frequency := map[uint32]int{}
	for _, set := range sets {
		for _, word := range set {
			frequency[word]++
		}
	}
	all := make([]termSet, len(sets))
	parallel.ForEach(len(sets), func(i int) {
		ranked := make([]uint64, 0, 64) // the frequency is in the high bits, so that integers can be sorted
		for _, word := range sets[i] {
			if n := frequency[word]; n > 1 {
				ranked = append(ranked, uint64(n)<<32|uint64(word))
			}
		}
		slices.Sort(ranked)
		all[i] = make(termSet, min(len(ranked), rarestTermCount))
		for n := range all[i] {
			all[i][n] = uint32(ranked[n])
		}
	})
	return all
}
