// Command fit computes the weights in search/question.go from labelled questions.
//
//	go run ./cmd/internal/fit < questions.jsonl
//
// Each line is {"directory": a repository, "text": a question, "relevant": [{"path", "start", "end"} or {"commit"}]}.
// Run "lore index" in each repository first. Without models, only the lexical weights are fitted.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/search"
)

type question struct {
	Directory, Text string
	Relevant        []struct {
		Path, Commit string
		Start, End   int
	}
}

// The first lexicalFeatureCount features need no model. The cosine and the reranker's logit follow.
const lexicalFeatureCount = 6

func main() {
	log.SetFlags(0)
	var lexical, withVectors, reranked []ranking
	for decoder := json.NewDecoder(os.Stdin); decoder.More(); {
		var q question
		if err := decoder.Decode(&q); err != nil {
			log.Fatal(err)
		}
		candidates, _ := q.listCandidates(true)
		lexical = append(lexical, candidates)
		if candidates, rerankedCount := q.listCandidates(false); rerankedCount > 0 {
			withVectors, reranked = append(withVectors, candidates), append(reranked, candidates[:rerankedCount])
		}
	}
	weights := fitSoftmax(lexical, func(f search.Features) []float64 { return f[:lexicalFeatureCount] })
	fmt.Printf("lexical features: %.2f\n", weights)
	if len(reranked) > 0 {
		fmt.Printf("cosine: %.1f\n", fitModelWeights(withVectors, weights, 1))
		fmt.Printf("cosine and logit after reranking: %.1f\n", fitModelWeights(reranked, weights, 2))
	}
}

// fitModelWeights fits the weights of the first count model features, relative to the score under lexicalWeights.
func fitModelWeights(rankings []ranking, lexicalWeights []float64, count int) []float64 {
	weights := fitSoftmax(rankings, func(f search.Features) []float64 {
		return append([]float64{dot(lexicalWeights, f[:])}, f[lexicalFeatureCount:lexicalFeatureCount+count]...)
	})
	for i := range count {
		weights[1+i] /= weights[0]
	}
	return weights[1:]
}

// listCandidates returns the passages that lore ranks for q, and how many of them the reranker has read.
func (q question) listCandidates(lexicalOnly bool) (candidates ranking, rerankedCount int) {
	ctx := context.Background()
	base := must(kb.Open(q.Directory, kb.Options{Models: search.ResolveModelDirectory()}))
	defer base.Close()
	snapshot := must(base.SnapshotWithSources(ctx, catalog.Scope{Layers: kb.ListLayers()})).Catalog
	result := must(snapshot.Query(ctx, catalog.Request{Texts: []string{q.Text}, Method: search.Question, LexicalOnly: lexicalOnly}))
	for i, item := range must(snapshot.LoadItems(ctx, catalog.CollectRefs(result.Hits))) {
		hit, isRelevant := result.Hits[i], false
		first, last := item.FirstLine()+hit.Passage.FirstLine, item.FirstLine()+hit.Passage.LastLine
		for _, r := range q.Relevant {
			isRelevant = isRelevant || r.Commit == item.Hash && r.Path == item.Path && (r.Path == "" || first <= r.End && r.Start <= last)
		}
		candidates = append(candidates, candidate{hit.Features, isRelevant})
	}
	return candidates, result.RerankedCount
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
