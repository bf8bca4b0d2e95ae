package git

import (
	"cmp"
	"context"
	"path/filepath"
)

// GetSubdirectory returns the project's path relative to the top level, or "." outside a repository.
func (r Repo) GetSubdirectory() string {
	if top, project := r.findTopLevel(); IsTopLevel(top.dir) {
		return project
	}
	return "."
}

// GetCommonDirectory returns the git directory that all working trees of the repository share. It starts no process.
func (r Repo) GetCommonDirectory() string {
	return NewRepo(r.GetGitPath(".")).makeAbsolute(filepath.Clean(cmp.Or(r.readGitFile("commondir"), ".")))
}

// FindRootCommit returns the first commit on the first-parent history of revision, or "". It walks that whole history.
func (r Repo) FindRootCommit(ctx context.Context, revision string) string {
	return r.runOptional(ctx, "--no-replace-objects", "rev-list", "--first-parent", "--max-parents=0", "--end-of-options", revision, "--")
}

// GetOriginURL returns the URL of the remote origin as it is configured, or "".
func (r Repo) GetOriginURL(ctx context.Context) string {
	return r.runOptional(ctx, "config", "--local", "--get", "remote.origin.url")
}
