package verify

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/lore/lore/kb/handoff"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/match"
)

// Cosine thresholds between a point and a fragment of the restatement.
const (
	unrelatedCosine       = 0.2  // below it, the fragment is unrelated
	strictUnrelatedCosine = 0.3  // the same threshold for a briefing with many points
	onTopicCosine         = 0.45 // from it, the fragment is about the point
	tieMargin             = 0.05 // a fragment belongs to every point within this margin of its best cosine
)

// manyPointsThreshold is the point count above which coincidental similarity is common, so a higher cosine is required.
const manyPointsThreshold = 10

// Thresholds for the log odds that a sentence contradicts a point.
const (
	unclearOdds       = 2
	contradictionOdds = 4
)

// These limit the inference cost.
const (
	maxFragments         = 400 // the remainder of a longer restatement is matched lexically
	maxSentencesPerPoint = 3   // sentences per point
)

// A fragment is a sentence of the restatement or one of its clauses. One sentence often restates two points.
type fragment struct {
	text   string
	source sentence
}

// splitFragments returns source, and its clauses if it has several.
func splitFragments(source sentence) []fragment {
	const minTermCount = 2 // a clause such as "so I will add that" is similar to any point
	const conjunctions language.Phrases = "and|but|while|without"
	fragments := []fragment{{source.text, source}}
	for _, clause := range language.SplitClauses(source.text) {
		for rest := clause.Slice(source.text); rest != ""; {
			end, opening := len(rest), len(conjunctions.MatchPrefix(rest))
			if at, length := conjunctions.Find(rest[opening:]); length > 0 {
				end = opening + at
			}
			text := strings.TrimSpace(strings.TrimPrefix(rest[:end], "and "))
			if text != source.text && len(extractTerms(text)) >= minTermCount {
				fragments = append(fragments, fragment{text, source})
			}
			rest = rest[max(end, 1):]
		}
	}
	return fragments
}

// A mention is a fragment with the most similar wording of a point.
type mention struct {
	fragment
	wording string
	cosine  float64
}

// hasDifferentNumbers reports whether the fragment and the wording both contain numbers, and share none.
func (m mention) hasDifferentNumbers() bool {
	actual, expected := extractNumbers(m.text), extractNumbers(m.wording)
	return len(actual) > 0 && len(expected) > 0 && !slices.ContainsFunc(actual, func(n string) bool { return slices.Contains(expected, n) })
}

// An alignment assigns the fragments of a restatement to the points.
type alignment struct {
	matcher    *match.SemanticMatcher
	embeddings match.Embeddings
	related    [][]mention // by point: every related fragment, by descending cosine
	assigned   [][]mention // by point: the mentions that are not clearly more similar to another point
}

func alignFragments(ctx context.Context, matcher *match.SemanticMatcher, points []handoff.Point, sentences []sentence) alignment {
	var fragments []fragment
	for _, p := range sentences {
		fragments = append(fragments, splitFragments(p)...)
	}
	fragments = fragments[:min(len(fragments), maxFragments)]
	var texts []string
	for _, p := range fragments {
		texts = append(texts, p.text)
	}
	for _, point := range points {
		texts = append(texts, listPhrasings(point)...)
	}
	r := alignment{matcher: matcher, embeddings: matcher.EmbedTexts(ctx, texts)}
	r.related, r.assigned = make([][]mention, len(points)), make([][]mention, len(points))
	nearest := map[string]float64{}
	for i, point := range points {
		r.related[i] = r.findMentions(point, fragments)
		for _, m := range r.related[i] {
			nearest[m.text] = max(nearest[m.text], m.cosine)
		}
	}
	for i := range points {
		r.assigned[i] = slices.DeleteFunc(slices.Clone(r.related[i]), func(m mention) bool { return m.cosine < nearest[m.text]-tieMargin })
	}
	return r
}

func (r alignment) hasManyPoints() bool { return len(r.related) > manyPointsThreshold }

// listPhrasings returns the texts that represent point. A prohibition is often restated without its reason.
func listPhrasings(point handoff.Point) []string {
	texts := []string{point.Text}
	if point.Title != "" {
		texts = append(texts, point.Title)
	}
	if isProhibition(point.Topic) {
		texts = append(texts, extractClaim(point.Text))
	}
	return texts
}

func (r alignment) findMentions(point handoff.Point, fragments []fragment) []mention {
	var found []mention
	wordings := listPhrasings(point)
	for _, p := range fragments {
		best := mention{fragment: p}
		for _, wording := range wordings {
			if cosine := r.embeddings.GetCosine(wording, p.text); cosine > best.cosine {
				best.wording, best.cosine = wording, cosine
			}
		}
		if best.cosine >= strictUnrelatedCosine || best.cosine >= unrelatedCosine && !r.hasManyPoints() {
			found = append(found, best)
		}
	}
	slices.SortStableFunc(found, func(a, b mention) int { return cmp.Compare(b.cosine, a.cosine) })
	return found
}

