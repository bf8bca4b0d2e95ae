package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// maxPatchBytes limits the output that is read from one diff command.
const maxPatchBytes = 4 << 20

// A Patch is a parsed diff. Its paths are relative to the project root, and it omits files outside the project.
// A file larger than core.bigFileThreshold in configOverrides is reported as binary.
type Patch struct {
	Files       []*gitdiff.File
	IsTruncated bool // the diff exceeds maxPatchBytes, so its last files are missing
}

// patchOptions make the output independent of the user's diff settings.
var patchOptions = []string{
	"--patch", "--relative", "--find-renames", "--no-ext-diff", "--no-textconv", "--submodule=short", "--inter-hunk-context=0",
	"--src-prefix=a/", "--dst-prefix=b/",
}

// DiffCommit returns the changes of the commit with the full hash, relative to its first parent, with three lines of context.
func (r Repo) DiffCommit(ctx context.Context, hash string) (Patch, error) {
	if !isHash(hash) {
		return Patch{}, fmt.Errorf("invalid commit %q: expected a full hash", hash)
	}
	return r.readPatch(ctx, "log", "-1", "--format=", "--no-notes", "-m", "--first-parent", "-U3", hash, "--")
}

// DiffRevisions returns the changes that "git diff" reports for revisions, without context lines. A single commit is compared with
// the tracked files of the working tree.
func (r Repo) DiffRevisions(ctx context.Context, revisions ...string) (Patch, error) {
	return r.readPatch(ctx, "diff", slices.Concat([]string{"-U0", "--end-of-options"}, revisions, []string{"--"})...)
}

// readPatch runs command, which must accept diff options, and parses its output.
func (r Repo) readPatch(ctx context.Context, command string, args ...string) (Patch, error) {
	var output patchBuffer
	err := r.streamOffline(ctx, readTimeout, "", &output, slices.Concat([]string{command}, patchOptions, args)...)
	if err != nil && !output.isFull {
		return Patch{}, err
	}
	files, _, err := gitdiff.Parse(&output.data)
	if err != nil && !output.isFull { // truncated output ends with an incomplete file, which Parse omits
		return Patch{}, fmt.Errorf("cannot parse the output of git %s: %w", command, err)
	}
	return Patch{Files: files, IsTruncated: output.isFull}, nil
}

// A patchBuffer is a writer that fails after maxPatchBytes, which terminates the writing process.
type patchBuffer struct {
	data   bytes.Buffer
	isFull bool
}

func (b *patchBuffer) Write(p []byte) (int, error) {
	if b.isFull = b.data.Len() > maxPatchBytes; b.isFull {
		return 0, errors.New("the diff is too large")
	}
	return b.data.Write(p)
}
