package themepicker_test

import (
	"testing"

	"github.com/lore/lore/ui/internal/uitest"
	"github.com/lore/lore/ui/settings"
)

func TestThemePreviewSaveAndCancel(t *testing.T) {
	ui := uitest.Start(t, uitest.CreateProject(t, uitest.Sample))
	uitest.WriteFile(t, ui.ConfigDir, "themes/zebra.toml", "[dark]\naccent = \"stripes\"\n")
	before := ui.RawScreen()
	firstLine := func() string { return ui.RawScreen()[:100] }

	ui.Press("t")
	ui.ExpectGolden("themes")
	ui.Press("j")
	previewed := firstLine()
	if previewed == before[:100] {
		t.Error("the browser did not take on the theme under the cursor")
	}
	ui.Press("G", "enter")
	ui.Expect("accent:", "Themes")
	if ui.Press("esc"); ui.RawScreen() != before {
		t.Error("Esc did not bring the old theme back")
	}

	ui.Press("t", "j", "enter")
	if saved, err := settings.Load(ui.ConfigDir); err != nil || saved.Theme != "colorblind" || firstLine() != previewed {
		t.Errorf("kept %q, %v", saved.Theme, err)
	}
}
