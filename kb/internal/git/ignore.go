package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// ListIgnored lists the ignored files once, and returns a predicate for a path, which may pass through a symbolic link or a
// submodule. It fails if git does. Without git, nothing is ignored.
func (r Repo) ListIgnored(ctx context.Context) (func(name string) bool, error) {
	listing, err := r.Run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil && !IsUnavailable(err) {
		return nil, err
	}
	ignored := map[string]bool{}
	for _, name := range splitNUL(string(listing)) {
		ignored[strings.ToLower(path.Clean(name))] = true // the file system may be case-insensitive
	}
	return func(name string) bool {
		for name = strings.ToLower(name); name != "." && !ignored[name]; {
			name = path.Dir(name)
		}
		return ignored[name]
	}, nil
}

// IsUnavailable reports whether err means that the repository or the git executable does not exist.
func IsUnavailable(err error) bool {
	return errors.Is(err, ErrNoRepo) || errors.Is(err, exec.ErrNotFound)
}

// FilterVendored returns the files that .gitattributes marks as vendored or generated.
func (r Repo) FilterVendored(ctx context.Context, files []string) []string {
	if len(files) == 0 || !r.Exists() {
		return nil
	}
	// check-attr rejects --literal-pathspecs. The prefix "./" keeps a leading colon from being pathspec magic.
	cmd := r.NewCommand(ctx, "--no-literal-pathspecs", "check-attr", "-z", "--stdin", "linguist-vendored", "linguist-generated")
	cmd.Stdin = strings.NewReader("./" + strings.Join(files, "\x00./") + "\x00")
	output, _ := cmd.Output() // on failure, no file counts as vendored
	var vendored []string
	for row := range slices.Chunk(splitNUL(string(output)), 3) { // path, attribute, value
		if len(row) == 3 && (row[2] == "set" || row[2] == "true") {
			vendored = append(vendored, strings.TrimPrefix(row[0], "./"))
		}
	}
	return vendored
}

// GetGitPath returns the path of the file name, such as "index", in the working tree's git directory. It starts no process.
func (r Repo) GetGitPath(name string) string {
	topLevel, _ := r.findTopLevel()
	gitDirectory := filepath.Join(topLevel.dir, ".git")
	if link, err := os.ReadFile(gitDirectory); err == nil { // a linked working tree or a submodule
		gitDirectory = topLevel.makeAbsolute(strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:")))
	}
	return filepath.Join(gitDirectory, name)
}
