package main

import (
	"math"

	"github.com/lore/lore/search"
)

type candidate struct {
	features   search.Features
	isRelevant bool
}

// A ranking is the candidates for one question.
type ranking []candidate

const (
	iterations     = 3000
	learningRate   = 0.5
	regularization = 0.05 // the L2 penalty on the summed loss
)

// fitSoftmax returns the weights of selectInputs that maximise the log-probability of the relevant candidates under
// a softmax over each ranking. It ascends the gradient with AdaGrad. A ranking without a relevant candidate is ignored.
func fitSoftmax(rankings []ranking, selectInputs func(search.Features) []float64) []float64 {
	size := len(selectInputs(search.Features{}))
	weights, squares := make([]float64, size), make([]float64, size)
	for range iterations {
		gradient := make([]float64, size)
		for _, r := range rankings {
			r.addGradient(gradient, weights, selectInputs)
		}
		for i, g := range gradient {
			g -= 2 * regularization * weights[i]
			squares[i] += g * g
			weights[i] += learningRate * g / math.Sqrt(squares[i]+1e-9)
		}
	}
	return weights
}

func (r ranking) addGradient(gradient, weights []float64, selectInputs func(search.Features) []float64) {
	inputs, odds := make([][]float64, len(r)), make([]float64, len(r))
	var total, relevant float64
	for i, c := range r {
		inputs[i] = selectInputs(c.features)
		odds[i] = math.Exp(dot(weights, inputs[i]))
		if total += odds[i]; c.isRelevant {
			relevant += odds[i]
		}
	}
	if relevant == 0 {
		return
	}
	for i, c := range r {
		factor := -odds[i] / total
		if c.isRelevant {
			factor += odds[i] / relevant
		}
		for j, input := range inputs[i] {
			gradient[j] += factor * input
		}
	}
}

// dot returns the dot product of weights and the first len(weights) of values.
func dot(weights, values []float64) (sum float64) {
	for i, weight := range weights {
		sum += weight * values[i]
	}
	return sum
}
