package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/record"
)

// checkSharedNumbers finds records of one series that have the same number, as after a merge of two branches.
func checkSharedNumbers(s *snapshot) []Finding {
	var findings []Finding
	firstPathByNumber := map[[2]string]string{}
	for p, item := range s.iterateItems(catalog.DecisionFile) {
		key := [2]string{decision.ComputeNamingKey(p.path), item.Number}
		if first, exists := firstPathByNumber[key]; exists && item.Number != "" {
			findings = append(findings, sharedNumber.newFinding(p.path, item.Line, fmt.Sprintf("%s has the number %s too", first, item.Number),
				"give one of them the next free number"))
		} else {
			firstPathByNumber[key] = p.path
		}
	}
	return findings
}

// checkAmbiguousStatuses finds the supersession statements that lore ignores because they are ambiguous or circular.
func checkAmbiguousStatuses(s *snapshot) []Finding {
	var findings []Finding
	for p, item := range s.iterateItems(catalog.DecisionFile) {
		for _, ambiguity := range decision.FindAmbiguities(p.path, p.File) {
			findings = append(findings, unclearStatus.newFinding(p.path, ambiguity.Line,
				s.quoteText(ambiguity.Text)+" "+ambiguity.Reason, ambiguity.Remedy))
		}
		for _, claim := range record.ListClaims(*item) {
			switch targetIDs := s.graph.LookUpReference(claim.Other); {
			case len(targetIDs) > 1:
				findings = append(findings, unclearStatus.newFinding(p.path, item.Line,
					fmt.Sprintf("a replacement that it names could mean %s, so it is not followed", s.formatFileNames(targetIDs)),
					"link to the file that is meant"))
			case claim.Replaces && s.graph.IsCyclic(claim):
				findings = append(findings, unclearStatus.newFinding(p.path, item.Line,
					fmt.Sprintf("it and %s each supersede the other, so both stay active", s.formatFileNames(targetIDs)),
					"remove the statement that is wrong"))
			}
		}
	}
	return findings
}

func (s *snapshot) formatFileNames(ids []string) string {
	var names []string
	for _, id := range ids {
		if item := s.findItem(id); item != nil {
			names = append(names, strings.TrimPrefix(item.Path, decision.ResolveDirectory(item.Path)+"/"))
		}
	}
	return strings.Join(names, " or ")
}

func checkUnfilledRecords(s *snapshot) []Finding {
	var findings []Finding
	for _, name := range s.records.Unfilled {
		findings = append(findings, unfilledRecord.newFinding(name, 1,
			"it has only the template's words, so it is not read as a decision", "fill it in, or delete it"))
	}
	return findings
}

// checkDecisionDirectories finds invalid paths in decision_folders, which would otherwise hide records silently.
func checkDecisionDirectories(s *snapshot) []Finding {
	var findings []Finding
	for _, directory := range s.records.ConfiguredDirectories {
		if info, err := s.base.Dir.Stat(directory); (err != nil || !info.IsDir()) && !record.IsWithin(directory, record.BaseDir) {
			findings = append(findings, invalidConfig.newFinding(record.ConfigFile, 1,
				fmt.Sprintf("decision_folders names %s, which is no directory", s.quoteText(directory)),
				"give its path from the project root"))
		} else if slices.Contains(s.records.Private, directory) {
			findings = append(findings, invalidConfig.newFinding(record.ConfigFile, 1,
				fmt.Sprintf("decision_folders names %s, which is not read, because git ignores it or cannot tell", s.quoteText(directory)),
				"add its records to git, or take it out of the setting"))
		}
	}
	return findings
}

func (s *snapshot) countRecordsByDirectory() []record.DirectoryCount {
	var paths []string
	for p := range s.iterateItems(catalog.DecisionFile) {
		paths = append(paths, p.path)
	}
	return s.records.CountByDirectory(paths)
}
