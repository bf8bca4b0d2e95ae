package handoff

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/lore/lore/kb/judge"
	"github.com/lore/lore/kb/proposal"
	"github.com/lore/lore/kb/record"
)

func TestResolutionAccompaniesBriefedBlocker(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the scripted assistant needs sh")
	}
	const blockerID, resolutionID, resolution = "aaaaaaa1", "aaaaaaa2", "The bank sent fresh credentials"
	base := openBase(t, map[string]string{
		saveFile:                         "## Goal\nSell tickets.\n## Next step\nAdd refunds.\n",
		record.LogDir + "/2026-01-05.md": "## 10:00 | Payments are stuck\n- **Kind**: blocker\n<!-- id: " + blockerID + " -->\n",
		record.LogDir + "/2026-01-09.md": "## 10:00 | " + resolution + "\n<!-- id: " + resolutionID + " -->\n",
	})
	options := Options{Days: -1, Name: "work"}
	before := assembleWithReview(t, base, options)
	if !before.Review.IsReady || strings.Contains(before.Text, resolution) ||
		!strings.Contains(fmt.Sprint(before.Review.Unchecked), "2 statements that no assistant") {
		t.Fatalf("before the assistant is asked: %+v", before)
	}

	const script = `cat >/dev/null; echo '{"pairs": [{"earlier": 2, "later": 3, "relation": "resolves"}]}'` // passage 1 is the next step
	j, err := judge.New(base, judge.Config{Command: []string{"sh", "-c", script}})
	if err == nil {
		err = AskAssistant(t.Context(), base, j, options)
	}
	if err != nil {
		t.Fatal(err)
	}
	after := assembleWithReview(t, base, options)
	if after.Review.IsReady || len(after.Proposals) != 1 || !slices.Contains(after.Included, resolutionID) ||
		!strings.Contains(fmt.Sprint(after.Review.Checked), "by the assistant") {
		t.Fatalf("after the assistant is asked: %+v", after)
	}
	for options.Budget = 20; options.Budget < 300; options.Budget += 10 {
		b, err := Assemble(t.Context(), base, options)
		if err != nil || slices.Contains(b.Included, blockerID) && !strings.Contains(b.Text, resolution) {
			t.Fatalf("budget %d omits the resolution (%v):\n%s", options.Budget, err, b.Text)
		}
	}

	after.Proposals[0].Choice = proposal.Dismiss
	if _, err := proposal.Apply(base, after.Proposals...).Apply(t.Context()); err != nil {
		t.Fatal(err)
	}
	if dismissed := assembleWithReview(t, base, options); !dismissed.Review.IsReady || dismissed.Text != before.Text {
		t.Errorf("after the dismissal: %+v", dismissed)
	}
}

func TestPromotedLineIsBriefedWithCurrentSuccessor(t *testing.T) {
	base := openBase(t, map[string]string{
		record.ContextFile: "## Facts\n- A batch holds 500 rows. ([2020-01-01](daily-log/2020-01-01.md#aaaaaaa1))\n",
		record.LogDir + "/2020-01-01.md": "## 10:00 | Batch size\n<!-- id: aaaaaaa1 -->\n\n" +
			"## 11:00 | Batches are halved\n- **Supersedes**: aaaaaaa1\n<!-- id: aaaaaaa2 -->\n\n" +
			"## 12:00 | Rows are streamed\n- **Supersedes**: aaaaaaa2\n<!-- id: aaaaaaa3 -->\n",
	})
	b, err := Assemble(t.Context(), base, Options{Days: -1})
	if err != nil || !strings.Contains(b.Text, "is superseded by: Rows are streamed") || strings.Contains(b.Text, "halved") {
		t.Errorf("%v:\n%s", err, b.Text)
	}
}
