//go:build !amd64 && !arm64

package kernel

func detectInstructionSets() []instructionSet { return []instructionSet{portable} }
