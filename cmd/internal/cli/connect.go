package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/assistant"
	"github.com/lore/lore/kb/markdown"
)

func (a *app) newConnectCommand() *cobra.Command {
	var remove bool
	var excludedParts []string
	parts := []string{"instructions", "server", "skill", "hooks", "start", "prompt", "file", "stop"}
	cmd := &cobra.Command{
		Use:   "connect [ASSISTANT...]",
		Short: "Give a coding assistant this project's memory",
		Long: `Give an assistant a short block of instructions, the MCP server, a skill and four hooks,
as far as it supports them. The hooks give the briefing (start), recall what bears on a
prompt (prompt) or a file (file), and ask once for a record of the work (stop).
All else in its files stays as it is, and nothing is written outside the project.
Run again, it upgrades the connection. Alone, it lists what it detects.

The assistants: ` + strings.Join(assistant.ListNames(), ", ") + ".",
		Example: "  lore connect\n  lore connect claude codex\n" +
			"  lore connect gemini --without stop,skill\n  lore connect --remove cursor --dry-run",
		ValidArgsFunction: cobra.FixedCompletions(assistant.ListNames(), cobra.ShellCompDirectiveNoFileComp),
		RunE: a.withBase(func(ctx context.Context, base *kb.Base, names []string) error {
			switch {
			case len(excludedParts) > 0 && (remove || len(names) == 0):
				return usageErrorf("--without goes with the assistants to connect; it also removes the parts that it names")
			case len(names) > 0 && remove:
				return a.applyConnection(ctx, assistant.Disconnect(base, names), "Not connected")
			case len(names) > 0:
				return a.applyConnection(ctx, assistant.Connect(base, names, excludedParts), "Connected already")
			case remove:
				return usageErrorf("name the assistants to remove")
			}
			a.listAssistants(assistant.ListStatuses(base))
			return nil
		}),
	}
	cmd.Flags().BoolVar(&remove, "remove", false, "take out what connecting added")
	cmd.Flags().StringSliceVar(&excludedParts, "without", nil, "leave out `PARTS`: "+strings.Join(parts, ", "))
	registerFlagCompletions(cmd, "without", parts...)
	return a.addDryRunFlag(cmd)
}

func (a *app) applyConnection(ctx context.Context, write *kb.Write[assistant.ConnectResult], unchangedMessage string) error {
	result, w, err := runWrite(ctx, a, write)
	if err != nil {
		return err
	}
	if a.isJSON {
		a.stdout.printJSON(struct {
			assistant.ConnectResult
			writeReport
		}{result, w})
		return nil
	}
	if !a.showDryRun(w) {
		a.stdout.printChanges(w.Changes)
	}
	if len(w.Changes) == 0 {
		a.stderr.printf("%s; nothing to change.\n", unchangedMessage)
	}
	a.stdout.titledList("Limits:", result.Limits)
	a.stdout.titledList("Left to you:", result.Steps)
	return nil
}

func (p *printer) titledList(title string, lines []string) {
	if len(lines) > 0 {
		p.printf("\n%s\n", p.formatBold(title))
	}
	for _, line := range lines {
		p.printIndented(2, styledText(markdown.ReplaceControls(line)))
	}
}

func (a *app) listAssistants(statuses []assistant.Status) {
	if a.isJSON {
		a.stdout.printJSON(struct {
			Assistants []assistant.Status `json:"assistants"`
		}{statuses})
		return
	}
	for _, assistant := range statuses {
		state := a.stdout.formatFaint("not detected")
		switch {
		case len(assistant.Missing) > 0:
			state = a.stdout.formatSuccess("connected, without: " + strings.Join(assistant.Missing, ", "))
		case assistant.Connected:
			state = a.stdout.formatSuccess("connected")
		case len(assistant.IndicatorPaths) > 0:
			state = a.stdout.formatAccent("detected: " + strings.Join(assistant.IndicatorPaths, ", "))
		}
		a.stdout.printf("%-9s %-15s %s\n", assistant.Name, assistant.Title, state)
	}
	a.stderr.printf("Connect one with \"lore connect NAME\".\n")
}
