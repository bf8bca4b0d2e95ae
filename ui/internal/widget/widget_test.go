package widget_test

import (
	"fmt"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/themes"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

var plainStyles = style.New(themes.Theme{}, style.Terminal{})

func newPasteMsg(text string) tea.KeyMsg {
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Paste: true}
}

func TestListCursorStaysVisible(t *testing.T) {
	row := func(i, _ int) widget.Row {
		return widget.Row{Group: fmt.Sprint("group ", i/3), Lines: []string{fmt.Sprint("row ", i, "."), "more"}[:1+i%2], Spaced: i%5 == 0}
	}
	for height := 3; height < 14; height++ {
		var list widget.List
		list.SetLen(30)
		for step := range 90 {
			list.Select(step * 7 % 30)
			view := layout.StripCodes(list.View(plainStyles, style.Frame{Focused: true}, layout.NewRect(20, height), row))
			if !strings.Contains(view, fmt.Sprint("▸row ", list.Index(), ".")) {
				t.Fatalf("row %d is out of view:\n%s", list.Index(), view)
			}
		}
	}
}

func TestInputScrollsAndSuggests(t *testing.T) {
	input := widget.NewInput("")
	input.Suggestions = []string{"other", "导入时保留原始编码 now"}
	input.Update(newPasteMsg("导入时保留原始编码"))
	actual := layout.StripCodes(input.View(plainStyles, 12, true))
	if !strings.HasPrefix(actual, "…") || !strings.Contains(actual, "编码") || layout.Width(actual) != 12 {
		t.Errorf("the input shows %q", actual)
	}
	if _, changed := input.Update(tea.KeyMsg{Type: tea.KeyRight}); !changed || input.Value() != input.Suggestions[1] {
		t.Errorf("→ returned %q", input.Value())
	}
}

func TestFormEditsEachKindOfField(t *testing.T) {
	topic, text, kind := widget.NewLineField("Topic", ""), widget.NewTextField("Text", ""), widget.NewChoiceField("Kind", "note", "shim")
	form := widget.NewForm(topic, text, kind)
	long := strings.Repeat("line\r\n", 150) + "last"
	for _, msg := range []tea.KeyMsg{newPasteMsg("a\nb"), {Type: tea.KeyEnter}, newPasteMsg(long), {Type: tea.KeyEnter}, newPasteMsg("end")} {
		form.Update(msg)
	}
	if view := form.View(plainStyles, style.Frame{Focused: true}, layout.NewRect(30, 6)); !strings.Contains(view, "end") {
		t.Errorf("the cursor is out of view:\n%s", view)
	}
	form.Update(tea.KeyMsg{Type: tea.KeyDown})
	form.Update(tea.KeyMsg{Type: tea.KeyRight})
	if topic.Value() != "a b" || text.Value() != strings.ReplaceAll(long, "\r", "")+"\nend" || kind.Value() != "shim" {
		t.Errorf("got %q, %q and %q", topic.Value(), text.Value(), kind.Value())
	}
}

func newAltKey(r rune) tea.KeyMsg { return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}, Alt: true} }

// newFormWithCursor returns a form containing field, with the cursor at the | in text.
func newFormWithCursor(field *widget.Field, text string) *widget.Form {
	before, after, _ := strings.Cut(text, "|")
	form := widget.NewForm(field)
	field.SetValue(before + after)
	for range []rune(after) {
		form.Update(tea.KeyMsg{Type: tea.KeyLeft})
	}
	return form
}

var textFields = []func(label, placeholder string) *widget.Field{widget.NewLineField, widget.NewTextField}

func TestWordKeysAtTextBoundaries(t *testing.T) {
	for _, c := range []struct {
		text     string
		key      rune
		expected string
	}{
		{"sea|t", 'd', "sea|"}, {"|a", 'd', "|"}, {"a| ", 'd', "a|"}, {"on|e two", 'd', "on| two"}, {"a| 编码 b", 'd', "a| b"},
		{"|", 'b', "|"}, {"  |a", 'b', "|  a"}, {"a b|", 'b', "a |b"},
	} {
		for _, newField := range textFields {
			form := newFormWithCursor(newField("", ""), c.text)
			form.Update(newAltKey(c.key))
			if form.Update(newPasteMsg("|")); form.FocusedField().Value() != c.expected {
				t.Errorf("alt+%c on %q returned %q, expected %q", c.key, c.text, form.FocusedField().Value(), c.expected)
			}
		}
	}
}

func TestEveryEditingKeyLeavesTheFieldUsable(t *testing.T) {
	var keys []tea.KeyMsg
	for _, r := range "bcdflu<>" {
		keys = append(keys, newAltKey(r))
	}
	for _, key := range []tea.KeyType{
		tea.KeyLeft, tea.KeyRight, tea.KeyUp, tea.KeyDown, tea.KeyCtrlLeft, tea.KeyCtrlRight, tea.KeyHome, tea.KeyEnd, tea.KeyEnter,
		tea.KeyBackspace, tea.KeyDelete, tea.KeyCtrlW, tea.KeyCtrlK, tea.KeyCtrlU, tea.KeyCtrlT, tea.KeyCtrlN, tea.KeyCtrlP,
	} {
		keys = append(keys, tea.KeyMsg{Type: key}, tea.KeyMsg{Type: key, Alt: true})
	}
	for _, text := range []string{"|", "|a", "a|", "| ", " |", " |a", "a| ", "a |编", "|\n", "\n|", "\n |a", "a|\n\n"} {
		for _, newField := range textFields {
			for _, key := range keys {
				form := newFormWithCursor(newField("", ""), text)
				form.Update(key)
				form.Update(newPasteMsg("x"))
				if view := form.View(plainStyles, style.Frame{Focused: true}, layout.NewRect(20, 8)); !strings.Contains(view, "x") {
					t.Errorf("after %s on %q, typing shows nothing:\n%s", key, text, view)
				}
			}
		}
	}
}
