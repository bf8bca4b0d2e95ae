package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/review"
)

func (a *app) newArchiveCommand() *cobra.Command {
	return a.addDryRunFlag(&cobra.Command{
		Use:   "archive QUARTER",
		Short: "Summarise a quarter by topic, and mark it done",
		Long: "Writes the summary of a quarter that is over to knowledge-base/archive. " +
			"Daily files stay where they are, and stay searchable.",
		Example:           "  lore archive 2026-Q2",
		Args:              expectArgCount(1, 1),
		ValidArgsFunction: a.completeQuarter,
		RunE: a.withBase(func(ctx context.Context, base *kb.Base, args []string) error {
			result, w, err := runWrite(ctx, a, review.Archive(base, args[0]))
			switch {
			case err != nil:
				return err
			case a.isJSON:
				a.stdout.printJSON(struct {
					review.Archived
					writeReport
				}{result, w})
			case result.Outcome == capture.Unchanged:
				a.stderr.printf("%s is archived already; to summarise it again, delete %s first.\n", result.Quarter, result.Path)
			case !a.showDryRun(w):
				a.stdout.printf("Archived %s in %s\n", result.Quarter, result.Path)
			}
			return nil
		}),
	})
}
