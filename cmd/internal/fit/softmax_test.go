package main

import (
	"math"
	"testing"

	"github.com/lore/lore/search"
)

func TestFitSoftmaxWeightsTheFeatureThatMarksTheRelevantCandidate(t *testing.T) {
	rankings := []ranking{
		{{search.Features{1, 1}, true}, {search.Features{0, 1}, false}},
		{{search.Features{1, 0}, true}, {search.Features{0, 0}, false}},
		{{search.Features{0, 9}, false}},
	}
	weights := fitSoftmax(rankings, func(f search.Features) []float64 { return f[:2] })
	if weights[0] < 1 || math.Abs(weights[1]) > 0.01 {
		t.Errorf("got %v, expected a large first weight and no second", weights)
	}
}
