package cli

import (
	"github.com/spf13/cobra"

	"github.com/lore/lore/kb/hook"
)

func (a *app) newHookCommand() *cobra.Command {
	var hostName string
	cmd := &cobra.Command{
		Use:   "hook EVENT",
		Short: "Answer an assistant's hook",
		Long: `Answer one of the hooks that "lore connect" installs: prompt, file, edit, stop or compact.
It reads the assistant's JSON on standard input, usually prints nothing, and always
exits 0. Run by hand on a terminal, it says what went wrong.`,
		Example:           `  echo '{"session_id": "1", "prompt": "Cache the free seats"}' | lore hook prompt --for claude`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	// Some hosts display a hook's standard error, and all block the action if the hook fails.
	suppressError := func(_ *cobra.Command, err error) error {
		if err != nil && a.stderr.isTerminal {
			a.stderr.printf("lore: %s\n", err)
		}
		return exitCode(0)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := expectArgCount(1, 1)(cmd, args)
		if err == nil {
			err = a.runHook(cmd, hook.Invocation{Event: args[0], Assistant: hostName})
		}
		return suppressError(cmd, err)
	}
	cmd.SetFlagErrorFunc(suppressError)
	cmd.Flags().StringVar(&hostName, "for", "", "the `ASSISTANT` that runs the hook")
	return cmd
}

func (a *app) runHook(cmd *cobra.Command, invocation hook.Invocation) error {
	invocation.Options = a.buildOptions()
	if !isTerminal(a.Stdin) {
		invocation.Input = a.Stdin
	}
	if cmd.Flags().Changed("directory") {
		invocation.Dir = a.directory
	}
	output, err := invocation.Run(cmd.Context())
	a.stdout.printf("%s", output)
	return err
}
