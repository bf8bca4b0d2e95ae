// Package model runs three small transformers on the CPU: a sentence embedder (BERT),
// a reranker and an entailment model (both DeBERTa-v3). It also downloads them.
//
// Only the word embedding table is read from the published file. The other weights are quantized once to 16-bit integers, and both
// files are memory-mapped. Activations are matrices with a row per feature and a column per token, so SIMD instructions operate
// across tokens.
package model

import (
	"context"
	"errors"
	"math"
	"sync"

	"github.com/lore/lore/search/internal/model/kernel"
)

// Models are the models in one directory. Each is loaded when it is first used, and stays
// loaded for the life of the process. Models are safe for concurrent use.
//
// Each method reads at most 256 tokens (about 180 words) of an input, spreads its inputs
// over the processor's cores, and gives a result that does not depend on the other inputs.
type Models struct {
	version                      string // the version of the files when they were opened
	embedder, reranker, entailer *loader
}

// modelCache caches Models by directory, so that a process maps each file once.
var modelCache struct {
	sync.Mutex
	byDirectory map[string]*Models
}

// Open returns the models in directory, reading only file metadata. It returns ErrNotInstalled if there are none, and another
// error if they are known to be corrupt.
func Open(directory string) (*Models, error) {
	store := Store(directory)
	version, err := store.readVersion(specs)
	if errors.Is(err, ErrNotInstalled) {
		return nil, err
	} else if err != nil {
		return nil, wrapLoadError(err)
	}
	modelCache.Lock()
	defer modelCache.Unlock()
	m := modelCache.byDirectory[directory]
	if m == nil || m.version != version {
		m = &Models{version, newLoader(store, embedder), newLoader(store, reranker), newLoader(store, entailer)}
		if modelCache.byDirectory == nil {
			modelCache.byDirectory = map[string]*Models{}
		}
		modelCache.byDirectory[directory] = m
	}
	for _, l := range []*loader{m.embedder, m.reranker, m.entailer} {
		if err := l.getLoadError(); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// Embed returns a unit vector for each of texts. Semantically similar texts have a high dot product.
func (m *Models) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return m.embedder.run(ctx, len(texts), func(e *encoder, i int) []int32 { return e.vocabulary.EncodeWordPiece(texts[i], maxTokens) })
}

// InVocabulary reports whether word or its stem is in the embedder's vocabulary. It returns false if the embedder fails to load.
func InVocabulary(m *Models, word string) bool {
	e, err := m.embedder.getEncoder(context.Background())
	if err != nil {
		return false
	}
	defer recoverMemoryFault(&err)()
	return e.vocabulary.HasWord(word)
}

// Rerank returns a logit for each passage: the higher, the better it answers the question.
func (m *Models) Rerank(ctx context.Context, question string, passages []string) ([]float32, error) {
	outputs, err := m.reranker.run(ctx, len(passages), func(e *encoder, i int) []int32 {
		return e.vocabulary.EncodeUnigramPair(question, passages[i], maxTokens)
	})
	var logits []float32
	for _, output := range outputs {
		logits = append(logits, output[0])
	}
	return logits, err
}

// A Pair is the input of the entailment model.
type Pair struct{ Premise, Hypothesis string }

// An Entailment holds a logit for each way in which a hypothesis can relate to its premise.
type Entailment struct{ Contradiction, Entailment, Neutral float32 }

// Entail returns the entailment logits for each of pairs.
func (m *Models) Entail(ctx context.Context, pairs []Pair) ([]Entailment, error) {
	outputs, err := m.entailer.run(ctx, len(pairs), func(e *encoder, i int) []int32 {
		return e.vocabulary.EncodeUnigramPair(pairs[i].Premise, pairs[i].Hypothesis, maxTokens)
	})
	var entailments []Entailment
	for _, output := range outputs {
		entailments = append(entailments, Entailment{output[0], output[1], output[2]})
	}
	return entailments, err
}

// computeMeanEmbedding returns the mean of the columns tokens of x, normalised to unit length.
func computeMeanEmbedding(x kernel.Matrix, tokens span) []float32 {
	vector := make([]float32, Dimensions)
	var sumOfSquares float64
	for row := range vector {
		for _, value := range x.From(row, tokens.start).Data[:tokens.length] {
			vector[row] += value
		}
		sumOfSquares += float64(vector[row]) * float64(vector[row])
	}
	length := float32(math.Sqrt(sumOfSquares))
	for row := range vector {
		vector[row] /= length
	}
	return vector
}
