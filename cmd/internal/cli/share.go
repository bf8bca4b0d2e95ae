package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/record"
)

func (a *app) newShareCommand() *cobra.Command {
	return a.addDryRunFlag(&cobra.Command{
		Use:               "share ID",
		Short:             "Move a personal note into the project",
		Long:              "Copy a note of scope private or user into the project's files under a new id, and close the original.",
		Example:           "  lore share k3f9 --dry-run\n  lore share k3f9",
		Args:              expectArgCount(1, 1),
		ValidArgsFunction: a.completeFirstID,
		RunE: a.withBase(func(ctx context.Context, base *kb.Base, args []string) error {
			return a.runCapture(ctx, capture.Share(base, args[0]), retryCommand{})
		}),
	})
}

// addScopeFlag adds the --scope flag of a write to cmd.
func addScopeFlag(cmd *cobra.Command, scope *record.Scope) {
	cmd.Flags().TextVar(scope, "scope", record.ScopeProject,
		"write in this `SCOPE`: project, private (only you, in this project) or user (only you, in every project)")
	registerFlagCompletions(cmd, "scope", listScopeNames()...)
}

func listScopeNames() (names []string) {
	for _, scope := range record.ListScopes() {
		names = append(names, scope.String())
	}
	return names
}
