package search_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/lore/lore/search"
)

func newSearchFixture() *fakeSource {
	return newFakeSource(
		"keys    | 2026-04-22 14:37 | Key every import | Each batch carries an idempotency key, so retries are safe. | in:log kind:decision #retry",
		"queue   | 2026-03-02 09:00 | No message queue | A broker is too much to run for one import a day. | in:log kind:rejected",
		"config  | 2026-03-09 10:00 | Settings | parseConfig in src/token-service.ts reads them since 2026.4.10. | in:log kind:note",
		"cpp     | 2025-12-01 08:00 | Bindings | The C++ wrapper builds with --release. | in:log kind:note",
		"c       | 2025-12-01 09:00 | Headers | Plain C needs front matter, as of 2026.10.4. | in:log kind:note",
		"cafe    | 2026-01-05 12:00 | Café menu | Die Straße der Spieler. | in:decisions",
		"chinese | 2026-02-01 12:00 | 缓存 | 我们选择数据库来保存会话。 | in:log",
		"numbers | 2026-02-02 12:00 | 统计 | 人数很多。 | in:log",
		"terms   | | Glossary | Words of the trade. | in:static DLQ=dead+letter+box",
		"box     | 2026-02-03 12:00 | Failures | They wait in the dead letter box with their certificates. | in:log",
		"dlq     | 2026-02-04 12:00 | Drain the DLQ | Weekly, by the frontend. | in:log",
	)
}

func TestWhatAQueryFinds(t *testing.T) {
	x := newSearchFixture().open(t, "")
	for _, c := range []struct{ name, text, expected string }{
		{"stems", "retrying", "keys"},
		{"question words", "why did we do the batch", "keys"},
		{"only function words", "too", "queue"},
		{"title before body", "import", "keys queue"},
		{"more of the query first", "import broker", "queue keys"},
		{"accents", "CAFE strasse", "cafe"},
		{"foreign endings", "Spielern", "cafe"},
		{"clipped word", "certs", "box"},
		{"identifier", "parse_config", "config"},
		{"identifier's part", "parse", "config"},
		{"file name", "token-service.ts", "config"},
		{"version", "2026.4.10", "config c"},
		{"C++", "c++", "cpp"},
		{"C", "C", "c"},
		{"two words for one", "front end", "dlq c"},
		{"Chinese", "为什么选择数据库", "chinese"},
		{"one Chinese character", "存", "chinese"},
		{"glossary", "dlq", "dlq box"},
		{"glossary, from a phrase", "dead letter boxes not:failures", "dlq"},
		{"programmers' shorthand", "msg", "queue"},
		{"phrase", `"idempotency key"`, "keys"},
		{"phrase in another order", `"key idempotency"`, ""},
		{"phrase across fields", `"import retry"`, ""},
		{"phrase is required", `import "a day"`, "queue"},
		{"phrase of function words", `"is too"`, "queue"},
		{"phrase in Chinese", `"数据库"`, "chinese"},
		{"unclosed phrase", `"message queue`, "queue"},
		{"not", "import not:brokers", "keys"},
		{"not a phrase", `import not:"message queue"`, "keys"},
		{"not a kind", "import not:kind:rejected", "keys"},
		{"flag", "--release", "cpp"},
		{"kind", "import Kind:Rejected", "queue"},
		{"either kind", "kind:rejected kind:decision", "keys queue"},
		{"layer and kind", "in:decisions kind:note", ""},
		{"since", "import since:2026-04", "keys"},
		{"before", "import before:2026-04-22", "queue"},
		{"dates alone", "before:2026", "c cpp"},
		{"unfinished operator", "broker kind:", "queue"},
		{"operator without a date", "since:weekly", "dlq config"},
		{"SQL", `'; DROP TABLE blobs; -- NEAR(*)`, ""},
		{"nonsense", "xqzvw plorbit", ""},
		{"nonsense that is partly near a word", "xqzvw batcg", ""},
		{"only a question's frame matches", "why do we need kafka", ""},
		{"Chinese nonsense", "数猫", ""},
		{"punctuation", `?! ""`, ""},
		{"blank", " ", ""},
	} {
		t.Run(c.name, func(t *testing.T) { assertHits(t, x, c.text, c.expected) })
	}
}

func TestRepair(t *testing.T) {
	x := newSearchFixture().open(t, "")
	for _, c := range []struct{ text, corrected, expected string }{
		{"why idempotnecy kind:decision", "why idempotency kind:decision", "keys"},
		{"mesage borker", "message broker", "queue"},
		{"idmptncy", "idempotency", "keys"},
		{"frontmatter", "front matter", "c"},
		{"broker", "", "queue"},
		{`"borker"`, "", ""},
		{"2027", "", ""},
	} {
		got := mustRetrieve(t, x, search.Query{Text: c.text})
		if got.Corrected != c.corrected || joinIDs(got.Hits) != c.expected {
			t.Errorf("%s: repaired to %q and found %q, expected %q and %q", c.text, got.Corrected, joinIDs(got.Hits), c.corrected, c.expected)
		}
	}
}

