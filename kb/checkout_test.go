package kb_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/savefile"
)

func TestALinkReachesOnlyTheProjectsSharedMarkdown(t *testing.T) {
	const day, text = "knowledge-base/daily-log/2026-04-22.md", "## 09:00 | Payroll\nIt runs on Fridays.\n"
	for target, followed := range map[string]bool{
		"docs/day.md": true, ".env": false, "Makefile": false, ".git/notes.md": false, "mine.local.md": false, "private/day.md": false,
	} {
		c := newCheckout(t, "UTC", map[string]string{".gitignore": ".env\n*.local.md\nprivate/\n", target: text})
		if err := os.Symlink("../../"+target, filepath.Join(c.Root(), day)); err != nil {
			t.Skip(err)
		}
		read := len(c.items(record.Log)) == 1
		warned := len(c.Warnings()) == 1 && strings.Contains(c.Warnings()[0].Message, "link")
		_, err := capture.Log(c.Base, capture.Note{Text: "Gates close early."}).Apply(t.Context())
		now, _ := os.ReadFile(filepath.Join(c.Root(), target))
		if written := string(now) != text; read != followed || warned == followed || written != followed || (err == nil) != followed {
			t.Errorf("%s: read %v, warned %v, written %v, %v", target, read, warned, written, err)
		}
	}
}

func TestBranchNameSurvivesRebaseAndInvalidConfig(t *testing.T) {
	c := newCheckout(t, "UTC", nil)
	c.commit()
	c.git("checkout", "-qb", "retry")
	c.commit()
	t.Setenv("GIT_SEQUENCE_EDITOR", "echo break >")
	c.git("rebase", "-i", "main")
	kbtest.WriteFiles(t, c.Root(), map[string]string{"knowledge-base/state/retry.md": "## Goal\nMake imports safe to retry\n"})
	for _, condition := range []string{"a rebase", "a broken config"} {
		if state, err := savefile.Read(t.Context(), c.Base, ""); err != nil || state.Name != "retry" {
			t.Errorf("with %s the save file is %q, %v", condition, state.Name, err)
		}
		kbtest.WriteFiles(t, c.Root(), map[string]string{".git/config": "[broken"})
	}
}
