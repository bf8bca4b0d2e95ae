package check_test

import (
	"testing"

	"github.com/lore/lore/kb/check"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/testdata/benchbase"
)

func BenchmarkCheck(b *testing.B) {
	benchbase.RunForEachSize(b, func(b *testing.B, root string) {
		kbtest.RunGit(b, root, "init", "-q")
		kbtest.RunGit(b, root, "add", "-A")
		kbtest.RunGit(b, root, "-c", "gc.auto=0", "-c", "maintenance.auto=false", "commit", "-qm", "base")
		base := openBase(b, root)
		for _, mode := range []struct {
			name    string
			options check.Options
		}{{"files", check.Options{}}, {"staged", check.Options{Staged: true}}, {"against", check.Options{Against: "HEAD"}}} {
			b.Run(mode.name, func(b *testing.B) {
				for b.Loop() {
					report, err := check.Run(b.Context(), base, mode.options)
					if errorCount, _, _ := report.CountFindings(); err != nil || errorCount > 0 {
						b.Fatalf("%v: %s", err, report.FormatSummary())
					}
				}
			})
		}
	})
}
