package model

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/edsrzf/mmap-go"
	"github.com/nlpodyssey/safetensors"
	"github.com/x448/float16"

	"github.com/lore/lore/search/internal/model/kernel"
)

// An encoder is a loaded model. It is immutable.
type encoder struct {
	architecture
	preparedModel
	words tensor
}

// A layer is one transformer layer. It is serialised in its memory layout.
type layer struct {
	query, key, value, attentionOutput kernel.Square
	expand, contract                   [feedForwardRatio]kernel.Square
	attentionNorm, outputNorm          norm
}

// outerWeights holds the weights before the first layer and after the last. It is serialised in its memory layout.
type outerWeights struct {
	positions          [maxTokens]features // BERT only
	inputNorm          norm
	pooler, classifier kernel.Square // DeBERTa only
}

type features = [Dimensions]float32

type norm struct{ gain, bias features }

// A tensor is a matrix of 32-bit or 16-bit floats in a mapped file.
type tensor struct {
	float32s []float32
	float16s []float16.Float16
	columns  int
}

func (t tensor) at(i int) float32 {
	if t.float16s != nil {
		return t.float16s[i].Float32()
	}
	return t.float32s[i]
}

// readRow returns Dimensions values of row, starting at column.
func (t tensor) readRow(row, column int) (values features) {
	for i := range values {
		values[i] = t.at(row*t.columns + column + i)
	}
	return values
}

// viewAs reinterprets memory. The files are little-endian, as is every platform that lore is released for.
func viewAs[To, From any](s []From) []To {
	var to To
	var from From
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), uintptr(len(s))*unsafe.Sizeof(from)/unsafe.Sizeof(to))
}

// publishedWeights is a model's weights in their downloaded format.
type publishedWeights struct {
	architecture
	file       mmap.MMap
	tensors    safetensors.SafeTensors
	words      tensor
	namePrefix string // the prefix of most tensor names
}

func openPublished(path string, a architecture) (p publishedWeights, err error) {
	if p.architecture = a; a.isDeberta {
		p.namePrefix = "deberta."
	}
	if p.file, err = mapFile(path); err != nil {
		return p, err
	}
	words := p.namePrefix + "embeddings.word_embeddings.weight"
	if p.tensors, err = safetensors.Deserialize(p.file); err != nil || !slices.Contains(p.tensors.Names(), words) {
		return p, errors.Join(fmt.Errorf("%s is damaged", path), p.file.Unmap())
	}
	p.words = p.getTensor(words)
	return p, nil
}

// The methods below run after checksum verification, so every tensor that they name exists.

func (p publishedWeights) readOuterWeights() *outerWeights {
	e := &outerWeights{inputNorm: p.readNorm(p.namePrefix + "embeddings")}
	if p.isDeberta {
		p.quantizeBlock(&e.pooler, "pooler.dense", 0, 0)
		p.quantizeBlock(&e.classifier, "classifier", 0, 0)
		return e
	}
	positions, segment := p.getTensor("embeddings.position_embeddings.weight"), p.getTensor("embeddings.token_type_embeddings.weight")
	for token := range e.positions {
		for i, value := range positions.readRow(token, 0) {
			e.positions[token][i] = value + segment.at(i)
		}
	}
	return e
}

func (p publishedWeights) readLayers() []layer {
	projection := ""
	if p.isDeberta {
		projection = "_proj"
	}
	stack := make([]layer, p.layerCount)
	for i := range stack {
		l, prefix := &stack[i], fmt.Sprintf("%sencoder.layer.%d.", p.namePrefix, i)
		p.quantizeBlock(&l.query, prefix+"attention.self.query"+projection, 0, 0)
		p.quantizeBlock(&l.key, prefix+"attention.self.key"+projection, 0, 0)
		p.quantizeBlock(&l.value, prefix+"attention.self.value"+projection, 0, 0)
		p.quantizeBlock(&l.attentionOutput, prefix+"attention.output.dense", 0, 0)
		for part := range feedForwardRatio {
			p.quantizeBlock(&l.expand[part], prefix+"intermediate.dense", part, 0)
			p.quantizeBlock(&l.contract[part], prefix+"output.dense", 0, part)
		}
		l.attentionNorm, l.outputNorm = p.readNorm(prefix+"attention.output"), p.readNorm(prefix+"output")
	}
	return stack
}

// quantizeBlock fills s from the block at (blockRow, blockColumn) of the linear layer name. Only block column 0 gets the bias.
func (p publishedWeights) quantizeBlock(s *kernel.Square, name string, blockRow, blockColumn int) {
	weights, biases := p.getTensor(name+".weight"), p.getTensor(name+".bias")
	for row := range min(Dimensions, biases.columns) {
		values, bias := weights.readRow(blockRow*Dimensions+row, blockColumn*Dimensions), float32(0)
		if blockColumn == 0 {
			bias = biases.at(blockRow*Dimensions + row)
		}
		s.SetRow(row, &values, bias)
	}
}

func (p publishedWeights) getTensor(name string) tensor {
	view, _ := p.tensors.Tensor(name)
	columns := int(view.Shape()[len(view.Shape())-1])
	if view.DType() == safetensors.F16 {
		return tensor{float16s: viewAs[float16.Float16](view.Data()), columns: columns}
	}
	return tensor{float32s: viewAs[float32](view.Data()), columns: columns}
}

func (p publishedWeights) readNorm(parent string) norm {
	return norm{p.getTensor(parent+".LayerNorm.weight").readRow(0, 0), p.getTensor(parent+".LayerNorm.bias").readRow(0, 0)}
}
