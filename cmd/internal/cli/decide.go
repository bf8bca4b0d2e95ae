package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/capture"
)

func (a *app) newDecideCommand() *cobra.Command {
	var decision capture.Decision
	var rejected []string
	cmd := a.addDryRunFlag(&cobra.Command{
		Use:   "decide TITLE",
		Short: "Add a decision record, with the options that lost",
		Long: `Add a decision record, where the project keeps them and in their style. Name the options that
lost: lore warns whoever proposes one again.

A decision that repeats another, or contradicts the base, is not written (exit 3).`,
		Example: `  lore decide "Key every import" --conclusion "Each batch carries an idempotency key" \
    --background "Client retries doubled rows" --rejected "Dedupe nightly: reports are wrong all day"`,
		SuggestFor:        []string{"adr", "decision"},
		Args:              expectArgCount(1, -1),
		ValidArgsFunction: cobra.NoFileCompletions,
	})
	cmd.RunE = a.withBase(func(ctx context.Context, base *kb.Base, args []string) (err error) {
		if decision.Conclusion == "" {
			return usageErrorf("--conclusion is missing: say what was decided")
		}
		if decision.Title, err = a.readTextArgument(args); err != nil {
			return err
		}
		for _, option := range rejected {
			decision.Rejected = append(decision.Rejected, capture.ParseOption(option))
		}
		return a.runCapture(ctx, capture.Decide(base, decision), newRetryCommand(cmd, decision.Title))
	})
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&decision.Conclusion, "conclusion", "", "what was decided, as `TEXT` (required)")
	flags.StringVar(&decision.Background, "background", "", "what led to it, as `TEXT`")
	flags.StringArrayVar(&rejected, "rejected", nil, "an option that lost, as `\"OPTION: REASON\"`; may be repeated")
	flags.StringVar(&decision.Impact, "impact", "", "what follows from it, as `TEXT`")
	flags.StringArrayVar(&decision.Keywords, "keywords", nil, "`WORDS` to find it by, separated by commas")
	a.addDuplicateFlags(cmd, &decision.New, &decision.Supersedes)
	return cmd
}
