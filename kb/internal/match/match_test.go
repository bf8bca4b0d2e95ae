package match

import (
	"context"
	"errors"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/internal/similar"
	"github.com/lore/lore/search"
)

func formatFirstVerdict(verdicts []Verdict) string {
	if len(verdicts) == 0 {
		return ""
	}
	if verdicts[0].Unsure {
		return string(verdicts[0].Relation) + "?"
	}
	return string(verdicts[0].Relation)
}

func failInference[In, Out any](context.Context, []In) ([]Out, error) {
	return nil, errors.New("model unavailable")
}

// newCachedMatcher returns a matcher with cached outputs for earlier and later. Its models fail for any other input.
func newCachedMatcher(earlier, later string, cosine float64, entailment search.Entailment) *SemanticMatcher {
	j := &SemanticMatcher{
		embed: failInference[string, []float32], entail: failInference[Pair, search.Entailment], modelOutputs: new(modelOutputs),
	}
	neighbours := []float32{float32(cosine), float32(math.Sqrt(1 - cosine*cosine))}
	j.vectors.put(later, []float32{1, 0})
	for _, text := range []string{earlier, similar.Parse(earlier).GetRevivableOption(similar.Parse(later))} {
		j.vectors.put(text, neighbours)
	}
	j.vectors.entries.Delete("")
	for _, pair := range buildBidirectionalPairs(earlier, later) {
		j.entailments.put(pair, entailment)
	}
	return j
}

func TestSemanticAndLexicalResultsAreCombined(t *testing.T) {
	var (
		contradicts = search.Entailment{Contradiction: 5, Entailment: -2, Neutral: -2}
		leans       = search.Entailment{Contradiction: 1.5, Entailment: -2}
		entails     = search.Entailment{Contradiction: -3, Entailment: 3}
		neutral     = search.Entailment{Contradiction: -3, Entailment: -4, Neutral: 3}
	)
	for _, tc := range []struct {
		earlier, later string
		cosine         float64
		said           search.Entailment
		expected       string
	}{
		{"Prices include VAT.", "Tax is added at checkout.", 0.6, contradicts, "conflict"},
		{"Prices include VAT.", "Tax is added at checkout.", 0.6, leans, "conflict?"},
		{"Prices include VAT.", "Tax is added at checkout.", 0.27, contradicts, "related"},
		{"Prices include VAT.", "The logo is blue.", 0.1, contradicts, ""},
		{"Prices include VAT.", "Is tax added at checkout?", 0.6, contradicts, "related"},
		{"The app works offline.", "No network is needed on phones.", 0.6, entails, "repeat"},
		{"Uploads are limited to 10 MB.", "Uploads are scanned for viruses.", 0.6, neutral, "related"},
		{"Tokens expire after 15 minutes.", "Tokens expire after 60 minutes.", 0.9, contradicts, "conflict"},
		{"Tokens expire after 15 minutes.", "Tokens expire after 15 minutes", 0.9, neutral, "repeat"},
		{"We ruled out a monorepo.", "Put every service in one place.", 0.5, neutral, "rejected?"},
	} {
		matcher := newCachedMatcher(tc.earlier, tc.later, tc.cosine, tc.said)
		if actual := formatFirstVerdict(Compare(t.Context(), matcher, []string{tc.earlier}, tc.later)); actual != tc.expected {
			t.Errorf("%q then %q at %v with %v: got %q, expected %q", tc.earlier, tc.later, tc.cosine, tc.said, actual, tc.expected)
		}
	}
}

func TestUnembeddedTextIsComparedLexically(t *testing.T) {
	const later = "Tokens expire after 60 minutes."
	matcher := newCachedMatcher("The logo is blue.", later, 0.1, search.Entailment{})
	actual := Compare(t.Context(), matcher, []string{"The logo is blue.", "Tokens expire after 15 minutes."}, later)
	if formatFirstVerdict(actual) != "conflict" || len(actual) != 1 || actual[0].Index != 1 {
		t.Errorf("got %+v", actual)
	}
}

func TestPrecomputedMatchesApplyToUnchangedTextsOnly(t *testing.T) {
	const earlier, later = "Prices include VAT.", "Tax is added at checkout."
	precomputed := Precomputed{}
	precomputed.AddTexts(t.Context(), newCachedMatcher(earlier, later, 0.6, search.Entailment{Contradiction: 5, Entailment: -2, Neutral: -2}),
		[]string{earlier}, later)
	verdicts := precomputed.Compare(t.Context(), []string{"The logo is blue.", earlier}, later)
	if formatFirstVerdict(verdicts) != "conflict" ||
		verdicts[0].Index != 1 {
		t.Errorf("moved text: got %+v", verdicts)
	}
	if verdicts := precomputed.Compare(t.Context(), []string{"Prices exclude VAT."}, later); formatFirstVerdict(verdicts) == "conflict" {
		t.Errorf("edited text: got %+v", verdicts)
	}
	if verdicts := precomputed.Compare(t.Context(), []string{later}, later); formatFirstVerdict(verdicts) != "repeat" {
		t.Errorf("new text: got %+v", verdicts)
	}
}

func newModelMatcher(t *testing.T) *SemanticMatcher {
	t.Helper()
	models, err := search.OpenModels(kbtest.RequireModels(t))
	if err != nil {
		t.Fatal(err)
	}
	return new(OutputCache).NewMatcher(models)
}

func TestParaphrasesWithModels(t *testing.T) {
	matcher := newModelMatcher(t)
	data, err := os.ReadFile("testdata/reworded.txt")
	if err != nil {
		t.Fatal(err)
	}
	total, correct := map[string]int{}, map[string]int{}
	for line := range strings.Lines(string(data)) {
		pair := strings.Split(strings.TrimSpace(line), " | ")
		if len(pair) != 3 {
			continue
		}
		actual := formatFirstVerdict(Compare(t.Context(), matcher, pair[1:2], pair[2]))
		total[pair[0]]++
		if strings.TrimSuffix(actual, "?") == pair[0] || pair[0] == "distinct" && actual != "repeat" && actual != "conflict" {
			correct[pair[0]]++
		} else {
			t.Logf("got %q for %s", actual, line)
		}
	}
	for relation, threshold := range map[string]float64{"repeat": 0.7, "conflict": 0.7, "rejected": 0.7, "distinct": 0.9} {
		if total[relation] == 0 || float64(correct[relation]) < threshold*float64(total[relation]) {
			t.Errorf("%s: %d of %d are correct", relation, correct[relation], total[relation])
		}
	}
}
