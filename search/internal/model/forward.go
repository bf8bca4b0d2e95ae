package model

import (
	"context"
	"runtime"

	"github.com/lore/lore/search/internal/model/kernel"
)

// A span is the column range of one sequence.
type span struct{ start, length int }

// A forwardPass holds the buffers with which one goroutine runs batches through an encoder. A batch's sequences occupy adjacent columns,
// so that each weight is loaded once per batch.
type forwardPass struct {
	*encoder
	columns                 int           // in use
	x                       kernel.Matrix // the hidden state of each token
	queries, keys, values   kernel.Matrix
	context                 kernel.Matrix // the attention-weighted sum of the values
	multiplier              kernel.Multiplier
	scores, distanceProduct []float32
}

func newForwardPass(e *encoder, columns int) *forwardPass {
	matrix := func() kernel.Matrix { return kernel.NewMatrix(Dimensions+kernel.BlockRows, computeStride(columns)) }
	maxLength := min(columns, maxTokens)
	return &forwardPass{
		encoder: e, columns: columns, x: matrix(), queries: matrix(), keys: matrix(), values: matrix(), context: matrix(),
		scores:          make([]float32, computeScoresSize(maxLength)),
		distanceProduct: make([]float32, computeDistanceProductSize(maxLength)),
	}
}

// run returns an embedding (BERT) or logits (DeBERTa) for each sequence.
func (p *forwardPass) run(ctx context.Context, sequences [][]int32) (outputs [][]float32, err error) {
	all := p.embedTokens(sequences)
	querySpans := all
	for i := range p.layers {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		l := &p.layers[i]
		p.project(&l.key, p.x, p.keys)
		p.project(&l.value, p.x, p.values)
		if p.isDeberta && i == len(p.layers)-1 {
			querySpans = p.keepFirstTokens(all)
		}
		p.project(&l.query, p.x, p.queries)
		for s := range all {
			p.computeAttention(i, querySpans[s], all[s])
		}
		p.multiplier.AddTo(&l.attentionOutput, p.context, p.x, p.columns)
		p.normalize(&l.attentionNorm)
		p.feedForward(l)
		p.normalize(&l.outputNorm)
	}
	if p.isDeberta {
		return p.classify(), nil
	}
	for _, tokens := range all {
		outputs = append(outputs, computeMeanEmbedding(p.x, tokens))
	}
	return outputs, nil
}

// embedTokens initialises x with the token embeddings of sequences, and returns their column spans.
func (p *forwardPass) embedTokens(sequences [][]int32) (spans []span) {
	p.columns = 0
	for _, ids := range sequences {
		for i, id := range ids {
			for row, value := range p.words.readRow(int(id), 0) {
				p.x.Data[row*p.x.Stride+p.columns+i] = value + p.outer.positions[i][row]
			}
		}
		spans = append(spans, span{p.columns, len(ids)})
		p.columns += len(ids)
	}
	p.normalize(&p.outer.inputNorm)
	return spans
}

// keepFirstTokens reduces x to the first column of each sequence. The classifier reads only that token, so the last layer can skip
// the others.
func (p *forwardPass) keepFirstTokens(sequences []span) (kept []span) {
	for i, tokens := range sequences {
		for row := range Dimensions {
			features := p.x.From(row, 0).Data
			features[i] = features[tokens.start]
		}
		kept = append(kept, span{i, 1})
	}
	p.columns = len(kept)
	return kept
}

// feedForward adds contract(GELU(expand(x))) to x. It processes the intermediate layer in cache-sized slices.
func (p *forwardPass) feedForward(l *layer) {
	input, intermediate := p.keys, p.values // both are free until the next layer
	copy(input.Data, p.x.Data)
	for part := range feedForwardRatio {
		p.project(&l.expand[part], input, intermediate)
		p.activate(intermediate)
		p.multiplier.AddTo(&l.contract[part], intermediate, p.x, p.columns)
	}
}

// classify returns the logits of each column of x.
func (p *forwardPass) classify() [][]float32 {
	pooled, logits := p.context, p.keys
	p.project(&p.outer.pooler, p.x, pooled)
	p.activate(pooled)
	p.project(&p.outer.classifier, pooled, logits)
	outputs := make([][]float32, p.columns)
	for column := range outputs {
		for label := range p.labelCount {
			outputs[column] = append(outputs[column], logits.Data[label*logits.Stride+column])
		}
	}
	return outputs
}

func (p *forwardPass) project(s *kernel.Square, in, out kernel.Matrix) {
	p.multiplier.Store(s, in, out, p.columns)
	// Without yielding, a keystroke would wait up to 10 ms for preemption while all cores run inference.
	runtime.Gosched()
}

func (p *forwardPass) activate(m kernel.Matrix) {
	for row := range Dimensions {
		kernel.GELU(m.From(row, 0).Data[:kernel.RoundUp(p.columns, kernel.BlockColumns)])
	}
}

func (p *forwardPass) normalize(n *norm) {
	kernel.Normalize(p.x, p.columns, n.gain[:], n.bias[:], p.epsilon)
}
