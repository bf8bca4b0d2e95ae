package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/lore/lore/search/internal/cache"
	"github.com/lore/lore/search/internal/query"
	"github.com/lore/lore/search/internal/rank"
	"github.com/lore/lore/search/internal/segment"
	"github.com/lore/lore/search/internal/vectors"
)

// Retrieve ranks the documents or passages that match q, best first.
// A Hybrid query of operators alone lists what passes them, newest first; a blank one finds nothing.
func (x Index) Retrieve(ctx context.Context, q Query) (Result, error) {
	result, err := x.retrieveProse(ctx, q)
	if err != nil {
		return Result{}, err
	}
	rankings := [][]Hit{result.Hits}
	for _, text := range q.Expansions {
		expansion := q
		expansion.Text = text
		index := x
		if q.Method == Question {
			index.Models = nil // an expansion is a list of terms, which the reranker cannot judge
		}
		expanded, err := index.retrieveProse(ctx, expansion)
		if err != nil {
			return Result{}, err
		}
		rankings = append(rankings, expanded.Hits)
	}
	if len(rankings) > 1 {
		result.Hits = fuseRankings(rankings, q.Method)
	}
	if q.Limit > 0 {
		result.Hits = result.Hits[:min(len(result.Hits), q.Limit)]
	}
	return result, ctx.Err()
}

// minProseWords is the number of unquoted words from which a Hybrid query is prose, and not a list of search terms.
const minProseWords = 8

// retrieveProse is retrieveText, repeated without quotes if they match nothing. In a question or in prose,
// quotes may only set a term apart.
func (x Index) retrieveProse(ctx context.Context, q Query) (Result, error) {
	result, err := x.retrieveText(ctx, q)
	if err != nil || len(result.Hits) > 0 {
		return result, err
	}
	unquoted, wordCount := query.Unquote(q.Text)
	if isProse := q.Method == Question || q.Method == Hybrid && wordCount >= minProseWords; !isProse || unquoted == q.Text {
		return result, nil
	}
	q.Text = unquoted
	if result, err = x.retrieveText(ctx, q); q.Method == Hybrid && len(result.Hits) > 0 {
		result.Corrected = cmp.Or(result.Corrected, unquoted)
	}
	return result, err
}

func (x Index) retrieveText(ctx context.Context, q Query) (Result, error) {
	switch q.Method {
	case Lexical:
		return readView(ctx, x, func(v *cache.View) (Result, error) {
			hits, err := rank.SearchByBM25(ctx, v, q.Text, q.Filter, q.Limit)
			return Result{Hits: hits}, err
		})
	case Semantic:
		vector := x.embedText(ctx, q.Text)
		if vector == nil {
			return Result{}, nil
		}
		return x.rankWith(ctx, vector, func(v *cache.View, m rank.VectorInput) (Result, error) {
			return Result{Hits: rank.SearchByCosine(v, q.Filter, m, q.Limit)}, nil
		})
	case Question:
		return x.retrievePassages(ctx, q)
	}
	return x.rankWith(ctx, x.embedText(ctx, x.extractModelInput(q.Text)), func(v *cache.View, m rank.VectorInput) (Result, error) {
		return rank.Search(ctx, v, q, m)
	})
}

// extractModelInput returns the part of query that the models read, or "" if it is left to lexical retrieval.
func (x Index) extractModelInput(query string) string {
	if x.Models == nil {
		return ""
	}
	return rank.ExtractModelInput(query, x.Models.InVocabulary)
}

// embedText returns the vector of text, or nil if text is "" or there is no working model.
func (x Index) embedText(ctx context.Context, text string) []float32 {
	if x.Models == nil || text == "" {
		return nil
	}
	embedded, err := x.Models.Embed(ctx, []string{text})
	if err != nil {
		return nil
	}
	return embedded[0]
}

// rankWith runs ranker on the shards, with the cosines of the stored passages to vector unless that is nil.
func (x Index) rankWith(ctx context.Context, vector []float32, ranker func(*cache.View, rank.VectorInput) (Result, error)) (Result, error) {
	var m rank.VectorInput
	if vector != nil {
		comparisons := make([]vectors.Comparison, len(x.Shards))
		for i, shard := range x.Shards {
			table, release, err := shard.vectors.Acquire(ctx)
			if err != nil {
				return Result{}, err
			}
			defer release()
			comparisons[i] = table.Compare(vector)
		}
		m.InVocabulary = x.Models.InVocabulary
		m.Cosines = func(to []float32, document segment.Digest) []float32 {
			for _, comparison := range comparisons {
				if cosines := comparison.Cosines(to, document); len(cosines) > len(to) {
					return cosines
				}
			}
			return to
		}
	}
	return readView(ctx, x, func(v *cache.View) (Result, error) { return ranker(v, m) })
}

// fusionOffset is the k of reciprocal rank fusion. It is below the usual 60 because only the first few hits are read.
const fusionOffset = 5

// fuseRankings merges rankings. Cosines compare across queries, so a Semantic hit keeps its best;
// other scores do not, and are replaced by reciprocal rank fusion.
func fuseRankings(rankings [][]Hit, method Method) (fused []Hit) {
	type key struct {
		id, path string
		line     int
	}
	indexes := map[key]int{}
	for _, ranking := range rankings {
		for position, hit := range ranking {
			k := key{hit.ID, hit.Path, hit.Passage.FirstLine}
			if _, seen := indexes[k]; !seen {
				indexes[k], fused = len(fused), append(fused, hit)
				fused[indexes[k]].Score = 0
			}
			if score := &fused[indexes[k]].Score; method == Semantic {
				*score = max(*score, hit.Score)
			} else {
				*score += 1 / (fusionOffset + float64(position))
			}
		}
	}
	sortByScore(fused)
	return fused
}

func sortByScore(hits []Hit) {
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
}
