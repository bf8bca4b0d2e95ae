package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/judge"
	"github.com/lore/lore/ui/settings"
)

// addAssistFlags adds --assist and --dry-run to cmd, and returns cmd. purpose completes "ask your assistant to".
func (a *app) addAssistFlags(cmd *cobra.Command, purpose string) *cobra.Command {
	cmd.Flags().BoolVar(&a.isAssisted, "assist", false, "ask your assistant to "+purpose)
	cmd.Flags().BoolVar(&a.isDryRun, "dry-run", false, "with --assist, print the first prompt and send nothing")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if a.isDryRun && !a.isAssisted {
			return usageErrorf("--dry-run needs --assist")
		}
		return nil
	}
	return cmd
}

// runAssisted calls assist with the user's judge if --assist is set. A failure is printed as one line on stderr and is not
// returned, so that the command goes on to print its local result. The command must return a non-nil result at once: it ends
// a dry run or an interrupted call.
func (a *app) runAssisted(ctx context.Context, base *kb.Base, assist func(context.Context, *judge.Judge) error) error {
	if !a.isAssisted {
		return nil
	}
	if a.isDryRun {
		return a.printDryRun(assist(ctx, judge.NewDryRun(base)))
	}
	// The assistant runs in its own process group, which the terminal's signals do not reach.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	j, err := loadJudge(base)
	if err == nil {
		if a.stderr.isTerminal {
			a.stderr.printf("Asking %s…", j.Name())
		}
		err = assist(ctx, j)
		if a.stderr.isTerminal {
			a.stderr.printf("%s", clearLine)
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		a.stderr.printf("lore: showing the local result: %s\n", err)
	}
	return nil
}

func loadJudge(base *kb.Base) (*judge.Judge, error) {
	config, err := settings.Load(settings.ResolveDirectory())
	if err != nil {
		return nil, err
	}
	j, err := judge.New(base, config.Config)
	if errors.Is(err, judge.ErrNotConfigured) {
		err = fmt.Errorf("%w; in %s, set assistant (%s) or assistant_command", err, config.Path(), strings.Join(judge.ListPresets(), ", "))
	}
	return j, err
}

// printDryRun prints the prompt in err, the result of a dry run, and returns the error that ends the command.
func (a *app) printDryRun(err error) error {
	var prompt string
	if dryRun, ok := errors.AsType[*judge.DryRunError](err); ok {
		prompt = dryRun.Prompt
	} else if err != nil {
		return err
	}
	stdout := newPrinter(a.Stdout) // a.stdout may sanitize its output, which would escape the prompt's own tags
	switch {
	case a.isJSON:
		stdout.printJSON(struct {
			DryRun bool   `json:"dry_run"`
			Prompt string `json:"prompt"`
		}{true, prompt})
	case prompt == "":
		a.stderr.printf("There is nothing to judge, so nothing would be sent.\n")
	default:
		stdout.write(prompt)
	}
	if stdout.err != nil {
		return stdout.err
	}
	return exitCode(0)
}