func TestCompoundsMatchOpenAndClosed(t *testing.T) {
	x := newFakeSource("open | | | We roll back at once.", "closed | | | The rollback failed.", "apart | | | Back then, a roll.").open(t, "")
	assertHits(t, x, "rollbacks", "closed open")
	assertHits(t, x, `"roll back"`, "open")
}

func TestAbsentWordsAreNamed(t *testing.T) {
	got := mustRetrieve(t, newSearchFixture().open(t, ""), search.Query{Text: "why do we still prefer Kafka to a borker for imports"})
	if expected := []string{"prefer", "Kafka"}; !slices.Equal(got.Absent, expected) {
		t.Errorf("got %q, expected %q", got.Absent, expected)
	}
}

func TestTyping(t *testing.T) {
	x := newSearchFixture().open(t, "")
	for text, expected := range map[string]string{
		"id": "keys", "wi": "", `"is t`: "queue", "retrie": "keys", "bro ": "", `"message qu`: "queue", "broker the": "queue", "bro kind:rejected": "",
	} {
		got := mustRetrieve(t, x, search.Query{Text: text, Typing: true})
		if joinIDs(got.Hits) != expected || got.Corrected != "" {
			t.Errorf("%q finds %q (repaired to %q), expected %q", text, joinIDs(got.Hits), got.Corrected, expected)
		}
	}
}

func TestOrder(t *testing.T) {
	filler := strings.Repeat("filler ", 40)
	for name, lines := range map[string][]string{
		"near words": {
			"best | 2026-01-01 | A | lock file " + filler,
			"next | 2026-01-02 | A | lock " + filler + " file",
		},
		"in force": {
			"best | 2026-01-01 | Lock file | Kept beside the data, where all can see it.",
			"next | 2026-01-02 | Lock file | The lock file is global. | retired",
		},
		"keywords": {
			"best | 2026-01-01 | A | B | #lock",
			"next | 2026-01-02 | A | lock",
		},
		"newer of equals": {
			"next | 2026-01-01 09:00 | lock",
			"best | 2026-01-01 10:00 | lock",
		},
	} {
		t.Run(name, func(t *testing.T) { assertHits(t, newFakeSource(lines...).open(t, ""), "lock file", "best next") })
	}
}

func TestLevelOneLiftsButNeverHides(t *testing.T) {
	x := newFakeSource(
		"jan | 2026-01-10 | Retry budget",
		"feb | 2026-02-10 | Retry budget",
		"mar | 2026-03-10 | Retry budget",
		"mar2 | 2026-03-09 | Other | A retry in the body only.",
		"- | 2026-01-10 | Retry budget | | outline",
		"- | 2026-02-10 | Retryable | | outline",
		"- | 2026-05-10 | Retry that has no entry | | outline",
	).open(t, "")
	months := []search.Month{{Month: "2026-01", Count: 1}, {Month: "2026-02", Count: 1}, {Month: "2026-03", Count: 2}}
	for month, expected := range map[string]string{"": "jan feb mar mar2", "2026-03": "mar mar2"} {
		got := mustRetrieve(t, x, search.Query{Text: "retry", Month: month})
		if joinIDs(got.Hits) != expected || got.Total != len(got.Hits) || !slices.Equal(got.Months, months) {
			t.Errorf("month %q: %d hits %q in %v, expected %q in %v", month, got.Total, joinIDs(got.Hits), got.Months, expected, months)
		}
	}
}

func TestALongDocumentOpensAtItsBestPassage(t *testing.T) {
	filler := strings.Repeat("Nothing of note happens here. ", 10)
	x := newFakeSource("long | | Token storage | A token is issued.¶"+filler+"¶"+filler+"So tokens \x1b rotate nightly.¶"+filler).open(t, "")
	hit := mustRetrieve(t, x, search.Query{Text: "token rotation"}).Hits[0]
	snippet := formatMarks(hit.Passage.Text, hit.PassageMarks)
	if hit.Passage.FirstLine != 2 || !strings.HasPrefix(snippet, "So [tokens] [rotate] nightly. Nothing") || !strings.HasSuffix(snippet, "…") {
		t.Errorf("passage %d: %s", hit.Passage.FirstLine, snippet)
	}
	if got := formatMarks(hit.Title, hit.TitleMarks); got != "[Token] storage" {
		t.Errorf("title: %s", got)
	}
}

