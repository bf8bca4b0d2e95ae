//go:build unix

package assist_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/lore/lore/ui/internal/uitest"
)

const stubAssistant = `#!/bin/sh
PATH=/usr/bin:/bin
if tee -a "$0.log" | grep -c '"queries"' >/dev/null; then echo '{"queries": ["import"]}'; else echo '{"passage": 1}'; fi
`

// startWithStub starts the UI with a stub of claude as the only program on the PATH.
func startWithStub(t *testing.T) (_ *uitest.UI, wasCalled func() bool) {
	project, stubPath := uitest.CreateProject(t, uitest.Sample), filepath.Join(t.TempDir(), "claude")
	if err := os.WriteFile(stubPath, []byte(stubAssistant), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Dir(stubPath))
	return uitest.Start(t, project), func() bool {
		_, err := os.Stat(stubPath + ".log")
		return err == nil
	}
}

func askQuestion(ui *uitest.UI) {
	ui.Press("w")
	ui.Type("why are imports keyed")
	ui.Press("enter")
}

func TestFirstUseSendsNothingUntilAnAssistantIsChosen(t *testing.T) {
	ui, wasCalled := startWithStub(t)
	uitest.WriteFile(t, ui.ConfigDir, "config.toml", "# mine\n")
	askQuestion(ui)
	ui.Press("ctrl+y")
	ui.Expect("It sends", "1 claude")
	ui.ExpectNo("codex", "? claude")
	if ui.Press("esc"); wasCalled() {
		t.Fatal("the assistant was called before it was chosen")
	}

	ui.Press("ctrl+y", "1")
	if config := uitest.ReadFile(t, ui.ConfigDir, "config.toml"); config != "assistant = \"claude\"\n# mine\n" || !wasCalled() {
		t.Errorf("config.toml is %q and called is %v, expected the choice to be saved and used", config, wasCalled())
	}
}

func TestFirstUseWithoutAssistantNamesTheSetting(t *testing.T) {
	ui, _ := startWithStub(t)
	t.Setenv("PATH", t.TempDir())
	askQuestion(ui)
	ui.Press("ctrl+y")
	ui.Expect("None of claude", "assistant_command")
}

func TestAssistantIsAutomaticOnlyIfSet(t *testing.T) {
	for setting, expected := range map[string]bool{"": false, "assist_automatically = true": true} {
		t.Run(setting, func(t *testing.T) {
			ui, wasCalled := startWithStub(t)
			uitest.WriteFile(t, ui.ConfigDir, "config.toml", "assistant = \"claude\"\n"+setting)
			if askQuestion(ui); wasCalled() != expected {
				t.Errorf("called is %v, expected %v", wasCalled(), expected)
			}
		})
	}
}
