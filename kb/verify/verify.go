// Package verify checks a model's restatement against the briefing that it was given.
//
// With models the comparison is semantic. Without them, and for non-English text, it is lexical: a correct paraphrase is then
// missed, and a wrong statement with the same words can pass.
package verify

import (
	"context"
	"fmt"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/handoff"
	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/kb/record"
)

// A Verdict classifies how a restatement covers one point.
type Verdict string

// The verdicts.
const (
	Covered      Verdict = "covered"
	Missed       Verdict = "missed"
	Contradicted Verdict = "contradicted"
	Unclear      Verdict = "unclear" // a sentence is about the point, but agreement is uncertain
)

// A Finding is the verdict on one point of the briefing.
type Finding struct {
	handoff.Point
	Verdict  Verdict `json:"verdict"`
	Evidence string  `json:"evidence"` // the sentence that determined the verdict; "" for a miss
}

// A Report holds a finding for each point.
type Report struct {
	Points       []Finding `json:"points"`
	Covered      int       `json:"covered"`
	Missed       int       `json:"missed"`
	Contradicted int       `json:"contradicted"`
	Unclear      int       `json:"unclear"`
	JudgedBy     string    `json:"judged_by"` // "assistant" or ""
}

func newReport(findings []Finding, judgedBy string) Report {
	counts := map[Verdict]int{}
	for _, finding := range findings {
		counts[finding.Verdict]++
	}
	return Report{findings, counts[Covered], counts[Missed], counts[Contradicted], counts[Unclear], judgedBy}
}

// checkPoints returns a finding for each of points. With a nil matcher the comparison is lexical.
func checkPoints(ctx context.Context, matcher *match.SemanticMatcher, points []handoff.Point, sentences []sentence) Report {
	aligned := alignFragments(ctx, matcher, points, sentences)
	findings := make([]Finding, len(points))
	for i, point := range points {
		findings[i] = aligned.refineFinding(ctx, i, checkLexically(point, sentences))
	}
	return newReport(findings, "")
}

// loadInput returns the points of the briefing for options, and the sentences of restatement.
func loadInput(ctx context.Context, base *kb.Base, restatement string, options handoff.Options) ([]handoff.Point, []sentence, error) {
	if len(restatement) > record.MaxEntryBytes {
		return nil, nil, fmt.Errorf("the restatement exceeds the limit of %d KiB; pass only the model's answer", record.MaxEntryBytes>>10)
	}
	points, err := handoff.ExtractPoints(ctx, base, options)
	return points, splitSentences(restatement), err
}

// Verify checks restatement against the goal, constraints, off-limits, rejected approaches and next step of the briefing for
// options. Without models the comparison is lexical.
func Verify(ctx context.Context, base *kb.Base, restatement string, options handoff.Options) (Report, error) {
	points, sentences, err := loadInput(ctx, base, restatement, options)
	if err != nil {
		return Report{}, err
	}
	return checkPoints(ctx, base.NewMatcher(), points, sentences), ctx.Err()
}
