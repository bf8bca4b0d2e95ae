package intake_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lore/lore/ui/internal/uitest"
)

const handoff = `# Handoff

## Next steps
- [x] Draw the seat map
- [ ] Add a waiting list

## Blockers
None.

## Refunds
They go back to the card that paid.

## Lunch
Soup again.

## Parking
The gate code changed.
`

func startUI(t *testing.T) (*uitest.UI, string) {
	dir := t.TempDir()
	uitest.WriteFile(t, dir, "HANDOFF.md", handoff)
	uitest.WriteFile(t, dir, "DECISIONS.md", "## 1. Poll the bank\nStatus: superseded by 2\n\n"+
		"## 2. Take the bank's hooks\nThey are faster.\n")
	uitest.Commit(t, dir, "Start")
	return uitest.Start(t, dir), dir
}

func TestFirstRunImportsReviewedPieces(t *testing.T) {
	ui, dir := startUI(t)
	ui.Expect("M import")
	ui.Press("M", "down", "down", "down", "m", "1", "down", "space", "space")
	ui.Expect("2 marked")
	ui.Press("x")
	ui.ExpectGolden("import")
	ui.Press("enter")
	ui.Expect("Import 5 pieces", "left out, and not offered again")
	if _, err := os.Stat(filepath.Join(dir, "knowledge-base")); err == nil {
		t.Fatal("the review wrote a base")
	}
	ui.Press("enter")
	ui.Expect("Imported 5 pieces", "Poll the bank")
	ui.ExpectNo("Lunch")
	if text := uitest.ReadFile(t, dir, "knowledge-base/CONTEXT.md"); !strings.Contains(text, "the card that paid") {
		t.Errorf("CONTEXT.md is\n%s", text)
	}

	ui.Press("M")
	ui.Expect("Nothing is new in 2 memory files")
	ui.Press("esc", "u", "enter", "M")
	ui.Expect("Lunch")
}

func TestChangedSourceAbortsImport(t *testing.T) {
	ui, dir := startUI(t)
	ui.Press("M", "a", "x", "enter")
	uitest.WriteFile(t, dir, "HANDOFF.md", strings.Replace(handoff, "Soup", "Stew", 1))
	ui.Press("enter")
	ui.Expect("Nothing was imported", "Lunch")
	ui.Press("esc")
	ui.Expect("Your moves and drops will be forgotten")
}

func TestImportFromOtherPath(t *testing.T) {
	ui, dir := startUI(t)
	uitest.WriteFile(t, dir, "notes.txt", "## Glaze\nWeigh it.\n")
	for path, expected := range map[string]string{"notes.txt": "Weigh it", "nowhere": "Cannot import"} {
		ui.Press("M", "o")
		ui.Type(path)
		ui.Press("enter")
		ui.Expect(expected)
		ui.Press("esc")
	}
}
