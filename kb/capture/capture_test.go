package capture

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/record"
)

const todayFile = record.LogDir + "/2026-04-22.md"

// address is assembled at run time, so that secret scanners do not flag this file.
var address = strings.Join([]string{"10", "20", "30", "40"}, ".")

func createBase(t *testing.T, earlierDay string) string {
	t.Helper()
	root := t.TempDir()
	if err := os.MkdirAll(filepath.Join(root, record.LogDir), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(root, record.LogDir, "2026-03-01.md"), []byte("# 2026-03-01\n\n"+earlierDay), 0o600); err != nil {
		t.Fatal(err)
	}
	return root
}

func openBase(t *testing.T, root string) *kb.Base {
	t.Helper()
	base, err := kb.Open(root, kb.Options{Now: func() time.Time { return time.Date(2026, 4, 22, 12, 0, 0, 0, time.Local) }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = base.Close() })
	return base
}

func stageLog(ctx context.Context, tx *kb.Tx, note Note) (Result, error) {
	result, err := stageNote(ctx, tx, note, nil, false)
	return convertSecretError(tx, result, err)
}

// applyNotes stages notes in one write, and returns the result of each.
func applyNotes(t *testing.T, base *kb.Base, capture func(context.Context, *kb.Tx, Note) (Result, error), notes ...Note) []Result {
	t.Helper()
	results := make([]Result, len(notes))
	_, err := kb.NewWrite(base, kb.NeedsBase, func(ctx context.Context, tx *kb.Tx) (_ struct{}, err error) {
		for i := 0; i < len(notes) && err == nil; i++ {
			results[i], err = capture(ctx, tx, notes[i])
		}
		return struct{}{}, err
	}).Apply(t.Context())
	if err != nil {
		t.Error(err)
	}
	return results
}

