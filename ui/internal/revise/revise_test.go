package revise_test

import (
	"strings"
	"testing"

	"github.com/lore/lore/ui/internal/uitest"
)

const todayLogPath = "knowledge-base/daily-log/2026-04-22.md"

func TestAmendAndUndo(t *testing.T) {
	dir := uitest.CreateProject(t, uitest.Sample)
	before := uitest.ReadFile(t, dir, todayLogPath)
	ui := uitest.Start(t, dir)
	for _, step := range []struct{ key, text, expected string }{
		{"c", "The key covers the file.", "): The key covers the file."},
		{"X", "import_test.go:TestRetry", "**Guarded**"},
		{"x", "", "**Closed**"},
	} {
		ui.Press(step.key)
		ui.Paste(step.text)
		ui.Press("enter")
		if actual := uitest.ReadFile(t, dir, todayLogPath); !strings.Contains(actual, step.expected) {
			t.Fatalf("after %s the file does not contain %q:\n%s", step.key, step.expected, actual)
		}
	}
	ui.Press("u")
	ui.ExpectGolden("undo")
	ui.Press("enter", "u", "enter", "u", "enter")
	if actual := uitest.ReadFile(t, dir, todayLogPath); actual != before {
		t.Errorf("after undoing, the file is\n%s", actual)
	}
	ui.Press("u")
	ui.Expect("othing to undo")
}

func TestRefusedCorrectionPreservesInput(t *testing.T) {
	ui := uitest.Start(t, uitest.CreateProject(t, uitest.Sample))
	ui.Press("c")
	ui.Paste("It runs on " + "10.20.30" + ".40 now")
	ui.Press("enter")
	ui.Expect("holds a secret", "It runs on")
}

func TestRedact(t *testing.T) {
	dir := uitest.CreateProject(t, uitest.Sample)
	uitest.WriteFile(t, dir, todayLogPath, "## 09:00 | Door\nThe code is Walrus7Tango.\n")
	ui := uitest.Start(t, dir)
	ui.Press("R")
	ui.Paste("Walrus7Tango")
	ui.Press("enter", "enter")
	ui.Expect("Git history")
	if actual := uitest.ReadFile(t, dir, todayLogPath); actual != "## 09:00 | Door\nThe code is [redacted].\n" {
		t.Errorf("the file is %q", actual)
	}
}

func TestCorrectionDraftPersistsAfterCrash(t *testing.T) {
	dir := uitest.CreateProject(t, uitest.Sample)
	killed := uitest.Start(t, dir)
	killed.Press("c")
	killed.Paste("The key covers the file.")

	ui := uitest.Start(t, dir)
	ui.Press("c")
	ui.Expect("The key covers the file.", "Your draft is back")
	ui.Press("enter", "c")
	ui.ExpectNo("Your draft is back")
	if actual := uitest.ReadFile(t, dir, todayLogPath); !strings.Contains(actual, "): The key covers the file.") {
		t.Errorf("the file is\n%s", actual)
	}
}

func TestRepairUpdatesMetadata(t *testing.T) {
	dir := uitest.CreateProject(t, uitest.Sample)
	uitest.WriteFile(t, dir, todayLogPath, "## 09:00 | It fails\nThe harbour sends no times.\n")
	ui := uitest.Start(t, dir)
	ui.Press("r", "enter")
	ui.Expect("Nothing is changed yet")
	ui.Press("left", "tab", "ctrl+u")
	ui.Paste("Harbour feed is down")
	ui.ExpectGolden("repair")
	ui.Press("enter")
	ui.Expect("Repaired “Harbour feed is down”")
	if actual := uitest.ReadFile(t, dir, todayLogPath); !strings.Contains(actual, "): blocker\n") || strings.Contains(actual, "Retagged") {
		t.Errorf("the file is\n%s", actual)
	}
}

func TestSelectExistingEntryAsSuccessor(t *testing.T) {
	for key, verb := range map[string]string{"enter": "**Superseded**", "ctrl+g": "**Merged**"} {
		dir := uitest.CreateProject(t, uitest.Sample)
		uitest.WriteFile(t, dir, todayLogPath, "## 09:00 | Webhooks\nThe harbour calls us.\n\n## 10:00 | Polling\nWe poll.\n")
		ui := uitest.Start(t, dir)
		ui.Press("m")
		ui.Paste("webho")
		ui.Expect("The harbour calls us.")
		ui.Press(key)
		if actual := uitest.ReadFile(t, dir, todayLogPath); !strings.Contains(actual, verb) || !strings.Contains(actual, "→ [Webhooks]") {
			t.Errorf("after %s the file is\n%s", key, actual)
		}
	}
}
