package benchbase

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// A Query is a named search query to benchmark.
type Query struct{ Name, Text string }

// ListQueries returns the benchmark queries, in order of increasing cost.
func ListQueries() []Query {
	joinWords := func(ranks ...int) string {
		var all []string
		for _, rank := range ranks {
			all = append(all, GetWord(rank))
		}
		return strings.Join(all, " ")
	}
	return []Query{
		{"rare", joinWords(4000, 9000, 20000)},
		{"common", joinWords(FirstContentWordRank, FirstContentWordRank+1, FirstContentWordRank+2)},
		{"question", "why did we drop the " + joinWords(30, 300) + " for the " + joinWords(36, 3000)},
		{"typo", "mirgation timeuot"},
		{"phrase", `"to the" cache not:retry`},
	}
}

// ComputePercentile returns the given nearest-rank percentile of durations.
func ComputePercentile(durations []time.Duration, percentile int) time.Duration {
	return slices.Sorted(slices.Values(durations))[(len(durations)*percentile+99)/100-1]
}

// ReportDuration reports duration in milliseconds as the metric unit, and suppresses the default ns/op.
func ReportDuration(b *testing.B, unit string, duration time.Duration) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(duration)/float64(time.Millisecond), unit)
}

// ReportRipgrep reports the median time of "rg -i" for the last word of query, if rg is installed. That is a lower bound for
// rg: one word, with the output discarded.
func ReportRipgrep(b *testing.B, root, query string) {
	if _, err := exec.LookPath("rg"); err != nil {
		return
	}
	const noMatchExitCode = 1
	words := strings.Fields(query)
	durations := make([]time.Duration, 9)
	for i := range durations {
		cmd, start := exec.Command("rg", "--no-config", "-i", "-F", words[len(words)-1], filepath.Join(root, "knowledge-base")), time.Now()
		err := cmd.Run()
		if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != noMatchExitCode) {
			b.Fatal(err)
		}
		durations[i] = time.Since(start)
	}
	ReportDuration(b, "rg-ms", ComputePercentile(durations, 50))
}
