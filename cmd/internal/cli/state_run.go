package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/savefile"
)

func (a *app) newStateRunCommand(name *string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run -- COMMAND [ARG...]",
		Short: "Run a check and record its result",
		Long: `Run a command, pass its output and exit code through, and record the result with the commit and a
fingerprint of the working tree, so that a briefing can say whether it still holds.

No shell is involved. With --json the command's output goes to stderr. With --dry-run it is not run.`,
		Example: "  lore state run -- go test ./...\n  lore state run -- sh -c 'make lint && make test'",
		Args:    expectArgCount(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if a.isDryRun {
				return a.previewCheck(cmd.Context(), *name, args)
			}
			return a.runCheck(cmd.Context(), *name, args)
		},
	}
	cmd.Flags().SetInterspersed(false)
	return a.addDryRunFlag(cmd)
}

type checkResult struct {
	ExitCode int  `json:"exit_code"`
	Recorded bool `json:"recorded"`
	stateResult
}

// previewCheck prints what would be recorded if command passed.
func (a *app) previewCheck(ctx context.Context, name string, command []string) error {
	base, err := a.openBase()
	if err != nil {
		return err
	}
	state, w, err := runWrite(ctx, a, savefile.BeginCheck(ctx, base, name, command)(0))
	switch {
	case err != nil:
	case a.isJSON:
		a.stdout.printJSON(checkResult{stateResult: stateResult{state, w}})
	default:
		a.stderr.printf("The command was not run. If it passed, this would be recorded:\n")
		a.showDryRun(w)
	}
	return err
}

// runCheck runs command even if its result cannot be recorded, so that a calling script keeps working.
func (a *app) runCheck(ctx context.Context, name string, command []string) error {
	var finish func(int) *kb.Write[savefile.State]
	base, recordErr := a.openBase()
	if recordErr == nil {
		finish = savefile.BeginCheck(ctx, base, name, command)
	}
	code, err := a.runChildProcess(ctx, command)
	if err != nil {
		return err
	}
	result := checkResult{ExitCode: code}
	if recordErr == nil {
		result.State, result.writeReport, recordErr = runWrite(ctx, a, finish(code))
	}
	if result.Recorded = recordErr == nil; result.Recorded {
		a.stderr.printf("lore: recorded exit code %d in %s\n", code, result.State.Path)
	} else {
		a.stderr.printf("lore: the result was not recorded: %s\n", recordErr)
	}
	if a.isJSON {
		a.stdout.printJSON(result)
	}
	return exitCode(code)
}

// The exit codes that shells use.
const (
	exitNotRunnable = 126
	exitNotFound    = 127
	exitSignalled   = 128 // plus the signal's number
)

func (a *app) runChildProcess(ctx context.Context, command []string) (code int, err error) {
	child := exec.CommandContext(ctx, command[0], command[1:]...)
	child.Dir, child.Stdin, child.Stdout, child.Stderr = a.directory, a.Stdin, a.Stdout, a.Stderr
	if a.isJSON {
		child.Stdout = a.Stderr
	}
	if err := child.Run(); child.ProcessState == nil {
		return 0, a.reportStartFailure(command[0], err)
	}
	if status, ok := child.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return exitSignalled + int(status.Signal()), nil
	}
	return child.ProcessState.ExitCode(), nil
}

// reportStartFailure reports err with only the first word of program, since the rest of a mistyped command line may contain a secret.
func (a *app) reportStartFailure(program string, err error) error {
	code, cause := exitNotRunnable, "it is not executable"
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, os.ErrNotExist) {
		code, cause = exitNotFound, "there is no such program"
	}
	if end := strings.IndexAny(program, " ="); end >= 0 {
		program, cause = program[:end]+"…", cause+`; for a shell's syntax use sh -c '…'`
	}
	a.printError(errorReport{Code: "failed", Message: fmt.Sprintf("cannot run %q: %s", program, cause)}, a.isJSON)
	return exitCode(code)
}
