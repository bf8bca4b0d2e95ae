package handoff_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/lore/lore/kb/assistant"
	"github.com/lore/lore/kb/handoff"
	"github.com/lore/lore/ui/internal/uitest"
)

func TestScreens(t *testing.T) {
	dir := uitest.CreateProject(t, uitest.Sample)
	uitest.WriteFile(t, dir, "CLAUDE.md", "Answer briefly.\n")
	ui := uitest.Start(t, dir)
	ui.Press("H")
	ui.ExpectGolden("handoff")
	ui.Press("tab")
	ui.ExpectGolden("handoff-parts")
	ui.Resize(160, 48)
	ui.Press("a", "r")
	ui.ExpectGolden("handoff-wide")
}

func TestCopiedBriefingEqualsAssembledText(t *testing.T) {
	dir := uitest.CreateProject(t, uitest.Sample)
	ui := uitest.Start(t, dir)
	ui.Press("H", "y", "tab", "d", "a", "t")
	ui.Type("import retries")
	ui.Press("enter", "b", "ctrl+u")
	ui.Type("300")
	ui.Press("enter", "y")
	ui.Expect("dropped by choice", "/300 tokens")

	recipient, err := assistant.ResolveRecipient(ui.Base, "claude")
	if err != nil {
		t.Fatal(err)
	}
	expected, err := handoff.Assemble(t.Context(), ui.Base, handoff.Options{Recipient: recipient, Task: "import retries", Budget: 300})
	if err != nil || ui.Copied[1] != expected.Text || ui.Copied[0] == expected.Text {
		t.Fatalf("copied %q, expected %q (%v)", ui.Copied, expected.Text, err)
	}
	ui.Press("p", "e")
	choices := uitest.ReadFile(t, dir, "knowledge-base/handoff.toml")
	if strings.Count(choices, `= "`) != 1 || !strings.Contains(choices, `= "pin"`) {
		t.Errorf("a pin should replace the drop:\n%s", choices)
	}
	if len(ui.Edited) != 1 || !strings.HasPrefix(ui.Edited[0], "knowledge-base/") {
		t.Errorf("edited %q", ui.Edited)
	}
}

func TestSizeStaysVisibleWithLongTask(t *testing.T) {
	ui := uitest.Start(t, uitest.CreateProject(t, uitest.Sample))
	ui.Type("Ht" + strings.Repeat("retry the import ", 5) + "\n")
	ui.Expect("any assistant: retry the import", "/4,000 tokens")
}

func TestDropMarkedPartsAndSections(t *testing.T) {
	dir := uitest.CreateProject(t, uitest.Sample)
	ui := uitest.Start(t, dir)
	ui.Resize(160, 48)
	ui.Press("H", "tab", "space", "space")
	ui.Expect("2 marked")
	ui.Press("d")
	if actual := strings.Count(ui.Screen(), "dropped by choice"); actual != 2 {
		t.Fatalf("%d parts are dropped:\n%s", actual, ui.Screen())
	}
	ui.Press("down", "D")
	if actual := strings.Count(ui.Screen(), "section dropped"); actual != 2 {
		t.Fatalf("%d parts went with their section:\n%s", actual, ui.Screen())
	}
	ui.Press("D")
	ui.ExpectNo("section dropped")
}

func TestLogEntryFromUncoveredCommit(t *testing.T) {
	dir := uitest.CreateProject(t)
	uitest.WriteFile(t, dir, "knowledge-base/CONTEXT.md", "## Goal\nImport rows.\n")
	uitest.WriteFile(t, dir, "knowledge-base/daily-log/2026-04-01.md", "## 09:00 | Start\n")
	uitest.Commit(t, dir, "Start")
	uitest.WriteFile(t, dir, "export.go", "package export\n")
	uitest.Commit(t, dir, "Stream large exports\n\nThey ran out of memory, because every row was held at once.")
	ui := uitest.Start(t, dir)
	ui.Press("H", "shift+tab", "down", "down")
	ui.Expect("Commits that no entry covers", "Stream large exports")
	ui.Press("n")
	ui.Expect("New entry", "ran out of memory")
	ui.Press("ctrl+s", "esc")
	ui.Expect("Readiness")
	ui.ExpectNo("Commits that no entry covers")
}

func TestProposalFromAssistantBlocksReadiness(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the scripted assistant needs sh")
	}
	dir := uitest.CreateProject(t)
	uitest.WriteFile(t, dir, "knowledge-base/state/default.md", "## Goal\nSell tickets.\n## Next step\nAdd refunds.\n")
	uitest.WriteFile(t, dir, "knowledge-base/daily-log/2026-04-01.md", "## 09:00 | Payments are stuck\n- **Kind**: blocker\n")
	uitest.WriteFile(t, dir, "knowledge-base/daily-log/2026-04-02.md", "## 09:00 | The bank sent fresh credentials\n")
	ui := uitest.Start(t, dir)
	uitest.WriteFile(t, ui.ConfigDir, "config.toml",
		`assistant_command = ["sh", "-c", '''cat >/dev/null; echo '{"pairs": [{"earlier": 2, "later": 3, "relation": "resolves"}]}' ''']`)
	ui.Resize(160, 48)
	ui.Press("H")
	ui.Expect("ready, as far as checked", "no assistant has read", "ctrl+y asks your assistant")
	ui.Press("ctrl+y")
	ui.Expect("1 to fix", "by the assistant", "press v", "Not checked")
	ui.ExpectNo("ctrl+y asks your assistant")
	ui.Press("v", "y", "a")
	ui.Expect("ready, as far as checked")
	ui.ExpectNo("Payments are stuck. (")
}
