package similar

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/lore/lore/kb/record"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func compareTexts(earlier, later string) Verdict { return Compare(Parse(earlier), Parse(later)) }

func TestLabelledPairs(t *testing.T) {
	data, err := os.ReadFile("testdata/pairs.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		pair := strings.Split(strings.TrimSpace(line), " | ")
		if line[0] == '#' || len(pair) != 3 {
			continue
		}
		expected, isOptional := strings.CutSuffix(pair[0], "?")
		actual := string(compareTexts(pair[1], pair[2]).Relation)
		if actual == string(record.RelationNone) || actual == string(record.RelationRelated) {
			actual = "distinct"
		}
		if actual != expected && (!isOptional || actual != "distinct") {
			t.Errorf("got %s for %s", actual, line)
		}
	}
}

func TestDiscardedAlternativesDoNotConflict(t *testing.T) {
	for _, tc := range []struct {
		earlier, later string
		conflict       bool
	}{
		{"We keep pflag instead of the standard flag package", "We keep pflag rather than stdlib flag", false},
		{"We use Postgres instead of MongoDB", "We use Postgres instead of MySQL", false},
		{"Chose Postgres over MongoDB for orders", "Chose Postgres over MySQL for orders", false},
		{"Config is written in TOML, not YAML", "Config is written in TOML, not JSON", false},
		{"Links expire after 5 minutes instead of 10 minutes", "Links expire after 5 minutes instead of an hour", false},
		{"We use Postgres because MySQL lacks it", "We use Postgres because SQLite lacks it", false},
		{"We use Postgres instead of MongoDB", "We use MySQL instead of MongoDB", true},
		{"Orders are stored in Postgres instead of MongoDB", "Orders are stored in MySQL instead of SQLite", true},
		{"We use Postgres instead of MongoDB", "We use MongoDB instead of Postgres", true},
	} {
		if actual := compareTexts(tc.earlier, tc.later).Relation; actual == record.RelationConflict != tc.conflict ||
			actual == record.RelationNone {
			t.Errorf("%q then %q: got %q", tc.earlier, tc.later, actual)
		}
	}
}

func TestExactRepeatDetection(t *testing.T) {
	const long = "the nightly import of the customer ledger finished without errors and the summary was mailed to the finance team "
	for _, tc := range []struct {
		earlier, later string
		exact          bool
	}{
		{"Retries duplicate imports.", "retries duplicate imports", true},
		{"Links expire after 1h", "Links expire after one hour", true},
		{"Each batch carries a key", "Each batch carries a key, as retries doubled rows", true},
		{"Admins can publish releases", "Only admins can publish releases", true},
		{"🎉 !!", "🎉 !!", true},
		{long + "by worker 3", long + "by worker 4", false},
		{long + "by Ada", long + "by Lin", false},
		{long + "by alpha", long + "by beta", false},
		{long + "(run 20260422143701)", long + "(run 20260422143702)", false},
		{long + "on time", long + "not on time", false},
		{"Worker 3 finished batch 17", "Worker 17 finished batch 3", false},
		{"Clients must send a version header", "Clients may send a version header", false},
		{"Alert when the queue depth is < 5", "Alert when the queue depth is > 5", false},
		{"The key column is named userId", "The key column is named user_id", false},
		{"Sessions are kept in Redis", "Sessions are kept in Redis Cluster", false},
	} {
		if v := compareTexts(tc.earlier, tc.later); v.Exact != tc.exact {
			t.Errorf("%q then %q: exact is %v", tc.earlier, tc.later, v.Exact)
		}
	}
}

func extractSpans(text string, spans []Span) []string {
	var words []string
	for _, s := range spans {
		words = append(words, text[s.Start:s.End])
	}
	return words
}

func TestDifferingWordsAreMarked(t *testing.T) {
	for _, tc := range []struct{ earlier, later, inEarlier, inLater string }{
		{"Tokens expire after 15 minutes", "Tokens expire after an hour", "15 minutes", "an hour"},
		{"The gateway validates signatures", "The gateway doesn't validate signatures", "", "doesn't"},
		{"Tracing is enabled in staging", "Tracing is turned off in staging", "enabled", "turned off"},
		{"订单超时时间是 30 分钟", "订单超时时间是十五分钟", "30 分钟", "十五分钟"},
	} {
		v := compareTexts(tc.earlier, tc.later)
		actual := []string{strings.Join(extractSpans(tc.earlier, v.Earlier), "|"), strings.Join(extractSpans(tc.later, v.Later), "|")}
		if expected := []string{tc.inEarlier, tc.inLater}; !slices.Equal(actual, expected) {
			t.Errorf("%q then %q: marked %q, expected %q", tc.earlier, tc.later, actual, expected)
		}
	}
}

