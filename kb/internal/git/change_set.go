package git

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// A ChangeSet is a change that may not have landed yet. Its Files are complete even if IsTruncated, but only some have fragments.
type ChangeSet struct {
	Patch
	Base string // the full hash of the old side; "" before the first commit
}

// LoadChangeSet returns the changes from the merge base of revision and HEAD to the working tree, including untracked files.
// For a range "A..B" or "A...B" it returns those from the merge base of A and B to B.
func (r Repo) LoadChangeSet(ctx context.Context, revision string) (set ChangeSet, err error) {
	if revision == "HEAD" && r.ResolveHead(ctx) == "" {
		err = set.appendListedFiles(ctx, r, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
		return set, err
	}
	start, end, isRange := strings.Cut(strings.Replace(revision, "...", "..", 1), "..")
	start, end = cmp.Or(start, "HEAD"), cmp.Or(end, "HEAD")
	output, err := r.Run(ctx, "merge-base", "--end-of-options", start, end)
	if hasExitCode(err, 1) {
		return set, fmt.Errorf(`%s and %s have no common commit; in a shallow clone, run "git fetch --unshallow"`, start, end)
	} else if err != nil {
		return set, err
	}
	set.Base = strings.TrimSpace(string(output))
	revisions := []string{set.Base}
	if isRange {
		revisions = append(revisions, end)
	}
	set.Patch, err = r.DiffRevisions(ctx, revisions...)
	if err == nil && set.IsTruncated {
		args := []string{"diff", "-z", "--name-only", "--no-renames", "--relative", "--end-of-options"}
		err = set.appendListedFiles(ctx, r, slices.Concat(args, revisions, []string{"--"})...)
	}
	if err == nil && !isRange {
		err = set.appendListedFiles(ctx, r, "ls-files", "-z", "--others", "--exclude-standard")
	}
	return set, err
}

// appendListedFiles runs git with args, and appends those of the listed paths that s does not have.
func (s *ChangeSet) appendListedFiles(ctx context.Context, repo Repo, args ...string) error {
	isPresent := map[string]bool{}
	for _, file := range s.Files {
		isPresent[file.OldName], isPresent[file.NewName] = true, true
	}
	output, err := repo.Run(ctx, args...)
	for _, name := range splitNUL(string(output)) {
		if !isPresent[name] {
			s.Files = append(s.Files, &gitdiff.File{NewName: name})
		}
	}
	return err
}
