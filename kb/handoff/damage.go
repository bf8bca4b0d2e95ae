package handoff

import (
	"slices"
	"strings"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// maxDamageWarnings limits the warnings in the notice.
const maxDamageWarnings = 3

// formatDamageNotice returns warnings for the briefing's source files that have a merge conflict or an invalid encoding.
func (d *draft) formatDamageNotice(f frame) string {
	files := append(d.listStaticFiles(), d.state.Path) // also checked if the recipient preloads them
	for _, c := range d.listCandidates() {
		if c.level != levelOmitted && c.section != personal && !slices.Contains(files, c.path) {
			files = append(files, c.path)
		}
	}
	var problems []record.Problem
	for _, name := range files {
		problems = append(problems, d.findFileProblems(name)...)
	}
	if len(problems) > 0 && f == bareFrame {
		return "WARNING: " + problems[0].Path + " is damaged (`lore check`).\n"
	}
	var text strings.Builder
	for _, p := range problems[:min(len(problems), maxDamageWarnings)] {
		text.WriteString("WARNING: " + p.Error() + ".\n")
	}
	if len(problems) > maxDamageWarnings {
		text.WriteString("WARNING: more files are damaged (`lore check`).\n")
	}
	return text.String()
}

// findFileProblems checks the file name for conflict markers and an invalid encoding. The result is memoized.
func (d *draft) findFileProblems(name string) []record.Problem {
	problems, isCached := d.problemsByFile[name]
	if isCached || name == "" {
		return problems
	}
	data, _ := d.base.Dir.ReadFile(name) // an unreadable file adds no text to the briefing
	f := markdown.Parse(data)
	conflicts := markdown.FindConflicts(f.Lines, markdown.Scan(f.Lines).Blocks)
	if catalog.ClassifyFile(name, nil) == catalog.DayFile { // an entry may quote a conflict
		conflicts = slices.DeleteFunc(conflicts, func(c markdown.Conflict) bool { return c.Quoted })
	}
	if len(conflicts) > 0 {
		problems = append(problems, record.Problem{
			Rule: "conflict-marker", Path: name, Line: conflicts[0].Markers[0] + 1,
			Message: "a merge conflict is unresolved, so the file holds both sides", Remedy: "resolve it before relying on either",
		})
	}
	if problem, found := catalog.CheckEncoding(name, f); found {
		problems = append(problems, problem)
	}
	for _, p := range problems {
		d.addWarning(p.Rule, p.Path, p.Line, p.Message, p.Remedy)
	}
	d.problemsByFile[name] = problems
	return problems
}
