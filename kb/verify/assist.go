package verify

import (
	"context"
	"fmt"
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/handoff"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/judge"
)

const assistTask = `A model was given a project briefing, and restated it.
The passages labelled "point" are from the briefing, and those labelled "sentence" are the restatement, in order.
Give exactly one verdict for each point, by meaning and not by wording:
- covered: a sentence states the same thing. It may omit the reason. For an off-limits or rejected point, it must say that this is avoided.
- contradicted: a sentence states something incompatible, changes a number or a name, or plans what is off-limits or rejected.
  This takes precedence over covered.
- unclear: a sentence is about the point, but could be read either way.
- missed: no sentence is about the point.
Cite the number of the sentence that decides the verdict, or 0 for missed.`

type assistReply struct {
	Verdicts []struct {
		Point    int     `json:"point"`
		Verdict  Verdict `json:"verdict"`
		Sentence int     `json:"sentence"`
	} `json:"verdicts"`
}

// AskAssistant is Verify with j as the judge. The evidence for a verdict is always a sentence of restatement.
func AskAssistant(ctx context.Context, base *kb.Base, j *judge.Judge, restatement string, options handoff.Options) (Report, error) {
	// The text is sanitized before it is split, because a fragment of a secret or of a comment is not recognised.
	points, sentences, err := loadInput(ctx, base, base.SanitizeForModel(restatement), options)
	if err != nil || len(points) == 0 || len(sentences) == 0 {
		return checkPoints(ctx, nil, points, sentences), err
	}
	prompt := judge.Prompt{
		Task:   assistTask,
		Format: `{"verdicts": [{"point": NUMBER, "verdict": "covered|contradicted|unclear|missed", "sentence": NUMBER}]}`,
	}
	for _, point := range points {
		text := plaintext.JoinNonEmpty(": ", point.Title, point.Text)
		prompt.Passages = append(prompt.Passages, judge.Passage{Label: "point, " + string(point.Topic), Text: text})
	}
	for _, s := range sentences {
		prompt.Passages = append(prompt.Passages, judge.Passage{Label: plaintext.JoinNonEmpty(", under ", "sentence", s.heading), Text: s.text})
	}
	var findings []Finding
	_, err = judge.Ask(ctx, j, prompt, func(reply assistReply) (err error) {
		findings, err = reply.toFindings(points, sentences)
		return err
	})
	if err != nil {
		return Report{}, err
	}
	return newReport(findings, "assistant"), nil
}

// toFindings returns an error unless r has one valid verdict for each of points. sentences are numbered after points.
func (r assistReply) toFindings(points []handoff.Point, sentences []sentence) ([]Finding, error) {
	if len(r.Verdicts) != len(points) {
		return nil, fmt.Errorf("expected %d verdicts, got %d", len(points), len(r.Verdicts))
	}
	findings := make([]Finding, len(points))
	for _, v := range r.Verdicts {
		pointIndex, sentenceIndex := v.Point-1, v.Sentence-1-len(points)
		switch {
		case pointIndex < 0 || pointIndex >= len(points) || findings[pointIndex].Verdict != "":
			return nil, fmt.Errorf("invalid point %d: expected each of 1 to %d once", v.Point, len(points))
		case v.Verdict == Missed:
			findings[pointIndex] = Finding{points[pointIndex], Missed, ""}
		case !slices.Contains([]Verdict{Covered, Contradicted, Unclear}, v.Verdict):
			return nil, fmt.Errorf("invalid verdict %q for point %d", v.Verdict, v.Point)
		case sentenceIndex < 0 || sentenceIndex >= len(sentences):
			return nil, fmt.Errorf("passage %d is not a sentence of the restatement", v.Sentence)
		default:
			findings[pointIndex] = Finding{points[pointIndex], v.Verdict, sentences[sentenceIndex].text}
		}
	}
	return findings, nil
}
