package proposal

import (
	"cmp"
	"context"
	"slices"

	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/kb/record"
)

// These limit the inference cost of one search to a few seconds, regardless of the base's size.
const (
	maxEmbeddedStatements = 480
	maxEntailedPairs      = 64
)

// Thresholds. The models detect that two statements share a subject far better than how they relate, so the thresholds are lower
// for a pair whose kinds imply the relation.
const (
	minImpliedCosine      = 0.3
	minImpliedProbability = 0.25 // of either a repeat or a conflict
	resolutionCosine      = 0.55 // from it, an implied resolution needs no probability

	minCosine              = 0.45
	minRepeatProbability   = 0.5
	minConflictProbability = 0.6
)

// inferRelation returns the relation that the kinds of two log entries imply if they share a subject, or "". A plain note implies none.
func inferRelation(earlier, later record.Item) Relation {
	switch {
	case earlier.Layer != record.Log || later.Layer != record.Log:
		return ""
	case earlier.Kind.StaysOpen():
		if slices.Contains([]record.Kind{record.KindNote, record.KindDecision, record.KindConstraint}, later.Kind) {
			return Resolves
		}
		return ""
	case earlier.Kind != later.Kind || earlier.Kind == record.KindNote:
		return ""
	case earlier.Kind == record.KindDecision:
		return Replaces
	}
	return Repeats
}

// A candidatePair is a statement and one of its nearest predecessors.
type candidatePair struct {
	earlier, later Statement
	cosine         float64
	implied        Relation
}

// findSemanticLinks compares the first maxEmbeddedStatements of statements using the models. It skips a pair if judged has both keys.
func findSemanticLinks(ctx context.Context, matcher *match.SemanticMatcher, statements []Statement, judged map[string]bool) []link {
	statements = statements[:min(len(statements), maxEmbeddedStatements)]
	if !slices.ContainsFunc(statements, func(s Statement) bool { return !judged[s.key] }) {
		return nil
	}
	statements, claims := sortByTime(statements)
	embeddings := matcher.EmbedTexts(ctx, claims)
	candidates := slices.DeleteFunc(findNearestPairs(embeddings, statements), func(c candidatePair) bool {
		return judged[c.earlier.key] && judged[c.later.key]
	})
	slices.SortStableFunc(candidates, func(a, b candidatePair) int { return cmp.Compare(b.computeMargin(), a.computeMargin()) })
	pairs := make([]match.Pair, min(len(candidates), maxEntailedPairs))
	for i := range pairs {
		pairs[i] = match.Pair{Premise: candidates[i].earlier.claim, Hypothesis: candidates[i].later.claim}
	}
	var links []link
	for i, score := range embeddings.ScorePairs(ctx, pairs) {
		if l, ok := candidates[i].classify(score); ok {
			links = append(links, l)
		}
	}
	return links
}

// computeMargin returns the distance of the cosine from its threshold.
func (c candidatePair) computeMargin() float64 {
	if c.implied != "" {
		return c.cosine - minImpliedCosine
	}
	return c.cosine - minCosine
}

// findNearestPairs returns, for each of statements, its nearest predecessor with an implied relation and its nearest without one.
func findNearestPairs(embeddings match.Embeddings, statements []Statement) []candidatePair {
	var pairs []candidatePair
	for i, later := range statements {
		var implied, other candidatePair
		for _, earlier := range statements[:i] {
			// Similar entries of one day usually describe different parts of one task.
			if !later.canFollow(earlier) || earlier.Item.Layer == record.State || !earlier.isLine() && earlier.Item.Date == later.Item.Date {
				continue
			}
			relation, nearest := inferRelation(earlier.Item, later.Item), &implied
			if relation == "" {
				nearest = &other
			}
			if cosine := embeddings.GetCosine(earlier.claim, later.claim); cosine > nearest.cosine {
				*nearest = candidatePair{earlier, later, cosine, relation}
			}
		}
		pairs = append(pairs, slices.DeleteFunc([]candidatePair{implied, other}, func(c candidatePair) bool { return c.computeMargin() < 0 })...)
	}
	return pairs
}

// classify returns the link for c, or false if score does not support one.
func (c candidatePair) classify(score match.PairScore) (link, bool) {
	switch {
	case score.Repeat >= minRepeatProbability && c.implied != Resolves:
		return newLocalLink(c.earlier, c.later, record.RelationRepeat)
	case score.Conflict >= minConflictProbability && (c.implied == "" || score.Lexical.Relation == record.RelationConflict):
		return newLocalLink(c.earlier, c.later, record.RelationConflict)
	}
	// Statements that start alike without contradicting each other are usually parallel facts about different subjects.
	isSupported := !score.Lexical.SameFirstWord &&
		(score.Repeat+score.Conflict >= minImpliedProbability || c.implied == Resolves && c.cosine >= resolutionCosine)
	return link{Relation: c.implied, Earlier: c.earlier.key, Later: c.later.key}, c.implied != "" && isSupported
}
