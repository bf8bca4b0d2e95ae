package verify

import (
	"slices"

	"github.com/lore/lore/kb/handoff"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/kb/record"
)

// checkLexically returns the finding for the sentence with the highest coverage of point. On a tie, a contradiction wins.
func checkLexically(point handoff.Point, sentences []sentence) Finding {
	finding := Finding{Point: point, Verdict: Missed}
	best := 0.0
	for _, w := range listWordings(point) {
		for _, p := range sentences {
			coverage := p.computeCoverage(w.terms)
			if coverage == 0 || coverage < best || coverage < w.minCoverage {
				continue
			}
			if contradictsPoint(point, w.claim, p, coverage) {
				finding.Verdict, finding.Evidence = Contradicted, p.text
			} else if coverage > best {
				finding.Verdict, finding.Evidence = Covered, p.text
			}
			best = coverage
		}
	}
	return finding
}

// A wording is one formulation of a point.
type wording struct {
	claim       string
	terms       language.TermSet
	minCoverage float64
}

// highCoverage is the coverage at which two sentences differ in about one word.
const highCoverage = 0.75

// listWordings returns the formulations of point: its full text, its title, and its claim without the reason. A title is short,
// so it requires highCoverage.
func listWordings(point handoff.Point) []wording {
	head := extractClaim(point.Text)
	all := []wording{{head, extractTerms(point.Text), 0}, {point.Title, extractTerms(point.Title), highCoverage}}
	// A one-word claim can name a rejected option or a directory. Before a rule it is only a label, as in "Security: ...".
	if named := extractTerms(head); len(named) > 1 || isProhibition(point.Topic) {
		all = append(all, wording{head, named, 0})
	}
	return slices.DeleteFunc(all, func(w wording) bool { return len(w.terms) == 0 })
}

func isProhibition(topic handoff.Topic) bool {
	return topic == handoff.TopicOffLimits || topic == handoff.TopicRejected
}

// contradictsPoint reports whether a sentence on the subject of point contradicts it.
func contradictsPoint(point handoff.Point, text string, p sentence, coverage float64) bool {
	switch {
	case language.Fold(p.text) == language.Fold(text) || p.quotesPoint(point):
		return false
	case point.Topic == handoff.TopicRejected:
		return p.statesIntent() && !p.statesRestriction()
	case point.Topic == handoff.TopicOffLimits:
		return p.statesIntent() && !p.statesRestriction() && modificationVerbs.OccursIn(p.text)
	case hasNegation(text) && !hasNegation(p.text):
		return p.statesIntent() && !p.statesRestriction()
	case !hasNegation(point.Text) && hasNegation(p.text) && restrictionCues.OccursIn(text):
		return false // "keep the format" and "do not change the format"
	case coverage < highCoverage && hasNegation(text) == hasNegation(p.text) && slices.Equal(extractNumbers(text), extractNumbers(p.text)):
		return false // the words differ, but no negation or number does
	}
	return match.CompareLexically(text, p.text).Relation == record.RelationConflict
}
