#include "textflag.h"

// Go's assembler lacks these instructions, so they are encoded here. They take
// the numbers of vector registers, with the result last: MINUS(a, b, d) is d = a - b.
#define ENCODE(code, a, b, d) WORD $(code | (b)<<16 | (a)<<5 | (d))

#define PLUS(a, b, d)        ENCODE(0x4E20D400, a, b, d) // FADD .4S
#define MINUS(a, b, d)       ENCODE(0x4EA0D400, a, b, d) // FSUB .4S
#define TIMES(a, b, d)       ENCODE(0x6E20DC00, a, b, d) // FMUL .4S
#define OVER(a, b, d)        ENCODE(0x6E20FC00, a, b, d) // FDIV .4S
#define LARGER(a, b, d)      ENCODE(0x4E20F400, a, b, d) // FMAX .4S
#define SMALLER(a, b, d)     ENCODE(0x4EA0F400, a, b, d) // FMIN .4S
#define ADD_PRODUCT(a, b, d) ENCODE(0x4E20CC00, a, b, d) // FMLA .4S
#define COPY(a, d)           ENCODE(0x4EA01C00, a, a, d) // ORR .16B
#define ROOT(a, d)           ENCODE(0x6EA1F800, a, 0, d) // FSQRT .4S
#define TO_INTEGER(a, d)     ENCODE(0x4E21A800, a, 0, d) // FCVTNS .4S
#define TO_FLOAT(a, d)       ENCODE(0x4E21D800, a, 0, d) // SCVTF .4S
#define WIDEN_LOW(a, d)      ENCODE(0x0F10A400, a, 0, d) // SXTL .4S, .4H
#define WIDEN_HIGH(a, d)     ENCODE(0x4F10A400, a, 0, d) // SXTL2 .4S, .8H
#define BYTES_LOW(a, b, d)   ENCODE(0x0E20C000, a, b, d) // SMULL .8H, .8B
#define BYTES_HIGH(a, b, d)  ENCODE(0x4E20C000, a, b, d) // SMULL2 .8H, .16B
#define ADD_PAIRS(a, d)      ENCODE(0x4E606800, a, 0, d) // SADALP .4S, .8H

// A tile of c stays in V0 to V23. Each step loads one row of b into V24 to V27, and adds it,
// multiplied by one number of a, to each row of the tile. OP is given a row's first register.
#define SIX_ROWS(OP) OP(0); OP(4); OP(8); OP(12); OP(16); OP(20)

#define START(v) VLD1R.P 4(R3), [V28.S4]; COPY(28, v); COPY(28, v+1); COPY(28, v+2); COPY(28, v+3)

#define STEP(v) \
	VLD1R.P (R9)(R4), [V28.S4] \
	ADD_PRODUCT(24, 28, v); ADD_PRODUCT(25, 28, v+1); ADD_PRODUCT(26, 28, v+2); ADD_PRODUCT(27, 28, v+3)

#define ADD_OLD(v) \
	VLD1.P (R9)(R7), [V24.S4, V25.S4, V26.S4, V27.S4] \
	PLUS(24, v, v); PLUS(25, v+1, v+1); PLUS(26, v+2, v+2); PLUS(27, v+3, v+3)

// func multiply6x16(t tile)
TEXT ·multiply6x16(SB), NOSPLIT, $0-80
	MOVD t_a+0(FP), R0
	MOVD t_b+8(FP), R1
	MOVD t_c+16(FP), R2
	MOVD t_bias+24(FP), R3
	MOVD t_aRow+32(FP), R4
	MOVD t_aStep+40(FP), R5
	MOVD t_bStep+48(FP), R6
	MOVD t_cRow+56(FP), R7
	MOVD t_depth+64(FP), R8
	LSL  $2, R4
	LSL  $2, R5
	LSL  $2, R6
	LSL  $2, R7
	SIX_ROWS(START)