func TestRejectionDetectionIgnoresRulesAndAdjectives(t *testing.T) {
	for text, expected := range map[string]bool{
		"Tried sharding but it made hot spots worse":   true,
		"Rejected a plugin system":                     true,
		"Dropped the ORM because of slow joins":        true,
		"Tried batching the writes and it worked":      false,
		"Uploads over 5 MB are rejected by the server": false,
		"Abandoned carts are mailed a reminder":        false,
		"Removed the legacy endpoint":                  false,
		"The build failed":                             false,
	} {
		if actual := Parse(text).IsRejection(); actual != expected {
			t.Errorf("%q: got %v", text, actual)
		}
	}
}

func TestRevivalRequiresProposal(t *testing.T) {
	option := ParseRejected("MongoDB: no transactions across collections")
	for text, expected := range map[string]bool{
		"Store orders in MongoDB":         true,
		"Use Postgres instead of MongoDB": false,
		"MongoDB has a new logo":          false,
	} {
		if actual := Compare(option, Parse(text)).Relation == record.RelationRejected; actual != expected {
			t.Errorf("%q: got %v", text, actual)
		}
	}
}

func TestAnyTextRepeatsItselfAndMarksWholeRunes(t *testing.T) {
	pieces := strings.Fields("not before after from to by the is use Redis 3 1e-5 - 5MB an hour twenty once , . ( ) : ` ' n't İ é 不 " +
		"三十 分钟 之前 缓存 字 != / _ tried but overrides \xff")
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 14).Draw(t, "words"), rapid.SampledFrom([]string{" ", "",
			"-"}).Draw(t, "gap"))
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b := text.Draw(t, "a"), text.Draw(t, "b")
		if v := compareTexts(a, a); v.Relation != record.RelationRepeat || !v.Exact {
			t.Fatalf("against itself: %+v", v)
		}
		v := compareTexts(a, b)
		for _, word := range slices.Concat(extractSpans(a, v.Earlier), extractSpans(b, v.Later)) {
			if utf8.ValidString(a+b) && !utf8.ValidString(word) {
				t.Fatalf("marked %q", word)
			}
		}
		for _, word := range Parse(a).ExtractWords() {
			if !strings.Contains(a, word.Text) {
				t.Fatalf("word %q", word.Text)
			}
		}
	})
}

func BenchmarkParseAndCompare(b *testing.B) {
	later := Parse("Access tokens expire after an hour, because support complained about sign-ins")
	for b.Loop() {
		Compare(Parse("JWT access tokens expire after 15 minutes and are refreshed by the gateway"), later)
	}
}

func TestSubjectsFitInBitSet(t *testing.T) {
	if n := len(getLexicon().vocabularies); subjectSet(1)<<(n-1) == 0 {
		t.Errorf("%d subjects do not fit in a set", n)
	}
}

func TestTopicSimilarity(t *testing.T) {
	getIDF := func(word string) float64 {
		if word == "service" {
			return 0.3
		}
		return 1
	}
	for _, tc := range []struct {
		earlier, later string
		near           bool
	}{
		{"Bounces are put on a suppression list", "Stop mailing a recipient after a hard failure", true},
		{"Thumbnails are square", "The gallery wants thumbnails sooner", true},
		{"The service is written in Go", "Each service has an owner", false},
		{"Invoices are numbered", "The trial run was green", false},
	} {
		if actual := ComputeSimilarity(Parse(tc.earlier), Parse(tc.later), getIDF); actual > 0 != tc.near {
			t.Errorf("%q then %q: got %.2f", tc.earlier, tc.later, actual)
		}
	}
}

func TestRejectionScoresProposalAboveFact(t *testing.T) {
	computeSimilarity := func(later string) float64 {
		return ComputeSimilarity(Parse("Tried sharding but it made hot spots worse"), Parse(later), func(string) float64 { return 1 })
	}
	if proposal, fact := computeSimilarity("Let's document sharding"), computeSimilarity("Sharding is documented"); fact == 0 ||
		proposal <= fact {
		t.Errorf("got %.2f for the proposal and %.2f for the fact", proposal, fact)
	}
}
