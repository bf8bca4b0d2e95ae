// Package rank ranks the documents of one view of the cache.
//
// A query is analysed into terms, each with its variants: all inflections, and then completions, synonyms, typo corrections and
// words with the same prefix. The terms are matched against the month indexes, to score months, and against every document by
// BM25. The best few dozen are rescored for term proximity; with models, those and the nearest by vector also get a bonus for
// their cosine. Only live documents count, in statistics and vocabulary too, so an updated cache ranks as a new one does.
package rank

import (
	"context"
	"slices"
	"strings"

	"github.com/lore/lore/search/internal/analysis"
	"github.com/lore/lore/search/internal/cache"
	"github.com/lore/lore/search/internal/passage"
	"github.com/lore/lore/search/internal/query"
	"github.com/lore/lore/search/internal/segment"
)

// A Method selects how a Query is matched.
type Method int

// The methods.
const (
	Hybrid   Method = iota // ranks documents; Text may have operators, and vectors count if there are models
	Lexical                // ranks documents by BM25 alone; Text has no syntax and may be long
	Semantic               // ranks documents by cosine, which is their score; no hits without models
	Question               // ranks passages by how well they answer Text; the reranker reads the best
)

// A Query is a retrieval request.
type Query struct {
	Text   string
	Method Method
	Filter Filter
	Month  string // YYYY-MM: narrows the hits, but not the candidate months
	Limit  int    // 0 is all
	Typing bool   // the last word may be unfinished
	// Expansions are further queries for the same information, whose rankings are fused with that of Text.
	Expansions []string
	// Explains reports whether a passage, given beneath its title as a heading, states a reason. The Question method needs it.
	Explains func(passage string) bool
}

// A Passage is a contiguous part of a document's body.
type Passage struct {
	Text                string
	FirstLine, LastLine int // of the body, from 0
}

// A Hit is a document that matches a query, and its passage that does.
// The Hybrid method shortens the passage to one line; Lexical and Semantic leave it empty.
type Hit struct {
	Ref
	Passage                  Passage
	Score                    float64
	PassageMarks, TitleMarks []analysis.Span // the matched words, for Hybrid
	Features                 Features        // what Score was computed from, for Question
}

// A Result holds the matching months and the hits.
type Result struct {
	Months        []Month
	Hits          []Hit
	Total         int      // the number of hits before Limit
	Corrected     string   // the query after typo repair, or ""
	Absent        []string // the words of the query that no document has
	RerankedCount int      // of the first hits, which the reranker has ordered
}

// Search ranks the documents that answer q.
func Search(ctx context.Context, v *cache.View, q Query, m VectorInput) (Result, error) {
	r, err := newRanking(ctx, v, q, m, minSearchCosine)
	if r == nil {
		return Result{}, err
	}
	defer r.release()
	r.result.Hits = []Hit{}
	for _, loaded := range r.selectBest(q.Limit) {
		r.result.Hits = append(r.result.Hits, r.newHit(loaded))
	}
	return r.result, ctx.Err()
}

// A ranking holds the documents that a query admits, scored by every factor that needs no document text.
type ranking struct {
	*scorer
	result      Result // without hits
	docs        []int32
	matcher     *matcher
	queryWeight float32 // the total weight of the query's terms, including those that no document has

	vectors VectorInput
	digests []segment.Digest // by document number; nil without vectors
	cosines []float32        // by document number; nil without vectors
	nearest []int32          // the documents admitted by their vectors
}

// newRanking returns nil for a blank query. A cosine of at least floor admits a document.
func newRanking(ctx context.Context, v *cache.View, q Query, m VectorInput, floor float32) (*ranking, error) {
	analyzed := analyzeQuery(q.Text, q.Typing)
	if len(analyzed.terms) == 0 && !analyzed.parsed.HasFilter() {
		return nil, nil
	}
	analyzed.resolveVariants(v)
	selected := selectDocuments(v, q.Filter, analyzed.parsed)
	analyzed.applyConstraints(v, selected)
	r := &ranking{result: Result{Corrected: analyzed.expandQuery(v, m.InVocabulary)}, scorer: newScorer(v, selected), vectors: m}
	r.result.Absent = analyzed.listAbsentWords()
	if err := r.addAll(ctx, analyzed.terms); err != nil {
		r.release()
		return nil, err
	}
	r.matcher, r.queryWeight = newMatcher(analyzed.terms), sumWeights(analyzed.terms, v.Count)
	if m.Cosines != nil {
		r.admitByCosine(floor)
	}
	if len(analyzed.terms) == 0 || slices.ContainsFunc(analyzed.terms, func(c *term) bool { return c.quoted }) {
		r.docs = selected.listDocuments() // the operators and phrases determine the hits
	} else {
		r.docs = r.listAdmitted()
	}
	months := scoreMonths(v, analyzed.terms)
	r.result.Months = months.groupHits(v, r.docs)
	if q.Month != "" {
		month := segment.ParseDate(q.Month).Month()
		outside := func(n int32) bool { return v.Docs[n].Date.Month() != month }
		r.docs, r.nearest = slices.DeleteFunc(r.docs, outside), slices.DeleteFunc(r.nearest, outside)
	}
	r.applyFactors(r.docs, months)
	r.result.Total = len(r.docs)
	return r, nil
}