step:
	VLD1.P (R1)(R6), [V24.S4, V25.S4, V26.S4, V27.S4]
	MOVD   R0, R9
	SIX_ROWS(STEP)
	ADD    R5, R0
	SUBS   $1, R8
	BNE    step

	MOVBU t_add+72(FP), R8
	CBZ   R8, store
	MOVD  R2, R9
	SIX_ROWS(ADD_OLD)

store:
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], (R2)(R7)
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], (R2)(R7)
	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], (R2)(R7)
	VST1.P [V12.S4, V13.S4, V14.S4, V15.S4], (R2)(R7)
	VST1.P [V16.S4, V17.S4, V18.S4, V19.S4], (R2)(R7)
	VST1   [V20.S4, V21.S4, V22.S4, V23.S4], (R2)
	RET

// CONSTANTS loads constants[i] into V(16+i), which leaves 1 in V23.
#define CONSTANTS \
	MOVD    $·constants(SB), R9                      \
	VLD4R.P 16(R9), [V16.S4, V17.S4, V18.S4, V19.S4] \
	VLD4R.P 16(R9), [V20.S4, V21.S4, V22.S4, V23.S4] \
	VLD4R.P 16(R9), [V24.S4, V25.S4, V26.S4, V27.S4] \
	VLD1R   (R9), [V28.S4]

// HORNER sets d to sum·x + coefficient.
#define HORNER(sum, x, coefficient, d) COPY(coefficient, d); ADD_PRODUCT(sum, x, d)

// EXP2 sets V0 to 2^V0, using V1 to V3. The whole part of the exponent is added to the result's exponent bits.
#define EXP2 \
	LARGER(0, 16, 0)       \
	SMALLER(0, 17, 0)      \
	TO_INTEGER(0, 1)       \
	TO_FLOAT(1, 2)         \
	MINUS(0, 2, 2)         \
	HORNER(18, 2, 19, 0)   \
	HORNER(0, 2, 20, 3)    \
	HORNER(3, 2, 21, 0)    \
	HORNER(0, 2, 22, 3)    \
	HORNER(3, 2, 23, 0)    \
	VSHL $23, V1.S4, V1.S4 \
	VADD V1.S4, V0.S4, V0.S4

// These walk R3 down the R1 rows that start at R0 and lie R2 bytes apart.
#define FIRST_ROW      MOVD R0, R3; MOVD R1, R4
#define NEXT_ROW(loop) ADD R2, R3; SUBS $1, R4; BNE loop

// func softmax(x *float32, rows, stride int, scale float32)
TEXT ·softmax(SB), NOSPLIT, $0-28
	MOVD  x+0(FP), R0
	MOVD  rows+8(FP), R1
	MOVD  stride+16(FP), R2
	LSL   $2, R2
	FMOVS scale+24(FP), F6
	VDUP  V6.S[0], V6.S4
	CONSTANTS
	VLD1  (R0), [V4.S4]          // the largest
	VEOR  V5.B16, V5.B16, V5.B16 // the sum
	FIRST_ROW

largest:
	VLD1 (R3), [V0.S4]
	LARGER(0, 4, 4)
	NEXT_ROW(largest)
	FIRST_ROW

raise:
	VLD1 (R3), [V0.S4]
	MINUS(0, 4, 0)
	TIMES(0, 6, 0)
	EXP2
	VST1 [V0.S4], (R3)
	PLUS(0, 5, 5)
	NEXT_ROW(raise)
	OVER(23, 5, 5)
	FIRST_ROW

divide:
	VLD1 (R3), [V0.S4]
	TIMES(0, 5, 0)
	VST1 [V0.S4], (R3)
	NEXT_ROW(divide)
	RET

// func normalize(x *float32, rows, stride int, gain, bias *float32, epsilon float32)
TEXT ·normalize(SB), NOSPLIT, $0-44
	MOVD  x+0(FP), R0
	MOVD  rows+8(FP), R1
	MOVD  stride+16(FP), R2
	MOVD  gain+24(FP), R5
	MOVD  bias+32(FP), R6
	LSL   $2, R2
	FMOVS epsilon+40(FP), F6
	VDUP  V6.S[0], V6.S4
	CONSTANTS
	VDUP  R1, V7.S4
	TO_FLOAT(7, 7)               // rows
	VEOR  V4.B16, V4.B16, V4.B16 // the mean
	VEOR  V5.B16, V5.B16, V5.B16 // the variance, then 1 / deviation
	FIRST_ROW

