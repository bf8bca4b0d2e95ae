package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// addDryRunFlag adds the --dry-run flag to cmd, and returns cmd.
func (a *app) addDryRunFlag(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&a.isDryRun, "dry-run", false, "show what would be written, and write nothing")
	return cmd
}

// writeReport holds the JSON fields that all write commands share. It is embedded next to the result.
type writeReport struct {
	DryRun  bool            `json:"dry_run"`
	Changes []kb.FileChange `json:"changes"`
}

// runWrite applies w, or previews it with --dry-run.
func runWrite[R any](ctx context.Context, a *app, w *kb.Write[R]) (R, writeReport, error) {
	run := w.Apply
	if a.isDryRun {
		run = w.Preview
	}
	result, err := run(kb.WithWaitNotice(ctx, func() { a.stderr.printf("Waiting for another lore to finish its write…\n") }))
	return result, writeReport{DryRun: a.isDryRun, Changes: w.ListChanges()}, err
}

const dryRunNotice = "Dry run: nothing was written.\n"

// showDryRun prints the diff of a dry run, and reports whether it was one.
func (a *app) showDryRun(w writeReport) bool {
	if !w.DryRun {
		return false
	}
	for _, change := range w.Changes {
		a.stdout.printDiff(change.FormatDiff())
	}
	a.stderr.printf(dryRunNotice)
	return true
}

// readTextArgument joins args with spaces, or reads standard input if args is a single "-".
func (a *app) readTextArgument(args []string) (string, error) {
	if len(args) != 1 || args[0] != "-" {
		return strings.Join(args, " "), nil
	}
	return a.readStdin("one entry; keep the conclusion, and cite a file for the rest")
}

// readStdin reads standard input. limitHint completes the error message for oversized input.
func (a *app) readStdin(limitHint string) (string, error) {
	data, err := io.ReadAll(io.LimitReader(a.Stdin, record.MaxEntryBytes+1))
	if err != nil {
		return "", fmt.Errorf("cannot read standard input: %w", err)
	}
	if len(data) > record.MaxEntryBytes {
		return "", fmt.Errorf("standard input is over the limit of %d KiB for %s", record.MaxEntryBytes>>10, limitHint)
	}
	return markdown.DecodeText(data), nil
}

// printChanges prints the action and path of each changed file.
func (p *printer) printChanges(changes []kb.FileChange) {
	for _, change := range changes {
		p.printf("%s %s\n", p.formatSuccess(change.Action), change.Path)
	}
}
