package why_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/lore/lore/ui/internal/uitest"
)

// startWithAssistant opens the Why screen with a scripted assistant, which replies to the second prompt with choiceReply.
func startWithAssistant(t *testing.T, choiceReply string, isAutomatic bool) *uitest.UI {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the scripted assistant needs sh")
	}
	ui := uitest.Start(t, createRepository(t))
	script := fmt.Sprintf(`if grep -q '"queries"'; then echo '{"queries": ["journal crash"]}'; else echo '%s'; fi`, choiceReply)
	uitest.WriteFile(t, ui.ConfigDir, "config.toml",
		fmt.Sprintf("assistant_command = [\"sh\", \"-c\", %q]\nassist_automatically = %t\n", script, isAutomatic))
	ui.Type("wwhy is the journal synchronous\n")
	return ui
}

func TestAssistantConfirmsOnRequest(t *testing.T) {
	ui := startWithAssistant(t, `{"passage": 1}`, false)
	ui.ExpectNo("confirms")
	showedEvidence := false
	ui.OnFrame = func() {
		showedEvidence = showedEvidence || strings.Contains(ui.Screen(), "asking sh…") && strings.Contains(ui.Screen(), "▌ The journal")
	}
	if ui.Press("ctrl+y"); !showedEvidence {
		t.Error("the local evidence was not displayed during the request")
	}
	ui.Expect("✓ Answer", "✓ sh confirms", "▌ The journal is synchronous")
}

func TestAssistantDeclinesAutomatically(t *testing.T) {
	ui := startWithAssistant(t, `{"passage": 0}`, true)
	ui.Expect("sh found no passage that gives the reason.", "n logs the answer", "▌ The journal is synchronous")
	ui.Press("n")
	ui.Expect("New entry", "why is the journal synchronous")
}

func TestInvalidReplyKeepsTheEvidence(t *testing.T) {
	ui := startWithAssistant(t, "Please log in", true)
	ui.Expect("✗", "Evidence", "▌ The journal is synchronous")
	ui.ExpectNo("asking sh")
}

func TestEscapeCancelsTheRequest(t *testing.T) {
	ui := startWithAssistant(t, `{"passage": 1}`, false)
	ui.OnFrame = func() {
		if strings.Contains(ui.Screen(), "asking sh…") {
			ui.OnFrame = nil
			ui.Press("esc")
		}
	}
	ui.Press("ctrl+y")
	ui.Expect("Cancelled", "▌ The journal is synchronous")
	ui.ExpectNo("confirms")
}
