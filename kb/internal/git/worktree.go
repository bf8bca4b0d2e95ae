package git

import (
	"context"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// A Difference is a file in which the working tree differs from a commit.
type Difference struct {
	Path      string
	Untracked bool
}

// ListDifferences lists the project's files that were modified, added or deleted since commit, whether or not
// the change is committed, without those that git ignores. If commit is "", it lists all files.
func (r Repo) ListDifferences(ctx context.Context, commit string) ([]Difference, error) {
	var changed, untracked []string
	var group errgroup.Group
	group.Go(func() (err error) {
		if commit == "" {
			changed, err = r.listFiles(ctx)
		} else {
			changed, err = r.diffWorkingTree(ctx, commit)
		}
		return err
	})
	group.Go(func() (err error) {
		untracked, err = r.listFiles(ctx, "--others", "--exclude-standard")
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var differences []Difference
	for i, name := range slices.Concat(changed, untracked) {
		differences = append(differences, Difference{Path: name, Untracked: i >= len(changed)})
	}
	return differences, nil
}

func (r Repo) listFiles(ctx context.Context, options ...string) ([]string, error) {
	listing, err := r.Run(ctx, append([]string{"ls-files", "-z"}, options...)...)
	return splitNUL(string(listing)), err
}

// pathEscaper escapes a path for the C-style quoting that git accepts on standard input.
var pathEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)

// diffWorkingTree lists the tracked files that differ from commit. "git diff" would rewrite the index to exclude
// the files of which only the metadata changed, so those are hashed and compared here.
func (r Repo) diffWorkingTree(ctx context.Context, commit string) ([]string, error) {
	output, err := r.Run(ctx, "diff-index", "--raw", "-z", "--no-renames", "--relative", "--end-of-options", commit, "--")
	if err != nil {
		return nil, err
	}
	top, project := r.findTopLevel()
	var changed, candidates, committedHashes []string
	var input strings.Builder
	for row := range slices.Chunk(splitNUL(string(output)), 2) {
		fields, name := strings.Fields(strings.TrimPrefix(row[0], ":")), row[1] // old and new mode, old and new hash, status
		if isRegular := strings.HasPrefix(fields[1], "100"); !isRegular || fields[0] != fields[1] || !isNullHash(fields[3]) {
			changed = append(changed, name)
			continue
		}
		candidates, committedHashes = append(candidates, name), append(committedHashes, fields[2])
		input.WriteString(`"` + pathEscaper.Replace(path.Join(project, name)) + "\"\n")
	}
	if len(candidates) == 0 {
		return changed, nil
	}
	hashes, err := top.runOffline(ctx, readTimeout, input.String(), "hash-object", "--stdin-paths")
	for i, hash := range strings.Fields(hashes) {
		if hash != committedHashes[i] {
			changed = append(changed, candidates[i])
		}
	}
	slices.Sort(changed)
	return changed, err
}

// isNullHash reports whether hash is git's placeholder for content that is only in the working tree.
func isNullHash(hash string) bool { return strings.Trim(hash, "0") == "" }
