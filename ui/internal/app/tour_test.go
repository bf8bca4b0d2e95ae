package app_test

import (
	"path/filepath"
	"testing"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/demo"
	"github.com/lore/lore/ui/internal/app"
	"github.com/lore/lore/ui/internal/uitest"
)

func TestTourStepsWorkWithoutModels(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "slipway")
	base, err := demo.Create(t.Context(), dir, kb.Options{Now: uitest.Now})
	if err != nil {
		t.Fatal(err)
	}
	base.Close()
	for key, expected := range map[string]string{
		"w": "islanders", "n": "Contradicts", "I": "By claude-code", "H": "Handoff to", "Q": "Proposals", "enter": "1 Static",
	} {
		ui := uitest.Start(t, dir, func(c *app.Config) { c.Tour = true })
		ui.Expect("Things to try")
		ui.Press("esc", "f2", key)
		ui.Expect(expected)
	}
}
