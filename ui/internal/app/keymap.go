package app

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/ui/internal/screen"
)

// A keymap maps action names to keys.
type keymap struct{ defaults, overrides map[string][]string }

func newKeymap(user map[string][]string) keymap {
	k := keymap{defaults: map[string][]string{}, overrides: user}
	for _, section := range ListSections() {
		for _, a := range section.Actions {
			k.defaults[a.Name] = a.Keys
		}
	}
	return k
}

func (k keymap) lookUpKeys(action string) []string {
	if keys, ok := k.overrides[action]; ok {
		return keys
	}
	return k.defaults[action]
}

// bindKeys assigns each key to one of actions: the one that the user mapped it to, or else the first that lists it.
func (k keymap) bindKeys(actions []screen.Action, typing bool) []screen.Action {
	isBound := map[string]bool{}
	reserveKeys := func(requestedKeys []string) (keys []string) {
		for _, key := range requestedKeys {
			if !isBound[key] && (!typing || !isInputKey(key)) {
				keys, isBound[key] = append(keys, key), true
			}
		}
		return keys
	}
	for i, a := range actions {
		if keys, remapped := k.overrides[a.Name]; remapped {
			actions[i].Keys = reserveKeys(keys)
		}
	}
	for i, a := range actions {
		if _, remapped := k.overrides[a.Name]; !remapped {
			actions[i].Keys = reserveKeys(a.Keys)
		}
	}
	return actions
}

// ValidateKeys returns an error if action is unknown or cannot be bound to keys.
func (m *Model) ValidateKeys(action string, keys []string) error {
	if _, ok := m.keys.defaults[action]; !ok {
		return errors.New("unknown action; the key menu (?) shows each action's name")
	}
	for _, key := range keys {
		if _, ok := ParseKey(key); !ok {
			return fmt.Errorf(`invalid key %q: expected a name such as "x", "X", "ctrl+x", "alt+x", "space", "enter" or "f2"`, key)
		}
	}
	if slices.Contains(keys, "ctrl+c") {
		return errors.New("ctrl+c always quits; choose another key")
	}
	return nil
}

// ParseKey converts name, in the format of Action.Keys, to a key event.
func ParseKey(name string) (tea.KeyMsg, bool) {
	name, alt := strings.CutPrefix(name, "alt+")
	if name == "space" {
		return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{' '}, Alt: alt}, true
	}
	if utf8.RuneCountInString(name) == 1 {
		return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name), Alt: alt}, name != " "
	}
	for t := tea.KeyF20; t <= tea.KeyBackspace; t++ {
		if t != tea.KeyRunes && name != "" && name == t.String() {
			return tea.KeyMsg{Type: t, Alt: alt}, true
		}
	}
	return tea.KeyMsg{}, false
}
