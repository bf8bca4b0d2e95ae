package proposal_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/inbox"
	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/judge"
	"github.com/lore/lore/kb/proposal"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/review"
)

const saveFile = record.StateDir + "/default.md"

var firstDay = time.Date(2026, 7, 1, 0, 0, 0, 0, time.UTC)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// openBase writes files, and one entry per day for each "KIND|TEXT" of entries. An entry's title is "N" followed by its index.
func openBase(t *testing.T, modelDirectory string, files map[string]string, entries ...string) *kb.Base {
	t.Helper()
	dir := t.TempDir()
	kbtest.WriteFiles(t, dir, files)
	_ = os.Chtimes(filepath.Join(dir, saveFile), firstDay, firstDay) // the file is optional
	days := map[string]string{}
	for i, entry := range entries {
		kind, text, _ := strings.Cut(entry, "|")
		name := daylog.GetFilePath(firstDay.AddDate(0, 0, i).Format(time.DateOnly))
		days[name] = fmt.Sprintf("## 23:00 | N%d\n- **Conclusion**: %s\n- **Kind**: %s\n", i, text, kind)
	}
	kbtest.WriteFiles(t, dir, days)
	base, err := kb.Open(dir, kb.Options{Models: modelDirectory, Now: func() time.Time { return firstDay.AddDate(5, 0, 0) }})
	requireNoError(t, err)
	t.Cleanup(func() { _ = base.Close() })
	return base
}

// newJudge returns a judge that always replies with reply, and a function that returns the prompts that it has received.
func newJudge(t *testing.T, base *kb.Base, reply string) (*judge.Judge, func() string) {
	t.Helper()
	promptFile := filepath.Join(t.TempDir(), "prompts")
	j, err := judge.New(base, judge.Config{Command: []string{"sh", "-c", `cat >>"$0"; echo "$1"`, promptFile, reply}})
	requireNoError(t, err)
	return j, func() string {
		data, _ := os.ReadFile(promptFile)
		return string(data)
	}
}

func formatProposal(p proposal.Proposal) string {
	return fmt.Sprint(p.Later.Item.Title, " ", p.Relation, " ", p.Earlier.Item.Title)
}

func expectProposals(t *testing.T, base *kb.Base, expected ...string) []proposal.Proposal {
	t.Helper()
	result, err := proposal.Find(t.Context(), base, proposal.Request{})
	requireNoError(t, err)
	var actual []string
	for _, p := range result.Proposals {
		actual = append(actual, formatProposal(p))
	}
	if !slices.Equal(actual, expected) {
		t.Fatalf("got %q, expected %q", actual, expected)
	}
	return result.Proposals
}

func applyChoice(t *testing.T, base *kb.Base, proposals []proposal.Proposal, choice proposal.Choice) {
	t.Helper()
	for i := range proposals {
		proposals[i].Choice = choice
	}
	_, err := proposal.Apply(base, proposals...).Apply(t.Context())
	requireNoError(t, err)
}

