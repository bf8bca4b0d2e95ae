package kb_test

import (
	"testing"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/testdata/benchbase"
)

// screenful is how many hits the UI asks for at a keystroke.
const screenful = 24

// BenchmarkKeystroke types queries letter by letter. Each is typed into a newly
// opened base, so that no answer is helped by having been given before.
func BenchmarkKeystroke(b *testing.B) {
	benchbase.RunForEachSize(b, func(b *testing.B, root string) {
		firstScreen(b, root).Close() // builds the cache
		for _, q := range benchbase.ListQueries() {
			b.Run(q.Name, func(b *testing.B) {
				var times []time.Duration
				for b.Loop() {
					times = append(times, typeQuery(b, root, q.Text)...)
				}
				benchbase.ReportDuration(b, "p50-ms", benchbase.ComputePercentile(times, 50))
				benchbase.ReportDuration(b, "p95-ms", benchbase.ComputePercentile(times, 95))
				benchbase.ReportRipgrep(b, root, q.Text)
			})
		}
	})
}

func typeQuery(b *testing.B, root, text string) (times []time.Duration) {
	base := firstScreen(b, root)
	defer base.Close()
	for end := 1; end <= len(text); end++ {
		start := time.Now()
		results, err := browse.Search(b.Context(), base, catalog.Query{Text: text[:end], Typing: true, Filter: catalog.Filter{Limit: screenful}})
		times = append(times, time.Since(start))
		if err != nil || end == len(text) && len(results.Hits) == 0 {
			b.Fatalf("%q finds nothing: %v", text[:end], err)
		}
	}
	return times
}

// BenchmarkFirstScreenData is the reading behind the first screen, with a warm cache.
func BenchmarkFirstScreenData(b *testing.B) {
	benchbase.RunForEachSize(b, func(b *testing.B, root string) {
		firstScreen(b, root).Close() // builds the cache
		var times []time.Duration
		for b.Loop() {
			start := time.Now()
			firstScreen(b, root).Close()
			times = append(times, time.Since(start))
		}
		benchbase.ReportDuration(b, "ms", benchbase.ComputePercentile(times, 50))
	})
}

func firstScreen(b *testing.B, root string) *kb.Base {
	base, err := kb.Open(root, kb.Options{})
	if err == nil {
		_, err = browse.LoadOverview(b.Context(), base)
	}
	if err == nil {
		_, err = browse.List(b.Context(), base, catalog.Filter{Layer: record.Log, Limit: screenful})
	}
	if err != nil {
		b.Fatal(err)
	}
	return base
}
