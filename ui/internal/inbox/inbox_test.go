package inbox_test

import (
	"strings"
	"testing"

	"github.com/lore/lore/ui/internal/uitest"
)

const (
	dayFile    = "knowledge-base/daily-log/2026-04-21.md"
	dayContent = `# 2026-04-21

## 09:00 | Read the old feed
- **Conclusion**: The importer still accepts the old feed.
- **Kind**: shim

<!-- id: aaaaaaaa -->

- **Closed** 2026-04-22 (aaaaaaaa): Nobody sends it now. <!-- by: codex -->

## 10:00 | Drop the cron box
- **Conclusion**: The scheduler runs inside the worker.

<!-- id: bbbbbbbb, commit: none, by: claude-code -->

## 11:00 | Retry three times
- **Conclusion**: A failed upload is tried three times.

<!-- id: cccccccc, commit: none, by: claude-code -->
`
)

func startWithInbox(t *testing.T) (*uitest.UI, string) {
	dir := uitest.CreateProject(t)
	uitest.WriteFile(t, dir, dayFile, dayContent)
	ui := uitest.Start(t, dir)
	ui.Press("w")
	ui.Type("who pays for parking")
	ui.Press("enter", "esc")
	return ui, dir
}

func TestRetractKeepRepairAndAnswerKeys(t *testing.T) {
	ui, dir := startWithInbox(t)
	ui.Expect("4 in inbox (I)")
	ui.Press("I")
	ui.ExpectGolden("inbox")

	ui.PressWithoutWaiting("x", "space", "r")
	ui.Type("It runs in its own process.")
	ui.ExpectGolden("inbox-repair")
	ui.Press("enter")
	ui.Expect("Repaired", "who pays for parking")
	text := uitest.ReadFile(t, dir, dayFile)
	for _, line := range []string{"**Withdrawn** 2026-04-22 (aaaaaaaa)", "**Corrected** 2026-04-22 (bbbbbbbb): It runs"} {
		if !strings.Contains(text, line) {
			t.Errorf("no %s in\n%s", line, text)
		}
	}

	ui.Press("enter")
	ui.Type("The office pays for parking, because the lease includes it.")
	ui.Press("ctrl+s")
	ui.Expect("Nothing waits for you")
	ui.Press("esc")
	ui.ExpectNo("in inbox")
}

func TestUndoRestoresRetractedWrite(t *testing.T) {
	ui, _ := startWithInbox(t)
	ui.Press("I", "j", "x")
	ui.Expect("Retracted “Retry three times”")
	ui.Press("u", "y", "k")
	ui.Expect("Retry three times")
}

func TestProposalIsAcceptedUndoneAndDismissed(t *testing.T) {
	dir := uitest.CreateProject(t)
	uitest.WriteFile(t, dir, dayFile, "## 09:00 | Upload retries\n- **Conclusion**: A failed upload is retried 3 times.\n\n"+
		"## 10:00 | More retries\n- **Conclusion**: A failed upload is retried 5 times.\n")
	ui := uitest.Start(t, dir)
	ui.Expect("1 in inbox")
	ui.Press("I")
	ui.Expect("The later one replaces the earlier", "Upload retries", "More retries")
	ui.Press("y")
	ui.Expect("Nothing waits for you")
	if text := uitest.ReadFile(t, dir, dayFile); !strings.Contains(text, "**Superseded**") {
		t.Errorf("no annotation in\n%s", text)
	}
	ui.Press("u", "y", "enter", "n", "a")
	ui.Expect("Nothing waits for you")
	uitest.Start(t, dir).ExpectNo("in inbox")
}
