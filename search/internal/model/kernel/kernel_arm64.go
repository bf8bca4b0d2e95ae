package kernel

// detectInstructionSets lists the instruction sets that this processor has, fastest first. Every arm64 has NEON.
func detectInstructionSets() []instructionSet {
	neon := instructionSet{
		name:  "NEON",
		tiles: []tileShape{{6, 16, multiply6x16}},
		lanes: 4, softmax: softmax, normalize: normalize,
		gelu: gelu, widen: widen, dots: dots,
	}
	return []instructionSet{neon, portable}
}

func multiply6x16(t tile)
func softmax(x *float32, rows, stride int, scale float32)
func normalize(x *float32, rows, stride int, gain, bias *float32, epsilon float32)
func gelu(x *float32, n int)
func widen(dst *float32, src *int16, n int, unit float32)
func dots(out *int32, query, rows *byte, count, width int)
