// Package kernel implements the numeric kernels of transformer inference.
//
// Each operation is written in Go, and again in vector assembly for AVX2, AVX-512
// and NEON. The assembly checks nothing, so the Go functions that call it check all bounds.
// No pure-Go library comes close: gonum's matrix product is ten times slower.
package kernel

import (
	"math"
	"unsafe"
)

// The block size of all operations. Row and column counts are rounded up to it, so matrices need padding, whose content is
// undefined.
const (
	BlockRows    = 12
	BlockColumns = 16
)

// RoundUp returns the least multiple of block that is at least n.
func RoundUp(n, block int) int { return (n + block - 1) / block * block }

// A Matrix is a row-major view of Data: row r, column c is Data[r*Stride+c].
type Matrix struct {
	Data   []float32
	Stride int
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, columns int) Matrix { return Matrix{make([]float32, rows*columns), columns} }

// From returns the part of m that starts at a row and column.
func (m Matrix) From(row, column int) Matrix { return Matrix{m.Data[row*m.Stride+column:], m.Stride} }

// checkedPointer returns the address of m's first element. It panics unless m has at least rows × columns elements.
func (m Matrix) checkedPointer(rows, columns int) *float32 {
	_ = m.Data[(rows-1)*m.Stride+columns-1]
	return &m.Data[0]
}

// A Product is A × B + Bias, where A is Rows × Depth and B is Depth × Columns.
type Product struct {
	A, B                 Matrix
	Transposed           bool      // A is stored as Depth × Rows
	Bias                 []float32 // one number for each row, or nil
	Rows, Depth, Columns int
}

// Store writes the product to c.
func (p Product) Store(c Matrix) { p.multiply(c, false) }

// AddTo adds the product to c.
func (p Product) AddTo(c Matrix) { p.multiply(c, true) }

var noBias [BlockRows]float32

func (p Product) multiply(c Matrix, add bool) {
	rows, columns := RoundUp(p.Rows, BlockRows), RoundUp(p.Columns, BlockColumns)
	t := tile{aRow: p.A.Stride, aStep: 1, bStep: p.B.Stride, cRow: c.Stride, depth: p.Depth, add: add, bias: &noBias[0]}
	if p.Transposed {
		t.aRow, t.aStep = 1, p.A.Stride
	}
	_ = p.A.Data[(rows-1)*t.aRow+(p.Depth-1)*t.aStep]
	p.B.checkedPointer(p.Depth, columns)
	c.checkedPointer(rows, columns)

	column := 0
	for _, shape := range active.tiles {
		end := columns - (columns-column)%shape.columns
		for row := 0; row < rows; row += shape.rows {
			t.a = &p.A.Data[row*t.aRow]
			if p.Bias != nil {
				t.bias = &p.Bias[row:][:shape.rows][0]
			}
			for tileColumn := column; tileColumn < end; tileColumn += shape.columns {
				t.b, t.c = &p.B.Data[tileColumn], &c.Data[row*c.Stride+tileColumn]
				shape.multiply(t)
			}
		}
		column = end
	}
}

// Softmax turns each column of m, multiplied by scale, into probabilities.
func Softmax(m Matrix, rows, columns int, scale float32) {
	for column := 0; column < columns; column += active.lanes {
		active.softmax(m.From(0, column).checkedPointer(rows, active.lanes), rows, m.Stride, scale*math.Log2E)
	}
}

// Normalize gives each column of m a mean of 0 and a variance of 1, then applies each row's gain and bias.
func Normalize(m Matrix, columns int, gain, bias []float32, epsilon float32) {
	rows := len(gain)
	for column := 0; column < columns; column += active.lanes {
		active.normalize(m.From(0, column).checkedPointer(rows, active.lanes), rows, m.Stride, &gain[0], &bias[:rows][0], epsilon)
	}
}

// GELU replaces each x with x·Φ(x). The length must be a multiple of BlockColumns.
func GELU(x []float32) {
	active.gelu(&x[0], len(x[:RoundUp(len(x), BlockColumns):len(x)]))
}

// ComputeDotProducts sets out[i] to the dot product of query and the i-th row of rows, which are as long as
// the query and follow each other. Bytes are read as int8. The query's length must be a multiple of 32.
func ComputeDotProducts(out []int32, query, rows []byte) {
	width := RoundUp(len(query), 32)
	_ = query[width-1]
	// The scheduler cannot interrupt assembly, so each call is kept short.
	const rowsPerCall = 4096
	for start := 0; start < len(out); start += rowsPerCall {
		count := min(rowsPerCall, len(out)-start)
		_ = rows[(start+count)*width-1]
		active.dots(&out[start], &query[0], &rows[start*width], count, width)
	}
}

// An instructionSet is one implementation of every operation. Strides count numbers, not bytes.
type instructionSet struct {
	name      string
	tiles     []tileShape                                       // widest first; the last is BlockColumns wide
	lanes     int                                               // how many columns a call of softmax or normalize covers
	softmax   func(x *float32, rows, stride int, scale float32) // in base 2
	normalize func(x *float32, rows, stride int, gain, bias *float32, epsilon float32)
	gelu      func(x *float32, n int)
	widen     func(dst *float32, src *int16, n int, unit float32)
	dots      func(out *int32, query, rows *byte, count, width int)

	// These two apply a Square where integer multiplication is faster than floating point. Otherwise they are nil.
	round             func(to *strip, x *float32, stride int, length float32)
	multiplyQuantized func(weights *int16, units, bias *float32, in *strip, c *float32, cRow int, add bool)
}

// active is the fastest instruction set that this processor has.
var active = detectInstructionSets()[0]

// A tileShape is the largest part of a product that fits in the processor's registers.
type tileShape struct {
	rows, columns int
	multiply      func(tile)
}

// A tile is the arguments of c = a × b + bias. If add is set, the result is added to c.
type tile struct {
	a, b, c, bias *float32
	aRow, aStep   int // from one row of a to the next; from one column to the next
	bStep, cRow   int // from one row of b, and of c, to the next
	depth         int
	add           bool
}

// sliceStrided returns the slice that covers count runs of width elements, stride apart, starting at first.
func sliceStrided(first *float32, count, stride, width int) []float32 {
	return unsafe.Slice(first, (count-1)*stride+width)
}
