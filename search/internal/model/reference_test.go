package model

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
)

// openRealModels returns the published models, or skips the test.
func openRealModels(t testing.TB) *Models {
	t.Helper()
	directory := os.Getenv("LORE_TEST_MODELS")
	if directory == "" {
		t.Skip("LORE_TEST_MODELS is not set")
	}
	m, err := Open(directory)
	requireNoError(t, err)
	return m
}

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A sample is an input with the reference output of Hugging Face's tokenizers and transformers in float32.
type sample struct {
	First, Second string
	Tokens        []int32
	Output        []float32 // of an embedding, every eighth number
}

func loadSamples(t *testing.T, s spec) (all []sample) {
	t.Helper()
	data, err := os.ReadFile("testdata/" + s.name + ".json")
	requireNoError(t, err)
	requireNoError(t, json.Unmarshal(data, &all))
	return all
}

func expectSample(t *testing.T, expected sample, tokens []int32, output []float32, tolerance float64) {
	t.Helper()
	if !slices.Equal(tokens, expected.Tokens) {
		t.Errorf("%.40q, %.40q: tokens are\n%v, expected\n%v", expected.First, expected.Second, tokens, expected.Tokens)
	}
	if !slices.EqualFunc(output, expected.Output, func(a, b float32) bool { return math.Abs(float64(a-b)) < tolerance }) {
		t.Errorf("%.40q, %.40q: output is\n%v, expected\n%v", expected.First, expected.Second, output, expected.Output)
	}
}

func TestEmbedMatchesTheReferenceWithModels(t *testing.T) {
	m, expected := openRealModels(t), loadSamples(t, embedder)
	var texts []string
	for _, s := range expected {
		texts = append(texts, s.First)
	}
	vectors, err := m.Embed(t.Context(), texts)
	requireNoError(t, err)
	for i, s := range expected {
		var eighths []float32
		for part := range slices.Chunk(vectors[i], 8) {
			eighths = append(eighths, part[0])
		}
		expectSample(t, s, m.embedder.encoder.vocabulary.EncodeWordPiece(s.First, maxTokens), eighths, 4e-4)
	}
}

func TestRerankMatchesTheReferenceWithModels(t *testing.T) {
	m := openRealModels(t)
	for _, s := range loadSamples(t, reranker) {
		logits, err := m.Rerank(t.Context(), s.First, []string{s.Second})
		requireNoError(t, err)
		expectSample(t, s, m.reranker.encoder.vocabulary.EncodeUnigramPair(s.First, s.Second, maxTokens), logits, 5e-3)
	}
}

func TestEntailMatchesTheReferenceWithModels(t *testing.T) {
	m, expected := openRealModels(t), loadSamples(t, entailer)
	var pairs []Pair
	for _, s := range expected {
		pairs = append(pairs, Pair{s.First, s.Second})
	}
	entailments, err := m.Entail(t.Context(), pairs)
	requireNoError(t, err)
	for i, s := range expected {
		logits := []float32{entailments[i].Contradiction, entailments[i].Entailment, entailments[i].Neutral}
		expectSample(t, s, m.entailer.encoder.vocabulary.EncodeUnigramPair(s.First, s.Second, maxTokens), logits, 5e-3)
	}
}

func TestAResultDoesNotDependOnItsBatchWithModels(t *testing.T) {
	m := openRealModels(t)
	var passages []string
	for words := range 14 {
		passages = append(passages, strings.Repeat("retry ", words))
	}
	batched, err := m.Rerank(t.Context(), "why retry", passages)
	requireNoError(t, err)
	var callers sync.WaitGroup
	for i := range passages {
		callers.Go(func() {
			if single, err := m.Rerank(t.Context(), "why retry", passages[i:i+1]); err != nil || single[0] != batched[i] {
				t.Errorf("%q alone gives %v, %v; in a batch, %v", passages[i], single, err, batched[i])
			}
		})
	}
	callers.Wait()
}

func TestACancelledCallStopsWithModels(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	e, err := openRealModels(t).embedder.getEncoder(t.Context())
	requireNoError(t, err)
	if vectors, err := e.run(ctx, [][]int32{{101, 102}}); vectors != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", vectors, err)
	}
}
