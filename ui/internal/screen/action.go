package screen

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"
)

// An Action defines a command once for key dispatch, the footer, the key menu and the key reference.
type Action struct {
	// Name identifies the action in key remapping, so it is stable: "handoff-pin". Equivalent actions on different screens share
	// one Name and the same Keys.
	Name string
	// Keys use bubbletea's names ("ctrl+s", "shift+tab", "esc"), with "space" for " ". If empty, the action is only in the menu.
	Keys []string
	// Title describes the action in the key menu: "Pin the item".
	Title string
	// Hint is the label in the footer: "pin". If empty, the footer omits the action.
	Hint string
	// Blocked is the reason why the action is unavailable. If it is set, the key displays it instead of calling Run.
	Blocked string
	// Disabled excludes the action from dispatch, the footer and the menu, for example in another mode of the screen.
	Disabled bool
	// WorksWithoutBase lets a Feature's action run in a project without a base. Any other first offers to create one.
	WorksWithoutBase bool
	Run              func() tea.Cmd
}

// Values of Action.Blocked for actions that require a selection.
const (
	NoItem  = "Select an entry, a decision or a section first"
	NoEntry = "Select an entry or a decision first"
)

// NewBackAction returns an action that binds Esc to run instead of closing the screen.
func NewBackAction(title string, run func() tea.Cmd) Action {
	return Action{Name: "back", Keys: []string{"esc"}, Title: title, Hint: "back", Run: run}
}

// EnableIf returns a copy of actions, all disabled unless condition is true.
func EnableIf(condition bool, actions ...Action) []Action {
	actions = slices.Clone(actions)
	for i := range actions {
		actions[i].Disabled = actions[i].Disabled || !condition
	}
	return actions
}

// ChainActions returns a copy of actions in which each also calls next, for example to load a list's new selection.
func ChainActions(actions []Action, next func() tea.Cmd) []Action {
	actions = slices.Clone(actions)
	for i, a := range actions {
		actions[i].Run = func() tea.Cmd { return tea.Batch(a.Run(), next()) }
	}
	return actions
}

// AdaptFunc converts f, which returns no command, to the type of Action.Run.
func AdaptFunc(f func()) func() tea.Cmd {
	return func() tea.Cmd {
		f()
		return nil
	}
}

// TextIf returns text if condition is true, and otherwise "". It is used for Action.Hint and Action.Blocked.
func TextIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
