package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/assistant"
	"github.com/lore/lore/kb/handoff"
	"github.com/lore/lore/kb/judge"
	"github.com/lore/lore/kb/usage"
	"github.com/lore/lore/kb/verify"
)

func (a *app) newVerifyCommand() *cobra.Command {
	var options handoff.Options
	var hostName string
	var strict bool
	var turns int
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check a model's restatement of the briefing",
		Long: `Read a restatement on standard input, and report which points of the briefing's goal, constraints, off-limits,
rejected approaches and next step it covers, misses, contradicts or leaves unclear. Without models it matches words.
Give it the flags that the briefing was made with.`,
		Example: "  lore verify < answer.txt\n  lore verify --strict --for codex --turns 2 < answer.txt",
		Args:    expectArgCount(0, 0),
	}
	cmd.RunE = a.withBase(func(ctx context.Context, base *kb.Base, _ []string) error {
		hasTurns := cmd.Flags().Changed("turns")
		if hasTurns && turns < 1 {
			return usageErrorf("--turns must be at least 1")
		}
		if isTerminal(a.Stdin) {
			a.stderr.printf("Paste the model's restatement, and end it with Ctrl-D.\n")
		}
		restatement, err := a.readStdin("a restatement; give only the model's answer")
		if err != nil {
			return err
		}
		if strings.TrimSpace(restatement) == "" {
			a.stderr.printf("lore: the restatement on standard input is empty\n")
		}
		if options.Recipient, err = assistant.ResolveRecipient(base, hostName); err != nil {
			return err
		}
		var report verify.Report
		err = a.runAssisted(ctx, base, func(ctx context.Context, j *judge.Judge) (err error) {
			report, err = verify.AskAssistant(ctx, base, j, restatement, options)
			return err
		})
		if err == nil && report.JudgedBy == "" {
			report, err = verify.Verify(ctx, base, restatement, options)
		}
		if err != nil {
			return err
		}
		if hasTurns {
			usage.RecordTurns(base, turns)
		}
		if a.isJSON {
			a.stdout.printJSON(report)
		} else {
			a.stdout.printVerification(report)
		}
		if strict && report.Covered < len(report.Points) {
			return exitProblems
		}
		return nil
	})
	cmd.Flags().BoolVar(&strict, "strict", false, "exit 1 unless every point is covered")
	cmd.Flags().IntVar(&turns, "turns", 0, "note for \"lore stats\" that the assistant took `N` turns to be productive")
	addBriefingFlags(cmd, &options, &hostName)
	return a.addAssistFlags(cmd, "judge each point")
}

func (p *printer) printVerification(report verify.Report) {
	if len(report.Points) == 0 {
		p.printf("The briefing has nothing to restate; set a goal with \"lore state set goal TEXT\".\n")
		return
	}
	for i, point := range report.Points {
		if i == 0 || point.Topic != report.Points[i-1].Topic {
			p.printf("%s\n", p.formatBold(string(point.Topic)))
		}
		style := p.formatAccent
		switch point.Verdict {
		case "covered":
			style = p.formatSuccess
		case "contradicted":
			style = p.formatError
		}
		p.printf("  %s%s  %s\n", style(string(point.Verdict)), strings.Repeat(" ", len("contradicted")-len(point.Verdict)), point.Text)
		if point.Evidence != "" {
			p.printf("                %s\n", p.formatFaint("by: "+point.Evidence))
		}
	}
	unclear := ""
	if report.Unclear > 0 {
		unclear = fmt.Sprintf(", %d unclear", report.Unclear)
	}
	p.printf("\n%d covered, %d missed, %d contradicted%s\n", report.Covered, report.Missed, report.Contradicted, unclear)
}
