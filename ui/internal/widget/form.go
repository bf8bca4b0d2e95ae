package widget

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/ui/internal/caret"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
)

// A Form is a column of fields, one of which has the focus. Its screen must report text input, list the form's actions after its
// own and forward messages to Update. The screen defines the save action, by convention "save" on ctrl+s.
type Form struct {
	// Fields may be modified at any time, but must not be empty.
	Fields []*Field

	focusIndex  int
	pager       Pager
	fieldByLine []int // the field index of each rendered line
}

// NewForm returns a form with the focus on its first field.
func NewForm(fields ...*Field) *Form { return &Form{Fields: fields} }

// FocusedField returns the field that receives key events.
func (f *Form) FocusedField() *Field {
	f.focusIndex = min(f.focusIndex, len(f.Fields)-1)
	return f.Fields[f.focusIndex]
}

// Focus moves the focus to field.
func (f *Form) Focus(field *Field) { f.focusIndex = max(slices.Index(f.Fields, field), 0) }

func (f *Form) moveFocus(delta int) {
	f.focusIndex = (f.focusIndex + delta + len(f.Fields)) % len(f.Fields)
}

// Actions returns the actions that move the focus between fields.
func (f *Form) Actions() []screen.Action {
	return []screen.Action{
		{
			Name: "next-field", Keys: []string{"tab"}, Title: "Go to the next field", Hint: "next field",
			Run: screen.AdaptFunc(func() { f.moveFocus(1) }),
		},
		{
			Name: "previous-field", Keys: []string{"shift+tab"}, Title: "Go to the previous field",
			Run: screen.AdaptFunc(func() { f.moveFocus(-1) }),
		},
	}
}

// Update passes msg to the focused field, and reports whether its value changed. A click moves the focus, as do ↑, ↓ and Enter if
// the field does not handle them.
func (f *Form) Update(msg tea.Msg) (cmd tea.Cmd, changed bool) {
	switch msg := msg.(type) {
	case tea.MouseMsg:
		result, direction := classifyMouseEvent(msg, f.pager.area)
		f.focusIndex = max(min(f.focusIndex+direction, len(f.Fields)-1), 0)
		if line, _ := f.pager.LocateMouse(msg); result == Clicked && line >= 0 && line < len(f.fieldByLine) {
			f.focusIndex = f.fieldByLine[line]
		}
		return nil, false
	case tea.KeyMsg:
		if direction := f.getFocusDirection(msg); direction != 0 {
			f.moveFocus(direction)
			return nil, false
		}
	}
	return f.FocusedField().editor.Update(msg)
}

// getFocusDirection returns the direction in which key moves the focus, or 0 if the focused field handles key.
func (f *Form) getFocusDirection(key tea.KeyMsg) int {
	direction := map[tea.KeyType]int{tea.KeyUp: -1, tea.KeyDown: 1, tea.KeyEnter: 1}[key.Type]
	if text, ok := f.FocusedField().editor.(*textArea); ok && (key.Type == tea.KeyEnter || !text.isAtEdge(direction)) {
		return 0
	}
	return direction
}

// MeasureHeight returns the height of a box of the given width that contains the whole form.
func (f *Form) MeasureHeight(styles *style.Styles, width int) int {
	innerWidth, _ := style.ComputeInnerSize(width, 0)
	return len(f.renderLines(styles, innerWidth, true)) + 2
}

// View renders the form in a box that fills area, scrolled to the cursor.
func (f *Form) View(styles *style.Styles, frame style.Frame, area layout.Rect) string {
	return f.pager.View(styles, frame, area, func(width int) []string {
		lines := f.renderLines(styles, width, frame.Focused)
		first := slices.Index(f.fieldByLine, f.focusIndex)
		last := first
		for last+1 < len(f.fieldByLine) && f.fieldByLine[last+1] == f.focusIndex {
			last++
		}
		f.pager.ScrollIntoView(last)
		f.pager.ScrollIntoView(first)
		if cursorLine := caret.FindLine(lines); cursorLine >= 0 {
			f.pager.ScrollIntoView(cursorLine)
		}
		return lines
	})
}

func (f *Form) renderLines(styles *style.Styles, width int, active bool) []string {
	labelWidth := 0
	for _, field := range f.Fields {
		labelWidth = max(labelWidth, layout.Width(field.Label))
	}
	labelWidth = min(labelWidth, width/3)
	gap := layout.RepeatSpace(min(labelWidth, 2)) // a one-cell prompt symbol gets a smaller gap than a label

	var lines []string
	f.fieldByLine = nil
	for i, field := range f.Fields {
		focused := active && field == f.FocusedField()
		label := styles.Muted.Render(layout.Fit(field.Label, labelWidth)) + gap
		body := field.editor.RenderLines(styles, width-labelWidth-len(gap), focused)
		if focused {
			label = styles.Key.Render(layout.Fit(field.Label, labelWidth)) + gap
			if field.Help != "" {
				body = append(body, layout.Wrap(styles.Muted.Render(field.Help), width-labelWidth-len(gap))...)
			}
		}
		lines = append(lines, layout.IndentHanging(label, body)...)
		f.fieldByLine = append(f.fieldByLine, slices.Repeat([]int{i}, len(body))...)
	}
	return lines
}
