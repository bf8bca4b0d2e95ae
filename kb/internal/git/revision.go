package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
)

// ErrUnknownRevision reports that a revision names no commit.
var ErrUnknownRevision = errors.New("unknown revision")

// FindUnknownRevision returns ErrUnknownRevision if revision, or one end of a range "A..B", names no commit. It ignores other errors.
func (r Repo) FindUnknownRevision(ctx context.Context, revision string) error {
	for name := range strings.SplitSeq(strings.Replace(revision, "...", "..", 1), "..") {
		name = cmp.Or(name, "HEAD")
		if _, err := r.Run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}"); hasExitCode(err, 1) {
			return fmt.Errorf("%w %q", ErrUnknownRevision, name)
		}
	}
	return nil
}
