package analysis

import (
	"strings"
	"testing"
)

func TestTokens(t *testing.T) {
	// Function words are in brackets.
	for text, expected := range map[string]string{
		"Why did the Retries fail?":    "(whi) (did) (the) retri fail",
		"add added adding ads":         "add add add ad",
		"parseHTTPHeader URLs JDK11":   "parsehttphead pars http header url jdk11 jdk 11",
		"src/token-service.ts.":        "src tokenservicet token servic ts",
		"no_proxy --dry-run":           "noproxi (no) proxi dryrun dri run",
		"2026.4.10 1.10":               "2026.4.10 2026 4 10 1.10 1 10",
		"C++, C# and c++20; 1++":       "c++ c# (and) c++ 20 1",
		"Crème Bru\u0302lée ＡＢＣ Größe": "creme brule abc gross",
		"用Go写缓存":                       "用 go 写 写缓 缓 缓存 存",
		"为什么":                          "(为) (为什) (什) (什么) (么)",
		"workers die in the car":       "worker die (in) (the) car",
		"Warum ist die Tür zu":         "(warum) (ist) (die) tur (zu)",
		"pourquoi la file":             "(pourquoi) (la) file",
		"a\xffb \u0301 ❤\ufe0f":        "(a) b",
		strings.Repeat("7", 100):       strings.Repeat("7", maxWordBytes),
	} {
		var got []string
		for _, token := range Tokens(text) {
			if token.Stop {
				token.Term = "(" + token.Term + ")"
			}
			got = append(got, token.Term)
		}
		if strings.Join(got, " ") != expected {
			t.Errorf("%q:\n got %s\nwant %s", text, strings.Join(got, " "), expected)
		}
	}
}

func TestSpansAreInTheOriginalText(t *testing.T) {
	const text = "Ça parseConfig 缓存"
	var got []string
	for _, token := range Tokens(text) {
		got = append(got, text[token.Start:token.End])
	}
	if expected := "Ça parseConfig parse Config 缓 缓存 存"; strings.Join(got, " ") != expected {
		t.Errorf("got %q, expected %s", got, expected)
	}
}
