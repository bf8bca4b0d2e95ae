package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/inbox"
	"github.com/lore/lore/kb/judge"
	"github.com/lore/lore/kb/why"
	"github.com/lore/lore/search"
)

func (a *app) newWhyCommand() *cobra.Command {
	var options why.Options
	cmd := &cobra.Command{
		Use:   "why QUERY|PATH|--diff[=REV]",
		Short: "Quote the passages that say why, with the trail that led there",
		Long: `Quote the best passages from records, commits, documents and code comments. The exit code is 1 if nothing is close.
For a symbol, a file, lines or a directory, show what cites it and the commits that explain it.
With --diff, show the rules that cite the changed files and the reasons for the removed lines; the exit code is 1 if there are none.`,
		Example:    "  lore why are imports keyed\n  lore why maxPartSize\n  lore why src/import/batch.go:40-52\n  lore why --diff=origin/main",
		SuggestFor: []string{"explain", "blame"},
		Args:       expectArgCount(1, -1),
		RunE: a.withBase(func(ctx context.Context, base *kb.Base, args []string) error {
			var erase func()
			options.Progress, erase = a.newProgressLine()
			answer, err := why.Ask(ctx, base, a.resolveQuestionPath(strings.Join(args, " ")), options)
			erase()
			if err != nil {
				return err
			}
			if err := a.runAssisted(ctx, base, func(ctx context.Context, j *judge.Judge) (err error) {
				answer, err = why.Confirm(ctx, base, j, answer, options)
				return err
			}); err != nil {
				return err
			}
			if options.Filter == (catalog.Filter{Limit: options.Filter.Limit}) {
				inbox.RecordQuestion(ctx, base, answer)
			}
			if a.isJSON {
				a.stdout.printJSON(answer)
			} else {
				a.printAnswer(answer)
				if answer.SuggestsModels {
					a.stderr.printf("\"lore models get\" lets lore match by meaning as well as by words.\n")
				}
			}
			if !answer.Found() {
				return exitProblems
			}
			return nil
		}),
	}
	addFilterFlags(cmd, &options.Filter, 0)
	cmd.Flags().StringArrayVar(&options.Expansions, "expansion", nil, "also search for this `TEXT`, the question in other terms; repeatable")
	a.addAssistFlags(cmd, "confirm the passage that states the reason")
	a.addDiffFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("assist", "diff")
	return cmd
}

// resolveQuestionPath returns arg as an absolute path if it exists relative to the working directory, and otherwise unchanged.
func (a *app) resolveQuestionPath(arg string) string {
	path, err := filepath.Abs(filepath.Join(a.directory, arg))
	if err != nil || !strings.ContainsAny(arg, `/\.:`) {
		return arg
	}
	file := path
	if lines := strings.IndexAny(filepath.Base(path), ":#"); lines > 0 {
		file = filepath.Join(filepath.Dir(path), filepath.Base(path)[:lines])
	}
	if _, err := os.Lstat(file); err != nil {
		return arg
	}
	return path
}

func (a *app) printAnswer(answer why.Answer) {
	if !answer.Found() {
		a.stderr.printf("%s Try other words, or write it down with \"lore log\".\n", answer.FormatNotice())
		if answer.Warning != "" {
			a.stderr.printf("%s\n", answer.Warning)
		}
	}
	if !a.stdout.isTerminal {
		a.stdout.printf("%s", answer.Markdown())
		return
	}
	blocks := answer.ListBlocks()
	for i, block := range blocks {
		if i > 0 && block.Kind != why.FactsBlock && (block.Kind != why.ListItemBlock || blocks[i-1].Kind != why.ListItemBlock) {
			a.stdout.printf("\n")
		}
		a.stdout.printBlock(block, cmp.Or(answer.Corrected, answer.Question))
	}
}

// printBlock prints one block of an answer for a terminal, with the terms of question highlighted in a quote.
func (p *printer) printBlock(block why.Block, question string) {
	const quoteMargin, codeMargin = 2, 4
	switch text := block.FormatPlainText(); block.Kind {
	case why.HeadingBlock:
		p.printIndented(0, p.formatBold(text))
	case why.FactsBlock:
		p.printIndented(0, p.formatFaint(text))
	case why.QuoteBlock, why.MarkdownQuoteBlock:
		p.printIndented(quoteMargin, p.marked(text, search.Mark(text, question)))
	case why.CodeBlock:
		p.printIndented(codeMargin, p.marked(text, nil))
	case why.ListItemBlock:
		line, detail, hasDetail := strings.Cut(text, "\n")
		if p.printIndented(0, "- "+p.marked(line, nil)); hasDetail {
			p.printIndented(quoteMargin, p.formatFaint(detail))
		}
	case why.ParagraphBlock:
		p.printIndented(0, p.marked(text, nil))
	}
}
