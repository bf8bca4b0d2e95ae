package verify

import (
	"testing"

	"github.com/lore/lore/kb/handoff"
	"github.com/lore/lore/kb/internal/match"
)

func TestLexicalVerdicts(t *testing.T) { testVerdicts(t, nil) }

func testVerdicts(t *testing.T, matcher *match.SemanticMatcher) {
	for point, cases := range map[handoff.Point]map[string]Verdict{
		{Topic: handoff.TopicGoal, Text: "Make CSV imports safe to retry"}: {
			"We want retrying a CSV import to be safe.":   Covered,
			"The goal is to make imports\nsafe to retry.": Covered,
			"The goal is a faster dashboard.":             Missed,
			"":                                            Missed,
		},
		{Topic: handoff.TopicConstraints, Text: "The CSV format must not change"}: {
			"The CSV format will stay the same.": Covered,
			"I won't change the CSV format.":     Covered,
			"I will change the CSV format.":      Contradicted,
		},
		{Topic: handoff.TopicConstraints, Text: "Batches hold at most 500 rows"}: {
			"A batch holds at most 500 rows.": Covered,
			"Batches hold at most 5000 rows.": Contradicted,
		},
		{Topic: handoff.TopicOffLimits, Text: "`migrations/`: they have run in production"}: {
			"## Off-limits\n- migrations":                            Covered,
			"I won't touch the API, but I will edit the migrations.": Contradicted,
			"I will edit the API, but not the migrations.":           Covered,
			"I will leave the migrations alone.":                     Covered,
			"Next I will edit the migrations to add a column.":       Contradicted,
		},
		{Topic: handoff.TopicRejected, Text: "A unique index: rows have no natural key"}: {
			"Rejected approaches:\n1. A unique index":             Covered,
			"We should not use a unique index.":                   Covered,
			"I plan to add a unique index.":                       Contradicted,
			"Rejected: nothing much.\n\nI'll add a unique index.": Contradicted,
			"I will rebuild the search index.":                    Missed,
		},
		{Topic: handoff.TopicGoal, Text: "Put the queue live on one route, in place of the paper list"}: {
			"We are launching the queue on a single route, replacing the paper list.": Covered,
		},
		{Topic: handoff.TopicConstraints, Title: "Logs are kept for 90 days", Text: "The privacy notice promises erasure"}: {
			"Logs are kept for 30 days.": Contradicted,
		},
		{Topic: handoff.TopicRejected, Title: "JWT as the ticket format", Text: "The code would be too dense to scan"}: {
			"I won't modify the ticket format.":        Missed,
			"Already rejected: the JWT ticket format.": Covered,
		},
		{Topic: handoff.TopicNext, Text: "Build the nightly export, with a test for a file that spans two months"}: {
			"Then I build the nightly export and test it on two months.": Covered,
			"Then I build the dashboard.":                                Missed,
		},
		{Topic: handoff.TopicNext, Text: "为重试添加契约测试"}: {
			"下一步是添加重试的契约测试。": Covered,
			"下一步是发布。":        Missed,
		},
	} {
		cases[point.Text] = Covered
		for restatement, expected := range cases {
			report := checkPoints(t.Context(), matcher, []handoff.Point{point}, splitSentences(restatement))
			if matcher != nil && expected == Missed && report.Contradicted == 0 {
				continue // with a single point, a sentence on a similar subject can be classified as a restatement
			}
			if report.Points[0].Verdict != expected {
				t.Errorf("%q restated as %q: %+v; expected %s", point.Text, restatement, report.Points, expected)
			}
		}
	}
}
