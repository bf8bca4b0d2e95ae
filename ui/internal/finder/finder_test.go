package finder_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lore/lore/ui/internal/uitest"
)

func startWithQuery(t *testing.T, query string) *uitest.UI {
	ui := uitest.Start(t, uitest.CreateProject(t, uitest.Sample))
	ui.Type("/" + query)
	return ui
}

func TestMonthsAndHitsAreDisplayed(t *testing.T) {
	startWithQuery(t, "").ExpectGolden("search-empty")
	ui := startWithQuery(t, "nightly")
	ui.ExpectGolden("search")
	ui.Resize(120, 24)
	ui.ExpectGolden("search-wide")
}

func TestSelectingMonthFiltersHits(t *testing.T) {
	ui := startWithQuery(t, "import")
	ui.Expect("[all]", "Key every import", "Dedupe in a nightly job")
	ui.Click("2026-03")
	ui.Expect("Paragraphs of 2026-03", "Dedupe in a nightly job")
	ui.ExpectNo("Key every import")
	ui.Press("tab")
	ui.ExpectNo("Paragraphs of 2026-03")
	ui.Press("shift+tab")
	ui.Expect("Paragraphs of 2026-03")
}

func TestResultsShowCorrectionsAndSuccessors(t *testing.T) {
	startWithQuery(t, "stanpede ").Expect("showing results for “stampede", "Cache stampede review")
	startWithQuery(t, "simplest").Expect("replaced by Store rows in PostgreSQL")
	startWithQuery(t, "zzyzx").Expect("Nothing matches “zzyzx”")
	startWithQuery(t, "foresee").Expect("did not foresee")
}

func TestEnterOpensPassageAndEscReturns(t *testing.T) {
	ui := startWithQuery(t, "vacuum\n")
	ui.Expect("▸✓ Store rows in PostgreSQL", "Watch the vacuum")
	ui.ExpectNo("Two imports at once")
	ui.Press("esc")
	ui.Expect("› vacuum", "Paragraphs")
	ui.Press("esc")
	ui.Expect("3 Decisions")
}

func TestHitOfEveryLayerOpensInItsPane(t *testing.T) {
	for query, row := range map[string]string{
		"float": "▸  Prohibitions", "in:state safe": "▸main", "in:archive parser": "▸2025-Q4",
		"quoted": "▸08:45 Pin the CSV parser",
	} {
		startWithQuery(t, query+"\n").Expect(row)
	}
}

func TestStaleSearchesAreDiscarded(t *testing.T) {
	ui := startWithQuery(t, "")
	ui.PressWithoutWaiting(append(strings.Split("stampede", ""), "enter")...)
	ui.Expect("▸09:10 Cache stampede")
}

func TestCommitHitsAreDebouncedAndPreserveSelection(t *testing.T) {
	dir := uitest.CreateProject(t, uitest.Sample)
	uitest.Commit(t, dir, "Guard the loader against a stampede\n\nTen workers asked at once, because the walrus key expired.")
	ui := uitest.Start(t, dir)
	ui.Press("/")
	filesFirst := false
	ui.OnFrame = func() {
		screen := ui.Screen()
		filesFirst = filesFirst || strings.Contains(screen, "Cache stampede review") && !strings.Contains(screen, "Guard the loader")
	}
	if ui.Paste("stampede"); !filesFirst {
		t.Error("the files' hits waited for the commits")
	}
	ui.Expect("▸  Cache stampede review", "Guard the loader")

	ui.Press("ctrl+u")
	ui.PressWithoutWaiting(append(strings.Split("walrus", ""), "enter")...)
	ui.Expect("Commit · ", "Ten workers asked at once")
	ui.Press("esc")
	ui.Expect("› walrus")
}

func TestSemanticHitsPreserveSelection(t *testing.T) {
	ui := uitest.StartWithModels(t, uitest.CreateProject(t, uitest.Sample), uitest.RequireModels(t))
	ui.Press("/")
	selections := map[string]bool{}
	ui.OnFrame = func() {
		for row, line := range strings.Split(ui.Screen(), "\n") {
			if _, title, ok := strings.Cut(line, "▸"); ok {
				selections[fmt.Sprint(row, string([]rune(title)[:20]))] = true
			}
		}
	}
	ui.Paste("duplicate records in the cache ")
	ui.Expect("by words and meaning", "Retries double rows")
	if len(selections) != 1 {
		t.Errorf("the selection moved: %v", selections)
	}
}
