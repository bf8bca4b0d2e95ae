package revise

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// An amendPrompt asks for one line of text and amends an item with it. The text is saved as a draft until the write succeeds.
type amendPrompt struct {
	title, description, successLabel string
	required                         bool
	planWrite                        func(input string) *kb.Write[amend.Result]
}

func (q amendPrompt) open(env *screen.Env, item record.Item) tea.Cmd {
	file := &screen.DraftFile{Name: strings.ToLower(q.title) + "-" + item.ID}
	return file.Load(env, func(draft capture.Draft) tea.Cmd {
		if len(draft.Fields) == 0 {
			return q.showPrompt(env, item, file, "")
		}
		return tea.Batch(q.showPrompt(env, item, file, draft.Fields[0].Text), env.Notify("Your draft is back; ctrl+u clears it"))
	})
}

func (q amendPrompt) showPrompt(env *screen.Env, item record.Item, file *screen.DraftFile, input string) tea.Cmd {
	saveDraft := func(input string) tea.Cmd {
		if input == "" {
			return file.Save(env, capture.Draft{})
		}
		return file.Save(env, capture.Draft{Fields: []capture.DraftField{{Name: "answer", Text: input}}})
	}
	submit := func(input string) tea.Cmd {
		if q.required && input == "" {
			return env.Warn("No test was named, so nothing is written")
		}
		return screen.Await(env, q.planWrite(input).Apply, func(result amend.Result, err error) tea.Cmd {
			if err != nil { // reopen the prompt, so that the text is not lost
				return tea.Batch(q.showPrompt(env, item, file, input), env.ShowError(err))
			}
			messages := append([]string{q.successLabel + " " + style.Quote(result.Item.Title)}, result.Notes...)
			return tea.Batch(saveDraft(""), env.Refresh(), env.Notify(strings.Join(messages, ". ")))
		})
	}
	return env.Open(
		widget.NewObservedPrompt(env, q.title+" "+style.Quote(item.Title), widget.NewTextBody(q.description), input, saveDraft, submit),
	)
}
