package why

import (
	"strings"
	"testing"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
)

func TestExcerpt(t *testing.T) {
	for _, c := range []struct{ text, expected string }{
		{"### Outcome\n\nUse [Postgres](pg.md):\n\n```sql\nselect 1\n```\n\n| a | b |\n* it is\n* known", "Use Postgres: • it is • known"},
		{"The first sentence is long. The second goes over the limit.", "The first sentence is long. …"},
		{strings.Repeat("缓", 20), strings.Repeat("缓", 13) + "…"},
		{"| only | a table |", "| only | a table |"},
	} {
		if got := extractExcerpt(c.text, 40); got != c.expected {
			t.Errorf("%q: got %q, expected %q", c.text, got, c.expected)
		}
	}
}

func TestSpells(t *testing.T) {
	for _, c := range []struct {
		text, name            string
		isDirectory, expected bool
	}{
		{"see `db/pool.go`.", "db/pool.go", false, true},
		{"in ./pool.go:12", "pool.go", false, true},
		{"It is in pool.go.", "pool.go", false, true},
		{"in net/pool.go", "pool.go", false, false},
		{"in pool.go.orig and spool.go", "pool.go", false, false},
		{"in db/pool.go", "db", true, true},
		{"the db is slow", "db", true, false},
	} {
		if got := containsPath(c.text, c.name, c.isDirectory); got != c.expected {
			t.Errorf("%q spells %s: got %v", c.text, c.name, got)
		}
	}
}

func TestSubjectLeavesOutOperators(t *testing.T) {
	if got := extractSubject("why the retries kind:shim not:queue"); got != "retries" {
		t.Errorf("got %q", got)
	}
}

func TestAQuoteFromTheDecisionIsCompletedByItsReason(t *testing.T) {
	fields := record.Fields{Background: "Load grew.", Conclusion: "We use zones.\n\nEach stack has one."}
	claim := newClaim(record.Item{Layer: record.Decision, Title: "DNS", Fields: fields})
	claim.Quote = "Each stack has one."
	if labelPattern, text := claim.FindComplement(); labelPattern != "Why" || text != "Load grew." {
		t.Errorf("got %s: %s", labelPattern, text)
	}
}

func TestALimitKeepsWhatElseCitesAPath(t *testing.T) {
	root := t.TempDir()
	kbtest.WriteFiles(t, root, map[string]string{
		"db/pool.go":                     "package db\n",
		record.LogDir + "/2026-04-22.md": "## 10:00 | Pool size\n- **Conclusion**: db/pool.go holds ten connections.\n",
		record.StateDir + "/default.md":  "## Next step\n\nTest db/pool.go under load.\n",
	})
	p, err := kb.Open(root, kb.Options{Now: time.Now})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Close() })
	if _, err := p.Snapshot(t.Context()); err != nil {
		t.Fatal(err)
	}
	for limit, expected := range map[int]int{0: 1, 1: 0, 5: 1} {
		a, err := Ask(t.Context(), p, "db/pool.go", Options{Filter: catalog.Filter{Limit: limit}})
		if err != nil || len(a.Claims) != 1 || len(a.SeeAlso) != expected {
			t.Errorf("limit %d: %d answers and %d to see also (%v)", limit, len(a.Claims), len(a.SeeAlso), err)
		}
	}
}

func TestFormatPlainTextRemovesMarkupFromMarkdownOnly(t *testing.T) {
	const quote = "We **store**\n[CAR](a.md) files.\n\n### Write\n\n- one\n  more\n\n```\na *b*\n```"
	for kind, expected := range map[BlockKind]string{
		MarkdownQuoteBlock: "We store CAR files.\n\nWrite\n\n- one more\n\n```\na *b*\n```", QuoteBlock: quote,
	} {
		if actual := (Block{kind, quote}).FormatPlainText(); actual != expected {
			t.Errorf("kind %d: got %q, expected %q", kind, actual, expected)
		}
	}
}
