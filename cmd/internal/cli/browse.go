package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/code"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui"
)

// configureUICommand sets cmd to run the terminal UI on the project, at the PATH[:LINE] argument if there is one.
func (a *app) configureUICommand(cmd *cobra.Command) {
	var options ui.Options
	runUI := newUIRunner(cmd, &options)
	var scope record.Scope
	cmd.Flags().TextVar(&scope, "scope", scope, "browse the notes of this `SCOPE`: private or user")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return rejectUnknownCommand(cmd, args)
		}
		if strings.ContainsAny(args[0], `/\.`) { // no command name has these; RunE checks that the path exists
			return nil
		}
		if _, err := a.findLocation(args[0]); err != nil {
			return rejectUnknownCommand(cmd, args)
		}
		return nil
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if len(args) > 0 {
			if options.Location, err = a.findLocation(args[0]); errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf(`no such file %q; if it was deleted, "lore why %[1]s" gives its history`, code.ParseLocation(args[0]).Path)
			} else if err != nil {
				return err
			}
		}
		base, err := a.openBase()
		if err == nil {
			base, err = base.OpenScope(cmd.Context(), scope)
		}
		if err == nil && len(args) > 0 {
			options.Location, err = code.ResolveLocation(base, options.Location)
		}
		if err != nil {
			return err
		}
		return runUI(cmd.Context(), base)
	}
}

// findLocation parses arg as an existing path with an optional line range. The result's Path is absolute.
func (a *app) findLocation(arg string) (location code.Location, err error) {
	if _, err := os.Lstat(a.resolvePathArgument(arg)); err == nil { // the name may end like a line range
		location.Path = arg
	} else {
		location = code.ParseLocation(arg)
	}
	if location.Path == "" {
		return location, fs.ErrNotExist
	}
	if location.Path, err = filepath.Abs(a.resolvePathArgument(location.Path)); err == nil {
		_, err = os.Lstat(location.Path)
	}
	return location, err
}

// newUIRunner adds the --theme flag to cmd, and returns a function that runs the terminal UI with options and that theme.
func newUIRunner(cmd *cobra.Command, options *ui.Options) func(context.Context, *kb.Base) error {
	cmd.Flags().StringVar(&options.Theme, "theme", "", "colour the terminal UI with the theme `NAME`")
	_ = cmd.RegisterFlagCompletionFunc("theme", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return ui.ListThemes(), cobra.ShellCompDirectiveNoFileComp
	})
	return func(ctx context.Context, base *kb.Base) error {
		return ui.Run(kb.WithAuthor(ctx, ""), base, *options) // UI writes are by a person, even in an assistant's shell
	}
}
