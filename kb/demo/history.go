package demo

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/git"
)

const branch = "main"

// A history collects commits as a stream for git fast-import, which creates them in one process, without the user's hooks or
// signing.
type history struct {
	stream  bytes.Buffer
	changed map[string]bool // since the last commit
}

func newHistory() *history { return &history{changed: map[string]bool{}} }

func (h *history) markChanged(names ...string) {
	for _, name := range names {
		h.changed[name] = true
	}
}

func (h *history) addCommit(root fs.FS, s step) error {
	h.markChanged(s.Files...)
	fmt.Fprintf(&h.stream, "commit refs/heads/%s\ncommitter Slipway <team@example.com> %d %s\ndata %d\n%s\n",
		branch, s.timestamp.Unix(), s.timestamp.Format("-0700"), len(s.Commit)+1, s.Commit)
	for _, name := range slices.Sorted(maps.Keys(h.changed)) {
		data, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		fmt.Fprintf(&h.stream, "M 644 inline %s\ndata %d\n%s\n", name, len(data), data)
	}
	clear(h.changed)
	return nil
}

// createRepository creates repo with the collected commits, if git is installed.
func (h *history) createRepository(ctx context.Context, repo git.Repo) error {
	if _, err := exec.LookPath("git"); err != nil {
		return nil //nolint:nilerr // git is optional
	}
	// In a hook, GIT_DIR and similar variables would redirect these commands to the user's repository.
	env := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "GIT_") && !strings.HasPrefix(v, "GIT_CONFIG") && !strings.HasPrefix(v, "GIT_EXEC_PATH=")
	})
	for _, args := range [][]string{
		{"init", "--quiet", "--template="},
		{"symbolic-ref", "HEAD", "refs/heads/" + branch},
		{"-c", "fastimport.unpackLimit=0", "fast-import", "--quiet"},
		{"reset", "--quiet"},
	} {
		cmd := repo.NewCommand(ctx, args...)
		cmd.Env, cmd.Stdin = env, bytes.NewReader(h.stream.Bytes())
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("cannot create the sample's commits: %s (%w); check that git works in a new directory", bytes.TrimSpace(out), err)
		}
	}
	return nil
}