func TestALimitOnlyCutsTheList(t *testing.T) {
	var lines []string
	for i := range 120 {
		lines = append(lines, "d | 2026-01-01 | T | lock "+strings.Repeat("x ", i*7%50)+"file "+strings.Repeat("y ", i%11))
	}
	x := newFakeSource(lines...).open(t, "")
	all := mustRetrieve(t, x, search.Query{Text: "lock file"})
	for _, limit := range []int{1, 10, 60, 500} {
		got := mustRetrieve(t, x, search.Query{Text: "lock file", Limit: limit})
		if got.Total != 120 || !reflect.DeepEqual(got.Hits, all.Hits[:min(limit, 120)]) {
			t.Errorf("limit %d gives other hits, of %d", limit, got.Total)
		}
	}
}

func TestListing(t *testing.T) {
	f := newFakeSource()
	f.write("a", "a1 | 2026-01-02 09:00 | | lock | k:x", "a2 | 2026-01-02 09:00 | | locks lock | k:y", "a3 | | | | k:x", "- | 2026-01-02 | lock | | outline")
	f.write("b", "b1 | | | | k:xy", "b2 | 2026-01-02 08:00", "b3 | 2026-02-01 | | | k:x other")
	x, ctx := f.open(t, ""), t.Context()
	for _, c := range []struct {
		filter        search.Filter
		offset, limit int
		expected      string
	}{
		{expected: "b3 a2 a1 b2 a3 b1"},
		{offset: 1, limit: 2, expected: "a2 a1"},
		{offset: 9, limit: 2},
		{filter: search.Filter{Tags: [][]string{{"k:x"}}}, expected: "b3 a1 a3"},
		{filter: search.Filter{Tags: [][]string{{"k:x", "k:y"}}, Without: []string{"other"}}, expected: "a2 a1 a3"},
		{filter: search.Filter{Since: "2026-01-02", Before: "2026-02"}, expected: "a2 a1 b2"},
	} {
		refs, err := x.List(ctx, c.filter, c.offset, c.limit)
		var got []string
		for _, r := range refs {
			got = append(got, r.ID)
		}
		if err != nil || strings.Join(got, " ") != c.expected {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
	if got, _ := x.Days(ctx, search.Filter{}); !slices.Equal(got, []search.Count{{Key: "2026-02-01", N: 1}, {Key: "2026-01-02", N: 3}, {N: 2}}) {
		t.Errorf("days: %v", got)
	}
	if got, _ := x.Tags(ctx, "k:x"); !slices.Equal(got, []search.Count{{Key: "k:x", N: 3}, {Key: "k:xy", N: 1}}) {
		t.Errorf("tags: %v", got)
	}
	if n, got, _ := x.Frequencies(ctx, []string{"lock", "loc"}); n != 6 || !slices.Equal(got, []int{2, 0}) {
		t.Errorf("frequencies: %v of %d", got, n)
	}
}

func TestSimilarTakesTextLiterally(t *testing.T) {
	result := mustRetrieve(t, newSearchFixture().open(t, ""), search.Query{Text: `not:broker "for imports" idempotnecy`, Method: search.Lexical, Limit: 5})
	if actual := joinIDs(result.Hits); actual != "queue keys" {
		t.Errorf("got %q", actual)
	}
}

func TestMark(t *testing.T) {
	for _, c := range []struct{ query, expected string }{
		{"why the retry not:safe", "The [retries] are safe"},
		{"config idem", "parse[Config] and [idempotency]"},
		{"token-service", "see [token-service.ts]"},
		{"数据库", "人数和[数据库]"},
	} {
		text := strings.NewReplacer("[", "", "]", "").Replace(c.expected)
		if got := formatMarks(text, search.Mark(text, c.query)); got != c.expected {
			t.Errorf("%s: got %s, expected %s", c.query, got, c.expected)
		}
	}
}

func FuzzSearch(f *testing.F) {
	for _, seed := range []string{`not:"a b" kind:x since:2026-1 "import`, "idmptncy C++ 数据库", "a\xff.b é-1 \u0301", "parseHTTP2Config_v1.2"} {
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, typing bool) {
		files := newSearchFixture()
		files.write("fuzzed", "fuzzed | 2026-01-01 | "+text+" | "+text)
		result := mustRetrieve(t, files.open(t, ""), search.Query{Text: text, Typing: typing})
		for _, hit := range result.Hits {
			if !utf8.ValidString(hit.Passage.Text) || strings.ContainsAny(hit.Passage.Text, "\n\x1b") {
				t.Errorf("snippet %q", hit.Passage.Text)
			}
			checkSpans(t, hit.Passage.Text, hit.PassageMarks)
			checkSpans(t, hit.Title, hit.TitleMarks)
		}
		checkSpans(t, text, search.Mark(text, text))
	})
}

func checkSpans(t *testing.T, text string, spans []search.Span) {
	end := 0
	for _, s := range spans {
		if s.Start < end || s.End <= s.Start || s.End > len(text) || !utf8.ValidString(text[s.Start:s.End]) {
			t.Fatalf("bad spans %v in %q", spans, text)
		}
		end = s.End
	}
}
