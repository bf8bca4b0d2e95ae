package check

import (
	"fmt"
	"path"
	"slices"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/kb/record"
)

// listActiveItems returns the active items of the pages that have role, and their summaries.
func (s *snapshot) listActiveItems(role catalog.Role) (items []*itemSummary, summaries []*match.Summary) {
	for item := range s.iterateSummaries {
		if item.page.role == role && s.isActive(item) {
			items, summaries = append(items, item), append(summaries, &item.Summary)
		}
	}
	return items, summaries
}

func checkDuplicateEntries(s *snapshot) []Finding {
	var findings []Finding
	entries, summaries := s.listActiveItems(catalog.DayFile)
	for i, j := range match.FindDuplicates(summaries) {
		later, earlier := entries[i], entries[j]
		findings = append(findings, duplicate.newFinding(later.page.path, later.line,
			"the entry says the same as "+earlier.formatLocation(),
			fmt.Sprintf(`merge the two in the quarterly session, or run "lore close %s"`, later.ID)))
	}
	return findings
}

// checkDecisionConflicts finds the active decisions that contradict or duplicate an earlier one.
func checkDecisionConflicts(s *snapshot) []Finding {
	const remedy = "mark one of the two as superseded by the other"
	var findings []Finding
	decisions, summaries := s.listActiveItems(catalog.DecisionFile)
	texts := make([]string, len(decisions))
	for i, d := range summaries {
		texts[i] = d.Title + " " + d.GetClaim()
	}
	for i, neighbors := range match.FindNeighbours(texts, match.ConflictOverlap) {
		later := decisions[i]
		conflictsWith := func(j int) bool {
			return shareScope(decisions[j].page.path, later.page.path) &&
				(isContradiction(summaries[j].GetClaim(), summaries[i].GetClaim()) || isContradiction(decisions[j].Title, later.Title))
		}
		if index := slices.IndexFunc(neighbors, conflictsWith); index >= 0 {
			earlier := decisions[neighbors[index]]
			message := fmt.Sprintf("the decision seems to contradict %s (%s), and both are active",
				s.quoteText(earlier.Title), earlier.page.path)
			findings = append(findings, decisionConflict.newFinding(later.page.path, later.line, message, remedy))
		}
	}
	for i, j := range match.FindDuplicates(summaries) {
		if later := decisions[i]; isInBase(later.page.path) {
			findings = append(findings, duplicate.newFinding(later.page.path, later.line,
				"the decision says the same as "+decisions[j].page.path, remedy))
		}
	}
	return findings
}

// shareScope reports whether the decisions at the paths a and b apply to the same code. Two directories outside the base
// do not, because each component of a large repository has its own decisions.
func shareScope(a, b string) bool { return path.Dir(a) == path.Dir(b) || isInBase(a) || isInBase(b) }

func isContradiction(earlier, later string) bool {
	return match.CompareLexically(earlier, later).Relation == record.RelationConflict
}
