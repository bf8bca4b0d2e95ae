//go:build unix

package main

import (
	"fmt"
	"os"
	"testing"

	"github.com/lore/lore/testdata/benchbase"
)

// BenchmarkLogWithModels times "lore log" from start to exit, on 10,000 entries that all have vectors.
func BenchmarkLogWithModels(b *testing.B) {
	if os.Getenv("LORE_TEST_MODELS") == "" {
		b.Skip("LORE_TEST_MODELS is not set to a model directory")
	}
	b.Setenv("LORE_MODELS", os.Getenv("LORE_TEST_MODELS"))
	program, root := benchbase.BuildProgram(b), benchbase.New(b, 10_000)
	new(benchbase.Runs).MeasureCommand(b, program, "-C", root, "index")
	var runs benchbase.Runs
	for n := 0; b.Loop(); n++ {
		getWord := func(i int) string { return benchbase.GetWord(500 + 4*n + i) }
		runs.MeasureCommand(b, program, "-C", root, "log", "--new", fmt.Sprintf("The %s worker uses %s, because %s broke the %s cache", getWord(0), getWord(1), getWord(2), getWord(3)))
	}
	runs.ReportDuration(b, "")
}
