package kb_test

import (
	"testing"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/handoff"
	"github.com/lore/lore/testdata/benchbase"
)

// BenchmarkHandoff opens a base with a warm cache, and makes one briefing.
// The token counter is loaded only once, which a new process pays for each time.
func BenchmarkHandoff(b *testing.B) {
	benchbase.RunForEachSize(b, func(b *testing.B, root string) {
		firstScreen(b, root).Close() // builds the cache
		var times []time.Duration
		for b.Loop() {
			start := time.Now()
			base, err := kb.Open(root, kb.Options{})
			if err != nil {
				b.Fatal(err)
			}
			briefing, err := handoff.Assemble(b.Context(), base, handoff.Options{Task: benchbase.ListQueries()[0].Text, TextOnly: true})
			if err != nil || briefing.Tokens < handoff.DefaultBudget/2 {
				b.Fatalf("the briefing is not full: %v", err)
			}
			base.Close()
			times = append(times, time.Since(start))
		}
		benchbase.ReportDuration(b, "ms", benchbase.ComputePercentile(times, 50))
	})
}
