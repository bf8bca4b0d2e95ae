// Package assist gives a screen the user's assistant as a judge, and sets one up on first use.
package assist

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/judge"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/widget"
	"github.com/lore/lore/ui/settings"
)

// ActionName is the name of the action that NewAction returns.
const ActionName = "assist"

// A Handler receives the judge on the UI goroutine. It usually starts a [screen.Load], whose cancellation stops the assistant.
type Handler func(*judge.Judge) tea.Cmd

// Feature registers the keys of the set-up dialog. It adds no action to the browser.
func Feature() screen.Feature {
	return screen.Feature{
		Actions: func(*screen.Env) []screen.Action { return nil },
		Screens: func(env *screen.Env) []screen.Screen { return []screen.Screen{newSetupDialog(env, state{}, nil)} },
	}
}

// NewAction returns the action that calls Request. It has the same key on every screen.
func NewAction(env *screen.Env, title string, handle Handler) screen.Action {
	request := func() tea.Cmd { return Request(env, handle) }
	return screen.Action{Name: ActionName, Keys: []string{"ctrl+y"}, Title: title, Hint: "ask assistant", Run: request}
}

// Request calls handle with the user's judge. If none is configured, it first opens the set-up dialog.
func Request(env *screen.Env, handle Handler) tea.Cmd {
	return screen.AwaitSuccess(env, bindLoadState(env), func(s state) tea.Cmd {
		if s.judge == nil {
			return env.Open(newSetupDialog(env, s, handle))
		}
		return handle(s.judge)
	})
}

// RequestIfAutomatic calls handle only if the user has configured a judge and set assist_automatically.
func RequestIfAutomatic(env *screen.Env, handle Handler) tea.Cmd {
	return screen.RunAsync(env, bindLoadState(env), func(s state, err error) tea.Cmd {
		if !s.settings.AssistAutomatically {
			return nil
		}
		if s.judge == nil {
			return env.ShowError(err)
		}
		return handle(s.judge)
	})
}

type state struct {
	settings  settings.Settings
	judge     *judge.Judge // nil if none is configured
	installed []string     // the presets on the PATH, if judge is nil
}

// bindLoadState returns work that reads the settings, so that an edit of the file takes effect without a restart.
func bindLoadState(env *screen.Env) func(context.Context) (state, error) {
	base, directory := env.Base, env.ConfigDir
	return func(context.Context) (s state, err error) {
		if s.settings, err = settings.Load(directory); err != nil {
			return s, err
		}
		if s.judge, err = judge.New(base, s.settings.Config); errors.Is(err, judge.ErrNotConfigured) {
			s.installed, err = judge.ListInstalled(), nil
		}
		return s, err
	}
}

const disclosure = "lore can ask your own assistant to judge what it has found. It sends your question or text, and excerpts of " +
	"project and personal notes, documents, code comments and commit messages, with secrets redacted. " +
	"The assistant passes them to its provider, under your account."

func newSetupDialog(env *screen.Env, s state, handle Handler) screen.Screen {
	directory := env.ConfigDir
	var choices []screen.Action
	for i, name := range judge.ListPresets() {
		save := func(context.Context) (string, error) { return settings.SaveAssistant(directory, name) }
		choices = append(choices, screen.Action{
			Name: "assist-" + name, Keys: []string{strconv.Itoa(i + 1)}, Title: "Use " + name, Hint: name,
			Disabled: !slices.Contains(s.installed, name),
			Run: func() tea.Cmd {
				return screen.AwaitSuccess(env, save, func(string) tea.Cmd { return Request(env, handle) })
			},
		})
	}
	instructions := fmt.Sprintf("Choose one to send this request. The choice is saved in %s. lore asks it only on your key press, "+
		"unless you set assist_automatically there.", s.settings.Path())
	if len(s.installed) == 0 {
		instructions = fmt.Sprintf("None of %s is on the PATH. Install one, or set assistant_command in %s.",
			strings.Join(judge.ListPresets(), ", "), s.settings.Path())
	}
	return widget.NewDialog(env, "Ask your assistant", widget.NewTextBody(disclosure+"\n\n"+instructions), choices...)
}
