package rank

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lore/lore/search/internal/analysis"
	"github.com/lore/lore/search/internal/cache"
	"github.com/lore/lore/search/internal/query"
	"github.com/lore/lore/search/internal/segment"
)

// VectorInput is the embedder's input to one query. With the zero value, ranking is lexical.
type VectorInput struct {
	// Cosines appends the query's cosine with each passage of a document, or nothing if that has no vectors yet.
	Cosines func(to []float32, document segment.Digest) []float32
	// InVocabulary reports whether a folded word is in the model's vocabulary, and therefore not a typo.
	InVocabulary func(word string) bool
}

// ExtractModelInput returns text without its operators, or "" if lexical ranking alone does better: for a query of mostly identifiers and
// quoted phrases, and for a language other than English.
func ExtractModelInput(text string, inVocabulary func(word string) bool) string {
	var all, unquoted []string
	for _, clause := range query.Parse(text).Clauses {
		if all = append(all, clause.Text); !clause.Phrase {
			unquoted = append(unquoted, clause.Text)
		}
	}
	n := countWords(strings.Join(unquoted, " "), inVocabulary)
	n.identifiers += len(all) - len(unquoted)
	isSentence := n.stopWords >= 2
	if n.known <= n.identifiers && !isSentence || n.known+n.stopWords/2 < n.unknown+n.foreign {
		return ""
	}
	return strings.Join(all, " ")
}

// A wordCount counts the words of a query by category.
type wordCount struct {
	known, unknown int // by whether the model's vocabulary has them
	stopWords      int // English stop words
	foreign        int // stop words of other languages, and characters of scripts without spaces
	identifiers    int // identifiers and paths
}

func countWords(text string, inVocabulary func(word string) bool) (n wordCount) {
	lexemes, nameEnd := analysis.ExtractLexemes(text), 0
	for i, l := range lexemes {
		switch {
		case l.Start < nameEnd || !l.Role.OccupiesPosition() && l.Role != analysis.Compound:
		case l.Role == analysis.Compound || i+1 < len(lexemes) && lexemes[i+1].Role == analysis.Part:
			n.identifiers, nameEnd = n.identifiers+1, l.End
		case l.Role == analysis.Character || l.Stop && !analysis.IsEnglishStopWord(l.Word):
			n.foreign++
		case l.Stop:
			n.stopWords++
		case inVocabulary(l.Word):
			n.known++
		default:
			n.unknown++
		}
	}
	return n
}

// noVector is the cosine of a document that has no vectors yet.
const noVector = -1

// computeCosines returns, by document number, the highest passage cosine of each document in chosen.
func computeCosines(digests []segment.Digest, selected selection, m VectorInput) []float32 {
	all := make([]float32, len(selected))
	var passages []float32
	for n := range all {
		all[n] = noVector
		if !selected[n] {
			continue
		}
		if passages = m.Cosines(passages[:0], digests[n]); len(passages) > 0 {
			all[n] = slices.Max(passages)
		}
	}
	return all
}

// selectNearest returns up to limit documents with the highest cosines, of at least floor.
func selectNearest(v *cache.View, cosines []float32, floor float32, limit int) []int32 {
	var docs []int32
	for n, cosine := range cosines {
		if cosine >= floor {
			docs = append(docs, int32(n))
		}
	}
	return selectTop(docs, limit, func(a, b int32) int {
		return cmp.Or(cmp.Compare(cosines[b], cosines[a]), v.CompareRecency(int(a), int(b)))
	})
}

// SearchByCosine ranks the documents that pass f and have vectors by cosine, which is their score.
func SearchByCosine(v *cache.View, f Filter, m VectorInput, limit int) []Hit {
	all := computeCosines(v.Digests(), selectDocuments(v, f, query.Query{}), m)
	var hits []Hit
	for _, n := range selectNearest(v, all, 0, limit) {
		d := v.Document(int(n))
		hits = append(hits, Hit{Ref: newRef(v, n, &d), Score: float64(all[n])})
	}
	return hits
}

// admitByCosine admits the documents with the highest cosines of at least floor, even if they match no term.
func (r *ranking) admitByCosine(floor float32) {
	r.digests = r.Digests()
	r.cosines = computeCosines(r.digests, r.selected, r.vectors)
	r.nearest = selectNearest(r.View, r.cosines, floor, nearestDepth)
	for _, n := range r.nearest {
		r.accumulators[n].admitted = true
	}
}

// imputeCosines gives those of docs that have no vectors the mean cosine of the others that match lexically.
func (r *ranking) imputeCosines(docs []int32) {
	var sum, count float32
	for _, n := range docs {
		if r.cosines[n] != noVector && r.accumulators[n].score > 0 {
			sum, count = sum+r.cosines[n], count+1
		}
	}
	for _, n := range docs {
		if r.cosines[n] == noVector {
			r.cosines[n] = sum / max(count, 1)
		}
	}
}

// addCosineBonus raises the scores of docs by their cosines. The bonus is relative to the best lexical score, so the two have the
// same balance in a query of any length. It has a minimum, so that vectors decide where no term matches well.
func (r *ranking) addCosineBonus(docs []int32) {
	r.imputeCosines(docs)
	scale := minCosineScale * r.queryWeight
	for _, n := range docs {
		scale = max(scale, r.accumulators[n].score)
	}
	for _, n := range docs {
		r.accumulators[n].score += cosineBonus * scale * max(r.cosines[n], 0) * r.computePrior(n)
	}
}

// An EmbeddingQueue finds the documents that have no vectors. It queues more than requested, so that a long embedding run seldom scans
// the whole index. The zero value is ready to use.
type EmbeddingQueue struct {
	generation    cache.Generation
	queued        []int32 // newest first
	unqueuedCount int     // documents without vectors that are not queued
	depth         int     // the length of the queue at its last refill
}

// Next returns the newest limit documents for which has is false, or all if limit is 0, and their total number.
func (b *EmbeddingQueue) Next(v *cache.View, hasVectors func(segment.Digest) bool, limit int) (docs []segment.Document, total int) {
	const maxBatches = 64
	digests := v.Digests()
	done := func(n int32) bool { return hasVectors(digests[n]) }
	if b.generation != v.Generation() {
		*b = EmbeddingQueue{generation: v.Generation()}
	}
	if b.queued = slices.DeleteFunc(b.queued, done); len(b.queued) == 0 {
		pending := slices.DeleteFunc(selectDocuments(v, Filter{}, query.Query{}).listDocuments(), done)
		b.depth = min(max(2*b.depth, limit), maxBatches*limit)
		b.queued = selectTop(pending, b.depth, func(a, b int32) int { return v.CompareRecency(int(a), int(b)) })
		b.unqueuedCount = len(pending) - len(b.queued)
	}
	for _, n := range b.queued[:min(cmp.Or(limit, len(b.queued)), len(b.queued))] {
		docs = append(docs, v.Document(int(n)))
	}
	return docs, len(b.queued) + b.unqueuedCount
}

// ListLiveDigests returns the digests of the live documents.
func ListLiveDigests(v *cache.View) (live []segment.Digest) {
	digests := v.Digests()
	for _, n := range selectDocuments(v, Filter{}, query.Query{}).listDocuments() {
		live = append(live, digests[n])
	}
	return live
}
