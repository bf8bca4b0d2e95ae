//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/lore/lore/testdata/benchbase"
)

// BenchmarkProcess times the real binary without models, from start to exit, alternating with the latest release. Each binary
// has its own base, because their cache formats differ.
func BenchmarkProcess(b *testing.B) {
	b.Setenv("LORE_MODELS", "off")
	programs := []string{benchbase.BuildProgram(b), benchbase.BuildBaseline(b)}
	for _, size := range benchbase.Sizes {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			r := comparison{{programs[0], benchbase.New(b, size)}}
			if programs[1] != "" {
				r = append(r, benchmarkTarget{programs[1], benchbase.New(b, size)})
			}
			r.runBenchmarks(b)
		})
	}
}

// A comparison lists the binaries to compare: this build and, if available, the latest release.
type comparison []benchmarkTarget

type benchmarkTarget struct{ program, root string }

func (r comparison) runBenchmarks(b *testing.B) {
	useFixedArgs := func(args ...string) func(benchmarkTarget, int) []string {
		return func(benchmarkTarget, int) []string { return args }
	}
	generateEntry := func(n int) string {
		getWord := func(i int) string { return benchbase.GetWord(500 + 4*n + i) }
		return fmt.Sprintf("The %s worker uses %s, because %s broke the %s cache", getWord(0), getWord(1), getWord(2), getWord(3))
	}
	b.Run("start", func(b *testing.B) { r.measureCommand(b, useFixedArgs("--version")) })
	b.Run("first-index", func(b *testing.B) {
		r.measureCommand(b, func(target benchmarkTarget, _ int) []string {
			if err := os.RemoveAll(filepath.Join(target.root, ".lore")); err != nil {
				b.Fatal(err)
			}
			return []string{"search", "retry"}
		})
	})
	for _, target := range r { // build the index, even if first-index is filtered out
		new(benchbase.Runs).MeasureCommand(b, target.program, "-C", target.root, "search", "retry")
	}
	for _, q := range benchbase.ListQueries() {
		b.Run("search-"+q.Name, func(b *testing.B) {
			r.measureCommand(b, useFixedArgs("search", q.Text))
			benchbase.ReportRipgrep(b, r[0].root, q.Text)
		})
	}
	b.Run("why", func(b *testing.B) { r.measureCommand(b, useFixedArgs("why", "retry", "timeout")) })
	b.Run("handoff", func(b *testing.B) { r.measureCommand(b, useFixedArgs("handoff")) })
	b.Run("log-dry-run", func(b *testing.B) {
		r.measureCommand(b, func(_ benchmarkTarget, n int) []string { return []string{"log", "--dry-run", generateEntry(n)} })
	})
	b.Run("log", func(b *testing.B) {
		r.measureCommand(b, func(_ benchmarkTarget, n int) []string { return []string{"log", "--new", generateEntry(n)} })
	})
	b.Run("check", func(b *testing.B) { r.measureCommand(b, useFixedArgs("check")) })
}

// measureCommand times one command for each binary. args returns the arguments of iteration n, and is not timed.
func (r comparison) measureCommand(b *testing.B, args func(target benchmarkTarget, n int) []string) {
	runs := make([]benchbase.Runs, len(r))
	for n := 0; b.Loop(); n++ {
		for i, target := range r {
			runs[i].MeasureCommand(b, append([]string{target.program, "-C", target.root}, args(target, n)...)...)
		}
	}
	for i := range runs {
		runs[i].ReportDuration(b, []string{"", "release-"}[i])
	}
}
