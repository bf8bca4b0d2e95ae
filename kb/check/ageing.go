package check

import (
	"context"
	"fmt"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/ageing"
	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/record"
)

func (s *snapshot) checkCitedFiles(p *page, tree *ageing.Tree) []Finding {
	var findings []Finding
	for _, item := range p.Items {
		if len(s.graph.ListSuccessors(item)) > 0 {
			continue
		}
		for _, citation := range tree.ListMissingFiles(item) {
			findings = append(findings, missingFile.newFinding(p.path, item.Line, fmt.Sprintf("the cited file %s is gone", s.quoteText(citation)),
				fmt.Sprintf(`if the entry went with it, run "lore close %s"`, item.ID)))
		}
		if tree.IsGuardMissing(item) {
			findings = append(findings, missingGuard.newFinding(p.path, item.Line,
				fmt.Sprintf("the guard test %s is gone", s.quoteText(item.Fields.Guard)),
				fmt.Sprintf(`restore it, or name another with "lore close %s --guard PATH:TEST"`, item.ID)))
		}
	}
	return findings
}

func (s *snapshot) checkDeadlines(p *page) []Finding {
	var findings []Finding
	for _, item := range p.Items {
		if item.Status != record.StatusOpen || len(s.graph.ListSuccessors(item)) > 0 {
			continue
		}
		if deadline := decision.FindDate(item.Fields.Until); deadline != "" && deadline < s.today {
			findings = append(findings, overdue.newFinding(p.path, item.Line,
				fmt.Sprintf("the %s %s was to end by %s", item.Kind, s.quoteText(item.Title), deadline),
				fmt.Sprintf(`run "lore close %s" if it has, or supersede it with a new date`, item.ID)))
		}
	}
	return findings
}

func checkStalePromotions(s *snapshot) []Finding {
	var sections []record.Item
	for _, section := range s.iterateItems(catalog.StaticFile) {
		sections = append(sections, *section)
	}
	var findings []Finding
	findItem := func(_ context.Context, id string) (record.Item, error) {
		if item := s.findItem(id); item != nil {
			return s.graph.ResolveRelations(*item), nil
		}
		return record.Item{}, catalog.ErrNotFound
	}
	stale, _ := ageing.FindStaleLines(context.Background(), sections, findItem) // it ignores ErrNotFound, the only error of findItem
	for _, line := range stale {
		message := fmt.Sprintf("the line's source, %s, has since been %s", formatLocation(line.Source.Path, line.Source.Line), line.Cause)
		findings = append(findings, stalePromotion.newFinding(line.Path, line.Line.Line,
			message, "promote what holds now in its place, or delete the line"))
	}
	return findings
}
