// Package check validates a base, and fixes the problems that have exactly one correct fix.
//
// The base is loaded once into a snapshot, from the working tree or from git's index, and each rule is a function of that
// snapshot. Text that lore itself writes never causes an error, whatever its input.
package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/parallel"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/record"
)

// Options select the version to check. The zero value selects the working tree.
type Options struct {
	Staged  bool   // check the files as they are in git's index
	Against string // also report log text of this git revision that has been deleted or rewritten
}

// A Finding is a problem, with a flag for whether Fix resolves it.
type Finding struct {
	record.Problem
	Fixable bool `json:"fixable"`
}

// A Report is the result of a check. Its lists are sorted by path and line.
type Report struct {
	Problems []Finding `json:"problems"`
	Fixed    []Finding `json:"fixed"` // with their locations before the fix
	Files    int       `json:"files"` // the number of files checked

	Records []record.DirectoryCount `json:"records"` // the directories of decision records outside the base
}

// CountFindings returns the number of errors, of warnings, and of fixable findings of either severity.
func (r Report) CountFindings() (errors, warnings, fixable int) {
	for _, f := range r.Problems {
		if f.Severity == record.Error {
			errors++
		}
		if f.Fixable {
			fixable++
		}
	}
	return errors, len(r.Problems) - errors, fixable
}

// FormatSummary returns the counts on one line, as in "2 errors, 1 warning (1 fixable)".
func (r Report) FormatSummary() string {
	errorCount, warningCount, fixable := r.CountFindings()
	counts := plaintext.FormatCount(errorCount, "error", "errors") + ", " + plaintext.FormatCount(warningCount, "warning", "warnings")
	switch {
	case len(r.Problems) == 0:
		return "No problems in " + plaintext.FormatCount(r.Files, "file", "files")
	case fixable == 0:
		return counts
	}
	return fmt.Sprintf("%s (%d fixable)", counts, fixable)
}

// Run checks the version of base that options selects, and returns its problems.
func Run(ctx context.Context, base *kb.Base, options Options) (Report, error) {
	if err := base.Recover(ctx); err != nil {
		return Report{}, err
	}
	var fsys kb.ProjectFS = base.Dir
	if options.Staged {
		staged, err := base.Git.OpenIndexTree(ctx)
		if err != nil {
			return Report{}, fmt.Errorf("cannot check what is staged: %w", err)
		}
		defer staged.Close()
		fsys = staged
	}
	activeChecks := checks
	if options.Against != "" {
		earlier, err := base.Git.OpenRevisionTree(ctx, options.Against)
		if err != nil {
			return Report{}, fmt.Errorf("cannot compare: %w", err)
		}
		defer earlier.Close()
		activeChecks = append([]checkFunc{baseline{earlier, options.Against}.checkRewrites}, checks...)
	}
	s, err := loadSnapshot(ctx, base, fsys, base.Now())
	if err != nil {
		return Report{}, err
	}
	return s.buildReport(activeChecks), ctx.Err()
}

func (s *snapshot) buildReport(checks []checkFunc) Report {
	findings := make([][]Finding, len(checks))
	parallel.ForEach(len(checks), func(i int) { findings[i] = checks[i](s) })
	return Report{Problems: s.normalizeFindings(slices.Concat(findings...)), Files: len(s.pages), Records: s.countRecordsByDirectory()}
}

// normalizeFindings sorts and deduplicates findings, and redacts any secret in their text.
func (s *snapshot) normalizeFindings(findings []Finding) []Finding {
	for i := range findings {
		if s.records.WasFound(findings[i].Path) { // an auto-discovered record must not block a commit
			findings[i].Severity = record.Warning
		}
		findings[i].Message, findings[i].Remedy = s.redactor.Replace(findings[i].Message), s.redactor.Replace(findings[i].Remedy)
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(findings)
}
