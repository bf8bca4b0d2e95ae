#include "textflag.h"

#define CONSTANT(i, to) VBROADCASTSS ·constants+(4*i)(SB), to

// EXP2 sets Y0 to 2^Y0, using Y1 and Y2. It needs EXP2_CONSTANTS, which leave 1 in Y15.
// The whole part of the exponent is added to the result's exponent bits.
#define EXP2_CONSTANTS \
	CONSTANT(0, Y8); CONSTANT(1, Y9); CONSTANT(2, Y10); CONSTANT(3, Y11) \
	CONSTANT(4, Y12); CONSTANT(5, Y13); CONSTANT(6, Y14); CONSTANT(7, Y15)

#define EXP2 \
	VMAXPS      Y8, Y0, Y0  \
	VMINPS      Y9, Y0, Y0  \
	VCVTPS2DQ   Y0, Y1      \
	VCVTDQ2PS   Y1, Y2      \
	VSUBPS      Y2, Y0, Y2  \
	VMOVAPS     Y10, Y0     \
	VFMADD213PS Y11, Y2, Y0 \
	VFMADD213PS Y12, Y2, Y0 \
	VFMADD213PS Y13, Y2, Y0 \
	VFMADD213PS Y14, Y2, Y0 \
	VFMADD213PS Y15, Y2, Y0 \
	VPSLLD      $23, Y1, Y1 \
	VPADDD      Y1, Y0, Y0

// These walk DI down the AX rows that start at SI and lie BX bytes apart.
#define FIRST_ROW      MOVQ SI, DI; MOVQ AX, CX
#define NEXT_ROW(loop) ADDQ BX, DI; DECQ CX; JNZ loop

// func softmax(x *float32, rows, stride int, scale float32)
TEXT ·softmax(SB), NOSPLIT, $0-28
	MOVQ         x+0(FP), SI
	MOVQ         rows+8(FP), AX
	MOVQ         stride+16(FP), BX
	SHLQ         $2, BX
	VBROADCASTSS scale+24(FP), Y5
	EXP2_CONSTANTS
	VMOVUPS      (SI), Y3          // the largest
	VXORPS       Y4, Y4, Y4        // the sum
	FIRST_ROW

largest:
	VMAXPS (DI), Y3, Y3
	NEXT_ROW(largest)
	FIRST_ROW

raise:
	VMOVUPS (DI), Y0
	VSUBPS  Y3, Y0, Y0
	VMULPS  Y5, Y0, Y0
	EXP2
	VMOVUPS Y0, (DI)
	VADDPS  Y0, Y4, Y4
	NEXT_ROW(raise)
	VDIVPS  Y4, Y15, Y4
	FIRST_ROW

divide:
	VMULPS  (DI), Y4, Y0
	VMOVUPS Y0, (DI)
	NEXT_ROW(divide)
	VZEROUPPER
	RET

// func normalize(x *float32, rows, stride int, gain, bias *float32, epsilon float32)
TEXT ·normalize(SB), NOSPLIT, $0-44
	MOVQ         x+0(FP), SI
	MOVQ         rows+8(FP), AX
	MOVQ         stride+16(FP), BX
	MOVQ         gain+24(FP), R8
	MOVQ         bias+32(FP), R9
	SHLQ         $2, BX
	VBROADCASTSS epsilon+40(FP), Y6
	VMOVD        AX, X5
	VPBROADCASTD X5, Y5
	VCVTDQ2PS    Y5, Y5             // rows
	VXORPS       Y3, Y3, Y3         // the mean
	VXORPS       Y4, Y4, Y4         // the variance, then 1 / deviation
	FIRST_ROW

mean:
	VADDPS (DI), Y3, Y3
	NEXT_ROW(mean)
	VDIVPS Y5, Y3, Y3
	FIRST_ROW

variance:
	VSUBPS      (DI), Y3, Y0
	VFMADD231PS Y0, Y0, Y4
	NEXT_ROW(variance)
	VDIVPS      Y5, Y4, Y4
	VADDPS      Y6, Y4, Y4
	VSQRTPS     Y4, Y4
	CONSTANT(7, Y0)
	VDIVPS      Y4, Y0, Y4
	FIRST_ROW

rescale:
	VMOVUPS      (DI), Y0
	VSUBPS       Y3, Y0, Y0
	VMULPS       Y4, Y0, Y0
	VBROADCASTSS (R8), Y1
	VBROADCASTSS (R9), Y2
	VFMADD213PS  Y2, Y1, Y0
	VMOVUPS      Y0, (DI)
	ADDQ         $4, R8
	ADDQ         $4, R9
	NEXT_ROW(rescale)
	VZEROUPPER
	RET

// func gelu(x *float32, n int)
TEXT ·gelu(SB), NOSPLIT, $0-16
	MOVQ x+0(FP), SI
	MOVQ n+8(FP), CX
	EXP2_CONSTANTS
	CONSTANT(9, Y4); CONSTANT(10, Y5); CONSTANT(11, Y6); CONSTANT(12, Y7)

next:
	VMOVUPS     (SI), Y3
	VMULPS      Y3, Y3, Y1
	CONSTANT(8, Y0)
	VFMADD213PS Y4, Y1, Y0
	VFMADD213PS Y5, Y1, Y0
	VFMADD213PS Y6, Y1, Y0
	VFMADD213PS Y7, Y1, Y0
	VMULPS      Y3, Y0, Y0
	EXP2
	VADDPS      Y15, Y0, Y0
	VDIVPS      Y0, Y3, Y0
	VMOVUPS     Y0, (SI)
	ADDQ        $32, SI
	SUBQ        $8, CX
	JNZ         next
	VZEROUPPER
	RET

// func widen(dst *float32, src *int16, n int, unit float32)
TEXT ·widen(SB), NOSPLIT, $0-28
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         n+16(FP), CX
	VBROADCASTSS unit+24(FP), Y2

next:
	VPMOVSXWD (SI), Y0
	VPMOVSXWD 16(SI), Y1
	VCVTDQ2PS Y0, Y0
	VCVTDQ2PS Y1, Y1
	VMULPS    Y2, Y0, Y0
	VMULPS    Y2, Y1, Y1
	VMOVUPS   Y0, (DI)
	VMOVUPS   Y1, 32(DI)
	ADDQ      $32, SI
	ADDQ      $64, DI
	SUBQ      $16, CX
	JNZ       next
	VZEROUPPER
	RET

// DOT16 adds the products of sixteen bytes of the query and of the row to the eight sums in Y0.
#define DOT16(offset) \
	VPMOVSXBW offset(BX)(AX*1), Y1 \
	VPMOVSXBW offset(SI)(AX*1), Y2 \
	VPMADDWD  Y1, Y2, Y1           \
	VPADDD    Y1, Y0, Y0

// func dots(out *int32, query, rows *byte, count, width int)
TEXT ·dots(SB), NOSPLIT, $0-40
	MOVQ out+0(FP), DI
	MOVQ query+8(FP), BX
	MOVQ rows+16(FP), SI
	MOVQ count+24(FP), CX
	MOVQ width+32(FP), DX

row:
	VPXOR Y0, Y0, Y0
	XORQ  AX, AX

next:
	PREFETCHT0 2048(SI)(AX*1)
	DOT16(0)
	DOT16(16)
	ADDQ       $32, AX
	CMPQ       AX, DX
	JLT        next

	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPHADDD      X0, X0, X0
	VPHADDD      X0, X0, X0
	VMOVD        X0, (DI)
	ADDQ         $4, DI
	ADDQ         DX, SI
	DECQ         CX
	JNZ          row
	VZEROUPPER
	RET
