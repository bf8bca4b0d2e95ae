package check

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/record"
)

// monthDiff is the difference between the links in INDEX.md and the existing month indexes.
type monthDiff struct {
	unlisted             []*pageSummary
	dangling, duplicated []daylog.MonthLine
}

// diffMonths counts a line as dangling or duplicate only if it has the format that lore writes. A line that a user has edited is
// kept, and checked as an ordinary link.
func (s *snapshot) diffMonths() monthDiff {
	var diff monthDiff
	rootIndex, indexes, listed := s.findRootIndex(), s.findMonthIndexes(), map[string]bool{}
	for _, line := range daylog.ParseMonths(rootIndex.File) {
		switch {
		case !isPlainMonthLine(rootIndex, line):
		case listed[line.Month]:
			diff.duplicated = append(diff.duplicated, line)
		case indexes[line.Month] == nil && !s.isSkipped(line.Month):
			diff.dangling = append(diff.dangling, line)
		}
		listed[line.Month] = true
	}
	for _, month := range slices.Sorted(maps.Keys(indexes)) {
		if !listed[month] && path.Dir(indexes[month].path) == record.LogDir && !s.isSkipped(record.GetStem(rootIndex.path)) {
			diff.unlisted = append(diff.unlisted, indexes[month])
		}
	}
	return diff
}

func isPlainMonthLine(p *page, line daylog.MonthLine) bool {
	return strings.TrimSpace(p.Lines[line.Index]) == fmt.Sprintf("- [%s](%s.md)", line.Month, line.Month)
}

func checkMonthLinks(s *snapshot) []Finding {
	var findings []Finding
	diff, rootIndex := s.diffMonths(), s.findRootIndex().path
	for _, f := range diff.unlisted {
		findings = append(findings, indexMonth.newFixableFinding(f.path, 1, "INDEX.md does not link to this month"))
	}
	for _, line := range diff.dangling {
		findings = append(findings, indexMonth.newFixableFinding(rootIndex, line.Index+1, fmt.Sprintf("%s has no index", line.Month)))
	}
	for _, line := range diff.duplicated { // a merge of two branches can cause this
		findings = append(findings, indexMonth.asWarning().newFixableFinding(rootIndex, line.Index+1, line.Month+" is listed twice"))
	}
	return findings
}

func fixMonthLinks(r *fixer, _ []Finding) {
	diff, rootIndex := r.diffMonths(), r.findRootIndex().path
	extraLines := slices.Concat(diff.dangling, diff.duplicated)
	slices.SortFunc(extraLines, func(a, b daylog.MonthLine) int { return b.Index - a.Index })
	for _, line := range extraLines {
		r.editFile(rootIndex).Splice(line.Index, line.Index+1)
	}
	for _, f := range diff.unlisted {
		daylog.AddMonth(r.editFile(rootIndex), daylog.ParseFileMonth(f.path))
	}
}
