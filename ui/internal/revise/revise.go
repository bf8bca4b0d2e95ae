// Package revise provides the actions that amend items: correct, repair, close, guard, redact and undo.
package revise

import (
	"context"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// Feature returns the actions, each of which opens a dialog.
func Feature() screen.Feature {
	return screen.Feature{Actions: buildActions, Screens: func(env *screen.Env) []screen.Screen {
		return []screen.Screen{newRepairForm(env, record.Item{Layer: record.Log}), newSuccessorPicker(env, record.Item{})}
	}}
}

func buildActions(env *screen.Env) []screen.Action {
	item, selected := env.SelectedItem()
	noItem := screen.TextIf(!selected || item.Traits.ReadOnly, screen.NoItem)
	noEntry := screen.TextIf(item.Layer != record.Log && item.Layer != record.Decision, screen.NoEntry)
	openPrompt := func(q amendPrompt) func() tea.Cmd { return func() tea.Cmd { return q.open(env, item) } }
	return []screen.Action{
		{Name: "correct", Keys: []string{"c"}, Title: "Add a dated correction to it", Blocked: noItem, Run: openPrompt(amendPrompt{
			title: "Correct", description: "What is true instead? The original text stays.", successLabel: "Corrected",
			planWrite: func(text string) *kb.Write[amend.Result] { return amend.Correct(env.Base, item.ID, text) },
		})},
		{
			Name: "repair", Keys: []string{"r"}, Title: "Change its kind, topic, keywords or status", Blocked: noEntry,
			Run: func() tea.Cmd { return env.Open(newRepairForm(env, item)) },
		},
		{
			Name: "successor", Keys: []string{"m"}, Title: "Pick an item that replaces or repeats it", Blocked: noEntry,
			Run: func() tea.Cmd { return env.Open(newSuccessorPicker(env, item)) },
		},
		{Name: "close", Keys: []string{"x"}, Title: "Close it: it no longer applies", Blocked: noEntry, Run: openPrompt(amendPrompt{
			title: "Close", description: "How did it end? This may stay empty.", successLabel: "Closed",
			planWrite: func(text string) *kb.Write[amend.Result] { return amend.Close(env.Base, item.ID, text, "") },
		})},
		{Name: "guard", Keys: []string{"X"}, Title: "Say that a test now pins it", Blocked: noEntry, Run: openPrompt(amendPrompt{
			title: "Guard", description: "Which test pins it? Give PATH or PATH:TEST. A shim or a blocker is closed as well.",
			successLabel: "Guarded", required: true,
			planWrite: func(guard string) *kb.Write[amend.Result] { return amend.Close(env.Base, item.ID, "", guard) },
		})},
		{
			Name: "redact", Keys: []string{"R"}, Title: "Blank out a secret in it", Blocked: noItem,
			Run: func() tea.Cmd { return promptForRedaction(env, item) },
		},
		NewUndoAction(env),
	}
}

// NewUndoAction returns the action that undoes the last write.
func NewUndoAction(env *screen.Env) screen.Action {
	return screen.Action{Name: "undo", Keys: []string{"u"}, Title: "Take back the last write", Run: func() tea.Cmd { return confirmUndo(env) }}
}

func promptForRedaction(env *screen.Env, item record.Item) tea.Cmd {
	description := widget.NewTextBody("Leave this empty to blank what the scan finds, or paste a secret that it misses.")
	return env.Open(widget.NewPrompt(env, "Redact "+style.Quote(item.Title), description, "", func(value string) tea.Cmd {
		return confirmWrite(env, amend.Redact(env.Base, item.ID, value), "redact",
			func(amend.Result) string { return "Redact for good? This cannot be undone" },
			func(result amend.Result) tea.Cmd {
				dismiss := screen.Action{
					Name: "confirm", Keys: []string{"enter", "y"}, Title: "Go ahead", Hint: "close", Run: func() tea.Cmd { return nil },
				}
				return env.Open(widget.NewDialog(env, "Redacted", widget.NewTextBody(strings.Join(result.Notes, "\n\n")), dismiss))
			})
	}))
}

func confirmUndo(env *screen.Env) tea.Cmd {
	return confirmWrite(env, amend.Undo(env.Base), "undo",
		func(result amend.UndoResult) string {
			if len(result.Items) > 0 {
				return "Committed already, so retract " + result.Summary + "?"
			}
			return "Undo: " + result.Summary + "?"
		},
		func(result amend.UndoResult) tea.Cmd { return env.Notify("Taken back: " + result.Summary) })
}

// confirmWrite displays the diff of write, and applies it on confirmation.
func confirmWrite[R any](env *screen.Env, write *kb.Write[R], verb string, title func(R) string, done func(R) tea.Cmd) tea.Cmd {
	var diff strings.Builder
	preview := func(ctx context.Context) (R, error) {
		result, err := write.Preview(ctx)
		for _, change := range write.ListChanges() {
			diff.WriteString(change.FormatDiff())
		}
		return result, err
	}
	apply := func() tea.Cmd {
		return screen.AwaitSuccess(env, write.Apply, func(result R) tea.Cmd {
			return tea.Batch(env.Refresh(), done(result))
		})
	}
	return screen.AwaitSuccess(env, preview, func(result R) tea.Cmd {
		body := func(width int) []string { return env.Styles.RenderDiff(diff.String(), width) }
		return env.Open(widget.NewConfirmDialog(env, title(result), body, verb, apply))
	})
}
