package review

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

func TestJoinStatements(t *testing.T) {
	long := strings.Repeat("Rows are short. ", 19) + strings.Repeat("The last goes on and on ", 8)
	for conclusion, expected := range map[string]string{
		"":                                   "Batch size.",
		"batches hold 500 rows":              "Batches hold 500 rows.",
		"max_rows is 500":                    "max_rows is 500.",
		"It is 500.":                         "Batch size: It is 500.",
		"See [the note](2026-01-05.md).":     "See the note.",
		"- Read in order.\n- Write at once.": "Read in order. Write at once.",
		"每批五百行":                              "每批五百行。",
		long:                                 strings.Repeat("Rows are short. ", 19) + "…",
	} {
		if actual := joinStatements([]record.Item{{Title: "Batch size", Fields: record.Fields{Conclusion: conclusion}}}); actual != expected {
			t.Errorf("%q: got %q, expected %q", conclusion, actual, expected)
		}
	}
}

func TestPromotionKeepsReasonAndKind(t *testing.T) {
	base := newTestBase(t, 1)
	note := capture.Note{Text: "Thumbnails must stay under 40 KB, because the kiosk has a metered link"}
	logged, err := capture.Log(base, note).Apply(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	result, err := Promote(base, Promotion{IDs: []string{logged.Item.ID}, To: ToContext}).Apply(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	const expected = "- Thumbnails must stay under 40 KB. Why: The kiosk has a metered link. ("
	if result.Item.Title != "Constraints" || !strings.Contains(result.Item.Text, expected) {
		t.Errorf("got section %q", result.Item.Text)
	}
	conflicting, err := Promote(base, Promotion{IDs: []string{logged.Item.ID}, To: ToContext, Text: "Thumbnails must stay under 90 KB"}).
		Preview(t.Context())
	if err != nil || conflicting.Outcome != capture.Refused {
		t.Errorf("a conflict with the promoted line gave outcome %q, error %v", conflicting.Outcome, err)
	}
}

func TestAddLinePreservesOtherBytes(t *testing.T) {
	const corrected = "- **Corrected** 2026-04-22 (k3f9a2c1): text\n"
	for before, expected := range map[string]string{
		"":                                   "# Context\n\n## Facts\n\n- New\n",
		"## facts\r\n+ Old\r\n\r\n## B\r\n":  "## facts\r\n+ Old\r\n+ New\r\n\r\n## B\r\n",
		"## Facts\nProse  \n### Sub\n- x\n":  "## Facts\nProse  \n\n- New\n### Sub\n- x\n",
		"## Facts\n- Old\n  - nested\n":      "## Facts\n- Old\n  - nested\n- New\n",
		"## Facts\n1. Old\n":                 "## Facts\n1. Old\n\n- New\n",
		"Facts\n-----\n":                     "Facts\n-----\n\n- New\n",
		"```\n## Facts\n```\n":               "```\n## Facts\n```\n\n## Facts\n\n- New\n",
		"## Facts\n- Old\n\n" + corrected:    "## Facts\n- Old\n- New\n\n" + corrected,
		"## Facts\n<!-- a\nprompt -->\n## B": "## Facts\n<!-- a\nprompt -->\n\n- New\n## B",
	} {
		f := markdown.Parse([]byte(before))
		lineNumber := addLine(f, record.ContextFile, "Facts", "New")
		if actual := string(f.Bytes()); actual != expected || !strings.HasSuffix(f.Lines[lineNumber-1], " New") {
			t.Errorf("%q: got %q with the line at %d, expected %q", before, actual, lineNumber, expected)
		}
	}
}

func TestOnlyASharedLeadingKeywordIsATopic(t *testing.T) {
	var entries []record.Item
	for _, keywords := range []string{"cache second", "caches", "cache", "warm-up cache", "invoice second", "invoice", "printer second", ""} {
		entries = append(entries, record.Item{Title: "Second attempt", Keywords: strings.Fields(keywords)})
	}
	expectTopics(t, entries, "Cache 4", "Other 4")
}

func TestTopicUsesConsistentSpelling(t *testing.T) {
	entries := []record.Item{
		{Title: "Batch gRPC calls", Keywords: []string{"grpc"}},
		{Title: "CREATE INDEX locks until the index is built", Keywords: []string{"index"}},
	}
	expectTopics(t, slices.Repeat(entries, minTopicEntries), "gRPC 3", "Index 3")
}

func expectTopics(t *testing.T, entries []record.Item, expected ...string) {
	t.Helper()
	topics := groupByTopic(entries)
	var actual []string
	for _, topic := range topics {
		actual = append(actual, fmt.Sprint(topic.Name, " ", len(topic.Entries)))
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

// newTestBase returns a base with entryCount entries in one quarter, with Zipf-distributed words.
func newTestBase(tb testing.TB, entryCount int) *kb.Base {
	tb.Helper()
	dir, start := tb.TempDir(), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 10, 5000)
	word := func() string {
		return "w" + strings.Map(func(r rune) rune { return r - '0' + 'a' }, strconv.FormatUint(zipf.Uint64(), 10))
	}
	days := map[string]string{}
	for i := range entryCount {
		days[daylog.GetFilePath(start.AddDate(0, 0, i%90).Format(time.DateOnly))] += fmt.Sprintf(
			"\n## 09:%02d | %s %s\n- **Conclusion**: The %s must %s a %s with %s.\n\nKeywords: %s / %s\n",
			i/90, word(), word(), word(), word(), word(), word(), word(), word())
	}
	if err := os.MkdirAll(filepath.Join(dir, record.LogDir), 0o777); err != nil {
		tb.Fatal(err)
	}
	for name, text := range days {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			tb.Fatal(err)
		}
	}
	p, err := kb.Open(dir, kb.Options{Now: func() time.Time { return start.AddDate(0, 4, 0) }})
	if err == nil {
		tb.Cleanup(func() { _ = p.Close() })
		_, err = p.Snapshot(tb.Context())
	}
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

func TestEveryEntryIsInOneTopic(t *testing.T) {
	review, err := Load(t.Context(), newTestBase(t, 300), "")
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, topic := range review.Topics {
		all = append(all, listIDs(topic.Entries)...)
	}
	slices.Sort(all)
	if len(all) != 300 || len(slices.Compact(all)) != 300 || len(review.Topics) > maxTopics+1 || len(review.Candidates) != maxCandidates {
		t.Errorf("%d entries in %d topics, and %d candidates", len(all), len(review.Topics), len(review.Candidates))
	}
}

func TestArchiveLimitsSummaryLength(t *testing.T) {
	write := Archive(newTestBase(t, 400), "2026-Q1")
	_, err := write.Preview(t.Context())
	edits := write.Edits()
	if err != nil || len(edits) != 1 {
		t.Fatalf("%d files would change: %v", len(edits), err)
	}
	if linked := strings.Count(string(edits[0].After), "\n- 2026-"); linked == 0 || linked > maxSummaryEntries {
		t.Errorf("it links to %d entries", linked)
	}
}

func TestSaveSessionRejectsSecret(t *testing.T) {
	p := newTestBase(t, 1)
	key := "AKIA" + "Q7WZ3KD5" + "XN2PLM6R"
	err := SaveSession(p, Session{Quarter: "2026-Q1", Choices: []Choice{{Action: DoClose, Text: "the key is " + key}}})
	if _, refused := errors.AsType[*kb.SecretError](err); !refused {
		t.Errorf("got %v", err)
	}
	if s, err := LoadSession(p, "2026-Q1"); err != nil || len(s.Choices) > 0 {
		t.Errorf("got %v, %v", s, err)
	}
}

func BenchmarkOpen(b *testing.B) {
	p := newTestBase(b, 2500)
	for b.Loop() {
		if _, err := Load(b.Context(), p, ""); err != nil {
			b.Fatal(err)
		}
	}
}
