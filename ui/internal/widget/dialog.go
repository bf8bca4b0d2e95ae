package widget

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/ui/internal/caret"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
)

// dialogWidth fits an 80-column window with a margin.
const dialogWidth = 72

// A Body renders the text of a dialog in lines of at most width cells.
type Body func(width int) []string

// NewTextBody returns a Body that wraps plain text.
func NewTextBody(text string) Body {
	return func(width int) []string { return layout.Wrap(style.Sanitize(text), width) }
}

// NewDialog returns a dialog that displays body and offers choices. It closes on Esc, and before any choice runs.
func NewDialog(env *screen.Env, title string, body Body, choices ...screen.Action) screen.Screen {
	return &dialog{env: env, title: title, body: body, choices: choices}
}

// NewConfirmDialog returns a dialog that calls onConfirm on Enter or y. verb labels that action: "undo".
func NewConfirmDialog(env *screen.Env, title string, body Body, verb string, onConfirm func() tea.Cmd) screen.Screen {
	return NewDialog(env, title, body,
		screen.Action{Name: "confirm", Keys: []string{"enter", "y"}, Title: "Go ahead", Hint: verb, Run: onConfirm},
		screen.Action{Name: "decline", Keys: []string{"n"}, Title: "Cancel", Hint: "cancel", Run: func() tea.Cmd { return nil }},
	)
}

// NewGuardedDialog returns a confirmation dialog that text typed ahead cannot confirm or close. It discards characters, and after
// the first one it requires ctrl+s instead of Enter.
func NewGuardedDialog(env *screen.Env, title string, body Body, verb string, onConfirm func() tea.Cmd) screen.Screen {
	choices := []screen.Action{{Name: "confirm", Keys: []string{"enter"}, Title: "Go ahead", Hint: verb, Run: onConfirm}}
	onText := func() { choices[0].Name, choices[0].Keys = "save", []string{"ctrl+s"} }
	return &dialog{env: env, title: title, body: body, choices: choices, onText: onText}
}

// NewPrompt returns a single-line input dialog, initialised to value, that calls done on Enter. body may be nil.
func NewPrompt(env *screen.Env, title string, body Body, value string, done func(string) tea.Cmd) screen.Screen {
	return NewObservedPrompt(env, title, body, value, func(string) tea.Cmd { return nil }, done)
}

// NewObservedPrompt returns a prompt that also calls onChange whenever its value changes.
func NewObservedPrompt(env *screen.Env, title string, body Body, value string, onChange, done func(string) tea.Cmd) screen.Screen {
	input := NewInput("")
	input.SetValue(value)
	submit := func() tea.Cmd { return done(strings.TrimSpace(input.Value())) }
	return &dialog{env: env, title: title, body: body, input: input, onChange: onChange, choices: []screen.Action{
		{Name: "submit", Keys: []string{"enter"}, Title: "Accept the text", Hint: "accept", Run: submit},
	}}
}

type dialog struct {
	env      *screen.Env
	title    string
	body     Body
	choices  []screen.Action
	input    *Input
	onChange func(string) tea.Cmd
	onText   func() // if set, it is called for each unbound key, and characters bypass the actions
	pager    Pager
}

func (d *dialog) Title() string  { return d.title }
func (d *dialog) Init() tea.Cmd  { return nil }
func (d *dialog) IsTyping() bool { return d.input != nil || d.onText != nil }
func (d *dialog) MarkOverlay()   {}

func (d *dialog) Actions() []screen.Action {
	choices := slices.Clone(d.choices)
	for i, choice := range choices {
		choices[i].Run = func() tea.Cmd {
			return tea.Batch(d.env.Close(d), choice.Run())
		}
	}
	return append(choices, d.pager.Actions()...)
}

func (d *dialog) Update(msg tea.Msg) (cmd tea.Cmd) {
	if mouse, ok := msg.(tea.MouseMsg); ok {
		d.pager.HandleMouse(mouse)
	} else if _, isKey := msg.(tea.KeyMsg); isKey && d.onText != nil {
		d.onText()
	} else if d.input != nil {
		var changed bool
		if cmd, changed = d.input.Update(msg); changed {
			return tea.Batch(cmd, d.onChange(d.input.Value()))
		}
	}
	return cmd
}

func (d *dialog) View(width, height int) string {
	width = min(width, dialogWidth)
	innerWidth, _ := style.ComputeInnerSize(width, height)
	lines := []string{""}
	if d.body != nil {
		lines = append(append(lines, d.body(innerWidth)...), "")
	}
	if d.input != nil {
		inputLines := d.input.RenderLines(d.env.Styles, innerWidth-2, true)
		lines = append(append(lines, layout.IndentHanging(d.env.Styles.Key.Render("› "), inputLines)...), "")
		d.pager.ScrollTo(caret.FindLine(lines))
	}
	var hints []string
	for _, choice := range d.choices {
		if choice.Hint != "" && !choice.Disabled {
			hints = append(hints, d.env.FormatHint(choice.Name, choice.Hint))
		}
	}
	frame := style.Frame{Title: style.SanitizeLine(d.title), Footer: strings.Join(hints, "  "), Focused: true}
	area := layout.NewRect(width, min(len(lines)+2, height))
	return d.pager.View(d.env.Styles, frame, area, func(int) []string { return lines })
}
