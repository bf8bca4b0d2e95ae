package quarter_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/demo"
	"github.com/lore/lore/ui/internal/uitest"
)

const contextFile = "knowledge-base/CONTEXT.md"

func createDemo(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "slipway")
	base, err := demo.Create(t.Context(), dir, kb.Options{Now: uitest.Now})
	if err != nil {
		t.Fatal(err)
	}
	if err := base.Close(); err != nil {
		t.Fatal(err)
	}
	return dir
}

func openQuarter(t *testing.T, dir string) *uitest.UI {
	t.Helper()
	ui := uitest.Start(t, dir)
	ui.Press("Q", "tab") // Tab leaves the proposals
	return ui
}

func TestSessionIsAppliedAndUndoneAtomically(t *testing.T) {
	dir := createDemo(t)
	before := uitest.ReadFile(t, dir, contextFile)
	ui := uitest.Start(t, dir)
	ui.Expect("2026-Q1 is due")
	ui.Press("Q")
	ui.ExpectGolden("quarter-proposals")
	ui.Press("enter")
	ui.ExpectGolden("quarter")
	ui.Press("enter")
	ui.ExpectGolden("quarter-promotion")
	ui.Press("enter", "v", "enter", "m", "l", "X")
	ui.Type("tests/test_timetable.py")
	ui.Press("enter", "d", "enter", "l", "enter", "enter", "s", "x", "enter", "l")
	ui.Expect("10 of 11 decided", "All decided")
	ui.Resize(160, 48)
	ui.ExpectGolden("quarter-decided-wide")
	ui.Press("a")
	ui.ExpectGolden("quarter-apply-wide")
	if uitest.ReadFile(t, dir, contextFile) != before {
		t.Fatal("staging changed CONTEXT.md")
	}

	ui.Press("enter")
	ui.Expect("Reviewed and archived 2026-Q1")
	if !strings.Contains(uitest.ReadFile(t, dir, contextFile), "Payment webhooks arrive out of order") {
		t.Error("the promoted line is missing")
	}
	ui.Press("j")
	ui.ExpectNo("is due")

	ui.Press("u", "enter", "j")
	ui.Expect("2026-Q1 is due")
	if uitest.ReadFile(t, dir, contextFile) != before {
		t.Error("undo did not restore CONTEXT.md")
	}
}

func TestProposalsComeFirstAndEscGoesBack(t *testing.T) {
	dir := createDemo(t)
	ui := uitest.Start(t, dir)
	ui.Press("Q", "y", "esc")
	ui.Expect("is due")

	ui = uitest.Start(t, dir)
	ui.Press("Q", "enter", "P")
	ui.Expect("1 of 2 decided")
	ui.Press("esc")
	ui.Expect("Candidates")
	ui.Press("P", "j", "y", "a")
	ui.Expect("Accepted 2 proposals", "Candidates", "×4")
}

func TestAssistantDraftsThePromotedLine(t *testing.T) {
	ui := uitest.Start(t, createDemo(t))
	uitest.WriteFile(t, ui.ConfigDir, "config.toml", `assistant_command = ["sh", "-c", """
case $(cat) in *'"pairs"'*) echo '{"pairs": []}';; *) echo '{"line": "Fetch the state, because events are unordered."}';; esac"""]`)
	ui.Press("Q", "ctrl+y")
	ui.Expect("has read the quarter", "Candidates")
	ui.Press("enter")
	ui.Expect("Fetch the state, because events are unordered.", "Draft by your assistant")
	ui.Type("!")
	ui.ExpectNo("Draft by your assistant")
}

func TestSessionResumes(t *testing.T) {
	dir := createDemo(t)
	ui := openQuarter(t, dir)
	ui.PressWithoutWaiting("l", "l", "l")
	ui.Press("k", "u", "q")

	ui = openQuarter(t, dir)
	ui.Expect("2 of 11 decided", "Deck capacity is counted")
	ui.Press("a")
	ui.Expect("The quarter stays due")
}

func TestMarkedEntriesArePromotedTogether(t *testing.T) {
	ui := openQuarter(t, createDemo(t))
	ui.Press("m")
	ui.Press("m")
	ui.Expect("Mark the duplicates first")
	ui.Press("space", "j", "space")
	ui.Expect("2 marked")
	ui.Press("v")
	ui.Expect("from 2 entries", "Always create indexes concurrently", "frozen clock")
	ui.Press("enter")
	ui.Expect("3 of 11 decided")
}

func TestConflictRequiresResolution(t *testing.T) {
	dir := createDemo(t)
	uitest.WriteFile(t, dir, contextFile, "# Context\n\n## Facts\n\n- A seat hold lasts 10 minutes.\n")
	ui := openQuarter(t, dir)
	ui.Click("A hold lasts fifteen")
	ui.Press("enter", "enter")
	ui.ExpectGolden("quarter-clash")
	ui.Press("ctrl+r", "enter", "a", "enter")
	if actual := uitest.ReadFile(t, dir, contextFile); strings.Contains(actual, "10 minutes") || !strings.Contains(actual, "15 minutes") {
		t.Errorf("the line was not replaced:\n%s", actual)
	}
}

func TestExceedingSizeGuideOffersRecordAndLink(t *testing.T) {
	dir := createDemo(t)
	uitest.WriteFile(t, dir, contextFile, "# Context\n"+strings.Repeat("\n", 200)+"## Facts\n")
	ui := openQuarter(t, dir)
	ui.Press("enter")
	ui.Expect("over the guide")
	ui.Press("ctrl+l", "enter", "a", "enter")
	if actual := uitest.ReadFile(t, dir, contextFile); !strings.Contains(actual, "- See also: [Webhooks arrive out of order](decisions/") {
		t.Errorf("there is no link:\n%s", strings.TrimSpace(actual))
	}
}

func TestRemoveStaleLine(t *testing.T) {
	dir := createDemo(t)
	ui := uitest.Start(t, dir)
	results, err := browse.Search(t.Context(), ui.Base, catalog.Query{Text: `in:log "integer cents"`})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := amend.Correct(ui.Base, results.Hits[0].ID, "Fees are in tenths of a cent.").Apply(t.Context()); err != nil {
		t.Fatal(err)
	}
	ui.Press("Q", "enter", "tab")
	ui.Expect("Money is stored", "whose source was", "remove the line")
	ui.Press("x", "a", "enter")
	if strings.Contains(uitest.ReadFile(t, dir, contextFile), "integer cents") {
		t.Error("the line is still there")
	}
}

func TestNothingToReview(t *testing.T) {
	dir := t.TempDir()
	uitest.WriteFile(t, dir, contextFile, "# Context\n")
	ui := openQuarter(t, dir)
	ui.Press("enter", "tab", "]", "x")
	ui.Expect("Nothing to review")
	ui.Resize(20, 3)
	ui.Press("a", "enter")
}
