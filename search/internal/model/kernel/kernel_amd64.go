package kernel

import "golang.org/x/sys/cpu"

// detectInstructionSets lists the instruction sets that this processor has, fastest first.
func detectInstructionSets() []instructionSet {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return []instructionSet{portable}
	}
	avx2 := instructionSet{
		name:  "AVX2",
		tiles: []tileShape{{6, 16, multiply6x16}},
		lanes: 8, softmax: softmax, normalize: normalize,
		gelu: gelu, widen: widen, dots: dots,
		round: round, multiplyQuantized: multiplyWhole,
	}
	if !cpu.X86.HasAVX512F {
		return []instructionSet{avx2, portable}
	}
	// Matrix products take 90% of the time, so only they have an AVX-512 implementation.
	avx512 := avx2
	avx512.name, avx512.tiles = "AVX-512", []tileShape{{12, 32, multiply12x32}, {12, 16, multiply12x16}}
	avx512.round, avx512.multiplyQuantized = nil, nil // 512-bit floating point is as fast
	return []instructionSet{avx512, avx2, portable}
}

func multiply6x16(t tile)
func multiply12x16(t tile)
func multiply12x32(t tile)
func round(to *strip, x *float32, stride int, length float32)
func multiplyWhole(weights *int16, units, bias *float32, in *strip, c *float32, cRow int, add bool)
func softmax(x *float32, rows, stride int, scale float32)
func normalize(x *float32, rows, stride int, gain, bias *float32, epsilon float32)
func gelu(x *float32, n int)
func widen(dst *float32, src *int16, n int, unit float32)
func dots(out *int32, query, rows *byte, count, width int)
