package cli

import (
	"context"
	"iter"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/record"
)

func (a *app) newListCommand() *cobra.Command {
	var filter catalog.Filter
	cmd := &cobra.Command{
		Use:        "list",
		Short:      "List items, newest first",
		Example:    "  lore list --layer decision --status proposed\n  lore list --kind rejected --since 2026-04",
		SuggestFor: []string{"ls"},
		Args:       expectArgCount(0, 0),
		RunE: a.withBase(func(ctx context.Context, base *kb.Base, _ []string) error {
			if a.isJSON {
				return a.stdout.itemsJSON(browse.All(ctx, base, filter))
			}
			listed := false
			for item, err := range browse.All(ctx, base, filter) {
				if err != nil {
					return err
				}
				a.stdout.itemLine(item)
				listed = true
			}
			if !listed {
				a.stderr.printf("Nothing to list.\n")
			}
			return nil
		}),
	}
	addFilterFlags(cmd, &filter, 0)
	statuses := []string{"proposed", "accepted", "rejected", "deprecated", "superseded", "open", "closed", "retracted"}
	cmd.Flags().StringVar((*string)(&filter.Status), "status", "", "only this `STATUS`: "+strings.Join(statuses, ", "))
	registerFlagCompletions(cmd, "status", statuses...)
	return cmd
}

// itemsJSON prints {"items":[…]} as the items come, because a whole base may not fit in memory.
func (p *printer) itemsJSON(items iter.Seq2[record.Item, error]) error {
	const opening, margin = "{\n  \"items\": [", "    "
	before := opening
	for item, err := range items {
		if err != nil {
			return err
		}
		p.write(before + "\n" + margin + p.encodeJSON(item, margin))
		before = ","
	}
	if before == opening {
		p.write(opening + "]\n}\n")
	} else {
		p.write("\n  ]\n}\n")
	}
	return nil
}