// refineFinding updates the lexical finding for the point at index using the models.
func (r alignment) refineFinding(ctx context.Context, index int, lexical Finding) Finding {
	mentions := r.selectMentions(index, lexical)
	if len(mentions) == 0 {
		return lexical
	}
	finding := Finding{Point: lexical.Point}
	for i, m := range mentions {
		odds, known := r.scoreContradiction(ctx, finding.Point, m)
		if !known {
			return lexical
		}
		verdict := m.decideVerdict(odds, lexical)
		if m.cosine < onTopicCosine && r.hasManyPoints() && m.source.text != lexical.Evidence {
			verdict = Unclear
		}
		if verdict == Contradicted {
			return Finding{finding.Point, verdict, m.source.text}
		}
		if i == 0 || verdict == Unclear && (odds >= contradictionOdds || m.source.text == lexical.Evidence) {
			finding.Verdict, finding.Evidence = verdict, m.source.text
		}
	}
	return finding
}

// selectMentions returns the mention that best restates the point at index, then those of other sentences that could contradict
// it.
func (r alignment) selectMentions(index int, lexical Finding) []mention {
	var chosen []mention
	choose := func(m mention) {
		if !slices.ContainsFunc(chosen, func(c mention) bool { return c.source.text == m.source.text }) {
			chosen = append(chosen, m)
		}
	}
	for i, m := range r.assigned[index] {
		if (i == 0 || m.cosine >= onTopicCosine) && len(chosen) < maxSentencesPerPoint {
			choose(m)
		}
	}
	for _, m := range r.related[index] {
		if m.source.text == lexical.Evidence || len(chosen) == 0 && lexical.Verdict == Missed && r.isUnassigned(m) {
			choose(m)
		}
	}
	return chosen
}

// isUnassigned reports whether m overlaps no fragment that is the best match of a point.
func (r alignment) isUnassigned(m mention) bool {
	return !slices.ContainsFunc(r.assigned, func(own []mention) bool {
		return len(own) > 0 && (strings.Contains(own[0].text, m.text) || strings.Contains(m.text, own[0].text))
	})
}

// scoreContradiction returns the log odds that m contradicts point.
func (r alignment) scoreContradiction(ctx context.Context, point handoff.Point, m mention) (odds float64, known bool) {
	sentenceText := m.source.text
	newPair := func(premise, hypothesis string) match.Pair {
		return match.Pair{Premise: language.FormatSentence(premise), Hypothesis: language.FormatSentence(hypothesis)}
	}
	switch {
	case m.source.quotesPoint(point), isProhibition(point.Topic) && m.source.statesRestriction() && !m.source.statesIntent():
		return -contradictionOdds, true
	case point.Topic == handoff.TopicRejected:
		// The point only names an approach, so test whether the sentence supports or opposes it.
		name := cmp.Or(point.Title, extractClaim(point.Text))
		o, known := r.matcher.ScoreContradictions(ctx,
			newPair(sentenceText, name+" is a bad idea"), newPair(sentenceText, name+" is a good idea"))
		if !known {
			return 0, false
		}
		return min(o[0]-o[1], o[0]+unclearOdds), true
	case point.Topic == handoff.TopicOffLimits && !hasNegation(extractClaim(point.Text)):
		m.wording = cmp.Or(point.Title, extractClaim(point.Text)) + " must not be changed"
	}
	// A clause can lose its negation when it is split off, so the whole sentence must contradict too. A true contradiction also
	// holds in both directions, whereas a false positive rarely does.
	o, known := r.matcher.ScoreContradictions(ctx, newPair(m.text, m.wording), newPair(sentenceText, m.wording), newPair(m.wording, m.text))
	if !known {
		return 0, false
	}
	return (min(o[0], o[1]) + o[2]) / 2, true
}

// decideVerdict combines the contradiction odds of m with the lexical finding.
func (m mention) decideVerdict(odds float64, lexical Finding) Verdict {
	isLexicalEvidence := lexical.Evidence == m.source.text
	isLexicalConflict := isLexicalEvidence && lexical.Verdict == Contradicted
	// The model was trained on declarative statements. It often misclassifies a correct paraphrase of a command or a name.
	isRule := lexical.Topic == handoff.TopicConstraints || lexical.Topic == handoff.TopicOffLimits
	switch {
	case odds >= contradictionOdds && lexical.Topic == handoff.TopicRejected && !isLexicalEvidence:
		return Unclear // the proposal may only resemble the rejected one
	case odds >= contradictionOdds, odds > 0 && isLexicalConflict:
		return Contradicted
	case odds >= unclearOdds && isRule, odds > -unclearOdds && isLexicalConflict, odds > 0 && !isProhibition(lexical.Topic) &&
		m.hasDifferentNumbers():
		return Unclear
	}
	return Covered
}
