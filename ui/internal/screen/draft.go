package screen

import (
	"context"
	"reflect"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/capture"
)

// A DraftFile persists a form's input, so that it survives Esc, a failed write and a killed process.
type DraftFile struct {
	Name  string // lower-case letters, digits and hyphens
	saver OrderedSaver
}

// Load passes the stored draft, or an empty one, to done. Key events are queued until then.
func (f *DraftFile) Load(env *Env, done func(capture.Draft) tea.Cmd) tea.Cmd {
	base, name := env.Base, f.Name
	load := func(context.Context) (capture.Draft, error) {
		draft, _, err := capture.LoadDraft(base, name)
		return draft, err
	}
	return Await(env, load, func(draft capture.Draft, err error) tea.Cmd { return tea.Batch(done(draft), env.ShowError(err)) })
}

// Save stores a draft in the background. An empty draft deletes the file.
func (f *DraftFile) Save(env *Env, draft capture.Draft) tea.Cmd {
	base, name := env.Base, f.Name
	return f.saver.Save(env, func() error {
		if reflect.ValueOf(draft).IsZero() {
			return capture.DiscardDraft(base, name)
		}
		return capture.SaveDraft(base, name, draft)
	})
}
