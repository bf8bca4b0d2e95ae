package proposal

import (
	"slices"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/kb/record"
)

// sortByTime returns statements in chronological order with the lines first, and their claims.
func sortByTime(statements []Statement) (sorted []Statement, claims []string) {
	lines := slices.DeleteFunc(slices.Clone(statements), func(s Statement) bool { return !s.isLine() })
	items := slices.DeleteFunc(slices.Clone(statements), Statement.isLine)
	slices.SortStableFunc(lines, compareByTime)
	slices.SortStableFunc(items, compareByTime)
	for _, s := range slices.Concat(lines, items) {
		sorted, claims = append(sorted, s), append(claims, s.claim)
	}
	return sorted, claims
}

// newLocalLink converts the matcher's relation into a link. It returns false if that relation implies no proposal.
func newLocalLink(earlier, later Statement, relation record.Relation) (link, bool) {
	l := link{Relation: Replaces, Earlier: earlier.key, Later: later.key}
	switch {
	case !later.canFollow(earlier), earlier.Item.Layer == record.State:
		return l, false
	case relation == record.RelationRepeat:
		l.Relation = Repeats
		return l, earlier.isLine() || earlier.Item.IsRejection() == later.Item.IsRejection() &&
			earlier.Item.Kind.StaysOpen() == later.Item.Kind.StaysOpen()
	case earlier.Item.Kind.StaysOpen() && !later.Item.Kind.StaysOpen():
		l.Relation = Resolves
	}
	return l, relation == record.RelationConflict && !earlier.Item.IsRejection() && !later.Item.IsRejection()
}

// findLexicalLinks links each statement to the best earlier one that it repeats or contradicts by the word rules, and each next
// step to the first item that reports it as done.
func findLexicalLinks(statements []Statement) []link {
	statements, claims := sortByTime(statements)
	var links []link
	for i, neighbours := range match.FindNeighbours(claims, match.ConflictOverlap) {
		later := statements[i]
		for _, j := range neighbours {
			if l, ok := newLocalLink(statements[j], later, match.CompareLexically(claims[j], claims[i]).Relation); ok {
				links = append(links, l)
				break
			}
		}
	}
	for _, step := range statements {
		if step.Item.Layer != record.State {
			continue
		}
		if i := slices.IndexFunc(statements, func(s Statement) bool { return s.canFollow(step) && s.completesStep(step.claim) }); i >= 0 {
			links = append(links, link{Relation: Resolves, Earlier: step.key, Later: statements[i].key})
		}
	}
	return links
}

const (
	// workVerbs are generic verbs, which often differ between a step and its report.
	workVerbs = "add write implement create make do finish fix feat chore update get"
	// incompletePhrases indicate that work is planned, started or reverted.
	incompletePhrases language.Phrases = "wip|todo|will|should|must|need to|needs to|still|not yet|plan to|prepare|prepares|preparing|" +
		"start|started|starting|begin|draft|stub|revert|failed|blocked"
)

// completesStep reports whether s describes finished work, and contains at least two, and most, of the terms of step.
func (s Statement) completesStep(step string) bool {
	const minSharedCount, minCoverage = 2, 0.7
	report := s.Item.Title + "\n" + s.claim
	if s.Item.IsRejection() || s.Item.Kind == record.KindBlocker || incompletePhrases.OccursIn(report) && !incompletePhrases.OccursIn(step) ||
		language.ContainsNegation(report) && !language.ContainsNegation(step) {
		return false
	}
	if offset, _ := language.Reasons.Find(step); offset > 0 {
		step = step[:offset]
	}
	subject := slices.DeleteFunc(language.ExtractTerms(step), language.ExtractTerms(workVerbs).Has)
	sharedCount := language.ExtractTerms(report).CountShared(subject)
	return sharedCount >= minSharedCount && float64(sharedCount) >= minCoverage*float64(len(subject))
}
