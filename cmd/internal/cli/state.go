package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/savefile"
)

func (a *app) newStateCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "state",
		Short: "Show or change where the work stands",
		Long: `Show the save file, which tells the next session where this piece of work stands. Each git branch has its own.

Its fields are goal, current, decisions, constraints, rejected, files, changes, failures,
ruled-out, hypothesis, next and preferences.`,
		Example: `  lore state set goal "Make imports safe to retry"
  lore state add rejected "A unique index: the rows have no natural key"
  lore state run -- go test ./...
  lore state done`,
		Args: rejectUnknownCommand,
		RunE: a.withBase(func(ctx context.Context, base *kb.Base, _ []string) error {
			state, err := savefile.Read(ctx, base, name)
			switch {
			case err != nil:
			case a.isJSON:
				a.stdout.printJSON(state)
			case state.Exists:
				a.stdout.printf("%s", state.Text)
			default:
				a.stderr.printf("There is no save file for %s yet; start one with \"lore state set goal TEXT\".\n", state.Name)
			}
			return err
		}),
	}
	addSaveFileFlag(cmd, &name)
	cmd.AddCommand(
		a.newStateEditCommand(&name, savefile.Set, &cobra.Command{
			Use: "set FIELD TEXT|-", Short: "Replace what a field says", Args: expectArgCount(2, -1),
			Example: `  lore state set next "Add a contract test for retries"`,
		}),
		a.newStateEditCommand(&name, savefile.Add, &cobra.Command{
			Use: "add FIELD TEXT|-", Short: "Add to a field", Args: expectArgCount(2, -1),
			Example: `  lore state add constraints "The CSV format must not change"`,
		}),
		a.newStateEditCommand(&name, savefile.Remove, &cobra.Command{
			Use: "remove FIELD [TEXT]", Short: "Take one value out of a field, or all", Args: expectArgCount(1, -1),
			Long:    "Take out the value that holds TEXT. Without TEXT, empty the field. Recorded results are in the field \"checks\".",
			Example: "  lore state remove failures TestRetry\n  lore state remove hypothesis",
		}),
		a.newStateRunCommand(&name),
		a.newStateDoneCommand(&name),
	)
	return cmd
}

func addSaveFileFlag(cmd *cobra.Command, name *string) {
	cmd.PersistentFlags().StringVar(name, "name", "", "use the save file called `NAME`, not the branch's")
	registerFlagCompletions(cmd, "name")
}

// stateResult is the JSON of a command that changes a save file.
type stateResult struct {
	State savefile.State `json:"state"`
	writeReport
}

func (a *app) newStateEditCommand(name *string, action savefile.Action, cmd *cobra.Command) *cobra.Command {
	var isNew bool
	if action != savefile.Remove {
		cmd.Flags().BoolVar(&isNew, "new", false, "write it even if it repeats a personal note")
	}
	cmd.ValidArgsFunction = completeStateField
	cmd.RunE = a.withBase(func(ctx context.Context, base *kb.Base, args []string) error {
		edit := savefile.Edit{Action: action, Field: savefile.Field(args[0])}
		if len(args) > 1 {
			text, err := a.readTextArgument(args[1:])
			if err != nil {
				return err
			}
			edit.Values = []string{text}
		}
		state, w, err := runWrite(ctx, a, savefile.Update(base, *name, edit).AllowPersonalText(isNew))
		switch {
		case err != nil:
		case a.isJSON:
			a.stdout.printJSON(stateResult{state, w})
		case a.showDryRun(w):
		case len(w.Changes) == 0:
			a.stdout.printf("Unchanged: %s\n", state.Path)
		case action == savefile.Remove:
			a.stdout.printf("Removed from %s in %s\n", edit.Field, state.Path)
		default:
			a.stdout.printf("Saved %s in %s\n", edit.Field, state.Path)
		}
		return err
	})
	return a.addDryRunFlag(cmd)
}

func completeStateField(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var completions []cobra.Completion
	if len(args) == 0 {
		for _, field := range savefile.ListFields() {
			completions = append(completions, cobra.CompletionWithDesc(string(field), field.Heading()))
		}
	}
	return completions, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
