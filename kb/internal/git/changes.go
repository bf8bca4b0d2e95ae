package git

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
)

// MaxScanDepth is the number of first-parent commits that a Range without a Base covers.
const MaxScanDepth = 5000

// A Range selects the commits that are reachable from Head and not from Base. Both are full hashes, and Base may be "".
type Range struct{ Base, Head string }

// scanRange runs git log with args over the commits in span, children before parents.
func (r Repo) scanRange(ctx context.Context, span Range, args ...string) (string, error) {
	base := span.Base
	if base == "" {
		base = fmt.Sprintf("%s~%d", span.Head, MaxScanDepth) // --ignore-missing drops it in a shorter history
	}
	args = slices.Concat([]string{"log", "-z", "--topo-order", "--encoding=UTF-8", "--ignore-missing"}, args)
	return r.runOffline(ctx, readTimeout, "", append(args, span.Head, "^"+base, "--")...)
}

// ResolveHead returns the full hash of HEAD, or "" if there is no commit.
func (r Repo) ResolveHead(ctx context.Context) string {
	return r.runOptional(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
}

// ListHashes returns the hashes of the commits in span, which must have a Base. It fails if either end does not exist.
func (r Repo) ListHashes(ctx context.Context, span Range) ([]string, error) {
	if !isHash(span.Head) || !isHash(span.Base) {
		return nil, fmt.Errorf("invalid range %q..%q: expected full hashes", span.Base, span.Head)
	}
	output, err := r.runOffline(ctx, readTimeout, "", "rev-list", span.Head, "^"+span.Base, "--")
	return strings.Fields(output), err
}

// A Rename is a change of a file's path. Both paths are relative to the project root.
type Rename struct{ OldPath, NewPath string }

// renameOptions make a diff print only "R<score>", the old path and the new path of each renamed file.
var renameOptions = []string{"--name-status", "--find-renames", "--diff-filter=R", "--relative"}

// ListRenames calls visit for each rename in span, newest first. In a partial clone it finds only exact renames,
// because a comparison of contents needs blobs that the clone does not have.
func (r Repo) ListRenames(ctx context.Context, span Range, visit func(commit string, rename Rename)) error {
	args := append([]string{"--format=%H"}, renameOptions...)
	if r.IsPartial(ctx) {
		args = append(args, "--find-renames=100%")
	}
	output, err := r.scanRange(ctx, span, args...)
	parseRenames(output, visit)
	return err
}

// ListStagedRenames returns the renames between HEAD and the index.
func (r Repo) ListStagedRenames(ctx context.Context) (renames []Rename) {
	args := slices.Concat([]string{"diff-index", "-z", "--cached"}, renameOptions, []string{"HEAD", "--"})
	output, _ := r.runOffline(ctx, walkTimeout, "", args...) // without a commit, nothing is renamed
	parseRenames(output, func(_ string, rename Rename) { renames = append(renames, rename) })
	return renames
}

func parseRenames(output string, visit func(commit string, rename Rename)) {
	commit := ""
	for fields := splitNUL(output); len(fields) > 0; fields = fields[1:] {
		if field := strings.TrimSpace(fields[0]); isHash(field) {
			commit = field
		} else if len(fields) >= 3 {
			visit(commit, Rename{OldPath: fields[1], NewPath: fields[2]})
			fields = fields[2:]
		}
	}
}

var (
	revertSubject = lazy.Regexp(`(?i)^(revert|reapply)\b`)
	revertedHash  = lazy.Regexp(`(?m)^This reverts commit ([0-9a-f]{40,64})\b`)
)

// ListReverts calls visit for each commit in span that "git revert" made, newest first, with the full hash that it reverts.
func (r Repo) ListReverts(ctx context.Context, span Range, visit func(commit, reverted string)) error {
	output, err := r.scanRange(ctx, span, "--format=%H %B", "--fixed-strings", "--grep=This reverts commit ")
	for _, entry := range splitNUL(output) {
		if commit, message, _ := strings.Cut(entry, " "); revertSubject().MatchString(message) {
			for _, match := range revertedHash().FindAllStringSubmatch(message, -1) {
				visit(commit, match[1])
			}
		}
	}
	return err
}

// ListChangedFiles returns, for each of the commits that exists, the files in directory that differ from its first parent.
func (r Repo) ListChangedFiles(ctx context.Context, commits []string, directory string) (map[string][]string, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	output, err := r.runOffline(ctx, readTimeout, strings.Join(commits, "\n")+"\n", "log", "-z", "--ignore-missing", "--no-walk", "--stdin",
		"--format=%H", "--encoding=UTF-8", "-m", "--first-parent", "--name-only", "--no-renames", "--relative", "--", directory)
	files, commit := map[string][]string{}, ""
	for _, field := range splitNUL(output) {
		if field = strings.TrimPrefix(field, "\n"); isHash(field) {
			commit = field
		} else {
			files[commit] = append(files[commit], field)
		}
	}
	return files, err
}

// ReadFileAt returns the content of the file name at revision. The revision ":0" is the index.
func (r Repo) ReadFileAt(ctx context.Context, revision, name string) ([]byte, error) {
	top, project := r.findTopLevel()
	content, err := top.runOffline(ctx, readTimeout, "", "cat-file", "blob", revision+":"+path.Join(project, name))
	return []byte(content), err
}

// ListMerges returns the merges that brought commit into the first-parent history of head, innermost first.
// Both arguments are full hashes.
func (r Repo) ListMerges(ctx context.Context, commit, head string) ([]string, error) {
	output, err := r.runOffline(ctx, walkTimeout, "", "rev-list", "--ancestry-path", "--parents", head, "^"+commit, "--")
	if err != nil {
		return nil, err
	}
	parents := map[string][]string{} // of each descendant of commit
	for line := range strings.Lines(output) {
		hashes := strings.Fields(line)
		parents[hashes[0]] = hashes[1:]
	}
	var merges []string
	for current := head; len(parents[current]) > 0; {
		index := slices.IndexFunc(parents[current], func(parent string) bool { return parent == commit || parents[parent] != nil })
		if index > 0 {
			merges = append(merges, current)
		}
		current = parents[current][max(index, 0)]
	}
	slices.Reverse(merges)
	return merges, nil
}
