package git

import (
	"context"
	"path/filepath"
	"strings"
)

// Hooks is the location of a project's git hooks.
type Hooks struct {
	Directory string // absolute; it honours core.hooksPath, and is the same for all worktrees
	TopLevel  string // the top-level directory of the working tree, in which hooks run
	Project   string // the project's path relative to TopLevel
	Shared    bool   // Directory is outside the repository, so other repositories may use it too
}

// LocateHooks queries git for the location of the hooks.
func (r Repo) LocateHooks(ctx context.Context) (Hooks, error) {
	topLevel, project := r.findTopLevel()
	output, err := topLevel.Run(ctx, "rev-parse", "--git-path", "hooks", "--git-common-dir")
	if err != nil {
		return Hooks{}, err
	}
	parsePath := func(line string) string {
		return topLevel.makeAbsolute(filepath.FromSlash(strings.TrimRight(line, "\r\n")))
	}
	hooks, common, _ := strings.Cut(string(output), "\n")
	h, repositoryDirectory := Hooks{Directory: parsePath(hooks), TopLevel: topLevel.dir, Project: project}, parsePath(common)
	if filepath.Base(repositoryDirectory) == ".git" {
		repositoryDirectory = filepath.Dir(repositoryDirectory) // the main worktree
	}
	h.Shared = !isWithin(h.Directory, topLevel.dir) && !isWithin(h.Directory, repositoryDirectory)
	return h, nil
}

// isWithin reports whether name is in directory, after resolving the symbolic links in the existing part of both paths.
func isWithin(name, directory string) bool {
	rel, err := filepath.Rel(resolveSymlinks(directory), resolveSymlinks(name))
	return err == nil && filepath.IsLocal(rel)
}

func resolveSymlinks(name string) string {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(resolveSymlinks(parent), filepath.Base(name))
	}
	return name
}
