package finder

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/screen"
)

// debounceDelay exceeds the typical interval between keystrokes, so that typing starts neither git nor a model.
const debounceDelay = 200 * time.Millisecond

// startSearch runs a lexical search of the base immediately, and adds commits and semantic matches after debounceDelay.
func (f *finder) startSearch() tea.Cmd {
	text := f.input.Value()
	query := catalog.Query{Text: text, Month: f.month, Typing: !strings.HasSuffix(text, " "), Filter: catalog.Filter{Limit: f.limit}}
	f.lexicalLoader.Cancel()
	f.refinementLoader.Cancel()
	if strings.TrimSpace(text) == "" {
		return f.setResults(searchResult{query: query})
	}
	if f.result.refined && f.result.matchesQuery(query) { // the limit was raised, or the base changed
		return f.refineResults(query, 0)
	}
	lexicalQuery := query
	lexicalQuery.LexicalOnly, lexicalQuery.AllSources = true, f.env.Sources().IsBaseMissing
	return screen.Load(f.env, &f.lexicalLoader, newSearchFunc(f.env.Base, lexicalQuery), func(results searchResult, err error) tea.Cmd {
		var refine tea.Cmd
		if sources := f.env.Sources(); err == nil && (sources.HasModels || sources.HasCommits && !lexicalQuery.AllSources) {
			refine = f.refineResults(query, debounceDelay)
		}
		return tea.Batch(f.handleResults(results, err), refine)
	})
}

func (f *finder) refineResults(query catalog.Query, delay time.Duration) tea.Cmd {
	query.AllSources = f.env.Sources().HasCommits
	work := screen.Debounce(delay, newSearchFunc(f.env.Base, query))
	return screen.Load(f.env, &f.refinementLoader, work, func(results searchResult, err error) tea.Cmd {
		if err != nil { // the lexical results remain valid
			results = f.result
		}
		results.refined = err == nil
		return f.handleResults(results, err)
	})
}

func (f *finder) handleResults(results searchResult, err error) tea.Cmd {
	cmd := tea.Batch(f.setResults(results), f.env.ShowError(err))
	if !f.openPending {
		return cmd
	}
	f.openPending = false
	return tea.Batch(cmd, f.openSelection())
}

// isAwaitingHits reports whether a search in progress may still produce the hit to open.
func (f *finder) isAwaitingHits() bool {
	return f.lexicalLoader.IsBusy() || f.refinementLoader.IsBusy() && f.list.Len() == 0
}

func newSearchFunc(base *kb.Base, query catalog.Query) func(context.Context) (searchResult, error) {
	return func(ctx context.Context) (searchResult, error) {
		results, err := browse.Search(ctx, base, query)
		successors := map[string]record.Item{}
		for _, hit := range results.Hits {
			if len(hit.SupersededBy) > 0 {
				if item, err := browse.Show(ctx, base, hit.SupersededBy[0]); err == nil {
					successors[hit.ID] = item
				}
			}
		}
		return searchResult{Results: results, query: query, successors: successors}, err
	}
}

// matchesQuery reports whether r has the same text and month as query.
func (r searchResult) matchesQuery(query catalog.Query) bool {
	return r.query.Text == query.Text && r.query.Month == query.Month
}

// pinSelectedHit returns hits with selected at index row, so that refined results do not change what Enter opens.
func pinSelectedHit(hits []catalog.Hit, selected catalog.Hit, row int) []catalog.Hit {
	if i := slices.IndexFunc(hits, func(h catalog.Hit) bool { return h.ID == selected.ID }); i >= 0 {
		selected, hits = hits[i], slices.Delete(slices.Clone(hits), i, i+1)
	}
	return slices.Insert(hits, min(row, len(hits)), selected)
}
