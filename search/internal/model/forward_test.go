package model

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lore/lore/search/internal/model/kernel"
)

// newRandomEncoder returns an encoder with two layers and 16 tokens, which uses one random Square for all weights.
func newRandomEncoder(a architecture) *encoder {
	random := rand.New(rand.NewPCG(1, 1))
	values := func(n int) []float32 {
		x := make([]float32, n)
		for i := range x {
			x[i] = (random.Float32() - 0.5) / 4
		}
		return x
	}
	var s kernel.Square
	var n norm
	for row := range Dimensions {
		s.SetRow(row, (*features)(values(Dimensions)), 0)
		n.gain[row] = 1
	}
	wide := [feedForwardRatio]kernel.Square{s}
	l := layer{s, s, s, s, wide, wide, n, n}
	return &encoder{
		architecture: a, words: tensor{float32s: values(16 * Dimensions), columns: Dimensions},
		preparedModel: preparedModel{
			outer: &outerWeights{inputNorm: n, pooler: s, classifier: s}, layers: []layer{l, l}, distances: values(4 * Dimensions * distanceColumns),
		},
	}
}

// Block operations write past the end of a sequence, so the lengths are near the block sizes.
func TestSequenceOutputIsIndependentOfBatch(t *testing.T) {
	var sequences [][]int32
	for i, length := range []int{2, 3, 11, 13, 16, 17, 33, maxTokens} {
		sequences = append(sequences, slices.Repeat([]int32{int32(i), 8, 15}, length)[:length])
	}
	for _, model := range []spec{embedder, entailer} {
		e := newRandomEncoder(model.architecture)
		batched, err := e.run(t.Context(), sequences)
		requireNoError(t, err)
		for i, ids := range sequences {
			single, err := e.run(t.Context(), [][]int32{ids})
			requireNoError(t, err)
			if !slices.Equal(single[0], batched[i]) || i > 0 && slices.Equal(batched[i], batched[i-1]) {
				t.Errorf("%s: %d tokens alone give %v…; in a batch, %v…", model.name, len(ids), single[0][:3], batched[i][:3])
			}
		}
	}
}
