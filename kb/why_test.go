package kb_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/demo"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/why"
)

const queueRecord = `# Use one queue for background work

- Status: accepted, after a long debate among all of the teams
- Date: 2026-03-02

## Context

Three services each poll their own table.

## Decision

We use one queue.

## Consequences

Workers acknowledge late, because a crash must not lose a job:

` + "```\nack = late\n```\n"

func TestWhyQuotesThePassageThatAnswers(t *testing.T) {
	r := newRepository(t)
	filler := strings.Repeat("The tables have grown for years and nobody has pruned them. ", 9)
	r.commit("Start", "docs/adr/0001-queue.md", strings.NewReplacer("own table.", "own table. "+filler, "one queue.", "one queue. "+filler).
		Replace(queueRecord))
	for question, expected := range map[string]why.Claim{
		"why do workers acknowledge late": {
			Quote: "Workers acknowledge late, because a crash must not lose a job:\n\n```\nack = late\n```", QuoteLine: 16, Section: "Consequences",
		},
		"which services poll after the debate": {Quote: "Three services each poll their own table.", QuoteLine: 8, Section: "Context"},
	} {
		actual := r.why(question).Claims[0]
		if !strings.HasPrefix(actual.Quote, expected.Quote) || actual.QuoteLine != expected.QuoteLine || actual.Section != expected.Section {
			t.Errorf("%s: quoted line %d, under %q:\n%s", question, actual.QuoteLine, actual.Section, actual.Quote)
		}
	}
}

func TestQuoteFromOneLongLineIsBounded(t *testing.T) {
	r := newRepository(t)
	r.commit("Start", "docs/adr/0001-queue.md", strings.Replace(queueRecord, "Workers ack", strings.Repeat("It is so. ", 90)+"Workers ack", 1))
	quote := r.why("why do workers acknowledge late").Claims[0].Quote
	if len(strings.Fields(quote)) > 200 || !strings.Contains(quote, "must not lose a job") {
		t.Errorf("quoted %d words:\n%s", len(strings.Fields(quote)), quote)
	}
}

func TestQuestionInWordsReturnsEvidenceWithoutVerdict(t *testing.T) {
	r := newRepository(t)
	r.commit("Start", "docs/adr/0001-queue.md", queueRecord)
	for question, expectedNotice := range map[string]string{
		"why do workers acknowledge late":   "",
		"Why Do Workers Acknowledge Late":   "",
		`why do "workers late" acknowledge`: "",
		"why does the billing export crash": "Nothing recorded mentions: billing, export.",
		"why do workers poll Kafka":         "Nothing recorded mentions: Kafka.",
	} {
		if answer := r.why(question); answer.Certainty != why.FoundNearest || answer.FormatNotice() != expectedNotice || len(answer.Trail) == 0 {
			t.Errorf("%s: found %s:\n%s", question, answer.Certainty, answer.Markdown())
		}
	}
	if answer := r.why("why is the logo blue"); answer.Certainty != why.FoundNothing {
		t.Errorf("found %s:\n%s", answer.Certainty, answer.Markdown())
	}
}

func TestRecordRanksBeforeCommitThatSaysTheSame(t *testing.T) {
	r := newRepository(t)
	r.commit("Workers acknowledge late\n\nWorkers acknowledge a job late, because a crash in the middle of one must not lose it, " +
		"and every job can safely be run again when a worker comes back after such a crash.")
	const question = "why do workers acknowledge late"
	if answer := r.why(question); answer.Claims[0].Layer != "commit" {
		t.Fatalf("with only the commit:\n%s", answer.Markdown())
	}
	r.commit("Start", "docs/adr/0001-queue.md", queueRecord)
	r = openRepository(t, r.root)
	if answer := r.why(question); answer.Claims[0].Layer != record.Decision {
		t.Errorf("with the record:\n%s", answer.Markdown())
	}
}

// The floors lie a little under what was measured, since processors round differently.
func TestEverydayQuestionsWithModels(t *testing.T) {
	base, err := demo.Create(t.Context(), filepath.Join(t.TempDir(), "demo"), kb.Options{Models: kbtest.RequireModels(t)})
	if err != nil {
		t.Fatal(err)
	}
	defer base.Close()
	r := repository{T: t, base: base}
	if cold := r.why("why do babies need a ticket"); cold.MatchedBy != "meaning" {
		t.Errorf("before any vector was made, the answer is by %s", cold.MatchedBy)
	}
	if indexed, err := browse.UpdateIndex(t.Context(), base, catalog.IndexOptions{}); err != nil || indexed.PendingVectors != 0 {
		t.Fatalf("%+v, %v", indexed, err)
	}
	questions, err := os.ReadFile("../testdata/why/questions.tsv")
	if err != nil {
		t.Fatal(err)
	}
	var first, shown int
	for line := range strings.Lines(string(questions)) {
		titles, question, isQuestion := strings.Cut(strings.TrimSpace(line), "\t")
		if !isQuestion {
			continue
		}
		answer := r.why(question)
		at := slices.IndexFunc(answer.Claims, func(c why.Claim) bool { return slices.Contains(strings.Split(titles, " | "), c.Title) })
		if at == 0 {
			first++
		}
		if at >= 0 {
			shown++
		}
	}
	if t.Logf("first %d, shown %d", first, shown); first < 26 || shown < 31 {
		t.Error("the answers got worse")
	}
}

func TestDecisionRanksBeforeTheIncidentThatLedToIt(t *testing.T) {
	base, err := demo.Create(t.Context(), filepath.Join(t.TempDir(), "demo"), kb.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer base.Close()
	for _, question := range []string{"why did we stop using redis", "why don't we use redis for holds"} {
		answer := repository{T: t, base: base}.why(question)
		if first := answer.Claims[0]; first.Title != "Keep seat holds in PostgreSQL" || !strings.Contains(first.Quote, "failover lost") {
			t.Errorf("%s:\n%s", question, answer.Markdown())
		}
	}
}
