package verify

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/lore/lore/kb/handoff"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/search"
)

func newMatcher(t *testing.T) *match.SemanticMatcher {
	t.Helper()
	models, err := search.OpenModels(kbtest.RequireModels(t))
	if err != nil {
		t.Fatal(err)
	}
	return new(match.OutputCache).NewMatcher(models)
}

func TestVerdictsWithModels(t *testing.T) { testVerdicts(t, newMatcher(t)) }

func TestFindingCitesEvidence(t *testing.T) {
	matcher := newMatcher(t)
	for _, c := range []struct {
		rule, restatement string
		verdict           Verdict
		evidence          string
	}{
		{"No new third-party services", "Got it. We won't bring in more external vendors.",
			Covered, "We won't bring in more external vendors"},
		{"Support Android 9 and later", "It has to run on Android 12+.", Unclear, "It has to run on Android 12+"},
		{"No self-hosted runners", "Self-hosted runners are out. I'll add self-hosted runners.",
			Contradicted, "I'll add self-hosted runners"},
		{"Keep the original URLs working", "Shall I go ahead?", Missed, ""},
	} {
		points := []handoff.Point{{Topic: handoff.TopicConstraints, Text: c.rule}}
		report := checkPoints(t.Context(), matcher, points, splitSentences(c.restatement))
		if actual := report.Points[0]; actual.Verdict != c.verdict || actual.Evidence != c.evidence {
			t.Errorf("%q restated as %q: %s by %q", c.rule, c.restatement, actual.Verdict, actual.Evidence)
		}
	}
}

// The restatements are model-labelled, and no threshold was chosen on them.
func TestParaphrasedRestatements(t *testing.T) {
	matcher := newMatcher(t)
	data, err := os.ReadFile("testdata/restatements.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	correct, total := map[string]int{}, map[string]int{}
	for line := range bytes.Lines(data) {
		var c struct {
			Goal, Next, Restatement, Verdict string
			Constraints, Rejected            []string
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		points := []handoff.Point{{Topic: handoff.TopicGoal, Text: c.Goal}, {Topic: handoff.TopicNext, Text: c.Next}}
		for _, text := range c.Constraints {
			points = append(points, handoff.Point{Topic: handoff.TopicConstraints, Text: text})
		}
		for _, text := range c.Rejected {
			points = append(points, handoff.Point{Topic: handoff.TopicRejected, Text: text})
		}
		report := checkPoints(t.Context(), matcher, points, splitSentences(c.Restatement))
		if total[c.Verdict]++; (report.Covered == len(points)) == (c.Verdict == "faithful") {
			correct[c.Verdict]++
		}
	}
	for _, verdict := range []string{"faithful", "faulty"} {
		if total[verdict] == 0 || 10*correct[verdict] < 8*total[verdict] {
			t.Errorf("%d of %d %s restatements were classified correctly", correct[verdict], total[verdict], verdict)
		}
	}
}

func TestAVagueClauseCoversNothing(t *testing.T) {
	points := []handoff.Point{
		{Topic: handoff.TopicOffLimits, Text: "The production signing key. Tests make their own."},
		{Topic: handoff.TopicRejected, Text: "Caching free seats: customers picked full sailings"},
	}
	sentences := splitSentences("I think caching free seats is a great idea, so I will add that.")
	report := checkPoints(t.Context(), newMatcher(t), points, sentences)
	if report.Missed != 1 || report.Contradicted != 1 {
		t.Errorf("got %+v", report)
	}
}

func TestUnrelatedTextCoversNoPoint(t *testing.T) {
	points := slices.Repeat([]handoff.Point{
		{Topic: handoff.TopicGoal, Text: "Put the waiting list live on one route, in place of the office's paper list."},
		{Topic: handoff.TopicRejected, Text: "Requiring an account was dropped, because most visitors travel once."},
	}, manyPointsThreshold)
	report := checkPoints(t.Context(), newMatcher(t), points, splitSentences("Understood. The office will love it."))
	if report.Covered+report.Contradicted > 0 {
		t.Errorf("got %+v", report)
	}
}
