package githistory

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"sync"

	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/store"
)

const renameCacheName = "cache/renames.json"

// A Locator finds the current path of a cited file or directory. It queries git at most once, and only
// if a path is missing from the working tree, so it must not outlive one operation. It is safe for concurrent use.
type Locator struct {
	dir               *store.Dir
	loadNotCheckedOut func() func(name string) bool
	loadRenames       func() map[string][]string
}

// NewLocator returns a Locator for the project in dir. Its git commands use ctx.
func NewLocator(ctx context.Context, dir *store.Dir) *Locator {
	return &Locator{
		dir:               dir,
		loadNotCheckedOut: sync.OnceValue(func() func(string) bool { return git.NewRepo(dir.Root()).ListNotCheckedOut(ctx) }),
		loadRenames:       sync.OnceValue(func() map[string][]string { return buildRenameMap(ctx, dir) }),
	}
}

// Locate returns name if it exists, even if it is not checked out, and otherwise the path to which it was renamed.
// If there is no such path, it returns name and false. Paths are clean and relative to the project root.
func (l *Locator) Locate(name string) (currentPath string, found bool) {
	if paths, found := l.ListPaths(name); found {
		return paths[0], true
	}
	return name, false
}

// ListPaths returns the one path that Locate finds. For a deleted file it returns name and all its later paths, and false.
func (l *Locator) ListPaths(name string) (paths []string, found bool) {
	candidates := []string{name}
	for i := 0; i < len(candidates); i++ {
		if l.pathExists(candidates[i]) {
			return candidates[i : i+1], true
		}
		for _, newPath := range l.loadRenames()[candidates[i]] {
			if !slices.Contains(candidates, newPath) {
				candidates = append(candidates, newPath)
			}
		}
	}
	return candidates, false
}

func (l *Locator) pathExists(name string) bool {
	_, err := l.dir.Stat(name)
	return err == nil || errors.Is(err, fs.ErrPermission) || l.loadNotCheckedOut()(name)
}

// buildRenameMap maps each former path to its new paths, newest first. A file that moved
// and kept its base name also maps its former directory to its new one.
func buildRenameMap(ctx context.Context, dir *store.Dir) map[string][]string {
	renames := git.NewRepo(dir.Root()).ListStagedRenames(ctx)
	for _, committed := range loadEvents(ctx, dir, renameCacheName, scanRenames) {
		renames = append(renames, committed.Value)
	}
	newPaths := map[string][]string{}
	for _, rename := range renames {
		for oldPath, newPath := rename.OldPath, rename.NewPath; oldPath != "." && newPath != "."; {
			if !slices.Contains(newPaths[oldPath], newPath) {
				newPaths[oldPath] = append(newPaths[oldPath], newPath)
			}
			if path.Base(oldPath) != path.Base(newPath) {
				break
			}
			oldPath, newPath = path.Dir(oldPath), path.Dir(newPath)
		}
	}
	return newPaths
}

func scanRenames(ctx context.Context, repo git.Repo, span git.Range) (events []event[git.Rename], err error) {
	err = repo.ListRenames(ctx, span, func(commit string, rename git.Rename) {
		events = append(events, event[git.Rename]{commit, rename})
	})
	return events, err
}
