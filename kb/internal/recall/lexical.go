package recall

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/classify"
	"github.com/lore/lore/kb/internal/language"
)

// minLexicalScore is the recall threshold without models.
const minLexicalScore = 0.2

// termWeights maps each term of a text to its specificity.
type termWeights map[string]float64

// computeTermWeights weights names and the terms of subject highest, and verbs and generic terms lowest.
func computeTermWeights(subject, text string) termWeights {
	weights := termWeights{}
	for _, keyword := range classify.ExtractKeywords(subject, subject+".\n"+text) {
		for _, term := range language.ExtractTerms(keyword.Word) {
			weights[term] = max(weights[term], keyword.Weight)
		}
	}
	return weights
}

// hasSubject reports whether sentence has a term other than verbs and generic terms, unlike "Run the tests".
func hasSubject(sentence string) bool {
	return slices.ContainsFunc(classify.ExtractKeywords("", sentence), func(keyword classify.Candidate) bool { return keyword.Weight >= 1 })
}

// computeCosine returns the cosine similarity of p and other, with terms weighted by idf.
func (p termWeights) computeCosine(other termWeights, idf map[string]float64) float64 {
	dotProduct := func(a, b termWeights) (sum float64) {
		for term, weight := range a {
			sum += weight * b[term] * idf[term]
		}
		return sum
	}
	sharedTermCount := 0
	for term := range p {
		if other[term] > 0 {
			sharedTermCount++
		}
	}
	if sharedTermCount < 2 { // one shared term is not significant
		return 0
	}
	return dotProduct(p, other) / math.Sqrt(dotProduct(p, p)*dotProduct(other, other))
}

// scoreLexically scores each of claims by its highest cosine similarity to any of sentences.
func scoreLexically(ctx context.Context, snapshot *kb.Snapshot, sentences []string, claims []claim) ([]scoredClaim, error) {
	var weightVectors []termWeights
	for _, sentence := range sentences {
		weightVectors = append(weightVectors, computeTermWeights("", sentence))
	}
	for _, claim := range claims {
		weightVectors = append(weightVectors, computeTermWeights(claim.subject, claim.text))
	}
	idf, err := computeIDF(ctx, snapshot, weightVectors)
	if err != nil {
		return nil, err
	}
	scoredClaims := make([]scoredClaim, len(claims))
	for i, claim := range claims {
		scoredClaims[i].claim = claim
		for _, sentence := range weightVectors[:len(sentences)] {
			scoredClaims[i].score = max(scoredClaims[i].score, sentence.computeCosine(weightVectors[len(sentences)+i], idf))
		}
	}
	return scoredClaims, nil
}

// computeIDF returns the inverse document frequency of each term in weightVectors.
func computeIDF(ctx context.Context, snapshot *kb.Snapshot, weightVectors []termWeights) (map[string]float64, error) {
	var terms []string
	for _, weights := range weightVectors {
		terms = slices.AppendSeq(terms, maps.Keys(weights))
	}
	itemCount, counts, err := snapshot.Catalog.CountDocumentFrequencies(ctx, terms)
	idf := map[string]float64{}
	for i, count := range counts {
		idf[terms[i]] = language.ComputeIDF(itemCount, count)
	}
	return idf, err
}
