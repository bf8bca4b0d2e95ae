package git

import "context"

// ListFileVersions returns the content of the file name in the index, and in each of the last commitCount commits
// that changed it, newest first. It omits a version that git cannot read.
func (r Repo) ListFileVersions(ctx context.Context, name string, commitCount int) [][]byte {
	revisions := []string{":0"}
	log, _ := r.Log(ctx, LogQuery{Path: name, Limit: commitCount})
	for _, commit := range log {
		revisions = append(revisions, commit.Hash)
	}
	var versions [][]byte
	for _, revision := range revisions {
		if content, err := r.ReadFileAt(ctx, revision, name); err == nil {
			versions = append(versions, content)
		}
	}
	return versions
}
