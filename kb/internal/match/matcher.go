package match

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/search"
)

// A SemanticMatcher adds semantic comparison to lexical comparison. If it is nil or a model fails, the lexical result is used. It is not
// safe for concurrent use.
type SemanticMatcher struct {
	embed  func(context.Context, []string) ([][]float32, error)
	entail func(context.Context, []search.Pair) ([]search.Entailment, error)
	*modelOutputs
}

// modelOutputs caches the outputs of the models.
type modelOutputs struct {
	vectors     outputCache[string, []float32]
	entailments outputCache[search.Pair, search.Entailment]
}

// A OutputCache shares model outputs between matchers, so that a form does not embed the same texts at every keystroke. Its zero value
// is ready to use, and it is safe for concurrent use.
type OutputCache struct{ current atomic.Pointer[modelOutputs] }

// maxCachedVectors limits the cache to about 8 MB.
const maxCachedVectors = 4096

// NewMatcher returns a matcher that uses models and the cache in m, or nil if models is nil.
func (m *OutputCache) NewMatcher(models *search.Models) *SemanticMatcher {
	if models == nil {
		return nil
	}
	known := m.current.Load()
	if known == nil || known.vectors.size.Load() > maxCachedVectors {
		known = new(modelOutputs)
		m.current.Store(known)
	}
	return &SemanticMatcher{embed: models.Embed, entail: models.Entail, modelOutputs: known}
}

// An outputCache maps the inputs of one model to its outputs.
type outputCache[In comparable, Out any] struct {
	entries sync.Map
	size    atomic.Int64
}

func (t *outputCache[In, Out]) get(input In) (output Out, known bool) {
	entry, _ := t.entries.Load(input)
	output, known = entry.(Out)
	return output, known
}

func (t *outputCache[In, Out]) put(input In, output Out) {
	t.entries.Store(input, output)
	t.size.Add(1)
}

// computeMissingOutputs calls run once with the inputs that are not cached, and caches the results.
func (t *outputCache[In, Out]) computeMissingOutputs(ctx context.Context, inputs []In, run func(context.Context, []In) ([]Out, error)) {
	var unknown []In
	for _, input := range inputs {
		if _, known := t.get(input); !known && !slices.Contains(unknown, input) {
			unknown = append(unknown, input)
		}
	}
	if len(unknown) == 0 {
		return
	}
	if results, err := run(ctx, unknown); err == nil { // Catalog.ModelsWarning reports a failure
		for i, input := range unknown {
			t.put(input, results[i])
		}
	}
}

// supportsText reports whether the models can compare text. They score any two non-English texts as similar.
func (j *SemanticMatcher) supportsText(text string) bool { return j != nil && language.IsEnglish(text) }

// getCosine returns the cosine of a and b. It returns false unless both have been embedded.
func (j *SemanticMatcher) getCosine(a, b string) (cosine float64, known bool) {
	x, _ := j.vectors.get(a)
	y, _ := j.vectors.get(b)
	if x == nil || y == nil {
		return 0, false
	}
	return ComputeCosine(x, y), true
}

// ComputeCosine returns the cosine of the unit vectors a and b.
func ComputeCosine(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}

// averageEntailmentLogits returns the contradiction and entailment logits of a and b relative to neutral, averaged over both
// directions. It returns false unless both directions are cached.
func (j *SemanticMatcher) averageEntailmentLogits(a, b string) (contradiction, entailment float64, known bool) {
	for _, pair := range buildBidirectionalPairs(a, b) {
		e, found := j.entailments.get(pair)
		if !found {
			return 0, 0, false
		}
		contradiction += float64(e.Contradiction-e.Neutral) / 2
		entailment += float64(e.Entailment-e.Neutral) / 2
	}
	return contradiction, entailment, true
}

func buildBidirectionalPairs(a, b string) []search.Pair {
	return []search.Pair{{Premise: a, Hypothesis: b}, {Premise: b, Hypothesis: a}}
}
