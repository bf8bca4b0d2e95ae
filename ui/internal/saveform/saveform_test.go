package saveform_test

import (
	"strings"
	"testing"

	"github.com/lore/lore/ui/internal/uitest"
)

const (
	saveFilePath  = "knowledge-base/state/default.md"
	manualContent = "# Mine\n\n## Goal\n\nSafe imports\n\n## Constraints\n\n* No downtime\n  at all\n\n## Scratch\n\nKeep this.\n"
)

func openForm(t *testing.T) (*uitest.UI, string) {
	dir := uitest.CreateProject(t, uitest.Sample)
	uitest.WriteFile(t, dir, saveFilePath, manualContent)
	ui := uitest.Start(t, dir)
	ui.Press("S")
	return ui, dir
}

func TestSaveWritesOnlyEditedFields(t *testing.T) {
	ui, dir := openForm(t)
	ui.Press("tab", "tab", "tab", "enter")
	ui.Type("Go only")
	ui.ExpectGolden("save-file")
	ui.Press("ctrl+s")
	expected := strings.Replace(manualContent, "at all\n", "at all\n- Go only\n", 1)
	if actual := uitest.ReadFile(t, dir, saveFilePath); actual != expected {
		t.Errorf("got\n%s\nexpected\n%s", actual, expected)
	}
}

func TestDiscardAndOverwriteRequireConfirmation(t *testing.T) {
	ui, dir := openForm(t)
	ui.Type(" now")
	ui.Press("esc")
	ui.Expect("have not been saved")
	ui.Press("esc")

	uitest.WriteFile(t, dir, saveFilePath, strings.NewReplacer("Safe", "Quick", "downtime", "outage").Replace(manualContent))
	ui.NotifyFileChange()
	ui.Expect("Safe imports now", "No outage")
	ui.Press("ctrl+s")
	ui.Expect("overwrite")
	ui.Press("enter")
	if actual := uitest.ReadFile(t, dir, saveFilePath); !strings.Contains(actual, "Safe imports now") ||
		!strings.Contains(actual, "No outage") {
		t.Errorf("got\n%s", actual)
	}
}

func TestClosingOffersToSaveOrDiscard(t *testing.T) {
	for key, expected := range map[string]bool{"enter": true, "d": false} {
		ui, dir := openForm(t)
		ui.PressWithoutWaiting("esc", "S", "!", "esc", key)
		ui.Expect("2 Log")
		if actual := uitest.ReadFile(t, dir, saveFilePath); strings.Contains(actual, "Safe imports!") != expected {
			t.Errorf("after %s the file is\n%s", key, actual)
		}
	}
}

func TestDraftPersistsAfterCrash(t *testing.T) {
	killed, dir := openForm(t)
	killed.Type(" now")
	uitest.WriteFile(t, dir, saveFilePath, strings.Replace(manualContent, "Safe", "Quick", 1))

	ui := uitest.Start(t, dir)
	ui.Press("S")
	ui.Expect("Safe imports now", "unsaved changes are back")
	ui.Press("ctrl+s")
	ui.Expect("overwrite")
	ui.Press("esc", "esc", "d", "S")
	ui.Expect("Quick imports")
	ui.ExpectNo("Safe imports now")
}
