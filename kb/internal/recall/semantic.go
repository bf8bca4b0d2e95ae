package recall

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/search"
)

// With models, a claim's score is its cosine similarity to the closest sentence. Neither the reranker nor a lexical bonus
// improved accuracy on the labelled prompts, which are rarely questions and rarely use the item's terms.
const (
	minCosine = 0.40
	// minStoredCosine is the minimum similarity of an item's stored vector for its claims to be scored.
	minStoredCosine       = 0.28
	maxSemanticCandidates = 6
	// maxEmbeddedClaims bounds the latency per prompt.
	maxEmbeddedClaims = 12
)

// routinePrompts are common in any project. A sentence that is more similar to one of them than to a claim does not match it.
var routinePrompts = []string{
	"Run the tests, and fix those that fail.",
	"Commit the changes, push, and open a pull request.",
	"Fix the lint errors and tidy up the code.",
	"Update the documentation and the dependencies.",
}

// scoreSemantically rescores the top scoredClaims against sentences, and returns the matches in descending order. It embeds each
// claim, because a stored vector covers the whole item and may be missing.
func scoreSemantically(ctx context.Context, models *search.Models, sentences []string, scoredClaims []scoredClaim) ([]scoredClaim, error) {
	scoredClaims = slices.DeleteFunc(slices.Clone(scoredClaims), func(f scoredClaim) bool { return !f.isSemanticMatch && f.score == 0 })
	if len(scoredClaims) == 0 {
		return nil, nil
	}
	computePriority := func(f scoredClaim) float64 {
		if f.isSemanticMatch {
			return f.score + minLexicalScore
		}
		return f.score
	}
	slices.SortStableFunc(scoredClaims, func(a, b scoredClaim) int { return cmp.Compare(computePriority(b), computePriority(a)) })
	scoredClaims = scoredClaims[:min(len(scoredClaims), maxEmbeddedClaims)]

	texts := slices.Concat(sentences, routinePrompts)
	for _, f := range scoredClaims {
		texts = append(texts, fmt.Sprintf("%s (%s). %s", f.subject, strings.Join(f.item.Keywords, ", "), f.text))
	}
	vectors, err := models.Embed(ctx, texts)
	if err != nil {
		return nil, err
	}
	sentenceVectors, rest := vectors[:len(sentences)], vectors[len(sentences):]
	routineVectors, claimVectors := rest[:len(routinePrompts)], rest[len(routinePrompts):]
	for i := range scoredClaims {
		scoredClaims[i].score = 0
		for _, sentence := range sentenceVectors {
			score := match.ComputeCosine(sentence, claimVectors[i])
			if !slices.ContainsFunc(routineVectors, func(vector []float32) bool { return match.ComputeCosine(sentence, vector) > score }) {
				scoredClaims[i].score = max(scoredClaims[i].score, score)
			}
		}
	}
	return filterByScore(minCosine, scoredClaims), nil
}