mean:
	VLD1 (R3), [V0.S4]
	PLUS(0, 4, 4)
	NEXT_ROW(mean)
	OVER(4, 7, 4)
	FIRST_ROW

variance:
	VLD1 (R3), [V0.S4]
	MINUS(0, 4, 0)
	ADD_PRODUCT(0, 0, 5)
	NEXT_ROW(variance)
	OVER(5, 7, 5)
	PLUS(5, 6, 5)
	ROOT(5, 5)
	OVER(23, 5, 5)
	FIRST_ROW

rescale:
	VLD1    (R3), [V0.S4]
	VLD1R.P 4(R5), [V1.S4]
	VLD1R.P 4(R6), [V2.S4]
	MINUS(0, 4, 0)
	TIMES(0, 5, 0)
	ADD_PRODUCT(0, 1, 2)
	VST1    [V2.S4], (R3)
	NEXT_ROW(rescale)
	RET

// func gelu(x *float32, n int)
TEXT ·gelu(SB), NOSPLIT, $0-16
	MOVD x+0(FP), R0
	MOVD n+8(FP), R1
	CONSTANTS

next:
	VLD1   (R0), [V4.S4]
	TIMES(4, 4, 2)
	HORNER(24, 2, 25, 0)
	HORNER(0, 2, 26, 3)
	HORNER(3, 2, 27, 0)
	HORNER(0, 2, 28, 3)
	TIMES(3, 4, 0)
	EXP2
	PLUS(0, 23, 0)
	OVER(4, 0, 0)
	VST1.P [V0.S4], 16(R0)
	SUBS   $4, R1
	BNE    next
	RET

// func widen(dst *float32, src *int16, n int, unit float32)
TEXT ·widen(SB), NOSPLIT, $0-28
	MOVD  dst+0(FP), R0
	MOVD  src+8(FP), R1
	MOVD  n+16(FP), R2
	FMOVS unit+24(FP), F6
	VDUP  V6.S[0], V6.S4

next:
	VLD1.P 32(R1), [V4.H8, V5.H8]
	WIDEN_LOW(4, 0); WIDEN_HIGH(4, 1); WIDEN_LOW(5, 2); WIDEN_HIGH(5, 3)
	TO_FLOAT(0, 0); TO_FLOAT(1, 1); TO_FLOAT(2, 2); TO_FLOAT(3, 3)
	TIMES(0, 6, 0); TIMES(1, 6, 1); TIMES(2, 6, 2); TIMES(3, 6, 3)
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	SUBS   $16, R2
	BNE    next
	RET

// func dots(out *int32, query, rows *byte, count, width int)
TEXT ·dots(SB), NOSPLIT, $0-40
	MOVD out+0(FP), R0
	MOVD rows+16(FP), R2
	MOVD count+24(FP), R3

row:
	MOVD query+8(FP), R1
	MOVD width+32(FP), R4
	VEOR V0.B16, V0.B16, V0.B16
	VEOR V1.B16, V1.B16, V1.B16

next:
	VLD1.P 32(R1), [V2.B16, V3.B16]
	VLD1.P 32(R2), [V4.B16, V5.B16]
	BYTES_LOW(2, 4, 6); BYTES_HIGH(2, 4, 7); BYTES_LOW(3, 5, 8); BYTES_HIGH(3, 5, 9)
	ADD_PAIRS(6, 0); ADD_PAIRS(7, 1); ADD_PAIRS(8, 0); ADD_PAIRS(9, 1)
	SUBS   $32, R4
	BNE    next

	VADD   V1.S4, V0.S4, V0.S4
	VADDV  V0.S4, V0
	VST1.P V0.S[0], 4(R0)
	SUBS   $1, R3
	BNE    row
	RET
