// Package checkrules implements the rules of "lore check" that apply to assistants' instruction files.
package checkrules

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/assistant"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// List returns the rules, for kb.Options.CheckRules.
func List() []kb.CheckRule { return []kb.CheckRule{checkOutdatedBlocks, checkStaticCopies} }

func checkOutdatedBlocks(project kb.ProjectFS, _ []string) []record.Problem {
	var problems []record.Problem
	for _, block := range assistant.OutdatedBlocks(project) {
		problems = append(problems, record.Problem{
			Rule: "outdated-block", Severity: record.Warning, Path: block.Path, Line: block.Line,
			Message: "lore's block is not as this version writes it",
			Remedy:  fmt.Sprintf(`run "lore connect %s"`, strings.Join(block.ListHosts, " ")),
		})
	}
	return problems
}

// A statement is a list item or sentence as plain text, without links to its source items.
type statement struct {
	text    string
	terms   language.TermSet
	path    string
	line    int
	section string // the id of the enclosing section, in a static file
}

const (
	// minTermCount excludes lines such as "make test", which two files share without one being a copy.
	minTermCount = 3
	// minCopiedCount is the number of identical statements from which a file counts as a copy.
	minCopiedCount = 2
	// maxStatements bounds the statements per file, at several times the static layer's recommended size.
	maxStatements = 1000
)

func extractStatements(name string, lines []string) []statement {
	var statements []statement
	for _, parsed := range markdown.ParseStatements(lines) {
		parsed.Text = markdown.ReplaceLinks(parsed.Text, func(source string, link record.Link) string {
			if link.ID != "" {
				return ""
			}
			return source
		})
		text := strings.Trim(parsed.Plain(), ". ()")
		if terms := language.ExtractTerms(text); len(terms) >= minTermCount && len(statements) < maxStatements {
			statements = append(statements, statement{text: text, terms: terms, path: name, line: parsed.Start + 1})
		}
	}
	return statements
}

// checkStaticCopies finds the instruction files that contradict staticFiles, or contain an outdated copy of them.
func checkStaticCopies(project kb.ProjectFS, staticFiles []string) []record.Problem {
	var originals []statement
	visited := map[string]bool{} // by resolved path, since AGENTS.md may be a link to a static file
	for _, name := range staticFiles {
		content, _ := fs.ReadFile(project, name) // check itself reports an unreadable file
		file := markdown.Parse(content)
		sections := catalog.Parse(name, catalog.StaticFile, file)
		for _, original := range extractStatements(name, file.Lines) {
			if index := slices.IndexFunc(sections, func(section record.Item) bool { return original.line <= section.EndLine }); index >= 0 {
				original.section = sections[index].ID
			}
			originals = append(originals, original)
		}
		resolved, _ := project.Resolve(name)
		visited[resolved] = true
	}
	var problems []record.Problem
	for _, host := range assistant.ListHosts() {
		for _, file := range host.ListLoadedFiles(project).Files {
			resolved, _ := project.Resolve(file.Path)
			if !visited[resolved] && !record.IsWithin(file.Path, record.BaseDir) {
				problems = append(problems, compareStatements(originals, extractStatements(file.Path, strings.Split(file.Text, "\n")))...)
			}
			visited[resolved] = true
		}
	}
	return problems
}

// newCopyProblem reports that the statement duplicate differs from original. The location of original is appended to message.
func newCopyProblem(duplicate, original statement, message string) record.Problem {
	return record.Problem{
		Rule: "static-copy", Severity: record.Warning, Path: duplicate.path, Line: duplicate.line,
		Message: fmt.Sprintf("%s %s:%d", message, original.path, original.line),
		Remedy:  `keep the text in the static layer only; "lore connect" points assistants to it`,
	}
}

// compareStatements reports where candidates, the statements of one instruction file, diverge from originals.
func compareStatements(originals, candidates []statement) []record.Problem {
	copies := map[int]statement{} // by index in originals
	var unmatched []statement
	for _, candidate := range candidates {
		if index := slices.IndexFunc(originals, func(o statement) bool { return slices.Equal(o.terms, candidate.terms) }); index >= 0 {
			copies[index] = candidate
		} else {
			unmatched = append(unmatched, candidate)
		}
	}
	var problems []record.Problem
	isCopy := len(copies) >= minCopiedCount
	for _, candidate := range unmatched {
		for index, original := range originals {
			if _, matched := copies[index]; !matched && isDivergent(original, candidate, isCopy) {
				copies[index] = candidate
				problems = append(problems, newCopyProblem(candidate, original, "the line differs from"))
				break
			}
		}
	}
	return append(problems, findIncompleteSections(originals, copies)...)
}

func isDivergent(original, candidate statement, isCopy bool) bool {
	overlap := original.terms.ComputeJaccard(candidate.terms)
	return isCopy && overlap >= match.RepeatOverlap ||
		overlap >= match.ConflictOverlap && match.CompareLexically(original.text, candidate.text).Relation == record.RelationConflict
}

// findIncompleteSections reports each section of originals of which copies has most statements, but not all.
func findIncompleteSections(originals []statement, copies map[int]statement) []record.Problem {
	presentBySection, absentBySection := map[string][]statement{}, map[string][]statement{}
	for index, original := range originals {
		if duplicate, ok := copies[index]; ok {
			presentBySection[original.section] = append(presentBySection[original.section], duplicate)
		} else {
			absentBySection[original.section] = append(absentBySection[original.section], original)
		}
	}
	var problems []record.Problem
	for section, present := range presentBySection {
		if absent := absentBySection[section]; len(absent) > 0 && len(present) >= max(minCopiedCount, len(absent)) {
			problems = append(problems, newCopyProblem(present[0], absent[0], "this copy of a static section lacks"))
		}
	}
	return problems
}
