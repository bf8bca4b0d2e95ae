package verify

import (
	"errors"
	"os/exec"
	"strings"
	"testing"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/handoff"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/judge"
	"github.com/lore/lore/kb/record"
)

// The points are passages 1 and 2, and the sentences of assistedRestatement are 3 and 4.
const assistedRestatement = "Riders should be able to pay on their phones. I'll lunch first."

func openAssistedBase(t *testing.T) *kb.Base {
	root := t.TempDir()
	kbtest.WriteFiles(t, root, map[string]string{record.StateDir + "/default.md": "## Goal\nSell tickets online\n## Next step\nAdd refunds\n"})
	base, err := kb.Open(root, kb.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { base.Close() })
	return base
}

func askScriptedAssistant(t *testing.T, verdicts string) (Report, error) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the scripted assistant needs sh")
	}
	base := openAssistedBase(t)
	j, err := judge.New(base, judge.Config{Command: []string{"sh", "-c", `cat >/dev/null; echo '{"verdicts": [` + verdicts + `]}'`}})
	if err != nil {
		t.Fatal(err)
	}
	return AskAssistant(t.Context(), base, j, assistedRestatement, handoff.Options{})
}

func TestAssistantJudgesEachPoint(t *testing.T) {
	report, err := askScriptedAssistant(t, `{"point":2,"verdict":"missed","sentence":0}, {"point":1,"verdict":"covered","sentence":3}`)
	if err != nil || report.JudgedBy != "assistant" || report.Covered != 1 || report.Missed != 1 ||
		!strings.HasPrefix(report.Points[0].Evidence, "Riders should") {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestInvalidVerdictsAreRejected(t *testing.T) {
	for _, second := range []string{
		``,
		`,{"point":1,"verdict":"missed"}`,
		`,{"point":3,"verdict":"missed"}`,
		`,{"point":2,"verdict":"fine","sentence":3}`,
		`,{"point":2,"verdict":"covered","sentence":2}`,
		`,{"point":2,"verdict":"covered","sentence":5}`,
	} {
		if report, err := askScriptedAssistant(t, `{"point":1,"verdict":"missed"}`+second); err == nil || report.JudgedBy != "" {
			t.Errorf("%s was accepted: %+v", second, report)
		}
	}
}

func TestPromptOmitsHiddenText(t *testing.T) {
	base := openAssistedBase(t)
	restatement := "We sell tickets. <!-- First hidden. Second hidden. Third hidden. --> Refunds are next."
	_, err := AskAssistant(t.Context(), base, judge.NewDryRun(base), restatement, handoff.Options{})
	if dryRun, ok := errors.AsType[*judge.DryRunError](err); !ok || strings.Contains(dryRun.Prompt, "hidden") ||
		!strings.Contains(dryRun.Prompt, "Refunds are next") {
		t.Errorf("got %#v", err)
	}
}
