package search

import (
	"context"

	"github.com/lore/lore/search/internal/cache"
	"github.com/lore/lore/search/internal/passage"
	"github.com/lore/lore/search/internal/rank"
)

// The weights are the output of cmd/internal/fit, and docs/measurements.md names the data.
// The cosine is 0 without models, so one set ranks the candidates in both cases.
var candidateWeights = Features{
	rank.DocumentScore: 2.54, rank.Prior: 4.44, rank.Coverage: 7.59, rank.Explanation: 1.31, rank.PassageCount: -1.16,
	rank.ProseFraction: 5.89, rank.Cosine: 13,
}

// The weights of the two models among the passages that the reranker has read.
const rerankedCosineWeight, rerankerLogitWeight = 30, 6.1

// rerankBytes bounds the text that the reranker reads, which is most of a question's cost. Twice as much ranks no better.
const rerankBytes = 5000

// retrievePassages ranks passages by a weighted sum of their features, and then has the reranker read the best.
func (x Index) retrievePassages(ctx context.Context, q Query) (Result, error) {
	question := x.extractModelInput(q.Text)
	vector := x.embedText(ctx, question)
	result, err := x.rankWith(ctx, vector, func(v *cache.View, m rank.VectorInput) (Result, error) { return rank.ListPassages(ctx, v, q, m) })
	scoreHits(result.Hits, candidateWeights)
	if vector != nil {
		result.RerankedCount = x.rerank(ctx, question, result.Hits)
	}
	return result, err
}

func scoreHits(hits []Hit, weights Features) {
	for i := range hits {
		hits[i].Score = 0
		for feature, weight := range weights {
			hits[i].Score += weight * hits[i].Features[feature]
		}
	}
	sortByScore(hits)
}

// rerank reorders the first hits, as many as rerankBytes allows, and returns their number, which is 0 if the model fails.
func (x Index) rerank(ctx context.Context, question string, hits []Hit) int {
	var texts []string
	for size := 0; size < rerankBytes && len(texts) < len(hits); {
		hit := hits[len(texts)]
		text := passage.FormatModelInput(hit.Title, hit.Passage.Text)
		texts, size = append(texts, text), size+len(question)+len(text)
	}
	logits, _ := x.Models.Rerank(ctx, question, texts)
	for i, logit := range logits {
		hits[i].Features[rank.RerankerLogit] = float64(logit)
	}
	weights := candidateWeights
	weights[rank.Cosine], weights[rank.RerankerLogit] = rerankedCosineWeight, rerankerLogitWeight
	scoreHits(hits[:len(logits)], weights)
	return len(logits)
}