func TestLexicalProposalsAreAcceptedAndUndoneAsOneWrite(t *testing.T) {
	base := openBase(t, "", map[string]string{
		record.ContextFile: "# Context\n\n## Facts\n\n- An import batch holds 100 rows.\n- All times are stored in UTC.\n",
		saveFile:           "# State: default\n\n## Next step\n\n- Add a contract test for retries.\n- Rotate the signing key.\n",
	},
		"note|Every export carries an idempotency key.", "note|Every export carries an idempotency key.",
		"note|An import batch holds 500 rows.", "note|The contract test for retries passes.", "note|All times are stored in UTC.",
		"note|We still need to rotate the signing key.")
	before := kbtest.ReadFiles(t, base.Root())
	expected := []string{"N1 repeats N0", "N2 replaces Facts", "N3 resolves default", "N4 repeats Facts"}
	applyChoice(t, base, expectProposals(t, base, expected...), proposal.Accept)
	expectProposals(t, base)
	after := kbtest.ReadFiles(t, base.Root())
	for name, text := range map[string]string{
		record.ContextFile:               "Instead of “An import batch holds 100 rows.”: An import batch holds 500 rows.",
		saveFile:                         "\n\n- Rotate the signing key.\n",
		daylog.GetFilePath("2026-07-01"): "**Seen again**",
		daylog.GetFilePath("2026-07-05"): "**Promoted**",
	} {
		if !strings.Contains(after[name], text) {
			t.Errorf("%s lacks %q:\n%s", name, text, after[name])
		}
	}
	quarter, err := review.Load(t.Context(), base, "")
	if err != nil || len(quarter.Ageing) != 1 || quarter.Ageing[0].Suggestion.Replace != "An import batch holds 100 rows." {
		t.Errorf("the corrected line is not offered for rewriting: %+v, %v", quarter.Ageing, err)
	}

	_, err = amend.Undo(base).Apply(t.Context())
	requireNoError(t, err)
	if !maps.Equal(kbtest.ReadFiles(t, base.Root()), before) {
		t.Error("undo did not restore the files")
	}
	applyChoice(t, base, expectProposals(t, base, expected...), proposal.Dismiss)
	expectProposals(t, base)
	if !maps.Equal(kbtest.ReadFiles(t, base.Root()), before) {
		t.Error("a dismissal changed a file")
	}
}

func TestJudgedProposalsAreSharedAndOverruleLocalOnes(t *testing.T) {
	base := openBase(t, "", nil, "blocker|The lab has issued no credentials.", "decision|Jobs run on Sidekiq.", "note|Results flow in.",
		"decision|Sidekiq processes the queue.", "decision|Moved to Solid Queue.", "note|A batch holds 100 rows.", "note|A batch holds 5 rows.")
	expectProposals(t, base, "N6 replaces N5")
	j, readPrompts := newJudge(t, base, `{"pairs": [{"earlier": 1, "later": 3, "relation": "resolves"},
		{"earlier": 4, "later": 5, "relation": "replaces"}, {"earlier": 4, "later": 2, "relation": "repeats"},
		{"earlier": 7, "later": 1, "relation": "replaces"}]}`)
	for range 2 {
		requireNoError(t, review.AskForProposals(t.Context(), base, j, ""))
	}
	if callCount := strings.Count(readPrompts(), "<data>"); callCount != 1 {
		t.Errorf("got %d calls, expected 1", callCount)
	}
	proposals := expectProposals(t, base, "N2 resolves N0", "N3 repeats N1", "N4 replaces N3")
	quarter, err := review.Load(t.Context(), base, "")
	requireNoError(t, err)
	pending, err := inbox.Load(t.Context(), base)
	if err != nil || len(pending.Proposals) != 3 || len(quarter.Proposals) != 3 || quarter.Unjudged != 0 {
		t.Errorf("inbox: %d, quarter: %d, unjudged: %d, error: %v", len(pending.Proposals), len(quarter.Proposals), quarter.Unjudged, err)
	}
	data, err := json.Marshal(proposals[0])
	if expected := fmt.Sprintf(`"earlier":%q`, proposals[0].Earlier.Item.ID); err != nil || !strings.Contains(string(data), expected) {
		t.Errorf("got %s, %v", data, err)
	}

	slices.Reverse(proposals)
	applyChoice(t, base, proposals, proposal.Accept)
	var inactive []string
	for _, entry := range listEntries(t, base) {
		if !entry.IsActive() {
			inactive = append(inactive, entry.Title+" "+string(entry.Status))
		}
	}
	if expected := []string{"N3 superseded", "N1 superseded", "N0 closed"}; !slices.Equal(inactive, expected) {
		t.Errorf("got %q, expected %q", inactive, expected)
	}
}

