package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/assistant"
	"github.com/lore/lore/kb/handoff"
	"github.com/lore/lore/kb/hook"
	"github.com/lore/lore/kb/judge"
	"github.com/lore/lore/kb/record"
)

func (a *app) newHandoffCommand() *cobra.Command {
	var options handoff.Options
	var asHook bool
	var hostName, scope string
	cmd := &cobra.Command{
		Use:   "handoff",
		Short: "Print the briefing for the next model",
		Long: `Print what the next model needs to carry on: goal, limits, the state of the work, what was rejected and decided,
and the recent log. It never exceeds the budget or the assistant's cap, and says what it left out.`,
		Example: "  lore handoff\n  lore handoff --for codex --task \"retry failed imports\"\n" +
			"  lore handoff --budget 1000 --explain",
		SuggestFor:        []string{"brief", "briefing", "context"},
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	runBriefing := a.withBase(func(ctx context.Context, base *kb.Base, _ []string) (err error) {
		if options.Recipient, err = assistant.ResolveRecipient(base, hostName); err != nil {
			return err
		}
		askAssistant := func(ctx context.Context, j *judge.Judge) error { return handoff.AskAssistant(ctx, base, j, options) }
		if err := a.runAssisted(ctx, base, askAssistant); err != nil {
			return err
		}
		shouldExplain := options.Review
		options.Review = shouldExplain || a.isAssisted
		options.TextOnly = !a.isJSON && !options.Review
		briefing, err := handoff.Assemble(ctx, base, options)
		if err == nil {
			a.printBriefing(briefing, shouldExplain)
		}
		return err
	})
	run := func(cmd *cobra.Command, args []string) error {
		if err := expectArgCount(0, 0)(cmd, args); err != nil { // not in cmd.Args, whose error a hook could not suppress
			return err
		}
		if options.Budget < 1 || options.Days < 0 {
			return usageErrorf("--budget must be at least 1, and --days at least 0")
		}
		if options.ProjectOnly = cmd.Flags().Changed("scope"); options.ProjectOnly && scope != record.ScopeProject.String() {
			return usageErrorf("invalid --scope %.40q: expected project", scope)
		}
		if options.Days == 0 {
			options.Days = -1
		}
		if asHook {
			return a.runHook(cmd, hook.Invocation{Event: "start", Assistant: hostName, Briefing: options})
		}
		return runBriefing(cmd, args)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if asHook {
			return a.suppressHookError(hostName, run(cmd, args))
		}
		return run(cmd, args)
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if err = formatFlagError(cmd, err); a.hasRawFlag("--hook") {
			return a.suppressHookError(hostName, err)
		}
		return err
	})
	flags := cmd.Flags()
	flags.IntVar(&options.Days, "days", handoff.DefaultDays, "include the last `N` days of the log")
	flags.BoolVar(&options.Review, "explain", false, "list every part, in or out and why, and what to fix before handing off")
	flags.BoolVar(&asHook, "hook", false, "print what the assistant's start hook must print, and always exit 0")
	flags.StringVar(&scope, "scope", "", "with `project`, leave out personal notes")
	registerFlagCompletions(cmd, "scope", record.ScopeProject.String())
	addBriefingFlags(cmd, &options, &hostName)
	return a.addAssistFlags(cmd, "find what later entries repeat, replace or resolve")
}

func addBriefingFlags(cmd *cobra.Command, options *handoff.Options, hostName *string) {
	flags := cmd.Flags()
	flags.StringVar(&options.Task, "task", "", "give room first to what the base holds on `TEXT`")
	flags.IntVar(&options.Budget, "budget", handoff.DefaultBudget, "use at most this many `TOKENS`")
	flags.StringVar(hostName, "for", "", "keep to the cap of `ASSISTANT`, and skip what it loads by itself")
	addSaveFileFlag(cmd, &options.Name)
	registerFlagCompletions(cmd, "for", assistant.ListNames()...)
}

func (a *app) printBriefing(b handoff.Briefing, shouldExplain bool) {
	switch {
	case a.isJSON:
		a.stdout.printJSON(b)
	case shouldExplain:
		a.stdout.printBriefingReview(b)
	default:
		a.stdout.printf("%s", b.Text)
		if len(b.Proposals) > 0 {
			a.stderr.printf("lore: not ready: proposals that involve the briefing: %d; --explain lists them\n", len(b.Proposals))
		}
	}
	if b.Incomplete {
		a.stderr.printf("lore: the briefing is incomplete: even the goal, off-limits and open shims and blockers do not fit; " +
			"raise --budget, or close what has ended\n")
	}
}

// suppressHookError reports err and returns exit code 0, because most hosts block the session if a start hook fails.
func (a *app) suppressHookError(hostName string, err error) error {
	if err != nil {
		a.stderr.printf("lore: %s\n", err)
		text := ""
		if !errors.Is(err, kb.ErrNoBase) {
			text = "The project's briefing could not be made. Run `lore handoff` to see why, and tell the user.\n"
		}
		host, _ := assistant.Find(hostName) // the zero Host returns text unchanged
		a.stdout.printf("%s", host.FormatReply(assistant.OnStart, text))
	}
	return exitCode(0)
}

func (p *printer) printBriefingReview(b handoff.Briefing) {
	size := fmt.Sprintf("%d of %d tokens, %d bytes", b.Tokens, b.Budget, b.Bytes)
	if b.Cap > 0 {
		size += fmt.Sprintf(" of %d", b.Cap)
	}
	p.printf("%s\n", p.formatBold(size))
	section := ""
	for _, part := range b.Review.Parts {
		if part.Section != section {
			section = part.Section
			p.printf("\n%s\n", p.formatBold(section))
		}
		p.printf("  %-5s  %-8.8s  %.70s %s\n", part.Form, part.Key, part.Title, p.formatFaint("("+part.Why+")"))
	}
	if b.Review.Unlisted > 0 {
		p.printf("\n%d more are out.\n", b.Review.Unlisted)
	}
	if len(b.Review.Instructions) > 0 {
		p.printf("\n%s\n", p.formatBold("loaded by the assistant itself"))
	}
	for _, file := range b.Review.Instructions {
		p.printf("  %s, %d bytes\n", file.Path, file.Bytes)
	}
	if len(b.Review.Readiness) > 0 {
		p.printf("\n%s\n", p.formatBold("before you hand off"))
	}
	for _, problem := range b.Review.Readiness {
		p.printf("  %s\n", problem)
	}
	for _, commit := range b.Review.Commits {
		p.printf("    %s  %s\n", p.formatFaint(commit.ID), commit.Title)
	}
	p.printf("\n%s\n  %s\n", p.formatBold("checked"), strings.Join(b.Review.Checked, "\n  "))
	p.printf("\n%s\n  %s\n", p.formatBold("not checked"), strings.Join(b.Review.Unchecked, "\n  "))
}
