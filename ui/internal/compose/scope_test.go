package compose_test

import (
	"testing"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/ui/internal/app"
	"github.com/lore/lore/ui/internal/uitest"
)

func TestDraftKeepsItsScopeAndTheNoteCanBeShared(t *testing.T) {
	dir, dataDirectory := uitest.CreateProject(t, uitest.Sample), t.TempDir()
	base, err := kb.Open(dir, kb.Options{Now: uitest.Now, PersonalDirectory: dataDirectory})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = base.Close() })
	ui := uitest.Start(t, dir, func(config *app.Config) { config.Base = base })
	ui.Press("n", "ctrl+t", "ctrl+t")
	ui.Paste("Prefer small patches")
	ui.Press("esc", "n")
	ui.Expect("user: only you")
	ui.Press("enter")
	expectFileContains(t, dataDirectory, todayLogPath, "Prefer small patches")
	ui.Press("E")
	ui.Expect("Share the note?")
	ui.Press("y")
	expectFileContains(t, dir, todayLogPath, "Prefer small patches")
}
