package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// withInstructionSet calls run with set as the active instruction set.
func withInstructionSet(set instructionSet, run func()) {
	defer func(old instructionSet) { active = old }(active)
	active = set
	run()
}

func generateNormalValues(random *rand.Rand, n int, deviation float64) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(random.NormFloat64() * deviation)
	}
	return x
}

func expectClose(t *testing.T, actual, expected []float32, tolerance float64) {
	t.Helper()
	for i := range expected {
		if difference := math.Abs(float64(actual[i] - expected[i])); !(difference <= tolerance*max(1, math.Abs(float64(expected[i])))) {
			t.Fatalf("number %d is %v, expected %v", i, actual[i], expected[i])
		}
	}
}

// expectPortableResult runs change on copies of input, and compares each instruction set with the portable one.
func expectPortableResult(t *testing.T, input []float32, tolerance float64, change func([]float32)) {
	t.Helper()
	expected := slices.Clone(input)
	withInstructionSet(portable, func() { change(expected) })
	for _, set := range detectInstructionSets() {
		t.Run(set.name, func(t *testing.T) {
			actual := slices.Clone(input)
			withInstructionSet(set, func() { change(actual) })
			expectClose(t, actual, expected, tolerance)
		})
	}
}

func TestProductsFollowTheirDefinition(t *testing.T) {
	const stride = 101
	for _, set := range detectInstructionSets() {
		t.Run(set.name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 1))
			matrix := func() Matrix { return Matrix{generateNormalValues(random, stride*stride, 1), stride} }
			for round := range 32 {
				p := Product{
					A: matrix(), B: matrix(), Transposed: round&1 != 0,
					Rows: BlockRows * (1 + random.IntN(3)), Depth: 1 + random.IntN(stride), Columns: BlockColumns * (1 + random.IntN(5)),
				}
				if round&2 != 0 {
					p.Bias = generateNormalValues(random, p.Rows, 1)
				}
				add, actual := round&4 != 0, matrix()
				expected := Matrix{slices.Clone(actual.Data), stride}
				multiplyByDefinition(p, expected, add)
				withInstructionSet(set, func() { p.multiply(actual, add) })
				expectClose(t, actual.Data, expected.Data, 2e-5)
			}
		})
	}
}

func multiplyByDefinition(p Product, c Matrix, add bool) {
	for row := range p.Rows {
		for column := range p.Columns {
			var sum float64
			if add {
				sum = float64(c.Data[row*c.Stride+column])
			}
			if p.Bias != nil {
				sum += float64(p.Bias[row])
			}
			for k := range p.Depth {
				a := p.A.Data[row*p.A.Stride+k]
				if p.Transposed {
					a = p.A.Data[k*p.A.Stride+row]
				}
				sum += float64(a) * float64(p.B.Data[k*p.B.Stride+column])
			}
			c.Data[row*c.Stride+column] = float32(sum)
		}
	}
}

func TestSoftmax(t *testing.T) {
	x := NewMatrix(2, BlockColumns)
	x.Data[0] = 2 * float32(math.Log(3))
	Softmax(x, 2, 1, 0.5)
	expectClose(t, []float32{x.Data[0], x.Data[BlockColumns]}, []float32{0.75, 0.25}, 1e-6)

	for _, deviation := range []float64{0, 3, 1000} {
		expectPortableResult(t, generateNormalValues(rand.New(rand.NewPCG(1, 1)), 40*50, deviation), 1e-6, func(x []float32) {
			Softmax(Matrix{x, 50}.From(1, 3), 37, 32, 0.3)
		})
	}
}

func TestNormalize(t *testing.T) {
	x := NewMatrix(2, BlockColumns)
	x.Data[0], x.Data[BlockColumns] = 7, 3
	Normalize(x, 1, []float32{2, 3}, []float32{10, 20}, 1e-12)
	expectClose(t, []float32{x.Data[0], x.Data[BlockColumns]}, []float32{12, 17}, 1e-6)

	random := rand.New(rand.NewPCG(1, 1))
	gain, bias := generateNormalValues(random, 37, 1), generateNormalValues(random, 37, 1)
	for _, deviation := range []float64{0, 1e-3, 50} {
		expectPortableResult(t, generateNormalValues(random, 40*50, deviation), 1e-5, func(x []float32) {
			Normalize(Matrix{x, 50}.From(1, 3), 32, gain, bias, 1e-7)
		})
	}
}

func TestGELU(t *testing.T) {
	x := append(make([]float32, 0, 4096), 1, -1, 0, 1e-30, 300, -300, 1e9, -1e9)
	for len(x) < cap(x) {
		x = append(x, float32(len(x)-2048)/128)
	}
	expectPortableResult(t, x, 5e-6, GELU)
	GELU(x)
	expectClose(t, x, []float32{0.841345, -0.158655, 0, 0, 300, 0}, 5e-6)
}

