package app

import (
	"slices"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/ui/internal/screen"
)

// editingKeys are reserved for a focused text input.
var editingKeys = strings.Fields("space left right home end backspace delete " +
	"ctrl+a ctrl+e ctrl+b ctrl+f ctrl+d ctrl+h ctrl+k ctrl+u ctrl+w ctrl+v")

func isInputKey(key string) bool {
	return utf8.RuneCountInString(key) == 1 || slices.Contains(editingKeys, key)
}

func formatKeyName(msg tea.KeyMsg) string {
	return strings.Replace(msg.String(), " ", "space", 1)
}

// buildGlobalActions returns the actions available on s unless it binds their keys itself.
func (m *Model) buildGlobalActions(s screen.Screen) []screen.Action {
	back := screen.NewBackAction("Go back", func() tea.Cmd { return m.Close(s) })
	back.Disabled = s == screen.Screen(m.browser)
	_, inMenu := s.(*menu)
	quit := screen.Action{Name: "quit", Keys: []string{"q"}, Title: "Quit (ctrl+c always does)", Run: m.quit}
	if back.Disabled {
		quit.Hint = "quit"
	}
	actions := []screen.Action{
		back,
		quit,
		{Name: "keys", Keys: []string{"?", "f1"}, Title: "List the keys", Hint: "keys", Disabled: inMenu, Run: m.openMenu},
		{Name: "suspend", Keys: []string{"ctrl+z"}, Title: "Suspend to the shell", Run: func() tea.Cmd { return tea.Suspend }},
	}
	if m.hasTour && back.Disabled {
		actions = append(actions, screen.Action{Name: "tour", Keys: []string{tourKey}, Title: "Things to try in the sample", Run: m.openTour})
	}
	return actions
}

// listActiveActions returns the enabled actions of the top screen, each with its effective keys.
func (m *Model) listActiveActions() []screen.Action {
	s := m.topScreen()
	actions := slices.Concat(s.Actions(), m.buildGlobalActions(s))
	seen := map[string]bool{}
	actions = slices.DeleteFunc(actions, func(a screen.Action) bool {
		drop := a.Disabled || seen[a.Name]
		seen[a.Name] = seen[a.Name] || !a.Disabled
		return drop
	})
	return m.keys.bindKeys(actions, s.IsTyping())
}

func (m *Model) invokeAction(a screen.Action) tea.Cmd {
	if a.Blocked != "" {
		return m.Warn(a.Blocked)
	}
	return a.Run()
}

// LookUpKey implements screen.Frame.
func (m *Model) LookUpKey(action string) string {
	keys := m.keys.lookUpKeys(action)
	if m.topScreen().IsTyping() {
		if i := slices.IndexFunc(keys, func(key string) bool { return !isInputKey(key) }); i >= 0 {
			return keys[i]
		}
	}
	if len(keys) == 0 {
		return "?"
	}
	return keys[0]
}
