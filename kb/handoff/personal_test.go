package handoff

import (
	"slices"
	"strings"
	"testing"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
)

func TestPersonalNotesFollowProjectRules(t *testing.T) {
	const ruleID, noteID, note = "aaaaaaa1", "aaaaaaa2", "(user note) Prefer small patches"
	root, personalDirectory := t.TempDir(), t.TempDir()
	kbtest.WriteFiles(t, root, map[string]string{
		today: "## 10:00 | Every change needs a migration note\n- **Kind**: constraint\n<!-- id: " + ruleID + " -->\n",
	})
	kbtest.WriteFiles(t, personalDirectory, map[string]string{
		record.LogDir + "/2020-01-01.md": "## 10:00 | Prefer small patches\n- **Kind**: constraint\n- **Files**: elsewhere.go\n" +
			"<!-- id: " + noteID + " -->\n",
	})
	base, err := kb.Open(root, kb.Options{PersonalDirectory: personalDirectory})
	if err != nil {
		t.Fatal(err)
	}
	defer base.Close()

	b := assembleWithReview(t, base, Options{Days: 1})
	if !slices.Equal(b.Included, []string{ruleID, noteID}) || !strings.Contains(b.Text, note) || strings.Contains(b.Text, "gone") {
		t.Errorf("included %q:\n%s", b.Included, b.Text)
	}
	for budget := 20; budget < 160; budget += 5 {
		b := assembleWithReview(t, base, Options{Budget: budget, Task: "small patches"})
		if slices.Contains(b.Included, noteID) && !slices.Contains(b.Included, ruleID) {
			t.Errorf("budget %d prefers the personal note:\n%s", budget, b.Text)
		}
	}
	b = assembleWithReview(t, base, Options{ProjectOnly: true})
	if len(b.Review.Parts) != 1 || len(b.Omitted) > 0 || strings.Contains(b.Text, "ersonal") {
		t.Errorf("the project's briefing has parts %+v:\n%s", b.Review.Parts, b.Text)
	}
	for _, key := range []string{noteID, personal.formatKey()} {
		if _, err := ChooseParts(base, []string{key}, Drop).Apply(t.Context()); err == nil {
			t.Errorf("the personal key %q was written to %s", key, ChoicesFile)
		}
	}
}
