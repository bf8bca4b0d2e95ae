package judge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/markdown"
)

const (
	// nestedVariable is set in the assistant's environment, so that a lore that it starts does not start an assistant in turn.
	nestedVariable = "LORE_JUDGE"

	callTimeout = 3 * time.Minute
	// pipeTimeout limits the wait for descendants that keep the output open after the command has exited.
	pipeTimeout    = time.Second
	maxOutputBytes = 256 << 10
	// An error message quotes the last summaryLineCount lines of a failed command, up to maxSummaryBytes.
	summaryLineCount = 2
	maxSummaryBytes  = 240
)

// runningCommands is read-locked by each running command.
var runningCommands sync.RWMutex

// WaitForCommands blocks until no command is running. Call it before the process exits, after cancelling the contexts of pending
// calls, so that no assistant outlives it.
func WaitForCommands() {
	runningCommands.Lock()
	defer runningCommands.Unlock()
}

// runCommand runs the assistant in an empty temporary directory with prompt on stdin, and returns its stdout.
func (j *Judge) runCommand(ctx context.Context, prompt string) (string, error) {
	runningCommands.RLock()
	defer runningCommands.RUnlock()
	directory, err := j.preset.createDirectory()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(directory)
	if err := j.preset.writeFiles(directory); err != nil {
		return "", err
	}

	ctx, cancelTimeout := context.WithTimeoutCause(ctx, j.timeout, fmt.Errorf("no reply within %s", j.timeout))
	defer cancelTimeout()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stdout, stderr := &boundedBuffer{cancel: cancel}, &boundedBuffer{cancel: cancel}
	cmd := exec.CommandContext(ctx, j.preset.command[0], j.preset.command[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = directory, strings.NewReader(prompt), stdout, stderr, pipeTimeout
	cmd.Env = slices.Concat(cmd.Environ(), j.preset.env, []string{nestedVariable + "=1"})

	switch err := runInProcessGroup(cmd); {
	case ctx.Err() != nil:
		return "", fmt.Errorf("%s was stopped: %w", j.Name(), context.Cause(ctx))
	case cmd.Process == nil:
		return "", fmt.Errorf("cannot start the assistant: %w", err)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		lines := strings.Split(cmp.Or(strings.TrimSpace(stderr.data.String()), strings.TrimSpace(stdout.data.String()), "no output"), "\n")
		lastLines := strings.Join(lines[max(len(lines)-summaryLineCount, 0):], "\n")
		return "", fmt.Errorf("%s failed (%w): %s", j.Name(), err, j.summarizeOutput(lastLines))
	}
	return stdout.data.String(), nil
}

// createDirectory creates the temporary working directory. An assistant that loads p.files also loads settings from the
// ancestors of that directory, so those must not be writable by other users.
func (p preset) createDirectory() (_ string, err error) {
	parent := os.TempDir()
	if len(p.files) > 0 {
		if parent, err = os.UserCacheDir(); err != nil {
			return "", err
		}
		if err := os.MkdirAll(parent, 0o700); err != nil {
			return "", err
		}
	}
	return os.MkdirTemp(parent, "lore-judge-")
}

func (p preset) writeFiles(directory string) error {
	for name, content := range p.files {
		path := filepath.Join(directory, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// summarizeOutput reduces the command's output to one short line without secrets or control sequences.
func (j *Judge) summarizeOutput(output string) string {
	line := markdown.CollapseWhitespace(markdown.ReplaceControls(j.base.RedactSecrets(ansi.Strip(output))))
	return language.TruncateAtBoundary(line, maxSummaryBytes)
}

// A boundedBuffer collects a command's output, and cancels the command when it exceeds maxOutputBytes.
type boundedBuffer struct {
	data   bytes.Buffer
	cancel context.CancelCauseFunc
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if b.data.Len()+len(p) > maxOutputBytes {
		err := fmt.Errorf("its output is over the limit of %d KiB", maxOutputBytes>>10)
		b.cancel(err)
		return 0, err
	}
	return b.data.Write(p)
}
