package git

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// skipWorktreeTag is the prefix that "git ls-files -t" gives a file that a sparse checkout excludes.
const skipWorktreeTag = "S "

// submoduleMode is the file mode of a submodule in git's index and trees.
const submoduleMode = "160000"

func (r Repo) isSparse() bool { return pathExists(r.GetGitPath("info/sparse-checkout")) }

func pathExists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// IsSparseExcluded reports whether a sparse checkout excludes the tracked file name, or any tracked file
// in the directory name. It starts no process in a checkout that was never sparse.
func (r Repo) IsSparseExcluded(ctx context.Context, name string) (bool, error) {
	if !r.isSparse() {
		return false, nil
	}
	listing, err := r.Run(ctx, "ls-files", "-z", "-t", "--", name)
	return slices.ContainsFunc(splitNUL(string(listing)), func(row string) bool { return strings.HasPrefix(row, skipWorktreeTag) }), err
}

// ListNotCheckedOut returns a predicate for the paths that git has but the working tree omits: those that a sparse
// checkout excludes, and those in a submodule that is not initialized. It starts no process if neither can exist.
func (r Repo) ListNotCheckedOut(ctx context.Context) func(name string) bool {
	var listing []byte
	if top, _ := r.findTopLevel(); r.isSparse() || pathExists(filepath.Join(top.dir, ".gitmodules")) {
		listing, _ = r.Run(ctx, "ls-files", "-z", "-t", "--stage") // if git fails, only the working tree counts
	}
	excluded := map[string]bool{}
	var submodules []string
	for _, row := range splitNUL(string(listing)) {
		metadata, name, _ := strings.Cut(row, "\t")
		if strings.Contains(metadata, " "+submoduleMode+" ") && !IsTopLevel(r.makeAbsolute(name)) {
			submodules = append(submodules, name+"/")
		}
		for ; strings.HasPrefix(metadata, skipWorktreeTag) && name != "." && !excluded[name]; name = path.Dir(name) {
			excluded[name] = true
		}
	}
	return func(name string) bool {
		return excluded[name] || slices.ContainsFunc(submodules, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
}

// FindOwner returns the repository that has the history of name, and name relative to that repository:
// the innermost initialized submodule that contains name, or else r itself.
func (r Repo) FindOwner(ctx context.Context, name string) (owner Repo, relativeName string) {
	for i, char := range name {
		if directory := name[:i]; char == '/' && IsTopLevel(r.makeAbsolute(directory)) && r.IsTracked(ctx, directory) {
			return NewRepo(r.makeAbsolute(directory)).FindOwner(ctx, name[i+1:])
		}
	}
	return r, name
}
