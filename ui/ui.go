// Package ui is lore's terminal interface.
package ui

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"

	tea "github.com/charmbracelet/bubbletea"
	"golang.org/x/term"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/code"
	"github.com/lore/lore/themes"
	"github.com/lore/lore/ui/internal/app"
	"github.com/lore/lore/ui/internal/caret"
	"github.com/lore/lore/ui/internal/host"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/settings"
)

// ErrNoTerminal is returned by Run when standard input or output is not a terminal.
var ErrNoTerminal = errors.New(`the browser needs a terminal; in a script, use "lore list" or "lore search QUERY"`)

// Options change how the interface starts.
type Options struct {
	// Theme overrides the theme in the user's settings.
	Theme string
	// Tour opens the tour of the demo project at startup.
	Tour bool
	// Location is opened in the code pane at startup, unless its Path is "".
	Location code.Location
}

// Run displays base in the process's terminal until the user quits or ctx is cancelled.
func Run(ctx context.Context, base *kb.Base, options Options) error {
	dir := settings.ResolveDirectory()
	config, err := settings.Load(dir)
	if err != nil {
		return err
	}
	theme, err := themes.Load(settings.ResolveThemeDirectory(dir), cmp.Or(options.Theme, config.Theme))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	terminal := host.New(base.Root(), config)
	model := app.New(ctx, app.Config{
		Base: base, Styles: style.New(theme, terminal.DetectCapabilities()), Host: terminal, ConfigDir: dir, Keys: config.Keys,
		Tour: options.Tour, Location: options.Location,
	})
	if err := config.ValidateKeys(model.ValidateKeys); err != nil {
		return err
	}
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stdout.Fd())) || os.Getenv("TERM") == "dumb" {
		return ErrNoTerminal
	}

	input := &host.Input{File: os.Stdin}
	programOptions := []tea.ProgramOption{tea.WithContext(ctx), tea.WithAltScreen(), tea.WithOutput(&caret.Output{File: os.Stdout})}
	if runtime.GOOS != "windows" { // the Windows console delivers input events, not bytes
		programOptions = append(programOptions, tea.WithInput(input))
	}
	program := tea.NewProgram(model, programOptions...)
	input.OnBackground = func(light bool) { go program.Send(app.BackgroundMsg{Light: light}) }
	go host.Watch(ctx, base.ListWatchedDirectories, func(fromEvent bool) { program.Send(app.FileChangeMsg{FromEvent: fromEvent}) })

	_, err = program.Run()
	if ctx.Err() != nil || errors.Is(err, tea.ErrInterrupted) {
		return nil //nolint:nilerr // termination by a signal is a normal exit
	}
	return err
}

// ListThemes returns the valid values of Options.Theme.
func ListThemes() []string {
	return themes.ListNames(settings.ResolveThemeDirectory(settings.ResolveDirectory()))
}
