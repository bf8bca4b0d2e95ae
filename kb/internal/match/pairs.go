package match

import (
	"context"
	"math"
	"slices"

	"github.com/lore/lore/kb/internal/similar"
	"github.com/lore/lore/search"
)

// Embeddings holds the embeddings of a set of texts.
type Embeddings struct {
	matcher     *SemanticMatcher
	modelInputs map[string]string // the model input for each supported text
}

// EmbedTexts embeds the supported texts. With a nil matcher the result is empty.
func (j *SemanticMatcher) EmbedTexts(ctx context.Context, texts []string) Embeddings {
	n := Embeddings{matcher: j, modelInputs: map[string]string{}}
	var inputs []string
	for _, text := range texts {
		if input := truncateModelInput(text); input != "" && j.supportsText(input) {
			n.modelInputs[text], inputs = input, append(inputs, input)
		}
	}
	if len(inputs) > 0 {
		j.vectors.computeMissingOutputs(ctx, inputs, j.embed)
	}
	return n
}

// GetCosine returns the cosine of a and b, or 0 if either was not embedded.
func (n Embeddings) GetCosine(a, b string) float64 {
	if n.modelInputs[a] == "" || n.modelInputs[b] == "" {
		return 0
	}
	cosine, _ := n.matcher.getCosine(n.modelInputs[a], n.modelInputs[b])
	return cosine
}

// A Pair is a premise and a hypothesis.
type Pair = search.Pair

// ScoreContradictions returns, for each of pairs, the log odds that its premise contradicts its hypothesis, or false if the model failed.
// The odds are meaningful only for texts on the same subject, since the model classifies other pairs as contradictions.
func (j *SemanticMatcher) ScoreContradictions(ctx context.Context, pairs ...Pair) (odds []float64, known bool) {
	pairs = slices.Clone(pairs)
	for i, pair := range pairs {
		pairs[i] = Pair{Premise: truncateModelInput(pair.Premise), Hypothesis: truncateModelInput(pair.Hypothesis)}
	}
	j.entailments.computeMissingOutputs(ctx, pairs, j.entail)
	for _, pair := range pairs {
		e, found := j.entailments.get(pair)
		if !found {
			return nil, false
		}
		odds = append(odds, float64(e.Contradiction)-math.Log(math.Exp(float64(e.Neutral))+math.Exp(float64(e.Entailment))))
	}
	return odds, true
}

// A PairScore holds the evidence that the hypothesis of a pair repeats or contradicts its premise.
type PairScore struct {
	Repeat, Conflict float64 // probabilities; 0 if the model failed
	Lexical          similar.Verdict
}

// ScorePairs runs the entailment model on pairs, whose texts must have been embedded.
func (n Embeddings) ScorePairs(ctx context.Context, pairs []Pair) []PairScore {
	var inputs []Pair
	for _, pair := range pairs {
		inputs = append(inputs, buildBidirectionalPairs(n.modelInputs[pair.Premise], n.modelInputs[pair.Hypothesis])...)
	}
	n.matcher.entailments.computeMissingOutputs(ctx, inputs, n.matcher.entail)
	scores := make([]PairScore, len(pairs))
	for i, pair := range pairs {
		earlier, later := similar.Parse(n.modelInputs[pair.Premise]), similar.Parse(n.modelInputs[pair.Hypothesis])
		score := PairScore{Lexical: similar.Compare(earlier, later)}
		if contradiction, entailment, known := n.matcher.averageEntailmentLogits(earlier.Text(), later.Text()); known {
			cosine := n.GetCosine(pair.Premise, pair.Hypothesis)
			score.Repeat, score.Conflict = newPairFeatures(cosine, contradiction, entailment, score.Lexical, score.Lexical.Relation).
				computeProbabilities()
		}
		// The model misclassifies two noun phrases, such as library names, as a contradiction.
		if !earlier.HasVerb() || !later.HasVerb() || !earlier.CanConflictWith(later) {
			score.Conflict = 0
		}
		scores[i] = score
	}
	return scores
}
