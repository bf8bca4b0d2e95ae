package git

import (
	"context"
	"slices"
	"strings"
)

// ListBranchChanges returns the files that the commits since the merge base with the default branch change, newest first.
// On the default branch, those are the commits that are not pushed. It returns nil if there is no default branch.
//
// The default branch is the HEAD of a remote, or a branch named main or master.
func (r Repo) ListBranchChanges(ctx context.Context) []string {
	localRefs := []string{branchPrefix + "main", branchPrefix + "master"}
	if slices.Contains(localRefs, branchPrefix+r.GetBranch(ctx)) {
		localRefs = nil
	}
	args := []string{"for-each-ref", "--format=^%(objectname)", "refs/remotes/*/HEAD", "refs/remotes/*/main", "refs/remotes/*/master"}
	exclusions := strings.Fields(r.runOptional(ctx, append(args, localRefs...)...))
	if len(exclusions) == 0 {
		return nil
	}
	args = []string{"log", "-z", "--format=", "--name-only", "--no-renames", "--no-merges", "--relative", "--max-count=100", "HEAD"}
	output, _ := r.runOffline(ctx, walkTimeout, "", slices.Concat(args, exclusions, []string{"--"})...) // fails without a commit
	return splitNUL(output)
}
