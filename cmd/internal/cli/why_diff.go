package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/change"
)

// addDiffFlag adds --diff to the why command. With it, cmd checks a change instead of answering a question.
func (a *app) addDiffFlag(cmd *cobra.Command) {
	const flagName = "diff"
	revision := cmd.Flags().String(flagName, "", "show what applies to the changes since `REV`, or in A..B; by default the uncommitted ones")
	cmd.Flag(flagName).NoOptDefVal = change.Uncommitted
	validateQuestion, answerQuestion := cmd.Args, cmd.RunE
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if !cmd.Flags().Changed(flagName) {
			return validateQuestion(cmd, args)
		} else if len(args) > 0 || *revision == "" {
			return errors.New("--diff takes no question; give a revision as --diff=REV")
		}
		return nil
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !cmd.Flags().Changed(flagName) {
			return answerQuestion(cmd, args)
		}
		return a.withBase(func(ctx context.Context, base *kb.Base, _ []string) error { return a.checkChange(ctx, base, *revision) })(cmd, args)
	}
}

func (a *app) checkChange(ctx context.Context, base *kb.Base, revision string) error {
	report, err := change.Check(ctx, base, revision)
	if !a.stdout.isTerminal && !a.isJSON { // the Markdown is for a pull request
		report = report.ExcludePersonal()
	}
	switch {
	case errors.Is(err, change.ErrUnknownRevision):
		return usageErrorf("--diff: %w", err)
	case err != nil:
		return err
	case a.isJSON:
		a.stdout.printJSON(report)
	case a.stdout.isTerminal || len(report.Files) == 0:
		a.printChangeReport(report)
	default:
		a.stdout.printf("%s", report.FormatMarkdown())
	}
	if len(report.Files) == 0 {
		return exitProblems
	}
	return nil
}

func (a *app) printChangeReport(report change.Report) {
	const quoteMargin = 2
	out := a.stdout
	for _, group := range report.ListGroups() {
		out.printf("%s %s ", out.formatAccent(group.FormatLabel()), out.formatBold(group.FormatTarget()))
		out.printf("%s\n", out.formatFaint(group.FormatSource()))
		for _, paragraph := range group.ListParagraphs() {
			out.printIndented(quoteMargin, out.marked(paragraph, nil))
		}
		out.printf("\n")
	}
	if report.Warning != "" {
		a.stderr.printf("%s\n", report.Warning)
	}
}
