#include "textflag.h"

// A tile of c stays in registers. Each step loads one row of b, and adds it,
// multiplied by one number of a, to each row of the tile.
//
//	SI, R8        rows 0 and 6 of a
//	AX, R9, R10   1, 3 and 5 rows of a, in bytes
//	BX, DI, R14   b, c, bias
//	R11, R12, R13 aStep, bStep and cRow, in bytes
//	CX            steps left
#define ARGUMENTS \
	MOVQ t_a+0(FP), SI      \
	MOVQ t_b+8(FP), BX      \
	MOVQ t_c+16(FP), DI     \
	MOVQ t_bias+24(FP), R14 \
	MOVQ t_aRow+32(FP), AX  \
	MOVQ t_aStep+40(FP), R11 \
	MOVQ t_bStep+48(FP), R12 \
	MOVQ t_cRow+56(FP), R13 \
	MOVQ t_depth+64(FP), CX \
	SHLQ $2, AX             \
	SHLQ $2, R11            \
	SHLQ $2, R12            \
	SHLQ $2, R13            \
	LEAQ (AX)(AX*2), R9     \
	LEAQ (AX)(AX*4), R10    \
	LEAQ (SI)(R9*2), R8

// The tiles below apply an operation to each row: OP(row, its number in a, its registers).
#define SIX_ROWS(OP) \
	OP(0, (SI), Y0, Y1)         \
	OP(1, (SI)(AX*1), Y2, Y3)   \
	OP(2, (SI)(AX*2), Y4, Y5)   \
	OP(3, (SI)(R9*1), Y6, Y7)   \
	OP(4, (SI)(AX*4), Y8, Y9)   \
	OP(5, (SI)(R10*1), Y10, Y11)

#define TWELVE_ROWS(OP) \
	OP(0, (SI), Z0, Z1)           \
	OP(1, (SI)(AX*1), Z2, Z3)     \
	OP(2, (SI)(AX*2), Z4, Z5)     \
	OP(3, (SI)(R9*1), Z6, Z7)     \
	OP(4, (SI)(AX*4), Z8, Z9)     \
	OP(5, (SI)(R10*1), Z10, Z11)  \
	OP(6, (R8), Z12, Z13)         \
	OP(7, (R8)(AX*1), Z14, Z15)   \
	OP(8, (R8)(AX*2), Z16, Z17)   \
	OP(9, (R8)(R9*1), Z18, Z19)   \
	OP(10, (R8)(AX*4), Z20, Z21)  \
	OP(11, (R8)(R10*1), Z22, Z23)

#define START(row, a, left, right) VBROADCASTSS (4*row)(R14), left; VMOVAPS left, right;

#define STEP_6x16(row, a, left, right)  VBROADCASTSS a, Y14; VFMADD231PS Y12, Y14, left; VFMADD231PS Y13, Y14, right;
#define ADD_6x16(row, a, left, right)   VADDPS (DX), left, left; VADDPS 32(DX), right, right; ADDQ R13, DX;
#define STORE_6x16(row, a, left, right) VMOVUPS left, (DI); VMOVUPS right, 32(DI); ADDQ R13, DI;

// func multiply6x16(t tile)
TEXT ·multiply6x16(SB), NOSPLIT, $0-80
	ARGUMENTS
	SIX_ROWS(START)
	PCALIGN $32

step:
	VMOVUPS (BX), Y12
	VMOVUPS 32(BX), Y13
	SIX_ROWS(STEP_6x16)
	ADDQ    R11, SI
	ADDQ    R12, BX
	DECQ    CX
	JNZ     step

	CMPB t_add+72(FP), $0
	JEQ  store
	MOVQ DI, DX
	SIX_ROWS(ADD_6x16)

store:
	SIX_ROWS(STORE_6x16)
	VZEROUPPER
	RET

#define STEP_12x32(row, a, left, right)  VBROADCASTSS a, Z26; VFMADD231PS Z24, Z26, left; VFMADD231PS Z25, Z26, right;
#define ADD_12x32(row, a, left, right)   VADDPS (DX), left, left; VADDPS 64(DX), right, right; ADDQ R13, DX;
#define STORE_12x32(row, a, left, right) VMOVUPS left, (DI); VMOVUPS right, 64(DI); ADDQ R13, DI;

// func multiply12x32(t tile)
TEXT ·multiply12x32(SB), NOSPLIT, $0-80
	ARGUMENTS
	TWELVE_ROWS(START)
	PCALIGN $32

step:
	VMOVUPS (BX), Z24
	VMOVUPS 64(BX), Z25
	TWELVE_ROWS(STEP_12x32)
	ADDQ    R11, SI
	ADDQ    R11, R8
	ADDQ    R12, BX
	DECQ    CX
	JNZ     step

	CMPB t_add+72(FP), $0
	JEQ  store
	MOVQ DI, DX
	TWELVE_ROWS(ADD_12x32)

store:
	TWELVE_ROWS(STORE_12x32)
	VZEROUPPER
	RET

#define STEP_12x16(row, a, left, right)  VFMADD231PS.BCST a, Z24, left;
#define ADD_12x16(row, a, left, right)   VADDPS (DX), left, left; ADDQ R13, DX;
#define STORE_12x16(row, a, left, right) VMOVUPS left, (DI); ADDQ R13, DI;

// func multiply12x16(t tile)
TEXT ·multiply12x16(SB), NOSPLIT, $0-80
	ARGUMENTS
	TWELVE_ROWS(START)
	PCALIGN $32

step:
	VMOVUPS (BX), Z24
	TWELVE_ROWS(STEP_12x16)
	ADDQ    R11, SI
	ADDQ    R11, R8
	ADDQ    R12, BX
	DECQ    CX
	JNZ     step

	CMPB t_add+72(FP), $0
	JEQ  store
	MOVQ DI, DX
	TWELVE_ROWS(ADD_12x16)

store:
	TWELVE_ROWS(STORE_12x16)
	VZEROUPPER
	RET
