package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// NewRootCommand returns the root command, for generating man pages and completion scripts.
func NewRootCommand(version string) *cobra.Command {
	a := &app{Env: Env{Stdout: io.Discard, Stderr: io.Discard, Version: version}}
	return a.newRootCommand()
}

const referenceHeader = "# Commands\n\n<!-- Generated from the commands' help by \"make docs\". -->\n\n" +
	"Each command's `--help` says more, and gives examples. `-C` and `--json` work with every command.\n" +
	"Other flags that several commands take are [explained at the end](#shared-flags).\n\n" +
	"Results go to stdout, and all else to stderr. With `--json` a command prints one object, also when it refuses or finds nothing.\n" +
	"A list is never null, and a failure is `{\"error\":{\"code\",\"message\"}}`.\n" + `
| Exit code | Meaning |
|---|---|
| 0 | done |
| 1 | ran, and found problems (check, verify --strict) or nothing (search, why) |
| 2 | wrong call, or failure |
| 3 | not written: repeats or contradicts what is recorded |
| 4 | not written: holds a secret |
`

// manualPages maps a command to the page that documents it and its subcommands. The reference links to that page, and includes
// the full help only for a command that has none.
var manualPages = map[string]string{
	"lore":    "ui.md",
	"import":  "records.md#importing-other-memory",
	"models":  "models.md",
	"connect": "assistants.md",
	"mcp":     "assistants.md#mcp-tools",
	"hook":    "assistants.md#hooks",
	"why":     "search.md#ask-why",
	"search":  "search.md#search",
	"index":   "search.md#the-caches",
	"log":     "capture.md",
	"decide":  "capture.md#record-a-decision",
	"correct": "amending.md",
	"close":   "amending.md",
	"undo":    "amending.md#undo",
	"redact":  "amending.md#redacting",
	"state":   "handoff.md#the-save-file",
	"handoff": "handoff.md#the-briefing",
	"verify":  "handoff.md#checking-a-restatement",
	"check":   "check.md",
	"stats":   "check.md#stats",
	"review":  "curating.md",
	"promote": "curating.md",
	"archive": "curating.md",
}

// A flagRow is a row of a flag table in the reference.
type flagRow struct{ name, value, description string }

// A referenceBuilder accumulates the Markdown of the command reference.
type referenceBuilder struct {
	strings.Builder
	flagCounts  map[flagRow]int // the number of commands that define an identical flag
	sharedFlags []flagRow       // the flags with a count above one
}

// RenderReference returns the commands and their flags as one Markdown page.
func RenderReference() string {
	r := referenceBuilder{flagCounts: map[flagRow]int{}}
	commands := flattenCommands(NewRootCommand(""))
	for _, cmd := range commands {
		for _, row := range listFlagRows(cmd) {
			r.flagCounts[row]++
		}
	}
	r.WriteString(referenceHeader)
	for _, cmd := range commands {
		r.writeCommand(cmd)
	}
	r.WriteString("\n## Shared flags\n")
	slices.SortFunc(r.sharedFlags, func(a, b flagRow) int { return cmp.Compare(a.name, b.name) })
	r.writeFlagTable(r.sharedFlags)
	return r.String()
}

func flattenCommands(cmd *cobra.Command) []*cobra.Command {
	commands := []*cobra.Command{cmd}
	for _, subcommand := range cmd.Commands() {
		if subcommand.IsAvailableCommand() && cmd.Name() != "completion" {
			commands = append(commands, flattenCommands(subcommand)...)
		}
	}
	return commands
}

func (r *referenceBuilder) writeCommand(cmd *cobra.Command) {
	fmt.Fprintf(r, "\n## `%s`\n\n", strings.TrimSuffix(cmd.UseLine(), " [flags]"))
	switch page := manualPages[cmd.Name()]; {
	case page != "":
		file, _, _ := strings.Cut(page, "#")
		fmt.Fprintf(r, "%s ([%s](%s)).\n", cmd.Short, file, page)
	case cmd.HasParent() && cmd.Parent().HasParent(): // the parent command's section has the link
		fmt.Fprintf(r, "%s.\n", cmd.Short)
	default:
		fmt.Fprintf(r, "%s\n", strings.TrimSpace(cmp.Or(cmd.Long, cmd.Short+".")))
		if cmd.Example != "" {
			fmt.Fprintf(r, "\n```sh\n%s\n```\n", strings.TrimSpace(strings.ReplaceAll(cmd.Example, "\n  ", "\n")))
		}
	}
	var uniqueFlags []flagRow
	var sharedNames []string
	for _, row := range listFlagRows(cmd) {
		if r.flagCounts[row] == 1 {
			uniqueFlags = append(uniqueFlags, row)
			continue
		}
		sharedNames = append(sharedNames, "`"+row.name+"`")
		if !slices.Contains(r.sharedFlags, row) {
			r.sharedFlags = append(r.sharedFlags, row)
		}
	}
	r.writeFlagTable(uniqueFlags)
	if len(sharedNames) > 0 {
		label := "Takes"
		if len(uniqueFlags) > 0 {
			label = "Also takes"
		}
		fmt.Fprintf(r, "\n%s %s.\n", label, strings.Join(sharedNames, ", "))
	}
}

func (r *referenceBuilder) writeFlagTable(rows []flagRow) {
	if len(rows) == 0 {
		return
	}
	r.WriteString("\n| Flag | Meaning |\n|---|---|\n")
	escapeCell := strings.NewReplacer("|", `\|`).Replace
	for _, row := range rows {
		fmt.Fprintf(r, "| `%s` | %s |\n", escapeCell(strings.TrimSpace(row.name+" "+row.value)), escapeCell(row.description))
	}
}

func listFlagRows(cmd *cobra.Command) (rows []flagRow) {
	cmd.NonInheritedFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		row := flagRow{name: "--" + flag.Name}
		row.value, row.description = pflag.UnquoteUsage(flag)
		if flag.Shorthand != "" {
			row.name = "-" + flag.Shorthand + ", " + row.name
		}
		if !slices.Contains([]string{"", "0", "false", "[]", "."}, flag.DefValue) {
			row.description += " (default " + flag.DefValue + ")"
		}
		rows = append(rows, row)
	})
	return rows
}
