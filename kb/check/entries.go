package check

import (
	"fmt"
	"strings"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

const headingRemedy = `give it a heading such as "## 14:37 | Topic"`

func checkEntryHeadings(_ *snapshot, p *page) []Finding {
	var findings []Finding
	for i := range p.Items {
		entry := &p.Items[i]
		var missingParts []string
		if entry.Time == "" {
			missingParts = append(missingParts, "no time")
		}
		if markdown.IsBlank(entry.Title) {
			missingParts = append(missingParts, "no topic")
		}
		if len(missingParts) > 0 && p.isDay() {
			message := "the entry has " + strings.Join(missingParts, " and ")
			findings = append(findings, entryHeading.newFinding(p.path, entry.Line, message, headingRemedy))
		}
	}
	return findings
}

func checkFutureDates(s *snapshot, p *page) []Finding {
	if len(p.Items) == 0 || p.role != catalog.DayFile && p.role != catalog.DecisionFile || p.Items[0].Date <= s.today {
		return nil
	}
	return []Finding{futureDate.newFinding(p.path, p.Items[0].Line, p.Items[0].Date+" is in the future",
		"correct the date, the machine's clock, or the timezone in lore.toml")}
}

// checkDecisionStructure checks the length and sections of the records in the base. External records follow their own conventions.
func checkDecisionStructure(s *snapshot) []Finding {
	var findings []Finding
	recommendedLines := s.config.Limits.DecisionLines
	for f, item := range s.iterateItems(catalog.DecisionFile) {
		if f.isExternal() || !item.IsActive() {
			continue
		}
		if maxLines := recommendedLines + recommendedLines/2; item.EndLine > maxLines {
			findings = append(findings, decisionSize.newFinding(f.path, item.Line,
				fmt.Sprintf("the record has %d lines; the guide is %d", item.EndLine, recommendedLines),
				"keep the choice and its reasons, and link to the rest"))
		}
		if missingParts := listMissingSections(item); len(missingParts) > 0 && !isImported(item) {
			findings = append(findings, decisionParts.newFinding(f.path, item.Line, "the record has no "+strings.Join(missingParts, " and no "),
				"add a heading for each, with a line or two beneath it"))
		}
	}
	return findings
}

// listMissingSections returns the names of the required sections that item lacks: its rationale and its conclusion.
func listMissingSections(item *record.Item) []string {
	var missingParts []string
	if item.Fields.Background == "" && len(item.Options) == 0 {
		missingParts = append(missingParts, "background or rejected option")
	}
	if item.Fields.Conclusion == "" {
		missingParts = append(missingParts, "conclusion")
	}
	return missingParts
}
