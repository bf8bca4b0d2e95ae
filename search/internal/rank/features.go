package rank

import (
	"context"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/lore/lore/search/internal/cache"
	"github.com/lore/lore/search/internal/passage"
)

// A Feature is one measurement of a passage against a question.
type Feature int

// The features. The first six need no model.
const (
	DocumentScore Feature = iota // log of the document's BM25 score, relative to the question's total weight
	Prior                        // log of the document's query-independent factor
	Coverage                     // fraction of the question's weight in the passage, its title and its context
	Explanation                  // 1 if the passage states a reason
	PassageCount                 // log of the number of passages in the document, each of which is a chance to match by accident
	ProseFraction                // fraction of the passage's tokens that are plain words, and not code, links or table cells
	Cosine                       // of the passage's vector and the question's
	RerankerLogit
	FeatureCount
)

// Features holds a value, or a weight, for each Feature.
type Features [FeatureCount]float64

// candidateDepth is how many of the lexically best documents are split into passages.
const candidateDepth = 60

// ListPassages returns the passages of the best documents for q, unscored and with their Features.
func ListPassages(ctx context.Context, v *cache.View, q Query, m VectorInput) (Result, error) {
	r, err := newRanking(ctx, v, q, m, minQuestionCosine)
	if r == nil {
		return Result{}, err
	}
	defer r.release()
	docs := slices.Concat(selectTop(r.docs, candidateDepth, r.compareScores), r.nearest)
	slices.SortFunc(docs, r.compareScores)
	docs = slices.Compact(docs)
	if r.cosines != nil {
		r.imputeCosines(docs)
	}
	for _, n := range docs {
		r.result.Hits = r.appendPassages(r.result.Hits, r.loadDocument(n), q.Explains)
	}
	return r.result, ctx.Err()
}

func (r *ranking) appendPassages(hits []Hit, loaded *loadedDocument, explains func(string) bool) []Hit {
	d, m := &loaded.doc, r.matcher
	title, context := m.findMatches(d.Title+"\n"+strings.Join(d.Keywords, "\n")), m.findMatches(d.Context)
	var cosines []float32
	if r.digests != nil {
		cosines = r.vectors.Cosines(nil, r.digests[loaded.n])
	}
	ref, line, counted, remaining := newRef(r.View, loaded.n, d), 0, 0, loaded.body
	spans := passage.Split(d.Body)
	for i, span := range spans {
		line, counted = line+strings.Count(d.Body[counted:span.Start], "\n"), span.Start
		inside := countMatchesBefore(remaining, span.End)
		body, text := remaining[:inside], d.Body[span.Start:span.End]
		remaining = remaining[inside:]
		const floor = 0.05 // keeps the logarithms finite
		prior := r.computePrior(loaded.n)
		f := Features{
			DocumentScore: math.Log(floor + float64(r.accumulators[loaded.n].score/r.queryWeight/prior)), Prior: math.Log(float64(prior)),
			Coverage: float64(r.computeCoverage(title, context, body)), PassageCount: math.Log(float64(len(spans))),
			ProseFraction: computeProseFraction(text),
		}
		if explains(d.Title + ":\n" + text) {
			f[Explanation] = 1
		}
		if i < len(cosines) {
			f[Cosine] = float64(cosines[i])
		} else if r.cosines != nil {
			f[Cosine] = float64(r.cosines[loaded.n])
		}
		hits = append(hits, Hit{Ref: ref, Passage: Passage{text, line, line + strings.Count(text, "\n")}, Features: f})
	}
	return hits
}

// countMatchesBefore counts the leading matches that start before offset.
func countMatchesBefore(matches []match, offset int) int {
	return sort.Search(len(matches), func(i int) bool { return matches[i].Start >= offset })
}

// computeCoverage returns the fraction of the query's weight that the matches in fields account for.
func (r *ranking) computeCoverage(fields ...[]match) (fraction float32) {
	weights := make([]float32, len(r.matcher.terms))
	for _, matches := range fields {
		for _, m := range matches {
			weights[m.termIndex] = max(weights[m.termIndex], m.weight)
		}
	}
	for _, weight := range weights {
		fraction += weight / r.queryWeight
	}
	return fraction
}

func computeProseFraction(text string) float64 {
	isSymbol := func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("'’-", r) }
	words, tokens := 0, 1 // so that a very short text is not wholly prose
	for token := range strings.FieldsSeq(text) {
		word := strings.TrimFunc(token, unicode.IsPunct)
		if tokens++; word != "" && !strings.ContainsFunc(word, isSymbol) {
			words++
		}
	}
	return float64(words) / float64(tokens)
}
