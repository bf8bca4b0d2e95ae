package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/amend"
)

func (a *app) newCorrectCommand() *cobra.Command {
	var repair amend.Repair
	cmd := a.addDryRunFlag(&cobra.Command{
		Use:   "correct ID [TEXT|-]",
		Short: "Add a dated correction to an item, or repair how it is filed",
		Example: `  lore correct k3f9 "The limit is 500 rows, not 5,000"
  lore correct k3f9 --kind pitfall --topic "Retries double rows"
  lore correct k3f9 --replaced-by 7hq2`,
		SuggestFor:        []string{"amend", "edit", "repair", "accept", "reject", "deprecate", "supersede", "merge"},
		ValidArgsFunction: a.completeFirstID,
		RunE: a.withBase(func(ctx context.Context, base *kb.Base, args []string) (err error) {
			if repair.Text, err = a.readTextArgument(args[1:]); err != nil {
				return err
			}
			return a.runAmendment(ctx, amend.ApplyRepair(base, args[0], repair))
		}),
	})
	flags := cmd.Flags()
	flags.StringVar(&repair.Topic, "topic", "", "give the entry this `TOPIC`")
	flags.StringVar((*string)(&repair.Kind), "kind", "", "give the entry this `KIND`")
	flags.StringArrayVar(&repair.Keywords, "keywords", nil, "give the entry these `WORDS`, split by commas, in place of its own")
	flags.StringVar(&repair.ReplacedBy, "replaced-by", "", "the `ID` of an existing item that holds instead")
	flags.StringVar(&repair.SameAs, "same-as", "", "the `ID` of an existing item that it repeats")
	flags.StringVar((*string)(&repair.Status), "status", "", "give the record this `STATUS`: accepted, rejected or deprecated")
	registerFlagCompletions(cmd, "kind", listKindNames()...)
	registerFlagCompletions(cmd, "status", "accepted", "rejected", "deprecated")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if slices.ContainsFunc([]string{"topic", "kind", "keywords", "replaced-by", "same-as", "status"}, flags.Changed) {
			return expectArgCount(1, -1)(cmd, args)
		}
		return expectArgCount(2, -1)(cmd, args)
	}
	return cmd
}

func (a *app) newCloseCommand() *cobra.Command {
	var guard string
	cmd := a.addDryRunFlag(&cobra.Command{
		Use:   "close ID [TEXT]",
		Short: "End an entry, or say that a test now pins it",
		Long: `End an entry, such as a shim that is gone or a blocker that is lifted.

With --guard it records the test that now pins the entry, which takes the entry out
of briefings for as long as that test exists. A shim or a blocker is closed as well.`,
		Example:           "  lore close k3f9 \"Upstream fixed it in 2.4\"\n  lore close k3f9 --guard import/retry_test.go:TestRetryKeepsKey",
		Args:              expectArgCount(1, -1),
		ValidArgsFunction: a.completeFirstID,
		RunE: a.withBase(func(ctx context.Context, base *kb.Base, args []string) error {
			text, err := a.readTextArgument(args[1:])
			if err != nil {
				return err
			}
			return a.runAmendment(ctx, amend.Close(base, args[0], text, guard))
		}),
	})
	cmd.Flags().StringVar(&guard, "guard", "", "the test that pins it, as `PATH[:TEST]`")
	return cmd
}

func (a *app) newRedactCommand() *cobra.Command {
	return a.addDryRunFlag(&cobra.Command{
		Use:   "redact ID [-]",
		Short: "Blank out a secret",
		Long: `Blank out the secrets in an item, there and wherever the base repeats them, and wipe
the cache, drafts and undo data. With "-", standard input names a value that the scan
misses. This is the one command that rewrites the log, and it cannot be undone.`,
		Example:           "  lore redact k3f9\n  pbpaste | lore redact k3f9 -",
		Args:              expectArgCount(1, 2),
		ValidArgsFunction: a.completeFirstID,
		RunE: a.withBase(func(ctx context.Context, base *kb.Base, args []string) error {
			if len(args) == 2 && args[1] != "-" {
				return usageErrorf(`give the value on standard input, with "-", so that it stays out of the shell's history`)
			}
			value, err := a.readTextArgument(args[1:])
			if err != nil {
				return err
			}
			return a.runAmendment(ctx, amend.Redact(base, args[0], value))
		}),
	})
}

func (a *app) runAmendment(ctx context.Context, write *kb.Write[amend.Result]) error {
	result, w, err := runWrite(ctx, a, write)
	if err != nil {
		return err
	}
	switch {
	case a.isJSON:
		a.stdout.printJSON(struct {
			amend.Result
			writeReport
		}{result, w})
	case len(w.Changes) == 0:
		a.stderr.printf("Unchanged: %s says that already.\n", result.Item.ID)
	case !a.showDryRun(w):
		a.stdout.item(result.Item)
	}
	for _, note := range result.Notes {
		a.stderr.printf("%s\n", note)
	}
	return nil
}

func (a *app) newUndoCommand() *cobra.Command {
	return a.addDryRunFlag(&cobra.Command{
		Use:   "undo",
		Short: "Take back the last write",
		Long: `Take back the last write of any kind; again for the one before. A log entry that is
already committed is marked retracted instead. Nothing is undone if that would discard
a later change.`,
		Example: "  lore undo --dry-run\n  lore undo",
		Args:    expectArgCount(0, 0),
		RunE: a.withBase(func(ctx context.Context, base *kb.Base, _ []string) error {
			result, w, err := runWrite(ctx, a, amend.Undo(base))
			switch {
			case err != nil:
				return err
			case a.isJSON:
				a.stdout.printJSON(struct {
					amend.UndoResult
					writeReport
				}{result, w})
			case a.showDryRun(w):
			case len(result.Items) > 0:
				a.stdout.printf("Retracted, since it is already committed: %s\n", result.Summary)
			default:
				a.stdout.printf("Undone: %s\n", result.Summary)
			}
			return nil
		}),
	})
}
