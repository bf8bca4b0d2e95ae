package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
)

func (a *app) newShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "show ID",
		Short:             "Print one item",
		Long:              "Print one item. Here and in every other command, the start of an id will do if it is unique.",
		Example:           "  lore show k3f9\n  lore show HEAD~2",
		SuggestFor:        []string{"cat", "get", "view"},
		Args:              expectArgCount(1, 1),
		ValidArgsFunction: a.completeFirstID,
		RunE: a.withBase(func(ctx context.Context, base *kb.Base, args []string) error {
			item, err := browse.Show(ctx, base, args[0])
			if err != nil {
				return err
			}
			if a.isJSON {
				a.stdout.printJSON(item)
			} else {
				a.stdout.item(item)
			}
			return nil
		}),
	}
}
