// Package compose provides the forms for a new entry and a new decision, with a live preview of the result and its matches.
package compose

import (
	"fmt"
	"hash/crc32"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// Feature returns the actions that open the forms.
func Feature() screen.Feature {
	return screen.Feature{
		Actions: buildActions,
		Screens: func(env *screen.Env) []screen.Screen {
			return []screen.Screen{newModel(env, newSentenceForm(), record.Item{})}
		},
	}
}

// NewPrefilledForm returns an entry form filled from initial, with the focus on the conclusion. Its draft is stored separately, keyed by
// initial.
func NewPrefilledForm(env *screen.Env, initial capture.Note) screen.Screen {
	return newPrefilledModel(env, initial)
}

// NewAnswerForm returns the form for an entry that answers question. After the write it calls done instead of displaying the
// entry.
func NewAnswerForm(env *screen.Env, question string, done func() tea.Cmd) screen.Screen {
	s := newPrefilledModel(env, capture.Note{Topic: question})
	s.onSaved = done
	return s
}

func newPrefilledModel(env *screen.Env, initial capture.Note) *model {
	form := newEntryForm()
	form.loadDraft(capture.Draft{Note: initial})
	form.fields.Focus(form.conclusion)
	s := newModel(env, form, record.Item{})
	s.initialDraft = form.buildDraft()
	s.draftFile.Name += fmt.Sprintf("-%08x", crc32.ChecksumIEEE(fmt.Append(nil, initial)))
	return s
}

// BuildCommitActions returns the action that starts an entry citing item. It is disabled unless item is a commit.
func BuildCommitActions(env *screen.Env, item record.Item) []screen.Action {
	open := func(note capture.Note) tea.Cmd { return env.Open(NewPrefilledForm(env, note)) }
	return screen.EnableIf(item.Hash != "", screen.Action{
		Name: "log-commit", Keys: []string{"n", "ctrl+o"}, Title: "Log an entry from the commit", Hint: "log it",
		Run: func() tea.Cmd {
			return screen.AwaitSuccess(env, screen.Bind(capture.DraftNoteFromCommit, env.Base, item.ID), open)
		},
	})
}

func buildActions(env *screen.Env) []screen.Action {
	selected, _ := env.SelectedItem()
	share := screen.EnableIf(selected.Scope.IsPersonal(), screen.Action{
		Name: "share", Keys: []string{"E"}, Title: "Move the personal note into the project", Hint: "share",
		Run: func() tea.Cmd { return confirmShare(env, selected) },
	})
	return append([]screen.Action{{
		Name: "new", Keys: []string{"n"}, Title: "Log a new entry", Hint: "new",
		Run: func() tea.Cmd { return env.Open(newModel(env, newSentenceForm(), record.Item{})) },
	}, {
		Name: "decide", Keys: []string{"N"}, Title: "Record a decision",
		Run: func() tea.Cmd { return env.Open(newModel(env, newDecisionForm(), record.Item{})) },
	}, {
		Name: "supersede", Keys: []string{"s"}, Title: "Replace it with a new one", Blocked: getSupersedeBlockReason(selected),
		Run: func() tea.Cmd {
			if selected.Layer == record.Decision && !selected.Scope.IsPersonal() {
				return env.Open(newModel(env, newDecisionForm(), selected))
			}
			return env.Open(newModel(env, newSentenceForm(), selected))
		},
	}}, share...)
}

func confirmShare(env *screen.Env, item record.Item) tea.Cmd {
	body := widget.NewTextBody(style.Quote(item.Title) + " is copied to the project's tracked files, and your own note is closed.")
	return env.Open(widget.NewConfirmDialog(env, "Share the note?", body, "share it", func() tea.Cmd {
		return screen.AwaitSuccess(env, capture.Share(env.Base, item.ID).Apply, func(result capture.Result) tea.Cmd {
			if result.Secret != nil {
				return env.ShowError(result.Secret)
			}
			return tea.Batch(env.Refresh(), env.ShowItem(result.Item.ID), env.Notify("Shared "+style.Quote(item.Title)))
		})
	}))
}

func getSupersedeBlockReason(item record.Item) string {
	switch {
	case !slices.Contains([]record.Layer{record.Log, record.Decision}, item.Layer):
		return screen.NoEntry
	case len(item.SupersededBy) > 0:
		return "This is replaced already; replace its successor"
	}
	return ""
}
