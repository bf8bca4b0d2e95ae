package kernel

import (
	"math"
	"unsafe"
)

// portable runs anywhere, and defines what the assembly must compute.
var portable = instructionSet{
	name:  "portable",
	tiles: []tileShape{{1, BlockColumns, multiplyPortable}},
	lanes: 1, softmax: softmaxPortable, normalize: normalizePortable,
	gelu: geluPortable, widen: widenPortable, dots: dotsPortable,
}

func multiplyPortable(t tile) {
	a, b := sliceStrided(t.a, t.depth, t.aStep, 1), sliceStrided(t.b, t.depth, t.bStep, BlockColumns)
	c := unsafe.Slice(t.c, BlockColumns)
	if !t.add {
		clear(c)
	}
	for column := 0; column < BlockColumns; column += 4 {
		s0, s1, s2, s3 := *t.bias, *t.bias, *t.bias, *t.bias
		for k := range t.depth {
			x, y := a[k*t.aStep], (*[4]float32)(b[k*t.bStep+column:])
			s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
		}
		for i, sum := range [...]float32{s0, s1, s2, s3} {
			c[column+i] += sum
		}
	}
}

func softmaxPortable(first *float32, rows, stride int, scale float32) {
	x := sliceStrided(first, rows, stride, 1)
	maximum, sum := x[0], float32(0)
	for i := 0; i < len(x); i += stride {
		maximum = max(maximum, x[i])
	}
	for i := 0; i < len(x); i += stride {
		x[i] = float32(math.Exp2(float64((x[i] - maximum) * scale)))
		sum += x[i]
	}
	for i := 0; i < len(x); i += stride {
		x[i] /= sum
	}
}

func normalizePortable(first *float32, rows, stride int, firstGain, firstBias *float32, epsilon float32) {
	x, gain, bias := sliceStrided(first, rows, stride, 1), unsafe.Slice(firstGain, rows), unsafe.Slice(firstBias, rows)
	var sum, sumOfSquares float32
	for row := range rows {
		sum += x[row*stride]
	}
	mean := sum / float32(rows)
	for row := range rows {
		sumOfSquares += (x[row*stride] - mean) * (x[row*stride] - mean)
	}
	deviation := float32(math.Sqrt(float64(sumOfSquares/float32(rows) + epsilon)))
	for row := range rows {
		x[row*stride] = (x[row*stride]-mean)/deviation*gain[row] + bias[row]
	}
}

func geluPortable(first *float32, n int) {
	x := unsafe.Slice(first, n)
	for i, v := range x {
		x[i] = v * float32(1+math.Erf(float64(v)/math.Sqrt2)) / 2
	}
}

func widenPortable(firstFloat *float32, firstQuantized *int16, n int, unit float32) {
	floats := unsafe.Slice(firstFloat, n)
	for i, quantized := range unsafe.Slice(firstQuantized, n) {
		floats[i] = float32(quantized) * unit
	}
}

func dotsPortable(firstOut *int32, firstQuery, firstRow *byte, count, width int) {
	out, query, rows := unsafe.Slice(firstOut, count), unsafe.Slice(firstQuery, width), unsafe.Slice(firstRow, count*width)
	for i := range out {
		var sum int32
		for k, value := range rows[i*width:][:width] {
			sum += int32(int8(value)) * int32(int8(query[k]))
		}
		out[i] = sum
	}
}
