package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/review"
)

func (a *app) newPromoteCommand() *cobra.Command {
	var p review.Promotion
	var replace bool
	cmd := a.addDryRunFlag(&cobra.Command{
		Use:   "promote ID... --to context|conventions|decision",
		Short: "Make a static line or a decision record of log entries",
		Long: `Adds one line to CONTEXT.md or CONVENTIONS.md, or writes a decision record, and links it and its
sources to each other. A line that repeats or contradicts one that is there is not written (exit 3).`,
		Example: `  lore promote k3f9a2c1 --to context
  lore promote k3f9a2c1 7hq2m0xd --to conventions --section Testing --text "Tests never sleep."`,
		Args:              expectArgCount(1, -1),
		ValidArgsFunction: a.completeIDs,
		RunE: a.withBase(func(ctx context.Context, base *kb.Base, ids []string) error {
			if p.IDs = ids; p.To == "" {
				return usageErrorf("--to is missing; use context, conventions or decision")
			}
			if replace && p.New {
				return usageErrorf("--new and --replace exclude each other")
			}
			if replace {
				if plan, err := review.Promote(base, p).Preview(ctx); err == nil && len(plan.Matches) > 0 {
					p.Replace = plan.Matches[0].Text
				}
			}
			result, w, err := runWrite(ctx, a, review.Promote(base, p))
			if err != nil {
				return err
			}
			return a.reportPromotion(result, w)
		}),
	})
	flags := cmd.Flags()
	flags.StringVar((*string)(&p.To), "to", "", "the `TARGET`: context, conventions or decision")
	flags.StringVar(&p.Section, "section", "", "the `HEADING` to put the line under; created if missing")
	flags.StringVar(&p.Text, "text", "", "the line's `TEXT`, or the record's conclusion")
	flags.StringVar(&p.Title, "title", "", "the record's `TITLE`")
	flags.BoolVar(&p.LinkOnly, "link", false, "write a decision record, and put only a link to it in the section")
	flags.BoolVar(&p.New, "new", false, "add the line even if it repeats or contradicts another")
	flags.BoolVar(&replace, "replace", false, "replace the line that it repeats or contradicts")
	registerFlagCompletions(cmd, "to", string(review.ToContext), string(review.ToConventions), string(review.ToDecision))
	return cmd
}

func (a *app) reportPromotion(r review.Promoted, w writeReport) error {
	for _, clash := range r.Matches {
		if !a.isJSON && clash.Text != r.Promotion.Replace {
			a.stderr.printf("%s:%d: %s: %s\n", clash.Path, clash.Line.Line, formatRelation(clash.Relation, clash.Unsure), clash.Text)
		}
	}
	switch {
	case a.isJSON:
		a.stdout.printJSON(struct {
			review.Promoted
			writeReport
		}{r, w})
	case r.Outcome == capture.Refused:
		a.stderr.printf("lore: not written; use --replace to put it in the place of that, or --new to add it anyway\n")
	case r.Outcome == capture.Unchanged:
		a.stderr.printf("Already promoted to %s; nothing changed.\n", r.Item.FormatLocation())
	case !a.showDryRun(w):
		a.stdout.printf("Promoted to %s (%s)\n  %s\n", r.Item.FormatLocation(), r.Item.Title, a.stdout.formatSuccess(r.Promotion.Text))
		if r.Promotion.Replace != "" {
			a.stdout.printf("in the place of\n  %s\n", a.stdout.formatError(r.Promotion.Replace))
		}
		if r.Before != r.After {
			a.stderr.printf("Static layer: %d → %d lines, %d → %d tokens.\n", r.Before.Lines, r.After.Lines, r.Before.Tokens, r.After.Tokens)
		}
	}
	if r.Outcome == capture.Refused {
		return exitDuplicate
	}
	if r.ExceedsGuide() && !r.Promotion.LinkOnly {
		a.stderr.printf("The static layer is over its guide of %d lines; --link writes a decision record and adds only a link.\n", r.After.Guide)
	}
	return nil
}
