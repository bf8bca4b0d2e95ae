// Package git runs git commands for a project. Git is optional: without it, or outside a repository, queries return empty
// results.
package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// ErrNoRepo is returned if the project is not in a git repository.
var ErrNoRepo = errors.New("this is not a git repository")

// A Repo is the repository that contains a project. Its methods take paths relative to the project root.
type Repo struct{ dir string }

// NewRepo returns the Repo for the project in dir, which need not be in a repository.
func NewRepo(dir string) Repo { return Repo{dir: dir} }

// IsTopLevel reports whether dir is the top-level directory of a working tree.
func IsTopLevel(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// Exists reports whether the project is in a working tree, without starting a process.
func (r Repo) Exists() bool {
	top, _ := r.findTopLevel()
	return IsTopLevel(top.dir)
}

// configOverrides reset the settings that would change the output of the commands that this package parses.
var configOverrides = []string{
	"color.diff=false", "color.status=false", "color.ui=false",
	"core.abbrev=auto", "core.quotePath=false",
	"core.bigFileThreshold=1m", // a diff reports a larger file as binary, without reading it
	"diff.algorithm=myers", "diff.relative=false", "diff.renameLimit=1000",
	"diff.autoRefreshIndex=false", // otherwise "git diff" writes the index, even with --no-optional-locks
	"log.diffMerges=separate", "log.showSignature=false",
	"status.relativePaths=true", "status.showUntrackedFiles=normal",
}

// NewCommand prepares a git command that treats paths literally, does not refresh the index, and applies configOverrides.
func (r Repo) NewCommand(ctx context.Context, args ...string) *exec.Cmd {
	options := []string{"--no-optional-locks", "--literal-pathspecs"}
	for _, setting := range configOverrides {
		options = append(options, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Dir = r.dir
	cmd.Env = append(cmd.Environ(), "GIT_DIFF_OPTS=") // it takes precedence over -U
	return cmd
}

// Run runs git with args and returns its standard output. An error includes the first line of standard error.
func (r Repo) Run(ctx context.Context, args ...string) ([]byte, error) {
	if !r.Exists() {
		return nil, ErrNoRepo
	}
	output, err := r.NewCommand(ctx, args...).Output()
	if err != nil {
		return nil, fmt.Errorf("git %s: %s (%w)", args[0], describeFailure(err), err)
	}
	return output, nil
}

// describeFailure returns the first line that a failed command wrote to standard error, given the err of its Output method.
// If the installed git is too old, it returns the required version instead.
func describeFailure(err error) (line string) {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		line, _, _ = strings.Cut(strings.TrimSpace(string(exit.Stderr)), "\n")
	}
	if line == "" {
		return ""
	}
	return cmp.Or(describeUnsupportedVersion(), line)
}

func hasExitCode(err error, code int) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == code
}

// makeAbsolute resolves name against the directory in which git runs.
func (r Repo) makeAbsolute(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.dir, name)
}

func (r Repo) runOptional(ctx context.Context, args ...string) string {
	output, _ := r.Run(ctx, args...)
	return strings.TrimSpace(string(output))
}

// GetShortHead returns the short hash of the commit that is checked out, or "".
func (r Repo) GetShortHead(ctx context.Context) string {
	return r.runOptional(ctx, "rev-parse", "--verify", "--quiet", "--short", "HEAD")
}

// ReadCommittedFile returns the content of the file at path in HEAD, or nil if the file, HEAD or the repository does not exist. Any other
// failure of git is an error.
func (r Repo) ReadCommittedFile(ctx context.Context, path string) ([]byte, error) {
	if _, err := r.Run(ctx, "rev-parse", "--verify", "--quiet", "HEAD"); err != nil {
		if hasExitCode(err, 1) || errors.Is(err, ErrNoRepo) {
			return nil, nil
		}
		return nil, err
	}
	if listing, err := r.Run(ctx, "ls-tree", "HEAD", "--", path); err != nil || len(listing) == 0 {
		return nil, err
	}
	return r.Run(ctx, "cat-file", "blob", "HEAD:./"+path)
}

// splitNUL returns the non-empty fields of output, which a command printed with -z.
func splitNUL(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}
