package widget

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/ui/internal/caret"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/style"
)

// An Input is a single-line text input with the standard editing keys and paste support.
type Input struct {
	Placeholder string
	// Suggestions are complete values. The first that has the text as a prefix is displayed after it, and → accepts it.
	Suggestions []string

	model textinput.Model
}

// NewInput returns an empty input.
func NewInput(placeholder string) *Input {
	model := textinput.New()
	model.Cursor.SetMode(cursor.CursorStatic)
	model.Focus()
	return &Input{Placeholder: placeholder, model: model}
}

// Value returns the text.
func (in *Input) Value() string { return in.model.Value() }

// SetValue replaces the text, and moves the cursor to its end.
func (in *Input) SetValue(text string) {
	in.model.SetValue(text)
	in.model.CursorEnd()
}

// Update applies msg, and reports whether the text changed.
func (in *Input) Update(msg tea.Msg) (cmd tea.Cmd, changed bool) {
	before := in.Value()
	switch keyMsg, _ := msg.(tea.KeyMsg); {
	case keyMsg.Type == tea.KeyRight && in.findCompletion() != "":
		in.SetValue(before + in.findCompletion())
	case key.Matches(keyMsg, in.model.KeyMap.DeleteWordForward):
		in.deleteWordForward()
	default:
		in.model, cmd = in.model.Update(normalizeNewlines(msg))
	}
	return cmd, in.Value() != before
}

// deleteWordForward replaces the textinput implementation, which panics on the last character.
func (in *Input) deleteWordForward() {
	text, start := []rune(in.Value()), in.model.Position()
	rest := strings.TrimLeftFunc(string(text[start:]), unicode.IsSpace)
	rest = strings.TrimLeftFunc(rest, func(r rune) bool { return !unicode.IsSpace(r) })
	in.model.SetValue(string(text[:start]) + rest)
	in.model.SetCursor(start)
}

// normalizeNewlines converts CRLF in pasted text to LF, because the inputs would insert two line breaks.
func normalizeNewlines(msg tea.Msg) tea.Msg {
	pasted, ok := msg.(tea.KeyMsg)
	if !ok || !pasted.Paste {
		return msg
	}
	pasted.Runes = []rune(strings.ReplaceAll(string(pasted.Runes), "\r\n", "\n"))
	return pasted
}

func (in *Input) findCompletion() string {
	value := in.Value()
	if value == "" || in.model.Position() < len([]rune(value)) {
		return ""
	}
	for _, s := range in.Suggestions {
		if rest, ok := strings.CutPrefix(s, value); ok && rest != "" {
			return rest
		}
	}
	return ""
}

// View renders the input in one line of width cells, scrolled so that the cursor is visible.
func (in *Input) View(styles *style.Styles, width int, focused bool) string {
	before, after := in.renderAroundCursor(styles, focused)
	if availableWidth := max(width-min(layout.Width(after), max(width/3, 2)), 1); focused && layout.Width(before) > availableWidth {
		before = styles.Muted.Render("…") + layout.TakeSuffix(before, availableWidth-1)
	}
	return layout.Fit(before+after, width)
}

// RenderLines renders the whole text, wrapped to width.
func (in *Input) RenderLines(styles *style.Styles, width int, focused bool) []string {
	before, after := in.renderAroundCursor(styles, focused)
	return layout.Wrap(before+after, width)
}

func (in *Input) renderAroundCursor(styles *style.Styles, focused bool) (before, after string) {
	l := inputLine{runes: []rune(in.Value()), cursor: in.model.Position(), focused: focused}
	if len(l.runes) == 0 {
		l.hint = in.Placeholder
	} else if focused {
		l.hint = in.findCompletion()
	}
	return l.renderAroundCursor(styles)
}

// An inputLine is one line of an input, with the placeholder or completion that follows it.
type inputLine struct {
	runes   []rune
	cursor  int
	hint    string
	focused bool
}

// renderAroundCursor returns the text before the cursor, and the remainder, whose first cell is marked as the cursor.
func (l inputLine) renderAroundCursor(styles *style.Styles) (before, after string) {
	before, after = style.SanitizeLine(string(l.runes[:l.cursor])), style.SanitizeLine(string(l.runes[l.cursor:]))
	textStyle := styles.Text
	if after == "" {
		after, textStyle = style.SanitizeLine(l.hint), styles.Muted
	}
	if !l.focused {
		return before, textStyle.Render(after)
	}
	cursorCell := "\u00a0" // wrapping would drop a trailing plain space
	for first := range layout.Graphemes(after) {
		cursorCell, after = strings.ReplaceAll(first, " ", cursorCell), after[len(first):]
		break
	}
	return before, caret.Mark(textStyle.Render(cursorCell)) + textStyle.Render(after)
}
