package rank

import (
	"strings"
	"testing"
)

func TestSnippetReadsAsOneLineOfProse(t *testing.T) {
	long := "The match stands in a paragraph that is long enough to be shown by itself."
	for body, expected := range map[string]string{
		"- a match - of sorts\n- another":         "a match - of sorts · another",
		"| match | x |\n|---|---|\n| a \\| | b |": `match · x · a \| · b`,
		long + "\n\nSomething else.":              long,
		"A match:\n\nWhat it heads.":              "A match: What it heads.",
	} {
		if got := formatSnippet(body, strings.Index(body, "match")); got != expected {
			t.Errorf("%q gives %q, expected %q", body, got, expected)
		}
	}
}
