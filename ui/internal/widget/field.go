package widget

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/textarea"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/style"
)

// A Field is one labelled part of a form.
type Field struct {
	Label string
	Help  string // displayed below the field while it has the focus
	// Input is non-nil in a single-line field. Its Suggestions and Placeholder may be changed at any time.
	Input *Input

	editor editor
}

// An editor is the part of a field that holds its value.
type editor interface {
	Value() string
	SetValue(string)
	Update(tea.Msg) (cmd tea.Cmd, changed bool)
	RenderLines(styles *style.Styles, width int, focused bool) []string
}

// NewLineField returns a single-line text field.
func NewLineField(label, placeholder string) *Field {
	input := NewInput(placeholder)
	return &Field{Label: label, Input: input, editor: input}
}

// NewTextField returns a multi-line text field that grows with its content. Enter inserts a line break.
func NewTextField(label, placeholder string) *Field {
	model := textarea.New()
	model.Prompt, model.ShowLineNumbers = "", false
	model.CharLimit, model.MaxHeight, model.MaxWidth = 0, 0, 0
	model.Cursor.SetMode(cursor.CursorStatic)
	model.SetWidth(noWrapWidth)
	model.SetHeight(1)
	model.Focus()
	return &Field{Label: label, editor: &textArea{model: model, placeholder: placeholder}}
}

// NewChoiceField returns a field whose value is one of choices, initially the first. ←, → and Space change it.
func NewChoiceField[S ~string](label string, choices ...S) *Field {
	editor := &choiceEditor{}
	for _, option := range choices {
		editor.options = append(editor.options, string(option))
	}
	return &Field{Label: label, editor: editor}
}

// Value is the field's text or choice.
func (f *Field) Value() string { return f.editor.Value() }

// SetValue replaces the field's text or choice.
func (f *Field) SetValue(value string) { f.editor.SetValue(value) }

// noWrapWidth disables textarea's wrapping for lines of normal length. textarea only edits: textArea wraps and renders.
const noWrapWidth = 2000

type textArea struct {
	model       textarea.Model
	placeholder string
}

func (a *textArea) Value() string         { return a.model.Value() }
func (a *textArea) SetValue(value string) { a.model.SetValue(value) }

func (a *textArea) Update(msg tea.Msg) (cmd tea.Cmd, changed bool) {
	before := a.Value()
	if keyMsg, _ := msg.(tea.KeyMsg); key.Matches(keyMsg, a.model.KeyMap.WordBackward) && !a.hasWordBeforeCursor() {
		msg = tea.KeyMsg{Type: tea.KeyCtrlHome} // textarea loops forever if there is no previous word
	}
	a.model, cmd = a.model.Update(normalizeNewlines(msg))
	return cmd, a.Value() != before
}

func (a *textArea) hasWordBeforeCursor() bool {
	lines := strings.Split(a.Value(), "\n")
	current := []rune(lines[a.model.Line()])
	before := strings.Join(lines[:a.model.Line()], "") + string(current[:min(a.cursorColumn(), len(current))])
	return strings.TrimSpace(before) != ""
}

func (a *textArea) cursorColumn() int {
	info := a.model.LineInfo()
	return info.StartColumn + info.ColumnOffset
}

// isAtEdge reports whether the cursor is on the first line (direction -1) or the last line (direction 1).
func (a *textArea) isAtEdge(direction int) bool {
	next := a.model.Line() + direction
	return next < 0 || next >= a.model.LineCount()
}

func (a *textArea) RenderLines(styles *style.Styles, width int, focused bool) []string {
	var lines []string
	for i, text := range strings.Split(a.Value(), "\n") {
		l := inputLine{runes: []rune(text), focused: focused && i == a.model.Line()}
		if l.focused {
			l.cursor = min(a.cursorColumn(), len(l.runes))
		}
		if a.Value() == "" {
			l.hint = a.placeholder
		}
		before, after := l.renderAroundCursor(styles)
		lines = append(lines, layout.Wrap(before+after, width)...)
	}
	return lines
}

type choiceEditor struct {
	options []string
	index   int
}

func (c *choiceEditor) Value() string         { return c.options[c.index] }
func (c *choiceEditor) SetValue(value string) { c.index = max(slices.Index(c.options, value), 0) }

func (c *choiceEditor) Update(msg tea.Msg) (cmd tea.Cmd, changed bool) {
	keyMsg, _ := msg.(tea.KeyMsg)
	before, n := c.index, len(c.options)
	switch keyMsg.String() {
	case "right", " ", "l":
		c.index = (c.index + 1) % n
	case "left", "h":
		c.index = (c.index + n - 1) % n
	}
	return nil, c.index != before
}

func (c *choiceEditor) RenderLines(styles *style.Styles, width int, focused bool) []string {
	if !focused {
		return []string{style.SanitizeLine(c.Value())}
	}
	words := make([]string, len(c.options))
	for i, option := range c.options {
		if words[i] = styles.Muted.Render(style.SanitizeLine(option)); i == c.index {
			words[i] = styles.Key.Render("‹" + style.SanitizeLine(option) + "›")
		}
	}
	return layout.Wrap(strings.Join(words, " "), width)
}
