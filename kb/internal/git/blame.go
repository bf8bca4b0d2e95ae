package git

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// A Version identifies a file in one commit.
type Version struct {
	Commit string // the full hash, or "" for the working tree
	Path   string // relative to the top level of the repository
}

// GetWorkingVersion returns the working tree's version of the project file name.
func (r Repo) GetWorkingVersion(name string) Version {
	_, project := r.findTopLevel()
	return Version{Path: path.Join(project, name)}
}

// An Origin is the version in which a line was last changed.
type Origin struct {
	Version
	Line     int     // 1-based, in that version
	Previous Version // the file before that change; zero if it was new
}

// blameMargin is the number of context lines that are blamed with a range, because git detects moves only above a minimum length.
const blameMargin = 5

// blameArguments start every blame. blame.ignoreRevsFile may name a file that this repository lacks, which is a fatal error for git.
var blameArguments = []string{"blame", "--incremental", "-w", "--no-textconv", "--no-ignore-revs-file", "--encoding=UTF-8"}

// blameLines implements Blamer.BlameLines, with additional options for git. r must be the top level.
func (r Repo) blameLines(ctx context.Context, file Version, lineNumbers []int, options ...string) (map[int]Origin, error) {
	lineRange := fmt.Sprintf("-L%d,%d", max(1, lineNumbers[0]-blameMargin), lineNumbers[len(lineNumbers)-1]+blameMargin)
	args := slices.Concat(blameArguments, options, []string{lineRange})
	if file.Commit != "" {
		args = append(args, file.Commit)
	}
	output, err := r.runOffline(ctx, walkTimeout, "", append(args, "--", file.Path)...)
	origins := parseBlame(output)
	maps.DeleteFunc(origins, func(lineNumber int, _ Origin) bool {
		_, found := slices.BinarySearch(lineNumbers, lineNumber)
		return !found
	})
	return origins, err
}

// FindMoves returns the origin, in the parent commit, of each of lineNumbers that the commit of file moved, within a file or between
// files. A copy is not a move: the commit must also have deleted the source line. lineNumbers must be in ascending order.
func (r Repo) FindMoves(ctx context.Context, file Version, lineNumbers []int) (map[int]Origin, error) {
	topLevel, _ := r.findTopLevel()
	exclusion := "^HEAD"
	if file.Commit != "" {
		exclusion, file.Commit = "--root", file.Commit+"^!"
	}
	// With the default of 20 alphanumeric characters, one common statement would count as a moved block.
	origins, err := topLevel.blameLines(ctx, file, lineNumbers, "-M40", "-C40", exclusion)
	commit := strings.TrimSuffix(file.Commit, "^!")
	hunksBySource := map[Version][]Hunk{}
	maps.DeleteFunc(origins, func(_ int, o Origin) bool {
		if o.Commit == commit {
			return true
		}
		hunks, found := hunksBySource[o.Version]
		if !found {
			hunks, _ = r.DiffVersions(ctx, o.Version, Version{commit, o.Path}) // nil if the commit deleted the source file
			hunksBySource[o.Version] = hunks
		}
		return hunks != nil && !slices.ContainsFunc(hunks, func(h Hunk) bool { return h.OldStart <= o.Line && o.Line < h.OldStart+len(h.Old) })
	})
	return origins, err
}

// BlameFile returns the origin of each line of the project file name, by line number. It ignores whitespace changes and the commits in
// blame's ignore list, and does not detect moved lines, which is slow. On failure it returns a partial result with the error.
func (r Repo) BlameFile(ctx context.Context, name string) (map[int]Origin, error) {
	hashLength := len(r.ResolveHead(ctx))
	isAbbreviated := func(hash string) bool { return len(hash) != hashLength } // git rejects such a list
	ignoreFile, err := writeTemporaryFile(slices.DeleteFunc(r.ListBlameIgnoredRevisions(ctx), isAbbreviated))
	defer os.Remove(ignoreFile)
	if err != nil {
		return nil, err
	}
	args := slices.Concat(blameArguments, []string{"--ignore-revs-file", ignoreFile, "--", name})
	output, err := r.runOffline(ctx, readTimeout, "", args...)
	return parseBlame(output), err
}

