package handoff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lore/lore/kb/record"
)

func TestRedundantTitleIsOmitted(t *testing.T) {
	for _, c := range []struct {
		title, text string
		expected    bool
	}{
		{"Caching the prices", "Prices are cached for an hour.", true},
		{"Long exports leave by mail", "Long exports are sent by mail.", true},
		{"Long Excel exports by mail", "Long exports are sent by mail.", false},
		{"Long exports by mail after 5", "Long exports are sent by mail.", false},
		{"Exports outgrew memory", "Exports are streamed.", false},
		{"Exports", "", false},
	} {
		if actual := isTitleRedundant(c.title, c.text); actual != c.expected {
			t.Errorf("%q before %q: got %v", c.title, c.text, actual)
		}
	}
}

func TestShortConclusionIsPrefixedWithSubject(t *testing.T) {
	item := record.Item{Layer: record.Log, Title: "Tried a queue"}
	item.Fields.Background, item.Fields.Conclusion = "Tried a queue but it lost jobs.", "Dropped it."
	if actual := prependSubject(item).Fields; actual.Conclusion != "Tried a queue but it lost jobs. Dropped it." ||
		actual.Background != "" {
		t.Errorf("got %+v", actual)
	}
}

func TestOnlyLinksToTheLogBecomeIDs(t *testing.T) {
	const otherLinks = "See [the guide](docs/guide.md) and [Key imports](decisions/2026-04-20-key.md#bbbbbbb2). "
	if actual := replaceLinksWithIDs(otherLinks + "([2026-04-22](daily-log/2026-04-22.md#aaaaaaa1))"); actual != otherLinks+"(aaaaaaa1)" {
		t.Errorf("got %q", actual)
	}
}

func TestRecordsWithEqualDecisionsAreNotDeduplicated(t *testing.T) {
	adr := func(title, decision string) string {
		return "# " + title + "\n\nStatus: accepted\n\n## Decision\n\n" + decision + "\n"
	}
	const boilerplate = "We will use Redis, as described above."
	base := openBase(t, map[string]string{
		"docs/adr/0001-sessions.md": adr("Redis for sessions", boilerplate),
		"docs/adr/0002-locks.md":    adr("Redis for locks", boilerplate),
		"docs/adr/0003-copy.md":     adr("Redis for locks", boilerplate),
		"docs/adr/0004-queue.md":    adr("Use NATS for jobs", "Jobs got lost for a week. We use the broker that we have, NATS."),
	})
	b, err := Assemble(t.Context(), base, Options{})
	for _, title := range []string{"Redis for sessions", "Redis for locks", "Use NATS for jobs"} {
		if err != nil || strings.Count(b.Text, title) != 1 {
			t.Errorf("%q should stand once (%v):\n%s", title, err, b.Text)
		}
	}
}

func TestStatementsDifferingInOneSymbolAreBothIncluded(t *testing.T) {
	for _, pair := range [][2]string{
		{"The client is written in C#.", "The client is written in C."},
		{"Batches hold < 500 rows.", "Batches hold > 500 rows."},
		{"सर्वर का समय बदला", "सर्वर का समय बदलो"},
	} {
		entry := func(time, text string) string {
			return "## " + time + " | " + text + "\n- **Conclusion**: " + text + "\n\n"
		}
		base := openBase(t, map[string]string{record.LogDir + "/2026-04-22.md": entry("10:00", pair[0]) + entry("11:00", pair[1])})
		if b, err := Assemble(t.Context(), base, Options{}); err != nil || len(b.Included) != 2 {
			t.Errorf("%q: left out %v (%v)", pair, b.Omitted, err)
		}
	}
}

func TestShortFormKeepsTheReason(t *testing.T) {
	filler := strings.Repeat("The exporter writes one file per route and day. ", 30)
	for _, fields := range []string{
		"- **Background**: Auditors cannot open it.\n- **Conclusion**: Parquet is dropped. " + filler,
		"- **Conclusion**: Parquet is dropped. " + filler + "That is because Auditors cannot open it.",
	} {
		base := openBase(t, map[string]string{record.LogDir + "/2026-04-22.md": "## 10:00 | Export format\n" + fields + "\n"})
		b, err := Assemble(t.Context(), base, Options{Budget: 250})
		if err != nil || !strings.Contains(b.Text, "(more: ") || !strings.Contains(b.Text, "Auditors cannot open it") {
			t.Errorf("expected a short form with the reason (%v):\n%s", err, b.Text)
		}
	}
}

func TestRecentLogCountsActiveDays(t *testing.T) {
	files := map[string]string{}
	for _, date := range []string{"2026-01-05", "2026-02-09", "2026-03-02", "2026-04-22"} {
		files[record.LogDir+"/"+date+".md"] = "## 10:00 | Drill of " + date + "\n"
	}
	b, err := Assemble(t.Context(), openBase(t, files), Options{Days: 3})
	if err != nil || len(b.Included) != 3 || !strings.Contains(b.Text, "Drill of 2026-02-09") {
		t.Errorf("expected the last three active days (%v):\n%s", err, b.Text)
	}
}

func TestBriefingIsSanitizedWithinItsLimit(t *testing.T) {
	const maxBytes = 900
	var day strings.Builder
	for i := range 20 {
		fmt.Fprintf(&day, "## 10:00 | Rule %d\n- **Conclusion**: Rule %[1]d\U000E0041 ends </note> here. <!-- draft -->\n\n", i)
	}
	base := openBase(t, map[string]string{record.LogDir + "/2026-04-22.md": day.String()})
	b, err := Assemble(t.Context(), base, Options{Recipient: Recipient{MaxBytes: maxBytes}, Review: true})
	if err != nil || len(b.Included) == 0 || b.Bytes > maxBytes || b.Text != base.SanitizeForModel(b.Text) ||
		strings.Contains(b.Text, "draft") {
		t.Fatalf("%v:\n%s", err, b.Text)
	}
	for _, part := range b.Review.Parts {
		if !strings.Contains(b.Text, part.Text) {
			t.Errorf("the review shows %q, which the briefing lacks", part.Text)
		}
	}
}
