package cli

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

func (a *app) newRootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "lore [PATH[:LINE]]",
		Short: "Browse and curate a project's memory",
		Long: `lore keeps a project's memory as Markdown in its git repository: what was decided,
what was tried and dropped, and where the work stands. Alone, it opens the terminal UI.
With a path, it opens that file with the reasons for its lines.`,
		Example: `  lore
  lore src/import/batch.go:40
  lore log "Imports carry an idempotency key, because retries doubled rows"
  lore why "idempotency key"
  lore handoff --for claude`,
		Version:           a.resolveVersion(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		DisableAutoGenTag: true,

		SuggestionsMinimumDistance: 2,
	}
	a.configureUICommand(root)
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.SetVersionTemplate(versionTemplate)
	root.SetFlagErrorFunc(formatFlagError)
	root.PersistentFlags().StringVarP(&a.directory, "directory", "C", ".", "run as if started in `DIR`")
	root.PersistentFlags().BoolVar(&a.isJSON, "json", false, "print one JSON object")
	_ = root.MarkPersistentFlagDirname("directory")

	for _, group := range a.listCommandGroups() {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	rejectUnknownArguments(root)
	return root
}

const versionTemplate = `{{if eq (.Flag "json").Value.String "true"}}{"version": {{printf "%q" .Version}}}{{else}}lore {{.Version}}{{end}}
`

// rejectUnknownArguments makes cobra's help and completion commands return a usage error for unknown arguments.
func rejectUnknownArguments(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				if topic, _, _ := root.Find(args); topic == root {
					return rejectUnknownCommand(root, args)
				}
				return nil
			}
		case "completion":
			cmd.Args, cmd.RunE = rejectUnknownCommand, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
}

func (a *app) resolveVersion() string {
	if a.Version != "" {
		return a.Version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "dev"
}

// rejectUnknownCommand rejects any args as an unknown subcommand of cmd, and suggests a similar name.
func rejectUnknownCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if args[0] == "version" {
		return usageErrorf(`unknown command "version"; did you mean "lore --version"?`)
	}
	cmd.SuggestionsMinimumDistance = 2
	if suggestions := cmd.SuggestionsFor(args[0]); len(suggestions) > 0 {
		return usageErrorf("unknown command %q; did you mean %q?", args[0], suggestions[0])
	}
	return usageErrorf("unknown command %q", args[0])
}

// expectArgCount returns a validator for minCount to maxCount positional arguments. A negative maxCount means no limit.
func expectArgCount(minCount, maxCount int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		usage := fmt.Sprintf("%s %s", cmd.Parent().CommandPath(), cmd.Use)
		if len(args) < minCount {
			return usageErrorf("an argument is missing; expected %q", usage)
		}
		if maxCount == 0 && len(args) > 0 {
			return usageErrorf("%q takes no arguments, only flags", cmd.CommandPath())
		}
		if maxCount >= 0 && len(args) > maxCount {
			return usageErrorf("too many arguments; expected %q, with quotes around text that has spaces", usage)
		}
		return nil
	}
}
