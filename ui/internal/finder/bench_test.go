package finder_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/ui/internal/uitest"
)

// BenchmarkKeystroke measures one query keystroke, up to the rendered results and preview, at 10,000 entries.
func BenchmarkKeystroke(b *testing.B) { typeQueries(b, uitest.Start(b, createLargeBase(b))) }

// BenchmarkKeystrokeWhileEmbedding is BenchmarkKeystroke while vectors are computed in the background.
func BenchmarkKeystrokeWhileEmbedding(b *testing.B) {
	models, dir := uitest.RequireModels(b), createLargeBase(b)
	ui := uitest.Start(b, dir)
	base, err := kb.Open(dir, kb.Options{Models: models})
	if err != nil {
		b.Fatal(err)
	}
	defer base.Close()
	ctx, stop := context.WithCancel(b.Context())
	var embedding sync.WaitGroup
	embedding.Go(func() {
		if _, err := browse.UpdateIndex(ctx, base, catalog.IndexOptions{Background: true}); ctx.Err() == nil {
			b.Errorf("the embedding ended before the typing did: %v", err)
		}
	})
	typeQueries(b, ui)
	stop()
	embedding.Wait()
}

func createLargeBase(b *testing.B) string {
	terms := strings.Fields("retry import cache token queue schema deploy index lock batch parser session upload")
	dir := uitest.CreateProject(b)
	for day := range 1000 {
		var text strings.Builder
		for i := day * 10; i < day*10+10; i++ {
			fmt.Fprintf(&text, "## 10:%02d | The %s of the %s\n- **Conclusion**: A %s needs term%d and a %s.\n\n",
				i%60, terms[i%13], terms[i%11], terms[i%7], i%977, terms[i%5])
		}
		uitest.WriteFile(b, dir, "knowledge-base/daily-log/"+uitest.Now().AddDate(0, 0, -day).Format("2006-01-02.md"), text.String())
	}
	return dir
}

func typeQueries(b *testing.B, ui *uitest.UI) {
	ui.Resize(160, 48)
	ui.Press("/")
	keys := append(strings.Fields("r e t r y space i m p o r t"), "ctrl+u")
	for i := 0; b.Loop(); i++ {
		ui.Press(keys[i%len(keys)])
	}
}