func listEntries(t *testing.T, base *kb.Base) []record.Item {
	t.Helper()
	snapshot, err := base.Snapshot(t.Context())
	requireNoError(t, err)
	entries, err := snapshot.Catalog.List(t.Context(), catalog.Filter{Layer: record.Log})
	requireNoError(t, err)
	return entries
}

func TestInvalidReplyLeavesLocalProposals(t *testing.T) {
	base := openBase(t, "", nil, "note|A batch holds 100 rows.", "note|A batch holds 5 rows.")
	for _, reply := range []string{
		`{}`, `{"pairs": [{"earlier": 1, "later": 3, "relation": "repeats"}]}`, `{"pairs": [{"earlier": 1, "later": 2, "relation": "x"}]}`,
	} {
		j, _ := newJudge(t, base, reply)
		if proposal.Ask(t.Context(), base, j, proposal.Request{}) == nil {
			t.Errorf("%s was accepted", reply)
		}
		expectProposals(t, base, "N1 replaces N0")
	}
}

func TestCorrectionInvalidatesStoredProposal(t *testing.T) {
	base := openBase(t, "", nil, "note|A batch holds 100 rows.", "note|A batch holds 5 rows.")
	later := expectProposals(t, base, "N1 replaces N0")[0].Later.Item
	_, err := amend.Correct(base, later.ID, "That was the page size of the viewer.").Apply(t.Context())
	requireNoError(t, err)
	expectProposals(t, base)
}

func TestLargeBaseIsReadInBoundedCallsWithRetrieval(t *testing.T) {
	entries := []string{"decision|Radiographs stay on the clinic's NAS."}
	for i := range 480 {
		entries = append(entries, fmt.Sprintf("note|Service%d %s", i, strings.Repeat("has a documented owner ", 12)))
	}
	base := openBase(t, "", nil, append(entries, "decision|Radiographs go to object storage.")...)
	j, readPrompts := newJudge(t, base, `{"pairs": []}`)
	request := proposal.Request{Items: listEntries(t, base)[:400], LexicalOnly: true}
	requireNoError(t, proposal.Ask(t.Context(), base, j, request))
	firstPrompt, _, _ := strings.Cut(readPrompts(), "</data>")
	if callCount := strings.Count(readPrompts(), "<data>"); callCount != 4 || !strings.Contains(firstPrompt, "clinic's NAS") {
		t.Errorf("got %d calls, expected 4 of which the first has the retrieved entry", callCount)
	}
	partial, err := proposal.Find(t.Context(), base, request)
	requireNoError(t, err)
	requireNoError(t, proposal.Ask(t.Context(), base, j, request))
	complete, err := proposal.Find(t.Context(), base, request)
	if err != nil || partial.UnjudgedCount == 0 || complete.UnjudgedCount != 0 {
		t.Errorf("unjudged: %d, then %d; error: %v", partial.UnjudgedCount, complete.UnjudgedCount, err)
	}
}

func TestModelsReachPrecisionAndRecall(t *testing.T) {
	modelDirectory := kbtest.RequireModels(t)
	data, err := os.ReadFile("testdata/quarter.tsv")
	requireNoError(t, err)
	var entries, expected []string
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		columns := strings.Split(line, "\t")
		if entries = append(entries, columns[1]+"|"+columns[4]); columns[2] != "" {
			expected = append(expected, fmt.Sprintf("N%s %s N%s", columns[0], columns[2], columns[3]))
		}
	}
	result, err := proposal.Find(t.Context(), openBase(t, modelDirectory, nil, entries...), proposal.Request{})
	requireNoError(t, err)
	proposalCount := len(result.Proposals)
	correctCount := len(slices.DeleteFunc(result.Proposals, func(p proposal.Proposal) bool {
		return !slices.Contains(expected, formatProposal(p))
	}))
	if 10*correctCount < 6*proposalCount || 10*correctCount < 3*len(expected) {
		t.Errorf("%d of %d proposals are correct, of %d pairs", correctCount, proposalCount, len(expected))
	}
}
