package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/record"
)

func (a *app) newLogCommand() *cobra.Command {
	var note capture.Note
	cmd := a.addDryRunFlag(&cobra.Command{
		Use:   "log TEXT|-",
		Short: "Add an entry to today's log, from one sentence",
		Long: `Add an entry to today's log. lore picks the topic, sorts the clauses into fields, and chooses
the kind, keywords and files; a flag overrides any of these. "-" reads the text from standard input.

A note that repeats or contradicts the base is not written (exit 3), nor one with a secret (exit 4).`,
		Example: `  lore log "Imports carry an idempotency key, because retries doubled rows; next add a contract test"
  lore log "Pinned urllib3 to 1.26" --until "botocore supports v2"
  lore log "Prefer small patches" --scope user
  lore log "Access tokens expire after 60 minutes" --supersedes k3f9a2c1`,
		SuggestFor:        []string{"add", "note", "remember"},
		ValidArgsFunction: cobra.NoFileCompletions,
	})
	cmd.RunE = a.withBase(func(ctx context.Context, base *kb.Base, args []string) (err error) {
		if note.Text, err = a.readTextArgument(args); err != nil {
			return err
		}
		retryCommand := newRetryCommand(cmd, note.Text)
		note.Files = a.resolveWorkingPaths(note.Files)
		return a.runCapture(ctx, capture.Log(base, note), retryCommand)
	})
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&note.Topic, "topic", "", "the entry's `TITLE`")
	flags.StringVar(&note.Background, "background", "", "what led to it, as `TEXT`")
	flags.StringVar(&note.Conclusion, "conclusion", "", "what now holds, as `TEXT`")
	flags.StringVar(&note.Evidence, "evidence", "", "how it is known, as `TEXT`")
	flags.StringVar(&note.NextSteps, "next", "", "what is left to do, as `TEXT`")
	flags.StringArrayVar(&note.Keywords, "keywords", nil, "`WORDS` to find it by, separated by commas")
	flags.StringVar((*string)(&note.Kind), "kind", "", "its `KIND`: "+strings.Join(listKindNames(), ", "))
	flags.StringArrayVar(&note.Files, "file", nil, "a `PATH` that it is about; may be repeated")
	flags.StringVar(&note.Until, "until", "", "the `CONDITION` or date that ends a shim or blocker")
	flags.StringVar(&note.Guard, "guard", "", "the test that pins it, as `PATH[:TEST]`")
	flags.StringVar(&note.Merge, "merge", "", "add what is new to the item with this `ID` instead")
	addScopeFlag(cmd, &note.Scope)
	a.addDuplicateFlags(cmd, &note.New, &note.Supersedes)
	registerFlagCompletions(cmd, "kind", listKindNames()...)
	_ = cmd.RegisterFlagCompletionFunc("merge", a.completeIDs)
	return cmd
}

func (a *app) addDuplicateFlags(cmd *cobra.Command, isNew *bool, supersedes *[]string) {
	cmd.Flags().BoolVar(isNew, "new", false, "write it even if it repeats or contradicts the base")
	cmd.Flags().StringArrayVar(supersedes, "supersedes", nil, "replace the item with this `ID`; may be repeated")
	_ = cmd.RegisterFlagCompletionFunc("supersedes", a.completeIDs)
}

// resolveWorkingPaths makes each of paths absolute if it exists in the working directory. Others stay relative to the project root.
func (a *app) resolveWorkingPaths(paths []string) []string {
	resolved := make([]string, len(paths))
	for i, path := range paths {
		resolved[i] = path
		if local, err := filepath.Abs(filepath.Join(a.directory, path)); err == nil && path != "" && !filepath.IsAbs(path) {
			if _, err := os.Lstat(local); err == nil {
				resolved[i] = local
			}
		}
	}
	return resolved
}

// runCapture applies or previews the write of a log or decide command, and prints its result.
func (a *app) runCapture(ctx context.Context, write *kb.Write[capture.Result], retryCommand retryCommand) error {
	result, w, err := runWrite(ctx, a, write)
	if err != nil {
		return err
	}
	remedies := retryCommand.listRemedies(result)
	if a.isJSON {
		a.stdout.printJSON(struct {
			capture.Result
			Remedies []remedy        `json:"remedies"`
			Changes  []kb.FileChange `json:"changes"`
		}{result, remedies, w.Changes})
	}
	switch {
	case result.Reason == capture.ReasonSecret:
		a.stderr.printf("lore: %s\n", result.Secret)
		return exitSecret
	case result.Outcome == capture.Refused:
		a.stderr.printRefusal(result, remedies)
		return exitDuplicate
	case !a.isJSON:
		a.printCaptureResult(result)
		a.stderr.printRemedies(remedies)
	}
	return nil
}

// printCaptureResult prints the resulting item of r, followed by its matches and advice.
func (a *app) printCaptureResult(r capture.Result) {
	a.stdout.item(*r.Item)
	switch r.Outcome {
	case capture.Unchanged:
		a.stderr.printf("\n%s: already logged; nothing to add.\n", r.Item.FormatLocation())
	case capture.Merged:
		a.stderr.printf("\n%s: already logged; merged into it.\n", r.Item.FormatLocation())
	default:
		for i, m := range r.Matches {
			if i == 0 {
				a.stderr.printf("\n")
			}
			a.stderr.printMatch(m)
		}
	}
	for _, advice := range r.Advice {
		a.stderr.printf("%s %s\n", a.stderr.formatAccent("Hint:"), advice)
	}
	if r.DryRun {
		a.stderr.printf(dryRunNotice)
	}
}

func (p *printer) printRefusal(r capture.Result, remedies []remedy) {
	verb := "repeats"
	if r.Reason == capture.ReasonConflict {
		verb = "contradicts"
	}
	p.printf("lore: not written: this %s %s\n\n", verb, r.Matches[0].FormatLocation())
	for _, m := range r.Matches {
		p.printMatch(m)
	}
	p.printRemedies(remedies)
}

func (p *printer) printRemedies(remedies []remedy) {
	for _, remedy := range remedies {
		p.printf("\n%s:\n  %s\n", remedy.Purpose, p.formatBold(remedy.Command))
	}
}

// printMatch prints the relation and item of m, with both statements for a repeat or conflict, or the reason for a rejection.
func (p *printer) printMatch(m capture.Match) {
	const margin = len(record.RelationConflict) + 2
	label, style := formatRelation(m.Relation, m.Unsure), p.formatError
	if m.Relation == record.RelationRelated {
		style = p.formatFaint
	} else if m.Unsure {
		style = p.formatAccent
	}
	p.printf("%s%s", style(label), strings.Repeat(" ", margin-len(label)))
	p.itemLine(m.Item)
	switch m.Relation {
	case record.RelationRepeat, record.RelationConflict:
		p.printIndented(margin, p.formatFaint(m.FormatLocation()))
		p.printIndented(margin, "recorded: "+p.marked(m.Statement, m.StatementMarks))
		p.printIndented(margin, "yours:    "+p.marked(m.Claim, m.ClaimMarks))
	case record.RelationRejected:
		p.printIndented(margin, "turned down: "+p.marked(m.Why, nil))
	}
}

func formatRelation(relation record.Relation, unsure bool) string {
	if unsure {
		return string(relation) + "?"
	}
	return string(relation)
}
