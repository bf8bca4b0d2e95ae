package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/demo"
	"github.com/lore/lore/ui"
)

func (a *app) newDemoCommand() *cobra.Command {
	var outputDirectory string
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Look around a sample project",
		Long: `Opens the terminal UI on an invented project with three quarters of history.
Change what you like: the copy is removed when you quit.`,
		Example: "  lore demo\n  lore demo --keep /tmp/slipway",
		Args:    expectArgCount(0, 0),
	}
	browse := newUIRunner(cmd, &ui.Options{Tour: true})
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if !cmd.Flags().Changed("keep") && !a.isDryRun {
			return a.browseDemo(cmd.Context(), browse)
		}
		if outputDirectory == "" {
			return usageErrorf("name a directory with --keep DIR")
		}
		return a.writeDemo(cmd.Context(), a.resolvePathArgument(outputDirectory))
	}
	cmd.Flags().StringVar(&outputDirectory, "keep", "", "write the sample to `DIR`, which is new or empty, and do not open it")
	_ = cmd.MarkFlagDirname("keep")
	return a.addDryRunFlag(cmd)
}

func (a *app) browseDemo(ctx context.Context, browse func(context.Context, *kb.Base) error) error {
	if !a.stdout.isTerminal {
		return errors.New(`the demo needs a terminal; to try the commands on its files, run "lore demo --keep DIR"`)
	}
	tempDirectory, err := os.MkdirTemp("", "lore-demo-")
	if err != nil {
		return fmt.Errorf(`cannot make a temporary directory: %w; name one with "lore demo --keep DIR"`, err)
	}
	defer os.RemoveAll(tempDirectory)
	base, err := demo.Create(ctx, filepath.Join(tempDirectory, "slipway"), a.buildOptions())
	if err != nil {
		return err
	}
	defer base.Close()
	return browse(ctx, base)
}

const suggestedCommands = `
In that directory, try:
  lore why "offers stop before departure"               a commit answers
  lore log "Names and plates are erased after 30 days"  a reversal is caught
  lore review                                           the inbox and a quarter
  lore handoff                                          a model's briefing
  lore                                                  the terminal UI
`

func (a *app) writeDemo(ctx context.Context, dir string) error {
	root, err := filepath.Abs(dir)
	if err == nil && !a.isDryRun {
		a.base, err = demo.Create(ctx, dir, a.buildOptions())
	}
	switch {
	case err != nil:
		return err
	case a.isJSON:
		a.stdout.printJSON(struct {
			Root   string `json:"root"`
			DryRun bool   `json:"dry_run"`
		}{root, a.isDryRun})
	case a.isDryRun:
		a.stderr.printf("Dry run: the sample would be written to %s, which must be new or empty.\n", root)
	default:
		a.stdout.printf("Wrote the sample to %s\n", root)
		a.stderr.printf("%s", suggestedCommands)
	}
	return nil
}
