// Package saveform is the form that edits the branch's save file.
package saveform

import (
	"errors"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/savefile"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// Feature adds the form to the browser.
func Feature() screen.Feature {
	return screen.Feature{
		Actions: func(env *screen.Env) []screen.Action { return []screen.Action{NewOpenAction(env)} },
		Screens: func(env *screen.Env) []screen.Screen {
			return []screen.Screen{newModel(env), newModel(env).newSaveDialog()}
		},
	}
}

// NewOpenAction returns the action that opens the form.
func NewOpenAction(env *screen.Env) screen.Action {
	open := func() tea.Cmd { return env.Open(newModel(env)) }
	return screen.Action{Name: "state", Keys: []string{"S"}, Title: "Edit the save file", Run: open}
}

var placeholders = map[savefile.Field]string{
	"goal": "what this work is for", "current": "what is under way", "decisions": "what has been settled",
	"constraints": "what must hold", "rejected": "option: why it lost", "files": "the files that matter",
	"changes": "what has been changed so far", "failures": "what is still broken", "ruled-out": "causes that it is not",
	"hypothesis": "the likeliest cause", "next": "the very next thing to do", "preferences": "how the user likes to work",
}

// A row is one field of the save file.
type row struct {
	*widget.Field
	name         savefile.Field
	originalText string // the field's text as loaded from the file
}

type model struct {
	env       *screen.Env
	form      *widget.Form
	rows      []row
	state     savefile.State
	draftFile screen.DraftFile
	loader    screen.Loader
}

func newModel(env *screen.Env) *model {
	s := &model{env: env}
	var fields []*widget.Field
	for _, name := range savefile.ListFields() {
		field := widget.NewTextField(name.Heading(), placeholders[name])
		if name.IsList() {
			field.Help = "One to a line."
		}
		fields, s.rows = append(fields, field), append(s.rows, row{Field: field, name: name})
	}
	s.form = widget.NewForm(fields...)
	return s
}

func (s *model) Title() string   { return "Save file" }
func (s *model) IsWaiting() bool { return s.state.Path == "" && s.loader.IsBusy() }
func (s *model) IsTyping() bool  { return true }

func (s *model) Init() tea.Cmd {
	return screen.Load(s.env, &s.loader, screen.Bind(savefile.Read, s.env.Base, s.state.Name), func(state savefile.State, err error) tea.Cmd {
		if err != nil {
			return tea.Batch(s.env.Close(s), s.env.ShowError(err))
		}
		isFirstLoad := s.state.Path == ""
		if s.setState(state); isFirstLoad {
			s.draftFile.Name = buildDraftName(state.Name)
			return s.draftFile.Load(s.env, s.restoreDraft)
		}
		return nil
	})
}

// setState copies the values of state into the fields that have not been edited.
func (s *model) setState(state savefile.State) {
	for i, r := range s.rows {
		if r.isEdited() {
			state.Fields[r.name] = s.state.Fields[r.name] // so that saving detects the concurrent change
			continue
		}
		if text := joinValues(r.name, state.Fields[r.name]); text != r.originalText {
			r.SetValue(text)
			s.rows[i].originalText = r.Value()
		}
	}
	s.state = state
}

func (r row) isEdited() bool { return r.Value() != r.originalText }

// continuationIndent marks a line of a list as a continuation of the previous value.
const continuationIndent = "  "

func joinValues(field savefile.Field, values []string) string {
	if !field.IsList() {
		return strings.Join(values, "\n\n")
	}
	lines := make([]string, len(values))
	for i, value := range values {
		lines[i] = strings.ReplaceAll(value, "\n", "\n"+continuationIndent)
	}
	return strings.Join(lines, "\n")
}

// splitValues is the inverse of joinValues.
func splitValues(field savefile.Field, text string) []string {
	values := []string{text}
	if field.IsList() {
		values = nil
		for line := range strings.SplitSeq(text, "\n") {
			if rest, continues := strings.CutPrefix(line, continuationIndent); continues && len(values) > 0 {
				values[len(values)-1] += "\n" + rest
			} else {
				values = append(values, line)
			}
		}
	}
	return slices.DeleteFunc(values, func(value string) bool { return strings.TrimSpace(value) == "" })
}

func (s *model) collectEdits() []savefile.Edit {
	var edits []savefile.Edit
	for _, r := range s.rows {
		if r.isEdited() {
			previousValues := append([]string{}, s.state.Fields[r.name]...) // never nil, which would skip the conflict check
			edit := savefile.Edit{Action: savefile.Set, Field: r.name, Values: splitValues(r.name, r.Value()), ExpectedValues: previousValues}
			if len(edit.Values) == 0 {
				edit.Action = savefile.Remove
			}
			edits = append(edits, edit)
		}
	}
	return edits
}

func (s *model) Actions() []screen.Action {
	return append([]screen.Action{
		{Name: "save", Keys: []string{"ctrl+s"}, Title: "Save", Hint: "save", Run: func() tea.Cmd { return s.save(s.collectEdits()) }},
		screen.NewBackAction("Close the form", s.requestClose),
	}, s.form.Actions()...)
}

func (s *model) requestClose() tea.Cmd {
	if len(s.collectEdits()) == 0 {
		return s.env.Close(s)
	}
	return s.env.Open(s.newSaveDialog())
}

func (s *model) newSaveDialog() screen.Screen {
	return widget.NewDialog(s.env, s.Title(), widget.NewTextBody("Your changes have not been saved."),
		screen.Action{
			Name: "state-save", Keys: []string{"enter"}, Title: "On closing, save the changes", Hint: "save",
			Run: func() tea.Cmd { return s.save(s.collectEdits()) },
		},
		screen.Action{
			Name: "state-discard", Keys: []string{"d"}, Title: "On closing, discard the changes", Hint: "discard", Run: s.closeAndDiscardDraft,
		},
	)
}

func (s *model) save(edits []savefile.Edit) tea.Cmd {
	if len(edits) == 0 {
		return s.env.Close(s)
	}
	return screen.Await(s.env, savefile.Update(s.env.Base, s.state.Name, edits...).Apply, func(state savefile.State, err error) tea.Cmd {
		switch {
		case errors.Is(err, record.ErrChanged):
			return s.offerToOverwrite(edits)
		case err != nil:
			return s.env.ShowError(err)
		}
		return tea.Batch(s.closeAndDiscardDraft(), s.env.Refresh(), s.env.Notify("Saved "+style.SanitizeLine(state.Path)))
	})
}

func (s *model) offerToOverwrite(edits []savefile.Edit) tea.Cmd {
	for i := range edits {
		edits[i].ExpectedValues = nil
	}
	body := widget.NewTextBody("A field that you edited has meanwhile changed in the file too.")
	return s.env.Open(widget.NewConfirmDialog(s.env, "Save", body, "overwrite", func() tea.Cmd { return s.save(edits) }))
}

func (s *model) Update(msg tea.Msg) tea.Cmd {
	if _, changed := msg.(screen.ChangedMsg); changed {
		return s.Init()
	}
	cmd, changed := s.form.Update(msg)
	if changed {
		return tea.Batch(cmd, s.draftFile.Save(s.env, s.buildDraft()))
	}
	return cmd
}

func (s *model) View(width, height int) string {
	frame := style.Frame{Title: s.Title(), Note: style.SanitizeLine(s.state.Name), Footer: style.SanitizeLine(s.state.Path), Focused: true}
	return s.form.View(s.env.Styles, frame, layout.NewRect(width, height))
}
