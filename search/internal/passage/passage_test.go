package passage

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestPassagesHoldEveryWordOnceAndAreBounded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"word", " ", " ", ". ", "\n", "\n\n", "Heading:\n", "数据库", "。", "\t", strings.Repeat("x", 700), strings.Repeat("\n", 300)}
	for range 300 {
		var body, joined strings.Builder
		for range random.IntN(400) {
			body.WriteString(pieces[int(float64(len(pieces))*random.Float64()*random.Float64())])
		}
		for _, span := range Split(body.String()) {
			text := body.String()[span.Start:span.End]
			if joined.WriteString(text); len(text) > maxBytes || !utf8.ValidString(text) {
				t.Fatalf("a passage is too long or cuts a character: %q", text)
			}
		}
		squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
		if squeeze(joined.String()) != squeeze(body.String()) {
			t.Fatalf("the passages of %q lose or repeat text", body.String())
		}
	}
}

func TestAHeadingStartsAPassage(t *testing.T) {
	paragraph := strings.Repeat("Some words. ", 24)
	body := paragraph + "\n\nDecision:\n\n" + paragraph + "\n\n" + paragraph
	if second := Split(body)[1]; !strings.HasPrefix(body[second.Start:], "Decision:\n\nSome") {
		t.Errorf("the second passage is %q", body[second.Start:second.End])
	}
}

func TestAModelReadsTheTitleAndNoAddresses(t *testing.T) {
	if got, expected := FormatModelInput("Keys", "See the\nguide (https://example.com/a) first"), "Keys. See the guide first"; got != expected {
		t.Errorf("got %q, expected %q", got, expected)
	}
}