// sumWeights sums the weights of concepts. A term that no document has gets the highest inverse document frequency.
func sumWeights(terms []*term, documents int) float32 {
	total := float32(roundingTolerance)
	for _, c := range terms {
		if total += c.idfWeight; c.idfWeight == 0 && c.admitsDocument {
			total += c.weight * computeIDF(1, max(documents, 1))
		}
	}
	return total
}

func (s *scorer) addAll(ctx context.Context, terms []*term) error {
	for _, c := range terms {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.add(c)
	}
	return nil
}

// applyFactors multiplies the scores of docs by the factors that need no document text.
func (s *scorer) applyFactors(docs []int32, months monthScores) {
	if s.totalWeight == 0 {
		return
	}
	var month segment.Date
	var monthFactor float32
	for _, n := range docs {
		doc, accumulator := &s.Docs[n], &s.accumulators[n]
		if doc.Date.Month() != month {
			month = doc.Date.Month()
			monthFactor = monthBonus * months[month]
		}
		accumulator.score *= (1 + coverageBonus*accumulator.covered/s.totalWeight) * (1 + monthFactor) * s.computePrior(n)
	}
}

// computePrior returns the query-independent factor of document n.
func (s *scorer) computePrior(n int32) float32 {
	factor := 1 - float32(s.Docs[n].Discount)/100
	if s.Docs[n].Flags&segment.Inactive != 0 {
		return factor * inactiveFactor
	}
	return factor
}

// selectBest rescores the top documents and returns the first limit. Proximity and vectors only raise scores, and always those of the
// same documents, so a longer list begins with the shorter one.
func (r *ranking) selectBest(limit int) []*loadedDocument {
	if limit <= 0 || limit > len(r.docs) {
		limit = len(r.docs)
	}
	docs := selectTop(r.docs, max(limit, rescoreDepth), r.compareScores)
	rescored := slices.Concat(docs[:min(len(docs), rescoreDepth)], r.nearest)
	slices.Sort(rescored)
	rescored = slices.Compact(rescored)
	loaded := make(map[int32]*loadedDocument, len(rescored))
	for _, n := range rescored {
		doc := r.loadDocument(n)
		if r.matcher.totalWeight > 0 {
			r.accumulators[n].score += r.matcher.scoreProximity(r.matcher.findMatches(doc.doc.Title), doc.body) * r.computePrior(n)
		}
		loaded[n] = doc
	}
	if r.cosines != nil {
		r.addCosineBonus(rescored)
	}
	docs = append(docs, r.nearest...)
	slices.SortFunc(docs, r.compareScores)
	best := make([]*loadedDocument, limit)
	for i, n := range slices.Compact(docs)[:limit] {
		if best[i] = loaded[n]; best[i] == nil {
			best[i] = r.loadDocument(n)
		}
	}
	return best
}

// A loadedDocument is a loaded document with the matches in its body.
type loadedDocument struct {
	n    int32
	doc  segment.Document
	body []match
}

func (r *ranking) loadDocument(n int32) *loadedDocument {
	d := r.Document(int(n))
	return &loadedDocument{n, d, r.matcher.findMatches(d.Body)}
}

// newHit returns the hit for read, with its snippet and highlights.
func (r *ranking) newHit(loaded *loadedDocument) Hit {
	offset, m := r.findBestOffset(loaded), r.matcher
	hit := Hit{Ref: newRef(r.View, loaded.n, &loaded.doc), Score: float64(r.accumulators[loaded.n].score)}
	line := strings.Count(loaded.doc.Body[:offset], "\n")
	hit.Passage = Passage{formatSnippet(loaded.doc.Body, offset), line, line}
	hit.PassageMarks, hit.TitleMarks = m.findHighlights(hit.Passage.Text), m.findHighlights(hit.Title)
	return hit
}

// findBestOffset returns the offset in the body of the best window of matches or, if there is none, of the passage with the highest
// cosine.
func (r *ranking) findBestOffset(loaded *loadedDocument) int {
	if matches, _ := r.matcher.findBestWindow(loaded.body); len(matches) > 0 {
		return matches[0].Start
	}
	if r.digests == nil {
		return 0
	}
	cosines, spans := r.vectors.Cosines(nil, r.digests[loaded.n]), passage.Split(loaded.doc.Body)
	if len(cosines) == 0 || len(cosines) > len(spans) {
		return 0
	}
	return spans[slices.Index(cosines, slices.Max(cosines))].Start
}

// SearchByBM25 ranks documents by plain BM25 of the words that they share with text.
func SearchByBM25(ctx context.Context, v *cache.View, text string, f Filter, limit int) ([]Hit, error) {
	terms := (&analyzedQuery{prefixEnd: -1}).removeRedundantTerms(createTerms(analysis.ExtractLexemes(text)))
	for _, c := range terms {
		c.addVariant(1, lookUpStem(v, c.Term))
	}
	s := newScorer(v, selectDocuments(v, f, query.Query{}))
	defer s.release()
	if err := s.addAll(ctx, terms); err != nil {
		return nil, err
	}
	docs := selectTop(s.listAdmitted(), limit, s.compareScores)
	hits := make([]Hit, len(docs))
	for i, n := range docs {
		d := v.Document(int(n))
		hits[i] = Hit{Ref: newRef(v, n, &d), Score: float64(s.accumulators[n].score)}
	}
	return hits, nil
}
