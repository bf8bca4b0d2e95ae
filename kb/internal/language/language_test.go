package language

import (
	"slices"
	"strings"
	"testing"
)

func TestSentences(t *testing.T) {
	// A "|" marks each expected sentence boundary.
	for _, expected := range []string{
		"It broke|We fixed it|is that all?|yes",
		"Always run go vet ./... before pushing",
		"Run git add . and then cd .. to leave",
		"Check $? after the call",
		"Ferries leave from St. Mary's pier|Dr. Okafor agreed",
		"Pick one store, e.g. Redis or Valkey",
		"It runs at 9 a.m. in the U.S. West region",
		"Logs, traces, etc. are kept|Logs, traces, etc|Nothing else",
		"See fig. 3 and No. 12|The answer is no|We moved on",
		"It took 120 ms|That is fine",
		"We run on AWS|It is 1.2.3|Go is next",
		"It hangs... sometimes",
		"The build says `failed. Stop` (see above. Or below)",
	} {
		text := strings.NewReplacer("?|", "? ", "|", ". ").Replace(expected)
		if actual := strings.Join(SplitSentences(text), "|"); actual != expected {
			t.Errorf("%q: got %q", text, actual)
		}
	}
	if actual := SplitSentences("1. drain; wait\n2. 重启。完成"); !slices.Equal(actual, []string{"1. drain", "wait", "2. 重启", "完成"}) {
		t.Errorf("got %q", actual)
	}
}

func TestTruncation(t *testing.T) {
	for _, tc := range []struct{ text, opening, excerpt string }{
		{"It fits.", "It fits.", "It fits."},
		{"Use a queue, e.g. SQS. It is cheap to run.", "Use a queue, e.g. SQS.", "Use a queue, e.g. SQS. …"},
		{"One overlong sentence that never comes to an end", "", "One overlong sentence that …"},
		{"No. A second sentence that is far too long", "No.", "No. A second sentence that is …"},
		{"x" + strings.Repeat("缓存", 9), "", "x缓存缓存缓存缓存缓…"},
	} {
		if opening, excerpt := TakeLeadingSentences(tc.text, 30), TruncateAtBoundary(tc.text, 30); opening != tc.opening || excerpt != tc.excerpt {
			t.Errorf("%q: opening %q, excerpt %q", tc.text, opening, excerpt)
		}
	}
}

func TestFormatSentence(t *testing.T) {
	for clause, expected := range map[string]string{
		"rows are keyed,": "Rows are keyed.", "npm is pinned": "npm is pinned.", "iOS lags": "iOS lags.", "run ./...": "Run ./...",
		"see https://example.com/a": "See https://example.com/a", "缓存已关闭": "缓存已关闭。", "steps:\n- one": "steps:\n- one", "": "",
	} {
		if actual := FormatSentence(clause); actual != expected {
			t.Errorf("%q: got %q, expected %q", clause, actual, expected)
		}
	}
}

func TestWordsAndTerms(t *testing.T) {
	if actual := Fold("Use C++, not C# or C; 用Go写 (1++)"); actual != "use c++ not c# or c 用 go 写 1" {
		t.Errorf("got %q", actual)
	}
	if a, b := ExtractTerms("retry the imports"), ExtractTerms("Retries import"); a.CountShared(b) != 2 || a.ComputeJaccard(b) != 1 {
		t.Errorf("%q and %q differ", a, b)
	}
	if a, b := ExtractTerms("added C++"), ExtractTerms("add C"); a.CountShared(b) != 1 || !a.Has("c++") {
		t.Errorf("%q and %q should share one term", a, b)
	}
}

func TestReasonsAndNegations(t *testing.T) {
	for text, expected := range map[string][2]bool{
		"Sorted since tests diff them": {true, false},
		"We don’t retry":               {false, true},
		"Never retry, 因为太慢":            {true, true},
		"A notable no_proxy sincerity": {false, false},
	} {
		if actual := [2]bool{Reasons.OccursIn(text), ContainsNegation(text)}; actual != expected {
			t.Errorf("%q: reason and negation %v, expected %v", text, actual, expected)
		}
	}
}

func TestIsEnglish(t *testing.T) {
	for text, expected := range map[string]bool{
		"nobody runs tf apply against prod locally":        true,
		"Use pnpm, not npm":                                true,
		"PgBouncer breaks pg_advisory_lock":                true,
		"Sicherungen werden vierzehn Tage lang aufbewahrt": false,
		"Varmuuskopiot säilytetään kaksi viikkoa":          false,
		"Las alertas de disco saltan al llegar al límite":  false,
		"商品详情 cache 的过期时间是五分钟":                             false,
		"Резервные копии хранятся две недели":              false,
	} {
		if IsEnglish(text) != expected {
			t.Errorf("%q: expected %v", text, expected)
		}
	}
}
