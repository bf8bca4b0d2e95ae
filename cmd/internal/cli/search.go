package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/search"
)

func (a *app) newSearchCommand() *cobra.Command {
	var query catalog.Query
	cmd := &cobra.Command{
		Use:   "search QUERY",
		Short: "Find the months and the paragraphs that match",
		Long: `Find the months and the paragraphs that match, best first. Typos are repaired.

A query may hold "a phrase", not:word, kind:rejected, in:decisions, since:2026-03
and before:2026-06. Commit messages are searched only with in:commits or
--layer commit. The exit code is 1 if nothing matches.`,
		Example:           "  lore search why are imports keyed\n  lore search 'retry kind:rejected since:2026-03'",
		SuggestFor:        []string{"find", "grep"},
		Args:              expectArgCount(1, -1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withBase(func(ctx context.Context, base *kb.Base, args []string) error {
			query.Text = strings.Join(args, " ")
			results, err := browse.Search(ctx, base, query)
			if err != nil {
				return err
			}
			if results.Warning != "" {
				a.stderr.printf("%s\n", results.Warning)
			}
			if a.isJSON {
				a.stdout.printJSON(results)
			} else {
				a.sanitizeSnippets(base, results.Hits)
				a.printResults(results)
			}
			if len(results.Hits) == 0 {
				return exitProblems
			}
			return nil
		}),
	}
	addFilterFlags(cmd, &query.Filter, 10)
	cmd.Flags().BoolVar(&query.LexicalOnly, "words", false, "match by words only, without the models")
	cmd.Flags().StringVar(&query.Month, "month", "", "only hits of this `MONTH`, such as 2026-04")
	return cmd
}

// monthsShown is the number of months that fit on a line of 80 columns.
const monthsShown = 4

func (a *app) printResults(results catalog.Results) {
	if len(results.Hits) == 0 {
		a.stderr.printf("Nothing matches. Try other words, or fewer filters.\n")
		return
	}
	if results.Corrected != "" {
		a.stderr.printf("Showing results for %s\n", a.stderr.formatBold(results.Corrected))
	}
	if len(results.Months) > 0 {
		var months []string
		for _, month := range results.Months[:min(len(results.Months), monthsShown)] {
			months = append(months, fmt.Sprintf("%s (%d)", month.Month, month.Count))
		}
		if more := len(results.Months) - monthsShown; more > 0 {
			months = append(months, fmt.Sprintf("+%d", more))
		}
		a.stdout.printf("%s\n\n", a.stdout.formatFaint("Months: "+strings.Join(months, "  ")))
	}
	const margin = 10 // under the date
	for _, hit := range results.Hits {
		a.stdout.itemLine(hit.Item)
		if hit.Snippet != "" {
			a.stdout.printIndented(margin, a.stdout.marked(hit.Snippet, hit.SnippetMarks))
		}
		hit.Line = hit.PassageLine
		a.stdout.printf("%s%s\n", strings.Repeat(" ", margin), a.stdout.formatFaint(hit.FormatLocation()))
	}
	if more := results.Total - len(results.Hits); more > 0 {
		a.stderr.printf("%d more; --limit shows them.\n", more)
	}
}

// marked returns text with the spans in marks highlighted.
func (p *printer) marked(text string, marks []search.Span) styledText {
	var out styledText
	done := 0
	for _, mark := range marks {
		if start := max(mark.Start, done); mark.End > start {
			out += styledText(markdown.ReplaceControls(text[done:start])) + p.formatSuccess(text[start:mark.End])
			done = mark.End
		}
	}
	return out + styledText(markdown.ReplaceControls(text[done:]))
}
