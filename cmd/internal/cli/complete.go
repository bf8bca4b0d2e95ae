package cli

import (
	"github.com/spf13/cobra"

	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/markdown"
)

func registerFlagCompletions(cmd *cobra.Command, flag string, values ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// maxCompletions is about the number of completions that a shell shows without paging.
const maxCompletions = 50

// completeIDs returns the ids that start with prefix, newest first, with their titles as descriptions.
func (a *app) completeIDs(cmd *cobra.Command, _ []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	base, err := a.openBase()
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	items, _ := browse.List(cmd.Context(), base, catalog.Filter{IDPrefix: prefix, Limit: maxCompletions}) // completion cannot report errors
	var completions []cobra.Completion
	for _, item := range items {
		completions = append(completions, cobra.CompletionWithDesc(item.ID, markdown.CollapseWhitespace(markdown.ReplaceControls(item.Title))))
	}
	return completions, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// completeFirstID completes ids for the first argument only.
func (a *app) completeFirstID(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return a.completeIDs(cmd, args, prefix)
}
