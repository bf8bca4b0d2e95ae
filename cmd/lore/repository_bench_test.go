//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/lore/lore/testdata/benchbase"
)

// BenchmarkRepository times the real binary without models, in a repository with no base: 5,000 files of 25 MB in all and
// 25,000 commits, and then ten times that.
func BenchmarkRepository(b *testing.B) {
	b.Setenv("LORE_MODELS", "off")
	program := benchbase.BuildProgram(b)
	for _, fileCount := range []int{5000, 50_000} {
		b.Run(fmt.Sprint(fileCount), func(b *testing.B) {
			benchmarkRepository(b, program, benchbase.NewRepository(b, 5*fileCount, fileCount))
		})
	}
}

func benchmarkRepository(b *testing.B, program, root string) {
	whyCommand := []string{program, "-C", root, "why", "why does the worker retry after a timeout"}
	deleteCache := func(b *testing.B) {
		if err := os.RemoveAll(filepath.Join(root, ".lore")); err != nil {
			b.Fatal(err)
		}
	}
	newBenchmark := func(setup func(*testing.B), command ...string) func(*testing.B) {
		return func(b *testing.B) {
			var runs benchbase.Runs
			for b.Loop() {
				setup(b)
				runs.MeasureCommand(b, command...)
			}
			runs.ReportDuration(b, "")
		}
	}
	b.Run("first-screen", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			deleteCache(b)
			b.StartTimer()
			s := startTerminalSession(b, exec.Command(program), root, nil)
			s.requireNoError(s.WaitForText("quit"))
			b.StopTimer()
			s.quit("\x03")
			b.StartTimer()
		}
	})
	b.Run("first-why", newBenchmark(deleteCache, whyCommand...))
	new(benchbase.Runs).MeasureCommand(b, whyCommand...) // builds the cache, even if first-why is filtered out
	b.Run("why", func(b *testing.B) {
		if _, err := exec.LookPath("rg"); err != nil {
			b.Skip(err)
		}
		var lore, ripgrep, gitLog benchbase.Runs
		for b.Loop() {
			lore.MeasureCommand(b, whyCommand...)
			ripgrep.MeasureCommand(b, "rg", "--no-config", "-i", benchbase.GetWord(3000), root)
			gitLog.MeasureCommand(b, "git", "-C", root, "log", "-i", "--grep", benchbase.GetWord(3000))
		}
		lore.ReportDuration(b, "")
		benchbase.ReportDuration(b, "rg+git-log-ms", ripgrep.Median()+gitLog.Median())
	})
	b.Run("why-line", newBenchmark(func(*testing.B) {}, program, "-C", root, "why", benchbase.HistoryFile+":20"))
	b.Run("why-after-commit", newBenchmark(func(b *testing.B) {
		benchbase.RunGit(b, root, nil, "commit", "--allow-empty", "-m", "One more")
	}, whyCommand...))
}