func readFile(t *testing.T, base *kb.Base, name string) string {
	t.Helper()
	data, err := base.Dir.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestConcurrentWriters(t *testing.T) {
	const writers = 8
	for expected, text := range map[int]func(int) string{
		1:       func(int) string { return "Retries doubled rows, so each batch carries a key; next add a test" },
		writers: func(i int) string { return fmt.Sprintf("worker %d finished batch 17", i) },
	} {
		root := createBase(t, "")
		var wg sync.WaitGroup
		for i := range writers {
			base := openBase(t, root)
			wg.Go(func() { applyNotes(t, base, stageLog, Note{Text: text(i)}) })
		}
		wg.Wait()
		if day := readFile(t, openBase(t, root), todayFile); strings.Count(day, "\n## ") != expected || strings.Contains(day, "Added") {
			t.Errorf("expected %d entries and nothing folded:\n%s", expected, day)
		}
	}
}

func TestKeepMergesOnlyVerbatimRepeats(t *testing.T) {
	base := openBase(t, createBase(t, "## 09:00 | Tokens\n- **Conclusion**: Access tokens expire after 15 minutes.\n"))
	var actual []Outcome
	for _, r := range applyNotes(t, base, StageNote,
		Note{Text: "Access tokens expire after 15 minutes"}, Note{Text: "Access tokens expire after an hour"},
		Note{Text: "Exports stream their rows"}, Note{Text: "exports stream their rows"},
	) {
		actual = append(actual, r.Outcome)
	}
	if expected := []Outcome{Merged, Written, Written, Unchanged}; !slices.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}

func TestMatchSelectsBestAssertion(t *testing.T) {
	const day = `## 09:00 | Session storage
- **Background**: Tried Redis for sessions but it lost data on failover.
- **Conclusion**: Sessions are stored in signed cookies. The cookie is limited to 4 KB.

## 10:00 | Import speed
- **Background**: The import batch size is 100 rows.
- **Conclusion**: It works.
`
	for text, expected := range map[string]record.Relation{
		"Keep sessions in Redis":            record.RelationRejected,
		"The cookie is limited to 8 KB":     record.RelationConflict,
		"The cookie is limited to 4KB":      record.RelationRepeat,
		"The import batch size is 500 rows": record.RelationRelated, // the background describes a past state
		"Fonts are subset, so it works":     record.RelationNone,
	} {
		actual := record.RelationNone
		if r := applyNotes(t, openBase(t, createBase(t, day)), stageLog, Note{Text: text})[0]; len(r.Matches) > 0 {
			actual = r.Matches[0].Relation
		}
		if actual != expected && (expected != record.RelationNone || actual != record.RelationRelated) {
			t.Errorf("%q: got %q, expected %q", text, actual, expected)
		}
	}
}

func TestReportedMatches(t *testing.T) {
	const day = `## 09:00 | Token lifetime
- **Conclusion**: Access tokens expire after 15 minutes.

## 10:00 | SQLite for the tests
- **Conclusion**: Running the tests on SQLite was dropped, because it ignores row locks.

## 11:00 | Refunds
- **Conclusion**: A chargeback pauses the payout.
`
	for text, expected := range map[string]string{
		"Access tokens expire after an hour, because of support": "conflict: Access tokens expire after 15 minutes.",
		"Purchases by card are refunded within a week":           "related: A chargeback pauses the payout.",
		"The logo is drawn by hand":                              "",
	} {
		var actual []string
		for _, m := range applyNotes(t, openBase(t, createBase(t, day)), stageLog, Note{Text: text})[0].Matches {
			actual = append(actual, fmt.Sprintf("%s: %s", m.Relation, m.Statement))
		}
		if strings.Join(actual, "\n") != expected {
			t.Errorf("%q: got %q, expected %q", text, actual, expected)
		}
	}
	r := applyNotes(t, openBase(t, createBase(t, day)), stageLog, Note{Conclusion: "Imports skip empty rows", NextSteps: "Add a test"})[0]
	if slices.ContainsFunc(r.Matches, func(m Match) bool { return m.Relation == record.RelationRejected }) {
		t.Errorf("a word in the next steps revived %+v", r.Matches)
	}
}

func TestParaphraseIsNotConflict(t *testing.T) {
	r := applyNotes(t, openBase(t, createBase(t, "")), stageLog,
		Note{Text: "We keep pflag instead of the standard flag package because users expect POSIX double-dash flags"},
		Note{Text: "we keep pflag rather than stdlib flag since people expect POSIX double dash flags"})[1]
	if len(r.Matches) != 1 || r.Matches[0].Relation == record.RelationConflict {
		t.Errorf("got %+v", r.Matches)
	}
}

func TestTitleWithQuantityCanConflict(t *testing.T) {
	base := openBase(t, createBase(t, "## 09:00 | Manifests are kept for 90 days\n"+
		"- **Conclusion**: Names are erased after that; the amounts stay.\n"))
	r := applyNotes(t, base, stageLog, Note{Text: "Manifests are kept for 30 days, because the authority changed its rule"})[0]
	if r.Outcome != Refused || r.Matches[0].Relation != record.RelationConflict {
		t.Errorf("got %s with %+v", r.Outcome, r.Matches)
	}
}

func TestCommentsAndEmptySectionsMatchNothing(t *testing.T) {
	for body, expected := range map[string]int{
		"":                              0,
		"<!-- Flags sort by name -->":   0,
		"<!--\nFlags sort by name\n-->": 0,
		"Ask the owner. <!-- Flags sort by name -->": 0,
		"<!-- How? -->\nFlags sort by name.":         1,
	} {
		root := createBase(t, "")
		file := filepath.Join(root, filepath.Dir(record.LogDir), "CONTEXT.md")
		if err := os.WriteFile(file, []byte("# Context\n\n## Naming\n\n"+body+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		actual := applyNotes(t, openBase(t, root), stageLog, Note{Text: "Flags sort by name since tests diff them"})[0].Matches
		if len(actual) != expected {
			t.Errorf("%q: got %+v", body, actual)
		}
	}
}

func TestAMatchShowsStatementsWithoutTheirOtherFields(t *testing.T) {
	base := openBase(t, createBase(t, "## 09:00 | Token lifetime\n- **Background**: Audit finding.\n- **Conclusion**: Access tokens expire "+
		"after 15 minutes.\n"))
	m := applyNotes(t, base, stageLog, Note{Conclusion: "Access tokens expire after an hour.", Background: "Support asked."})[0].Matches[0]
	if m.Statement != "Access tokens expire after 15 minutes." || m.Claim != "Access tokens expire after an hour." ||
		len(m.StatementMarks) != 1 || len(m.ClaimMarks) != 1 {
		t.Errorf("got %q %v beside %q %v", m.Statement, m.StatementMarks, m.Claim, m.ClaimMarks)
	}
}

func TestDifferingNumberPreventsMerge(t *testing.T) {
	base := openBase(t, createBase(t, ""))
	applyNotes(t, base, stageLog, Note{Conclusion: "The ledger import finished", Evidence: "Run 1 wrote 500 rows"})
	r := applyNotes(t, base, stageLog, Note{Conclusion: "The ledger import finished", Evidence: "Run 2 wrote 700 rows"})[0]
	if r.Outcome != Refused || r.Item.ID != "" || !strings.Contains(r.Item.Text, "700 rows") {
		t.Errorf("got %s with %+v", r.Outcome, r.Item)
	}
}

func TestOnlyIdenticalTextIsMergedAutomatically(t *testing.T) {
	for _, tc := range []struct {
		first, second string
		expected      Outcome
	}{
		{"The cart is emptied when users log in.", "the cart is emptied when  users log in", Unchanged},
		{"The cart is emptied when users log in", "The cart is emptied when users log out", Written},
		{"Compare session tokens with ==", "Compare session tokens with ===", Written},
		{"The uplink is capped at 100 Mb", "The uplink is capped at 100 MB", Written},
		{"Flags are read at startup", "Flags used to be read at startup, now on every request", Written},
		{"The deploy timeout is 30s", "bumped the deploy timeout to 2m, 30s too short", Written},
		{"Links expire after 1h", "Links expire after one hour", Refused},
		{"Links expire after 1h; verified in staging", "Links expire after 1h; verified in production", Merged},
	} {
		for name, capture := range map[string]func(context.Context, *kb.Tx, Note) (Result, error){"Log": stageLog, "Keep": StageNote} {
			expected := tc.expected
			if name == "Keep" && expected == Refused {
				expected = Written
			}
			if r := applyNotes(t, openBase(t, createBase(t, "")), capture, Note{Text: tc.first}, Note{Text: tc.second})[1]; r.Outcome != expected {
				t.Errorf("%s of %q after %q: got %s, expected %s", name, tc.second, tc.first, r.Outcome, expected)
			}
		}
	}
}

func TestMergeKeepsNewContent(t *testing.T) {
	const original = "Migrations run before the deploy"
	for _, tc := range []struct {
		note     Note
		expected string
	}{
		{Note{Text: original + ", even on Fridays"}, original + ", even on Fridays."},
		{Note{Text: original + ". They take a lock"}, "They take a lock."},
		{Note{Text: "Migrations run after the deploy"}, "Migrations run after the deploy."},
		{Note{Text: "Migrations do not run before the deploy"}, "Migrations do not run before the deploy."},
		{Note{Text: "🚀"}, "🚀."},
		{Note{Text: original, Until: "June", Keywords: []string{"deploy", "schema"}}, "Until: June Keywords: schema"},
	} {
		base := openBase(t, createBase(t, ""))
		tc.note.Merge = applyNotes(t, base, stageLog, Note{Text: original})[0].Item.ID
		if actual := applyNotes(t, base, stageLog, tc.note)[0].Item.Annotations; len(actual) != 1 || actual[0].Text != tc.expected {
			t.Errorf("%+v: got %+v, expected %q", tc.note, actual, tc.expected)
		}
	}
}

func TestAFilledNoteGivesTheSameEntry(t *testing.T) {
	first := applyNotes(t, openBase(t, createBase(t, "")), stageLog,
		Note{Text: "Pinned the SDK until v2 is fixed, because v2 drops headers; next " +
			"file a bug"})[0]
	second := applyNotes(t, openBase(t, createBase(t, "")), stageLog, first.Filled)[0]
	if first.Item.Text != second.Item.Text {
		t.Errorf("got\n%s\nthen\n%s", first.Item.Text, second.Item.Text)
	}
}

func TestKeywordsExcludeCommonWords(t *testing.T) {
	var day strings.Builder
	for i := range 30 {
		fmt.Fprintf(&day, "## 09:%02d | Billing note %d\n- **Conclusion**: Billing was reviewed.\n\n", i, i)
	}
	r := applyNotes(t, openBase(t, createBase(t, day.String())), stageLog, Note{Text: "Billing proration ignores leap days"})[0]
	if actual := r.Item.Keywords; slices.Contains(actual, "billing") || !slices.Contains(actual, "proration") {
		t.Errorf("got %q", actual)
	}
}

func TestAMatchDoesNotEchoASecretInItsFile(t *testing.T) {
	base := openBase(t, createBase(t, "## 09:00 | The replica at "+address+" lags\n- **Conclusion**: The replica at "+address+" lags at "+
		"night.\n\nKeywords: "+address+"\n"))
	r := applyNotes(t, base, stageLog, Note{Text: "The replica lags at night"})[0]
	if printed := fmt.Sprintf("%+v", r); len(r.Matches) != 1 || strings.Contains(printed, address) {
		t.Errorf("got %s", printed)
	}
}

func TestDrafts(t *testing.T) {
	root := createBase(t, "")
	draft := Draft{Note: Note{Text: "db at " + address, Files: []string{"a.go"}},
		Decision: Decision{Rejected: []record.Option{{Name: address}}}}
	if err := SaveDraft(openBase(t, root), "note", draft); err != nil {
		t.Fatal(err)
	}
	base := openBase(t, root)
	expected := Draft{Note: Note{Text: "db at [redacted]", Files: []string{"a.go"}},
		Decision: Decision{Rejected: []record.Option{{Name: "[redacted]"}}}}
	if actual, found, err := LoadDraft(base, "note"); err != nil || !found || !reflect.DeepEqual(actual, expected) {
		t.Errorf("got %+v, %v, %v", actual, found, err)
	}
	if draft.Decision.Rejected[0].Name != address {
		t.Error("saving changed the caller's draft")
	}
	if err := DiscardDraft(base, "note"); err != nil {
		t.Fatal(err)
	}
	if _, found, err := LoadDraft(base, "note"); found || err != nil {
		t.Errorf("after discarding: %v, %v", found, err)
	}
	if err := SaveDraft(base, "../lock", draft); err == nil {
		t.Error("a name led out of the drafts directory")
	}
}

func TestRejectionTitleNamesRejectedOption(t *testing.T) {
	text := "Cron was unreliable, so we run jobs with systemd timers"
	item := applyNotes(t, openBase(t, createBase(t, "")), stageLog, Note{Text: text, Kind: record.KindRejected})[0].Item
	if !strings.HasPrefix(item.Title, "Cron") || item.MainText() != text {
		t.Errorf("the briefing would say not to retry %q: %q", item.Title, item.MainText())
	}
}

func TestSuccessorInheritsKindAndFiles(t *testing.T) {
	base := openBase(t, createBase(t, ""))
	cited := []string{record.LogDir + "/2026-03-01.md"}
	rule := applyNotes(t, base, stageLog, Note{Text: "Never send over 5 requests a second",
		Files: append([]string{"gone.go"}, cited...)})[0].Item
	next := applyNotes(t, base, stageLog, Note{Text: "The limit is 50 requests a second", Supersedes: []string{rule.ID}})[0].Item
	if next.Kind != record.KindConstraint || !slices.Equal(next.Files, cited) {
		t.Errorf("the replacement is of kind %q, and cites %q", next.Kind, next.Files)
	}
	last := applyNotes(t, base, stageLog, Note{Text: "The limit was lifted", Kind: record.KindNote, Supersedes: []string{next.ID}})[0].Item
	if last.Kind != record.KindNote {
		t.Errorf("a kind that was given became %q", last.Kind)
	}
}
