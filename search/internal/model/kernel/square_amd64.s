#include "go_asm.h"
#include "textflag.h"

// ROUND_PAIR rounds eight columns of the rows at SI and SI+BX, times scale, and interleaves them.
#define ROUND_PAIR(offset, scale) \
	VMULPS    offset(SI), scale, Y2       \
	VMULPS    offset(SI)(BX*1), scale, Y3 \
	VCVTPS2DQ Y2, Y2                      \
	VCVTPS2DQ Y3, Y3                      \
	VPSLLD    $16, Y3, Y3                 \
	VPBLENDW  $0xAA, Y3, Y2, Y2           \
	VMOVDQU   Y2, offset(DI)

// TO_SCALE turns two sums of squares into their columns' scales, and stores the units. Y4 is the length wanted.
#define TO_SCALE(offset, sum, other) \
	VADDPS  other, sum, sum                \
	VSQRTPS sum, sum                       \
	VDIVPS  Y4, sum, other                 \
	VMOVUPS other, (strip_units+offset)(DI) \
	VDIVPS  sum, Y4, sum

#define ADD_SQUARE(from, sum) VMOVUPS from, Y5; VFMADD231PS Y5, Y5, sum

// func round(to *strip, x *float32, stride int, length float32)
TEXT ·round(SB), NOSPLIT, $0-28
	MOVQ         to+0(FP), DI
	MOVQ         x+8(FP), SI
	MOVQ         stride+16(FP), BX
	SHLQ         $2, BX
	VBROADCASTSS length+24(FP), Y4
	MOVSS        $1e-30, X0                  // keeps a column of zeros from dividing by zero
	VBROADCASTSS X0, Y0
	VMOVAPS      Y0, Y1
	VMOVAPS      Y0, Y2
	VMOVAPS      Y0, Y3
	MOVQ         $(const_Side/2), CX

measure:
	ADD_SQUARE((SI), Y0); ADD_SQUARE(32(SI), Y1); ADD_SQUARE((SI)(BX*1), Y2); ADD_SQUARE(32(SI)(BX*1), Y3)
	LEAQ (SI)(BX*2), SI
	DECQ CX
	JNZ  measure

	TO_SCALE(0, Y0, Y2)
	TO_SCALE(32, Y1, Y3)
	MOVQ x+8(FP), SI
	MOVQ $(const_Side/2), CX

next:
	ROUND_PAIR(0, Y0)
	ROUND_PAIR(32, Y1)
	LEAQ (SI)(BX*2), SI
	ADDQ $64, DI
	DECQ CX
	JNZ  next
	VZEROUPPER
	RET

// A tile of six rows by a strip stays in Y0 to Y11. VPMADDWD makes two products
// in each lane and adds them, so a step does twice the work of one with floats.
#define SIX_ROWS(OP, n) OP(n, 0, Y0, Y1); OP(n, 1, Y2, Y3); OP(n, 2, Y4, Y5); OP(n, 3, Y6, Y7); OP(n, 4, Y8, Y9); OP(n, 5, Y10, Y11)

#define ROW_BYTES (2*const_Side)

#define CLEAR(n, row, left, right) VPXOR left, left, left; VPXOR right, right, right

#define ADD_PRODUCTS(n, row, left, right) \
	VPBROADCASTD (row*ROW_BYTES+4*n)(SI), Y14 \
	VPMADDWD     Y12, Y14, Y15                \
	VPMADDWD     Y13, Y14, Y14                \
	VPADDD       Y15, left, left              \
	VPADDD       Y14, right, right

#define STEP(n) VMOVDQU (64*n)(BX), Y12; VMOVDQU (64*n+32)(BX), Y13; SIX_ROWS(ADD_PRODUCTS, n)

#define TO_FLOATS(n, row, left, right) \
	VBROADCASTSS (4*row)(R8), Y14 \
	VBROADCASTSS (4*row)(R9), Y15 \
	VCVTDQ2PS    left, left       \
	VCVTDQ2PS    right, right     \
	VMULPS       Y12, left, left  \
	VMULPS       Y13, right, right \
	VFMADD213PS  Y15, Y14, left   \
	VFMADD213PS  Y15, Y14, right

#define ADD_OLD(n, row, left, right) VADDPS (DX), left, left; VADDPS 32(DX), right, right; ADDQ R10, DX
#define STORE(n, row, left, right)   VMOVUPS left, (DI); VMOVUPS right, 32(DI); ADDQ R10, DI

// func multiplyWhole(weights *int16, units, bias *float32, in *strip, c *float32, cRow int, add bool)
TEXT ·multiplyWhole(SB), NOSPLIT, $0-49
	MOVQ weights+0(FP), SI
	MOVQ units+8(FP), R8
	MOVQ bias+16(FP), R9
	MOVQ in+24(FP), BX
	MOVQ c+32(FP), DI
	MOVQ cRow+40(FP), R10
	SHLQ $2, R10
	LEAQ (6*ROW_BYTES)(SI), AX // the next six rows, to fetch from memory meanwhile
	MOVQ $(const_Side/8), CX
	SIX_ROWS(CLEAR, 0)
	PCALIGN $32

steps:
	PREFETCHT0 (AX)
	STEP(0); STEP(1)
	PREFETCHT0 48(AX)
	STEP(2); STEP(3)
	ADDQ       $96, AX
	ADDQ       $16, SI
	ADDQ       $256, BX
	DECQ       CX
	JNZ        steps

	VMOVUPS (BX), Y12 // the strip's units follow its pairs
	VMOVUPS 32(BX), Y13
	SIX_ROWS(TO_FLOATS, 0)
	CMPB    add+48(FP), $0
	JEQ     store
	MOVQ    DI, DX
	SIX_ROWS(ADD_OLD, 0)

store:
	SIX_ROWS(STORE, 0)
	VZEROUPPER
	RET
