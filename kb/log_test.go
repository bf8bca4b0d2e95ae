package kb_test

import (
	"fmt"
	"testing"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/testdata/benchbase"
)

// BenchmarkLogPreview is what follows a keystroke in the note form. Each note has other
// words, so that its matches come from files that were not read yet.
func BenchmarkLogPreview(b *testing.B) {
	benchbase.RunForEachSize(b, func(b *testing.B, root string) {
		base, err := kb.Open(root, kb.Options{})
		if err != nil {
			b.Fatal(err)
		}
		defer func() { _ = base.Close() }()
		if _, err := base.Refresh(b.Context(), nil); err != nil {
			b.Fatal(err)
		}
		for n := 0; b.Loop(); n++ {
			word := func(rank int) string { return benchbase.GetWord(benchbase.FirstContentWordRank + rank + n%500) }
			text := fmt.Sprintf("The %s %s uses a %s of 30 seconds, because the %s %s is %s", word(0), word(40), word(200), word(5), word(900), word(90))
			if r, err := capture.Log(base, capture.Note{Text: text}).PreviewLexical(b.Context()); err != nil || r.Item == nil {
				b.Fatal(r, err)
			}
		}
	})
}
