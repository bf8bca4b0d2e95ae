package check

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/markdown"
)

// An autofix resolves the fixable findings of a check.
type autofix struct {
	check checkFunc
	apply func(*fixer, []Finding)
}

// autofixes run in order, because each may cause findings for the next.
var autofixes = []autofix{
	{collectPageFindings, fixConflicts},
	{checkStrayAnnotations, fixStrayAnnotations},
	{checkIndexLines, fixIndexLines},
	{checkMonthLinks, fixMonthLinks},
}

// Fix resolves the problems that have exactly one correct fix, and reports those that remain.
func Fix(base *kb.Base) *kb.Write[Report] { return kb.NewWrite(base, kb.NeedsMemory, stageFix) }

func stageFix(ctx context.Context, tx *kb.Tx) (Report, error) {
	f, err := newFixer(ctx, tx)
	if err != nil {
		return Report{}, err
	}
	var fixed []Finding
	for _, fix := range autofixes {
		findings := slices.DeleteFunc(fix.check(f.snapshot), func(finding Finding) bool { return !finding.Fixable })
		if len(findings) > 0 {
			fix.apply(f, findings)
			f.reloadEditedFiles()
			fixed = append(fixed, findings...)
		}
	}
	tx.SetSummary(fmt.Sprintf("check --fix (%d fixed)", len(fixed)))
	return f.stageAndReport(tx, fixed)
}

// A fixer edits a snapshot in memory.
type fixer struct {
	*snapshot
	originalContent map[string][]byte         // of each edited file, by path; nil for a new file
	editedFiles     map[string]*markdown.File // not yet reloaded into the snapshot
}

func newFixer(ctx context.Context, tx *kb.Tx) (*fixer, error) {
	s, err := loadSnapshot(ctx, tx.Base, tx.Dir, tx.Now())
	return &fixer{snapshot: s, originalContent: map[string][]byte{}, editedFiles: map[string]*markdown.File{}}, err
}

// listAffectedPages returns the pages of findings, each once. The findings must be grouped by path.
func (f *fixer) listAffectedPages(findings []Finding) []*page {
	pages := make([]*page, len(findings))
	for i, finding := range findings {
		pages[i] = f.findPage(finding.Path)
	}
	return slices.Compact(pages)
}

// editFile returns a mutable copy of the file name, which is empty if the file does not exist.
func (f *fixer) editFile(name string) *markdown.File {
	if f.editedFiles[name] == nil {
		var content []byte
		if p := f.findPage(name); p != nil {
			content = p.Bytes()
		}
		if _, edited := f.originalContent[name]; !edited {
			f.originalContent[name] = content
		}
		f.editedFiles[name] = markdown.Parse(content)
	}
	return f.editedFiles[name]
}

// reloadEditedFiles parses the edited files into the snapshot.
func (f *fixer) reloadEditedFiles() {
	for name, file := range f.editedFiles {
		if index, found := f.findPageIndex(name); found {
			f.pages[index] = f.loadPage(name, file, true)
		} else {
			f.pages = slices.Insert(f.pages, index, f.loadPage(name, file, true))
		}
	}
	clear(f.editedFiles)
	f.buildGraph()
}

// stageAndReport stages the edited files in tx, and returns the report for the edited base, with fixed as its Fixed.
func (f *fixer) stageAndReport(tx *kb.Tx, fixed []Finding) (Report, error) {
	for _, name := range slices.Sorted(maps.Keys(f.originalContent)) {
		current, err := tx.Read(name)
		if err != nil {
			return Report{}, err
		}
		if !bytes.Equal(current, f.originalContent[name]) {
			return Report{}, store.NewChangedError(name)
		}
		// A secret that a person typed into a topic is reported, but must not block the fix.
		tx.SkipSecretScan(name)
		if err := tx.Write(name, f.findPage(name).Bytes()); err != nil {
			return Report{}, err
		}
	}
	report := f.buildReport(checks)
	report.Fixed = f.normalizeFindings(fixed)
	return report, nil
}
