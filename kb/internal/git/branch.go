package git

import (
	"cmp"
	"context"
	"os"
	"strings"
)

// GetBranch returns the current branch, or "". During a rebase or a bisection, it returns the branch on which that started.
//
// It reads the git directory directly, which starts no process and works where git rejects the repository for its owner.
func (r Repo) GetBranch(ctx context.Context) string {
	if branch, attached := r.readHead(ctx); attached {
		return branch
	}
	rebased := cmp.Or(r.readGitFile("rebase-merge/head-name"), r.readGitFile("rebase-apply/head-name"))
	if branch, ok := strings.CutPrefix(rebased, branchPrefix); ok {
		return branch
	}
	if start := r.readGitFile("BISECT_START"); !isHash(start) {
		return start
	}
	return ""
}

// GetHeadName returns the branch of HEAD, or its hash if it is detached, or "" outside a repository.
func (r Repo) GetHeadName(ctx context.Context) string {
	name, _ := r.readHead(ctx)
	return name
}

const branchPrefix = "refs/heads/"

func (r Repo) readHead(ctx context.Context) (name string, attached bool) {
	name, attached = strings.CutPrefix(r.readGitFile("HEAD"), "ref: "+branchPrefix)
	if attached && name != ".invalid" || isHash(name) {
		return name, attached
	}
	// The repository uses the reftable backend, or HEAD has an unknown format.
	if name, attached = strings.CutPrefix(r.runOptional(ctx, "symbolic-ref", "--quiet", "HEAD"), branchPrefix); attached {
		return name, true
	}
	return r.GetShortHead(ctx), false
}

func isHash(text string) bool {
	const sha1HexLength = 40
	return len(text) >= sha1HexLength && strings.Trim(text, "0123456789abcdef") == ""
}

// readGitFile returns the trimmed content of the file name in the git directory, or "".
func (r Repo) readGitFile(name string) string {
	text, _ := os.ReadFile(r.GetGitPath(name))
	return strings.TrimSpace(string(text))
}