// parseBlame parses the incremental format, in which each group starts with "HASH OLD-LINE NEW-LINE COUNT" and ends with its file
// name.
func parseBlame(output string) map[int]Origin {
	origins := map[int]Origin{}
	var origin Origin
	var lineNumber, count int
	for line := range strings.Lines(output) {
		key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		switch {
		case count == 0:
			origin = Origin{}
			if !isNullHash(key) {
				origin.Commit = key
			}
			_, _ = fmt.Sscan(value, &origin.Line, &lineNumber, &count) // a truncated line starts no group
		case key == "previous":
			commit, name, _ := strings.Cut(value, " ")
			origin.Previous = Version{commit, unquotePath(name)}
		case key == "filename":
			for origin.Path = unquotePath(value); count > 0; lineNumber, origin.Line, count = lineNumber+1, origin.Line+1, count-1 {
				origins[lineNumber] = origin
			}
		}
	}
	return origins
}

func unquotePath(name string) string {
	if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return unquoted
	}
	return name
}

// A Hunk is a range of lines that replaced another. Either range may be empty.
type Hunk struct {
	OldStart, NewStart int // 1-based
	Old, New           []string
}

// DiffVersions returns the hunks between the committed version before and the version after, ignoring whitespace.
func (r Repo) DiffVersions(ctx context.Context, before, after Version) ([]Hunk, error) {
	args := []string{"-w", "-U0", "--text"}
	if after.Commit == "" {
		args = append(args, before.Commit, "--", after.Path)
	} else {
		args = append(args, before.Commit+":"+before.Path, after.Commit+":"+after.Path, "--")
	}
	topLevel, _ := r.findTopLevel()
	ctx, cancel := context.WithTimeout(ctx, walkTimeout)
	defer cancel()
	patch, err := topLevel.readPatch(ctx, "diff", args...)
	var hunks []Hunk
	for _, file := range patch.Files {
		for _, fragment := range file.TextFragments {
			hunk := Hunk{OldStart: int(fragment.OldPosition), NewStart: int(fragment.NewPosition)}
			for _, line := range fragment.Lines { // there is no context
				if line.Op == gitdiff.OpDelete {
					hunk.Old = append(hunk.Old, line.Line)
				} else {
					hunk.New = append(hunk.New, line.Line)
				}
			}
			hunks = append(hunks, hunk)
		}
	}
	return hunks, err
}

// ListBlameIgnoredRevisions returns the hashes, possibly abbreviated, in .git-blame-ignore-revs and in the files of
// blame.ignoreRevsFile.
func (r Repo) ListBlameIgnoredRevisions(ctx context.Context) (hashes []string) {
	topLevel, _ := r.findTopLevel()
	configured := topLevel.runOptional(ctx, "config", "--type=path", "--get-all", "blame.ignoreRevsFile")
	for _, name := range append(strings.Split(configured, "\n"), ".git-blame-ignore-revs") {
		name = topLevel.makeAbsolute(name)
		if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
			continue
		}
		data, _ := os.ReadFile(name) // an unreadable file counts as empty
		for line := range strings.Lines(string(data)) {
			if hash, _, _ := strings.Cut(line, "#"); strings.TrimSpace(hash) != "" {
				hashes = append(hashes, strings.ToLower(strings.TrimSpace(hash)))
			}
		}
	}
	return hashes
}

// IsTracked reports whether the file name is in git's index.
func (r Repo) IsTracked(ctx context.Context, name string) bool {
	return r.runOptional(ctx, "ls-files", "--", name) != ""
}

// FindFilesBySuffix lists the tracked files whose path ends in "/" followed by name.
func (r Repo) FindFilesBySuffix(ctx context.Context, name string) (files []string) {
	for file := range strings.SplitSeq(r.runOptional(ctx, "ls-files", "-z"), "\x00") {
		if strings.HasSuffix(file, "/"+name) {
			files = append(files, file)
		}
	}
	return files
}
