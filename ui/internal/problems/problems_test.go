package problems_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/lore/lore/ui/internal/uitest"
)

const dayContent = `# 2026-04-20

## 09:00 | Read the old feed
- **Conclusion**: The importer still accepts the old feed.
- **Kind**: shim
- **Until**: 2026-04-21

## 10:00 | Drop the cron box
- **Conclusion**: The scheduler runs inside the worker.
`

func startCheck(t *testing.T, files map[string]string) *uitest.UI {
	dir := uitest.CreateProject(t)
	for name, text := range files {
		uitest.WriteFile(t, dir, "knowledge-base/"+name, text)
	}
	ui := uitest.Start(t, dir)
	ui.Press("C")
	return ui
}

func TestOpenAndFixFindings(t *testing.T) {
	ui := startCheck(t, map[string]string{
		"daily-log/2026-04-20.md": dayContent,
		"daily-log/2026-04.md":    "# 2026-04\n\n- 2026-04-20 | Read the old feed\n",
		"CONTEXT.md":              "# Context\n\n## Stack\n\n- See [the map](map.md).\n",
	})
	ui.ExpectGolden("problems")
	ui.Resize(160, 48)
	ui.Press("j")
	ui.ExpectGolden("problems-wide")

	ui.Press("enter")
	ui.Expect("The scheduler runs inside the worker.")
	ui.ExpectNo("Warnings")
	ui.Press("esc", "e", "j", "enter")
	expected := []string{"knowledge-base/daily-log/2026-04-20.md:8", "knowledge-base/daily-log/2026-04.md:1"}
	if !slices.Equal(ui.Edited, expected) {
		t.Errorf("edited %v, expected %v", ui.Edited, expected)
	}

	ui.Press("f")
	ui.Expect("Fixed 2 problems", "1 error, 1 warning")
	ui.Press("f")
	ui.Expect("No problem has an automatic fix")
}

func TestNoProblems(t *testing.T) {
	ui := startCheck(t, map[string]string{"CONTEXT.md": "# Context\n"})
	ui.Press("enter", "j")
	ui.Expect("No problems in 1 file")
}

func TestRestoreMissingEntry(t *testing.T) {
	const name = "knowledge-base/daily-log/2026-04-20.md"
	dir := uitest.CreateProject(t)
	uitest.WriteFile(t, dir, name, dayContent)
	uitest.WriteFile(t, dir, "knowledge-base/daily-log/INDEX.md", "- 2026-04-20 | Read the old feed\n- 2026-04-20 | Drop the cron box\n")
	uitest.Commit(t, dir, "Log two entries")
	stale, _, _ := strings.Cut(dayContent, "\n## 10:00")
	uitest.WriteFile(t, dir, name, stale)
	ui := uitest.Start(t, dir)
	ui.Press("C", "b")
	ui.Expect("Restored 1 entry")
	if actual := uitest.ReadFile(t, dir, name); actual != dayContent {
		t.Errorf("got %q", actual)
	}
}
