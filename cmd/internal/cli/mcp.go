package cli

import (
	"github.com/spf13/cobra"

	"github.com/lore/lore/cmd/internal/mcp"
	"github.com/lore/lore/kb/personal"
	"github.com/lore/lore/search"
)

func (a *app) newMCPCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the memory to an assistant over MCP",
		Long: `Serve the Model Context Protocol on standard input and output. An assistant starts
this by itself, once "lore connect" has set it up.

The project is the one given with -C. Without that, it is the first that has a base
among $CLAUDE_PROJECT_DIR, the client's roots and the working directory.`,
		Args: expectArgCount(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			options := mcp.Options{
				Now: a.Now, Version: a.resolveVersion(), Models: search.ResolveModelDirectory(), PersonalDirectory: personal.ResolveDirectory(),
			}
			if cmd.Flags().Changed("directory") {
				options.Dir = a.directory
			}
			return mcp.Serve(cmd.Context(), a.Stdin, a.Stdout, options)
		},
	}
}