func TestSquareMatchesFloatProduct(t *testing.T) {
	const stride, columns = 53, 2 * BlockColumns
	random := rand.New(rand.NewPCG(1, 1))
	weights, in := Matrix{generateNormalValues(random, Side*Side, 0.05), Side}, Matrix{generateNormalValues(random, Side*stride, 1), stride}
	// The first three rows and columns are the extremes: all zeros, all in one number, and the largest dot product.
	for k := range Side {
		weights.Data[k], weights.Data[Side+k], weights.Data[2*Side+k] = 0, 0, -0.05
		copy(in.From(k, 0).Data, []float32{0, 0, -1})
	}
	weights.Data[Side+7], in.Data[7*stride+1] = 1, -20
	p := Product{A: weights, B: in, Bias: generateNormalValues(random, Side, 1), Rows: Side, Depth: Side, Columns: columns}
	s := new(Square)
	for row, bias := range p.Bias {
		s.SetRow(row, (*[Side]float32)(weights.From(row, 0).Data), bias)
	}
	for _, add := range []bool{false, true} {
		before := generateNormalValues(random, Side*stride, 1)
		expected := Matrix{slices.Clone(before), stride}
		multiplyByDefinition(p, expected, add)
		for _, set := range detectInstructionSets() {
			t.Run(set.name, func(t *testing.T) {
				actual := Matrix{slices.Clone(before), stride}
				withInstructionSet(set, func() { new(Multiplier).apply(s, in, actual, columns-1, add) })
				expectClose(t, actual.Data, expected.Data, 2e-3)
			})
		}
	}
}

func TestDots(t *testing.T) {
	const width, count = 96, 5000
	query, rows := make([]byte, width), make([]byte, width*count)
	random := rand.NewChaCha8([32]byte{})
	_, _ = random.Read(query)
	_, _ = random.Read(rows)
	for i := range 32 {
		query[i], rows[i] = 0x80, 0x80 // two such products overflow 16 bits
	}
	expected := make([]int32, count)
	for i, value := range rows {
		expected[i/width] += int32(int8(value)) * int32(int8(query[i%width]))
	}
	for _, set := range detectInstructionSets() {
		actual := make([]int32, count)
		withInstructionSet(set, func() { ComputeDotProducts(actual, query, rows) })
		if !slices.Equal(actual, expected) {
			t.Errorf("%s: got %v…, expected %v…", set.name, actual[:4], expected[:4])
		}
	}
}

func TestUndersizedMatrixPanicsBeforeAssemblyRuns(t *testing.T) {
	full, short := NewMatrix(16, 16), Matrix{make([]float32, 12*16-1), 16}
	for name, call := range map[string]func(){
		"a":         func() { Product{A: short, B: full, Rows: 1, Depth: 16, Columns: 1}.Store(full) },
		"b":         func() { Product{A: full, B: short, Rows: 1, Depth: 12, Columns: 1}.Store(full) },
		"c":         func() { Product{A: full, B: full, Rows: 1, Depth: 1, Columns: 1}.Store(short) },
		"softmax":   func() { Softmax(short, 12, 16, 1) },
		"normalize": func() { Normalize(short, 16, full.Data[:12], full.Data[:12], 1) },
		"gelu":      func() { GELU(short.Data) },
		"input":     func() { new(Multiplier).Store(new(Square), full, NewMatrix(Side, 16), 1) },
		"output":    func() { new(Multiplier).Store(new(Square), NewMatrix(Side, 16), full, 1) },
		"dots":      func() { ComputeDotProducts(make([]int32, 2), make([]byte, 32), make([]byte, 63)) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}

func BenchmarkSquare(b *testing.B) {
	const columns, stride = 160, 176
	in, out := Matrix{generateNormalValues(rand.New(rand.NewPCG(1, 1)), Side*stride, 1), stride}, NewMatrix(Side, stride)
	s, m := new(Square), new(Multiplier)
	for _, set := range detectInstructionSets() {
		b.Run(set.name, func(b *testing.B) {
			withInstructionSet(set, func() {
				for b.Loop() {
					m.Store(s, in, out, columns)
				}
			})
			b.ReportMetric(2*Side*Side*columns*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
		})
	}
}

func BenchmarkDots100000(b *testing.B) {
	out, query, rows := make([]int32, 100_000), make([]byte, 384), make([]byte, 384*100_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(rows)
	for b.Loop() {
		ComputeDotProducts(out, query, rows)
	}
}
