package screen

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb"
)

// A Screen fills the window above the footer. It must be a pointer.
type Screen interface {
	// Title names the screen in the key menu and the key reference.
	Title() string
	// Init is called once, when the screen is opened.
	Init() tea.Cmd
	// Actions returns every action of the screen, with those that do not currently apply disabled. If two share a key, the first
	// takes precedence.
	Actions() []Action
	// IsTyping reports whether a text input has the focus. Character and editing keys then bypass the actions.
	IsTyping() bool
	// Update receives unbound key events and mouse events while the screen is on top, and all other messages while it is open.
	Update(tea.Msg) tea.Cmd
	// View renders the screen. The frame clips and pads the result to width and height.
	View(width, height int) string
}

// An Overlay is a Screen whose View is smaller than the window. The frame centres it over the screen below, and translates mouse
// coordinates to its origin.
type Overlay interface {
	Screen
	MarkOverlay()
}

// A StatusProvider is a Screen that supplies the status text at the right end of the footer.
type StatusProvider interface {
	Screen
	Status() string
}

// An InputBlocker is a Screen that is sometimes not ready for input. The frame queues key events meanwhile, so that their effect
// does not depend on typing speed.
type InputBlocker interface {
	Screen
	IsWaiting() bool
}

// A Finalizer is a Screen with state to persist or release, such as a draft.
type Finalizer interface {
	Screen
	// Finalize is called when the screen closes or the program exits. Exit waits for the returned command.
	Finalize() tea.Cmd
}

// A Feature is the set of actions and screens that a package registers with the UI.
type Feature struct {
	// Actions returns the actions added to the browser. They operate on the selected item.
	Actions func(*Env) []Action
	// Screens, if set, returns a placeholder instance of each screen, from which the key reference is generated.
	Screens func(*Env) []Screen
	// Reminder, if set, runs in the background after each load of the base. Its result is displayed at the right end of the
	// browser's footer.
	Reminder func(context.Context, *kb.Base) string
	// ReminderAction, if set, names the action whose key follows the reminder.
	ReminderAction string
}

// NewFeature returns a Feature that consists of one screen, built by create, and the action that opens it.
func NewFeature(action Action, create func(*Env) Screen) Feature {
	return Feature{
		Actions: func(env *Env) []Action {
			open := action
			open.Run = func() tea.Cmd { return env.Open(create(env)) }
			return []Action{open}
		},
		Screens: func(env *Env) []Screen { return []Screen{create(env)} },
	}
}
