package kernel

import "math"

// Side is the number of a Square's inputs, and of its outputs.
const Side = 384

// quantizedNorm is the norm to which a vector is scaled before rounding, so that no element overflows int16 and no dot product
// overflows int32. The precision is similar to float16.
const quantizedNorm = 32700

// A Square is a linear layer with int16 weights. It is serialised in its memory layout.
type Square struct {
	weights [Side][Side]int16
	units   [Side]float32 // the dequantization scale of each row
	bias    [Side]float32
}

// SetRow sets the weights and the bias of one output.
func (s *Square) SetRow(row int, weights *[Side]float32, bias float32) {
	sumOfSquares := 1e-30 // avoids division by zero for a row of zeros
	for _, w := range weights {
		sumOfSquares += float64(w) * float64(w)
	}
	scale := quantizedNorm / math.Sqrt(sumOfSquares)
	for i, w := range weights {
		s.weights[row][i] = int16(math.RoundToEven(float64(w) * scale))
	}
	s.units[row], s.bias[row] = float32(1/scale), bias
}

// A Multiplier holds the buffers for applying a Square. The zero value is usable, by one goroutine at a time.
type Multiplier struct {
	strips []strip
	block  [BlockRows * Side]float32
}

// A strip is BlockColumns input columns, quantized to int16. Row pairs are interleaved, as VPMADDWD requires.
//
//nolint:unused // the linter does not read assembly
type strip struct {
	pairs [Side / 2][BlockColumns][2]int16
	units [BlockColumns]float32 // the dequantization scale of each column
}

// Store writes s × in to out.
func (m *Multiplier) Store(s *Square, in, out Matrix, columns int) {
	m.apply(s, in, out, columns, false)
}

// AddTo adds s × in to out.
func (m *Multiplier) AddTo(s *Square, in, out Matrix, columns int) {
	m.apply(s, in, out, columns, true)
}

func (m *Multiplier) apply(s *Square, in, out Matrix, columns int, add bool) {
	columns = RoundUp(columns, BlockColumns)
	if active.multiplyQuantized != nil {
		m.applyQuantized(s, in, out, columns, add)
		return
	}
	product := Product{A: Matrix{m.block[:], Side}, B: in, Rows: BlockRows, Depth: Side, Columns: columns}
	for row := 0; row < Side; row += BlockRows {
		for i := range BlockRows {
			active.widen(&m.block[i*Side], &s.weights[row+i][0], Side, s.units[row+i])
		}
		product.Bias = s.bias[row:]
		product.multiply(out.From(row, 0), add)
	}
}

// integerTileRows is the number of rows of a Square per call of multiplyQuantized.
const integerTileRows = 6

func (m *Multiplier) applyQuantized(s *Square, in, out Matrix, columns int, add bool) {
	count := columns / BlockColumns
	if len(m.strips) < count {
		m.strips = make([]strip, count)
	}
	for i := range count {
		active.round(&m.strips[i], in.From(0, i*BlockColumns).checkedPointer(Side, BlockColumns), in.Stride, quantizedNorm)
	}
	out.checkedPointer(Side, columns)
	for row := 0; row < Side; row += integerTileRows {
		for i := range count {
			c := &out.Data[row*out.Stride+i*BlockColumns]
			active.multiplyQuantized(&s.weights[row][0], &s.units[row], &s.bias[row], &m.strips[i], c, out.Stride, add)
		}
	}
}
