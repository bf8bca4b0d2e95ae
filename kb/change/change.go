// Package change reports what the memory says about a diff: the rules that cite its files,
// and the recorded reasons for the lines that it deletes or rewrites.
package change

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/parallel"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/internal/source/commits"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/why"
)

// A Report lists the changed files that have findings.
type Report struct {
	Files   []File `json:"files"`
	Warning string `json:"lacking"` // what was not examined or is omitted, as sentences, or ""
}

// ExcludePersonal returns the report without personal notes, for output that others will read.
func (r Report) ExcludePersonal() Report {
	shared := Report{Warning: r.Warning}
	for _, file := range r.Files {
		file.Findings = slices.DeleteFunc(slices.Clone(file.Findings), func(f Finding) bool { return f.Scope.IsPersonal() })
		if len(file.Findings) > 0 {
			shared.Files = append(shared.Files, file)
		}
	}
	return shared
}

// A File is a changed file with its findings: first the base's items, then comments, then commits.
type File struct {
	Path     string    `json:"path"` // on the new side, unless the file is deleted
	Findings []Finding `json:"answers"`
}

// A Finding is an item that applies to a changed file.
type Finding struct {
	why.Claim
	ChangedLine int    `json:"changed_line"` // the first removed line that it explains, on the old side; 0 if it applies to the file
	ChangedCode string `json:"changed_code"` // the text of that line
}

// ErrUnknownRevision reports that a revision passed to Check names no commit.
var ErrUnknownRevision = git.ErrUnknownRevision

// Uncommitted is the revision that selects the uncommitted changes.
const Uncommitted = "HEAD"

// The limits on tracing lines. Citations are matched for every file.
const (
	maxTracedFiles = 40
	traceTimeout   = 15 * time.Second
)

// Check examines the changes from the merge base of revision and HEAD to the working tree, or those in a range "A..B".
func Check(ctx context.Context, base *kb.Base, revision string) (Report, error) {
	set, err := base.Git.LoadChangeSet(ctx, revision)
	if err != nil {
		return Report{}, cmp.Or(base.Git.FindUnknownRevision(ctx, revision), err)
	} else if len(set.Files) == 0 {
		return Report{}, nil
	}
	snapshot, err := base.SnapshotWithSources(ctx, catalog.Scope{Layers: []record.Layer{commits.Definition.Layer}})
	if err != nil {
		return Report{}, err
	}
	report, files := Report{Warning: snapshot.Catalog.DescribeGaps()}, listChangedFiles(set.Files)
	var traceable []*changedFile
	for _, isDelete := range []bool{true, false} { // deleted files have priority
		for _, file := range files {
			if file.IsDelete == isDelete && len(file.removedLines) > 0 {
				traceable = append(traceable, file)
			}
		}
	}
	traceContext, cancel := context.WithTimeout(ctx, traceTimeout)
	defer cancel()
	errs := make([]error, min(len(traceable), maxTracedFiles))
	parallel.ForEach(len(errs), func(i int) { errs[i] = traceable[i].traceLines(traceContext, snapshot, set.Base) })
	switch err := cmp.Or(errs...); {
	case set.IsTruncated || len(traceable) > maxTracedFiles:
		report.Warning = "The change is large, so the lines of only some files were traced."
	case errors.Is(err, context.DeadlineExceeded):
		report.Warning = "Git timed out, so some commits may be missing."
	case err != nil:
		report.Warning = fmt.Sprintf("Some lines were not traced: %v.", err)
	}
	index, err := loadCitationIndex(ctx, snapshot, files)
	if err != nil {
		return Report{}, err
	}
	omittedCount := 0
	for _, file := range files {
		omittedCount += file.omittedCount
		if findings := append(index.findCitingItems(file), file.findings...); len(findings) > 0 {
			report.Files = append(report.Files, File{cmp.Or(file.NewName, file.OldName), findings})
		}
	}
	if omittedCount > 0 {
		omitted := plaintext.FormatCount(omittedCount, "more comment or commit is", "more comments or commits are")
		report.Warning = plaintext.JoinNonEmpty(" ", omitted+" omitted.", report.Warning)
	}
	return report, ctx.Err()
}
