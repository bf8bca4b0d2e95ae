// Package cli is lore's command line. A command parses its flags, calls one operation of kb and prints the result; it has no
// domain logic.
package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/assistant/checkrules"
	"github.com/lore/lore/kb/judge"
	"github.com/lore/lore/kb/personal"
	"github.com/lore/lore/search"
)

// Env holds the process's streams, clock and version.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Now            func() time.Time
	Version        string // "" selects the version in the build information
}

// An app is the state of one invocation.
type app struct {
	Env
	stdout, stderr *printer // stdout for results, stderr for diagnostics

	args       []string // before rewriting and parsing
	directory  string
	isJSON     bool
	isDryRun   bool
	isAssisted bool
	base       *kb.Base // nil until first opened
}

// Run executes the command line args and returns the exit code.
func Run(ctx context.Context, args []string, env Env) int {
	a := &app{Env: env, args: args, stdout: newPrinter(env.Stdout), stderr: newPrinter(env.Stderr)}
	root := a.newRootCommand()
	root.SetArgs(separatePositionalArgs(root, args))
	cmd, err := root.ExecuteContextC(kb.WithAuthor(ctx, a.author()))
	judge.WaitForCommands()
	if a.base != nil {
		for _, warning := range a.base.Warnings() {
			a.stderr.printf("lore: %s\n", warning)
		}
		if warning := a.base.ModelsWarning(); warning != nil {
			a.stderr.printf("lore: %s\n", warning)
		}
		_ = a.base.Close() // it only releases caches
	}
	if err == nil {
		err = a.stdout.err
	}
	return a.handleError(cmd, err)
}

func (a *app) buildOptions() kb.Options {
	return kb.Options{
		Now: a.Now, Models: search.ResolveModelDirectory(), PersonalDirectory: personal.ResolveDirectory(), CheckRules: checkrules.List(),
	}
}

// resolvePathArgument resolves a relative path argument against the directory given with -C.
func (a *app) resolvePathArgument(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(a.directory, path)
}

// openBase returns the base of the working directory, and opens it on the first call.
func (a *app) openBase() (_ *kb.Base, err error) {
	if a.base == nil {
		a.base, err = kb.Open(a.directory, a.buildOptions())
	}
	return a.base, err
}

// withBase adapts run to cobra's RunE. It opens the base and, for a read-only command on a terminal, refreshes the index with
// a progress line.
func (a *app) withBase(run func(ctx context.Context, base *kb.Base, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		base, err := a.openBase()
		if err != nil {
			return err
		}
		// A write refreshes the index itself, under the lock.
		isReadOnly := cmd.Flags().Lookup("dry-run") == nil || cmd.Flags().Lookup("assist") != nil
		if isReadOnly && a.stderr.isTerminal && base.HasMemory() {
			if err := a.refreshWithProgress(cmd.Context(), base); err != nil {
				return err
			}
		}
		defer a.sanitizeOutput(cmd, base)()
		return run(cmd.Context(), base, args)
	}
}

// progressDelay is the time before progress is shown, so that a fast refresh prints nothing.
const progressDelay = 300 * time.Millisecond

func (a *app) refreshWithProgress(ctx context.Context, base *kb.Base) error {
	show, erase := a.newProgressLine()
	defer erase()
	_, err := base.Refresh(ctx, func(done, total int) { show("files", done, total) })
	return err
}

// newProgressLine returns functions that update and erase an indexing progress line on stderr. The line appears only on a
// terminal, after progressDelay.
func (a *app) newProgressLine() (show func(step string, done, total int), erase func()) {
	start, lastLine := time.Now(), ""
	show = func(step string, done, total int) {
		line := fmt.Sprintf("Indexing %s… %d%%", step, 100*done/max(total, 1))
		if a.stderr.isTerminal && line != lastLine && time.Since(start) > progressDelay {
			lastLine = line
			a.stderr.printf("%s%s", clearLine, line)
		}
	}
	return show, func() {
		if lastLine != "" {
			a.stderr.printf("%s", clearLine)
		}
	}
}
