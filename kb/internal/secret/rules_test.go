package secret

import (
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"
)

// writeSample writes to out a random string that re matches.
func writeSample(out *strings.Builder, re *syntax.Regexp, source *rand.Rand) {
	switch re.Op {
	case syntax.OpLiteral:
		out.WriteString(string(re.Rune))
	case syntax.OpCharClass:
		var visible []rune
		for i := 0; i < len(re.Rune); i += 2 {
			for r := max(re.Rune[i], ' '); r <= min(re.Rune[i+1], '~'); r++ {
				visible = append(visible, r)
			}
		}
		visible = append(visible, re.Rune[0])
		out.WriteRune(visible[source.IntN(max(len(visible)-1, 1))])
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		out.WriteByte('.')
	case syntax.OpAlternate:
		writeSample(out, re.Sub[source.IntN(len(re.Sub))], source)
	case syntax.OpRepeat, syntax.OpPlus:
		count := max(re.Min, 24)
		if re.Op == syntax.OpRepeat && re.Max >= 0 {
			count = max(re.Min, min(re.Max, count)*min(re.Min, 1))
		}
		for range count {
			writeSample(out, re.Sub[0], source)
		}
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			writeSample(out, sub, source)
		}
	default: // optional parts are omitted
	}
}

// Restricting a rule to spans must not lose a match that it finds in the whole text.
func TestEveryRuleMatchesItsSamples(t *testing.T) {
	rules := gitleaksRules()
	covered := 0
	source := rand.New(rand.NewPCG(3, 4))
	for _, r := range rules {
		re, err := syntax.Parse(r.pattern().String(), syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		checked := 0
		for attempt := 0; attempt < 50 && checked < 5; attempt++ {
			var out strings.Builder
			writeSample(&out, re, source)
			text := "Some words. " + out.String() + " and more."
			if !slices.ContainsFunc(r.keywords, func(keyword string) bool { return strings.Contains(strings.ToLower(text), keyword) }) {
				text = r.keywords[0] + ": " + text
			}
			whole := &scanner{text: text}
			if whole.apply(r, 0, len(text)); len(whole.findings) == 0 {
				continue
			}
			checked++
			expected := whole.findings[0]
			if !slices.ContainsFunc(Scan(text, nil), func(f Finding) bool { return f.Start <= expected.Start && expected.End-1 <= f.End }) { // a match may include its terminator
				t.Errorf("%s misses %q", r.id, text)
			}
		}
		covered += min(checked, 1)
	}
	if covered < 200 {
		t.Errorf("only %d of %d rules found one of their samples", covered, len(rules))
	}
}
