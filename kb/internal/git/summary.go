package git

import (
	"context"
	"strings"
	"sync"
)

// A Summary is the status of a working tree.
type Summary struct {
	Branch  string
	Changed []string // the files that differ from HEAD; an untracked directory counts as one
	Commits []string // "HASH SUBJECT", newest first
}

// Summarize returns a Summary with at most commitCount commits. Outside a repository it is empty.
func (r Repo) Summarize(ctx context.Context, commitCount int) Summary {
	var s Summary
	var group sync.WaitGroup
	group.Go(func() { s.Branch = r.GetBranch(ctx) })
	group.Go(func() {
		log, _ := r.Log(ctx, LogQuery{Limit: commitCount}) // a failure leaves the list empty
		for _, c := range log {
			s.Commits = append(s.Commits, c.Short+" "+c.Subject)
		}
	})
	// Unlike --porcelain, --short prints paths relative to the project root, which may be below the top level.
	status, _ := r.Run(ctx, "status", "--short", "--no-branch", "--no-renames", "--", ".")
	for line := range strings.Lines(string(status)) {
		s.Changed = append(s.Changed, unquotePath(strings.TrimSpace(line[min(len(line), len("XY ")):])))
	}
	group.Wait()
	return s
}
