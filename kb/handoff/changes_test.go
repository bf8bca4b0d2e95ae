package handoff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
)

func TestItemsCitingChangedFilesHavePriority(t *testing.T) {
	var recentRules strings.Builder
	for i := range 40 {
		fmt.Fprintf(&recentRules, "## 10:%02d | Rule %[1]d\n- **Conclusion**: Rule %[1]d holds everywhere.\n- **Kind**: constraint\n\n", i)
	}
	formatEntry := func(id, fields string) string {
		return "## 10:00 | Topic " + id + "\n" + fields + "\n<!-- id: " + id + " -->\n\n"
	}
	base := openBase(t, map[string]string{
		today: recentRules.String(),
		record.LogDir + "/2020-01-01.md": formatEntry("aaaaaaa1", "- **Kind**: pitfall\n- **Files**: api/feed.go:12") +
			formatEntry("aaaaaaa2", "- **Conclusion**: `web/cart.js` is loaded by the kiosk.") +
			formatEntry("aaaaaaa3", "- **Kind**: constraint\n- **Files**: api/") +
			formatEntry("aaaaaaa4", "- **Files**: old/tax.go") +
			formatEntry("aaaaaaa5", "- **Kind**: pitfall\n- **Files**: db/feed.go"),
		"api/feed.go": "1", "web/cart.js": "2", "old/tax.go": "3", "db/feed.go": "4",
	})
	root := base.Dir.Root()
	commitFiles := func(files map[string]string) {
		kbtest.WriteFiles(t, root, files)
		kbtest.RunGit(t, root, "add", ".")
		kbtest.RunGit(t, root, "commit", "-m", "Change files")
	}
	expectMatches := func(task string, expected ...string) {
		t.Helper()
		b := assembleWithReview(t, base, Options{Budget: 400, Days: 1, Task: task})
		actual := slices.DeleteFunc(b.Included, func(id string) bool { return !strings.HasPrefix(id, "aaaaaaa") })
		if slices.Sort(actual); !slices.Equal(actual, expected) {
			t.Errorf("included %q, expected %q:\n%s", actual, expected, b.Text)
		}
	}
	kbtest.RunGit(t, root, "init")
	commitFiles(nil)
	kbtest.RunGit(t, root, "mv", "old", "billing")
	commitFiles(nil)
	kbtest.RunGit(t, root, "branch", "feature")
	commitFiles(map[string]string{"db/feed.go": "changed on the default branch"})
	expectMatches("")

	kbtest.RunGit(t, root, "switch", "feature")
	commitFiles(map[string]string{"api/feed.go": "changed", "billing/tax.go": "changed"})
	kbtest.WriteFiles(t, root, map[string]string{"web/cart.js": "uncommitted"})
	expectMatches("", "aaaaaaa1", "aaaaaaa2", "aaaaaaa3", "aaaaaaa4")
	expectMatches("rules that hold everywhere")
}

func TestUnfilledSectionsAreNotParts(t *testing.T) {
	b := assembleWithReview(t, openBase(t, map[string]string{record.ContextFile: "## Stack\n\n## Goal\nSell tickets.\n"}), Options{})
	if len(b.Review.Parts) != 1 || len(b.Omitted) != 1 || b.Omitted[0].Reason != Unfilled {
		t.Errorf("parts %+v, omitted %v", b.Review.Parts, b.Omitted)
	}
}
