package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/pullrequest"
)

func (a *app) newIndexCommand() *cobra.Command {
	var fetchesPullRequests bool
	cmd := &cobra.Command{
		Use:     "index",
		Short:   "Bring every cache up to date now, commits and vectors too",
		Long:    "No command needs this first. If you stop it, the next run goes on from there.",
		Example: "  lore index\n  lore index --pull-requests",
		Args:    expectArgCount(0, 0),
		RunE: a.withBase(func(ctx context.Context, base *kb.Base, _ []string) (err error) {
			var result struct {
				catalog.IndexStats
				FetchedCount int `json:"fetched"` // pull requests
			}
			show, erase := a.newProgressLine()
			if fetchesPullRequests {
				result.FetchedCount, err = pullrequest.FetchAll(ctx, base, show)
			}
			if err == nil {
				result.IndexStats, err = browse.UpdateIndex(ctx, base, catalog.IndexOptions{Progress: show})
			}
			erase()
			switch {
			case err != nil:
				return err
			case a.isJSON:
				a.stdout.printJSON(result)
				return nil
			case fetchesPullRequests:
				a.stdout.printf("Pull requests fetched: %s.\n", formatCount(result.FetchedCount))
			}
			a.stdout.printf("Up to date. Items: %s in the base", formatCount(result.Items))
			for _, layer := range kb.ListLayers() {
				if count := result.Sources[layer]; count > 0 {
					a.stdout.printf(", %s in %ss", formatCount(count), strings.ReplaceAll(string(layer), "_", " "))
				}
			}
			a.stdout.printf(".\n")
			return nil
		}),
	}
	cmd.Flags().BoolVar(&fetchesPullRequests, "pull-requests", false, "first fetch merged and closed pull requests from GitHub, through gh")
	return cmd
}
