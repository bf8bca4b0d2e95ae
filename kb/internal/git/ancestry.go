package git

import (
	"context"
	"os"
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
)

// A Tip identifies the history of HEAD: two equal tips have the same commits.
type Tip struct {
	Head    string // the full hash, or "" where there is no commit
	Shallow string // the boundary commits of a shallow clone, one on each line
}

// IsShallowBoundary reports whether hash is a boundary commit of a shallow clone, which appears to add every file.
func (t Tip) IsShallowBoundary(hash string) bool {
	return hash != "" && strings.Contains(t.Shallow, hash)
}

// Tip returns the head and the shallow boundary without walking the history. It fails only if git rejects the repository.
func (r Repo) Tip(ctx context.Context) (Tip, error) {
	out, err := r.runOffline(ctx, readTimeout, "", "rev-parse", "--git-path", "shallow", "--verify", "--quiet", "HEAD")
	const fatal = 128 // without a commit, the exit code is 1
	if hasExitCode(err, fatal) {
		return Tip{}, err
	} else if err != nil {
		return Tip{}, nil //nolint:nilerr // git and commits are optional
	}
	file, head, _ := strings.Cut(strings.TrimSpace(out), "\n")
	cuts, _ := os.ReadFile(r.makeAbsolute(file)) // a whole clone has no such file
	return Tip{Head: head, Shallow: string(cuts)}, nil
}

var headRevision = lazy.Regexp(`^HEAD([~^][0-9]*)*$`)

// ResolveHeadRevision returns the full hash of a revision such as HEAD, HEAD~2 or HEAD^, or "" if there is no such commit.
// Text of any other form gives "" and never reaches git.
func (r Repo) ResolveHeadRevision(ctx context.Context, revision string) string {
	if !headRevision().MatchString(revision) {
		return ""
	}
	hash, _ := r.runOffline(ctx, walkTimeout, "", "rev-parse", "--verify", "--quiet", revision)
	return strings.TrimSpace(hash)
}

// ListAncestors lists the hashes that head reaches and since does not, oldest first and a line each. since may be "".
func (r Repo) ListAncestors(ctx context.Context, head, since string) (string, error) {
	args := []string{"rev-list", "--reverse", head}
	if since != "" {
		args = append(args, "^"+since)
	}
	return r.runOffline(ctx, wholeHistoryTimeout, "", append(args, "--")...)
}

// ListFilesChangedBy lists the project's files that a commit changed. A merge is compared with its first parent.
// It fails in a clone without the commit's trees.
func (r Repo) ListFilesChangedBy(ctx context.Context, c Commit) ([]string, error) {
	args := []string{"diff-tree", "-r", "-z", "--root", "--name-only", "--no-commit-id", "--no-renames", "--relative"}
	if c.Merge {
		args = append(args, c.Hash+"^")
	}
	out, err := r.runOffline(ctx, walkTimeout, "", append(args, c.Hash, "--")...)
	if err != nil {
		return nil, err
	}
	return splitNUL(out), nil
}

// IsPartial reports whether the repository is a partial clone, which fetches objects on demand.
func (r Repo) IsPartial(ctx context.Context) bool {
	return r.runOptional(ctx, "config", "--get-regexp", `^(remote\..*\.partialclonefilter|extensions\.partialclone)$`) != ""
}

// ListOverlays returns what changes how git shows commits without changing their hashes: the replace refs,
// as text that differs whenever they do, and the hash of each commit's note by the hash of the commit.
func (r Repo) ListOverlays(ctx context.Context) (replacements string, notes map[string]string) {
	refs, _ := r.runOffline(ctx, readTimeout, "", "for-each-ref", "--format=%(refname) %(objectname)", "refs/replace", "refs/notes")
	if start := strings.Index(refs, "refs/replace/"); start >= 0 { // refs are sorted, so these come last
		replacements = refs[start:]
	}
	notes = map[string]string{}
	if len(replacements) < len(refs) {
		listing, _ := r.runOffline(ctx, readTimeout, "", "notes", "list")
		for line := range strings.Lines(listing) {
			note, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
			notes[commit] = note
		}
	}
	return replacements, notes
}
