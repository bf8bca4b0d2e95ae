package kb_test

import (
	"sync"
	"testing"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/testdata/benchbase"
)

func TestFirstSearchesAtOnceAllSeeTheBase(t *testing.T) {
	base, err := kb.Open(benchbase.New(t, 200), kb.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer base.Close()
	var searches sync.WaitGroup
	for range 8 {
		searches.Go(func() {
			results, err := browse.Search(t.Context(), base, catalog.Query{Text: "in:log", Filter: catalog.Filter{Limit: 1}})
			if err != nil || results.Total != 200 {
				t.Errorf("found %d entries, expected 200 (%v)", results.Total, err)
			}
		})
	}
	searches.Wait()
}
