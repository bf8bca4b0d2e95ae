package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/inbox"
	"github.com/lore/lore/kb/judge"
	"github.com/lore/lore/kb/proposal"
	"github.com/lore/lore/kb/review"
)

func (a *app) newReviewCommand() *cobra.Command {
	return a.addAssistFlags(&cobra.Command{
		Use:   "review [QUARTER]",
		Short: "Show what a quarter has to promote or retire",
		Long: `Proposes which of a quarter's entries repeat, replace or resolve an earlier one, ranks those that look like
stable facts, lists what is ageing, and groups the rest by topic.
By default it takes the oldest quarter that is not archived. In the terminal UI, Q walks through the same.`,
		Example:           "  lore review\n  lore review 2026-Q2 --assist --json",
		Args:              expectArgCount(0, 1),
		ValidArgsFunction: a.completeQuarter,
		RunE: a.withBase(func(ctx context.Context, base *kb.Base, args []string) error {
			name := strings.Join(args, "")
			if _, err := review.ParseQuarter(name); err != nil && name != "" {
				return err
			}
			err := a.runAssisted(ctx, base, func(ctx context.Context, j *judge.Judge) error { return review.AskForProposals(ctx, base, j, name) })
			if err != nil {
				return err
			}
			quarter, err := review.Load(ctx, base, name)
			if err != nil {
				return err
			}
			pending, err := inbox.Load(ctx, base)
			if err != nil {
				return err
			}
			if a.isJSON {
				a.stdout.printJSON(struct {
					review.Review
					Inbox inbox.Inbox `json:"inbox"`
				}{quarter, pending})
				return nil
			}
			a.stdout.printInbox(pending)
			a.stdout.printReview(quarter)
			if a.isAssisted && quarter.Unjudged > 0 {
				a.stderr.printf("\nStatements that the assistant has not read: %d. Run this again to continue.\n", quarter.Unjudged)
			}
			if len(quarter.Proposals) > 0 {
				a.stderr.printf("\nPress Q in the terminal UI to accept or dismiss the proposals.\n")
			}
			if len(quarter.Candidates) > 0 {
				a.stderr.printf("\nPromote with \"lore promote ID --to context\", or press Q in the terminal UI.\n")
			}
			if quarter.Over && !quarter.Archived && quarter.Entries > 0 {
				a.stderr.printf("Finish with \"lore archive %s\".\n", quarter.Quarter)
			}
			return nil
		}),
	}, "find the entries that repeat, replace or resolve an earlier one")
}

func (a *app) completeQuarter(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	base, err := a.openBase()
	if err != nil || len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	pending, _ := review.ListPendingQuarters(cmd.Context(), base) // shell completion cannot report an error
	return pending, cobra.ShellCompDirectiveNoFileComp
}

// entriesPerTopic limits the text output. The JSON output has every entry.
const entriesPerTopic = 10

// pointMargin is the indentation of the details of a point or a proposal.
const pointMargin = 12

func (p *printer) printInbox(inbox inbox.Inbox) {
	if inbox.Proposals = nil; inbox.Len() == 0 { // the review prints the proposals
		return
	}
	p.printf("%s %s\n", p.formatBold("Inbox"), p.formatFaint(fmt.Sprintf("(%d; I in the terminal UI goes through it)", inbox.Len())))
	for _, w := range inbox.Writes[:min(len(inbox.Writes), entriesPerTopic)] {
		action := strings.ToLower(cmp.Or(string(w.Verb), "written"))
		p.printf("  %s  %s  %s\n", p.formatAccent(w.Item.ID), w.Item.Title, p.formatFaint(action+" by "+w.By+", "+w.Date))
	}
	for _, q := range inbox.Questions[:min(len(inbox.Questions), entriesPerTopic)] {
		p.printf("  %s  %s\n", p.formatFaint("no answer"), q.Text)
	}
	p.printf("\n")
}

func (p *printer) printReview(r review.Review) {
	status := ""
	if r.Archived {
		status = " (archived)"
	} else if !r.Over {
		status = " (not over yet)"
	}
	p.printf("%s%s  entries: %d, static layer: %d of %d lines, %d tokens\n",
		p.formatBold(r.Quarter), status, r.Entries, r.Static.Lines, r.Static.Guide, r.Static.Tokens)
	p.printProposals(r.Proposals)
	p.printPoints("Candidates", r.Candidates)
	p.printPoints("Ageing", r.Ageing)
	for _, topic := range r.ListRemainingTopics() {
		p.printf("\n%s %s\n", p.formatBold(topic.Name), p.formatFaint(fmt.Sprintf("(%d)", len(topic.Entries))))
		for _, entry := range topic.Entries[:min(len(topic.Entries), entriesPerTopic)] {
			p.printf("  ")
			p.itemLine(entry)
		}
		if more := len(topic.Entries) - entriesPerTopic; more > 0 {
			p.printf("  %s\n", p.formatFaint(fmt.Sprintf("and %d more", more)))
		}
	}
}

func (p *printer) printProposals(proposals []proposal.Proposal) {
	if len(proposals) > 0 {
		p.printf("\n%s\n", p.formatBold("Proposals"))
	}
	for _, pair := range proposals {
		p.printf("  %s %s %s\n", p.formatAccent(pair.Later.Item.ID), p.formatBold(string(pair.Relation)), p.formatAccent(pair.Earlier.Item.ID))
		p.printIndented(pointMargin, p.formatFaint("earlier: "+pair.Earlier.Text))
		p.printIndented(pointMargin, p.formatSuccess("later: "+pair.Later.Text))
	}
}

func (p *printer) printPoints(heading string, points []review.Point) {
	if len(points) > 0 {
		p.printf("\n%s\n", p.formatBold(heading))
	}
	for _, point := range points {
		first := point.Items[0]
		details := strings.TrimSpace(string(first.Kind) + " " + cmp.Or(strings.Join(point.Dates, ", "), first.Date))
		p.printf("  %s  %s  %s\n", p.formatAccent(first.ID), p.formatBold(point.Title), p.formatFaint(details))
		reason := point.Reason
		separator := "; also in "
		for _, repeat := range point.Items[1:] {
			reason, separator = reason+separator+repeat.ID, ", "
		}
		p.printIndented(pointMargin, p.formatFaint(reason))
		if s := point.Suggestion; s != nil {
			p.printIndented(pointMargin, p.formatSuccess(fmt.Sprintf("→ %s: %s", strings.TrimSuffix(string(s.To)+", "+s.Section, ", "), s.Text)))
			for line := range strings.Lines(s.Code) {
				p.printf("%s%s\n", strings.Repeat(" ", pointMargin), p.formatSuccess(strings.TrimSuffix(line, "\n")))
			}
		}
	}
}
