//go:build amd64 || arm64

package kernel

// constants are read by the assembly, by position. The polynomials are minimax fits, highest power first.
var constants = [...]float32{ //nolint:unused // the linter does not read assembly
	// 0: the range of an exponent. The lower end keeps results clear of subnormal numbers, which are slow.
	-60, 60,
	// 2: 2^f for f from -0.5 to 0.5, within 1e-7.
	0.00132647425, 0.009671518, 0.0555073376, 0.24022242, 0.693146978, 1,
	// 8: P, such that x / (1 + 2^(x·P(x²))) is within 4e-6 of GELU(x).
	-3.38556687e-06, 9.21379789e-05, 0.000329903955, -0.105141662, -2.30211432,
}
