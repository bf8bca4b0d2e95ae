package screen

import (
	"context"
	"sync"

	tea "github.com/charmbracelet/bubbletea"
)

// An OrderedSaver saves in the background, and never lets an older save overwrite a newer one.
type OrderedSaver struct {
	latestVersion int // accessed only on the UI goroutine

	mu           sync.Mutex
	savedVersion int
}

// Save runs save in the background, and shows its error in the footer.
func (s *OrderedSaver) Save(env *Env, save func() error) tea.Cmd {
	orderedSave := s.Prepare(save)
	work := func(context.Context) (struct{}, error) { return struct{}{}, orderedSave() }
	return RunAsync(env, work, func(_ struct{}, err error) tea.Cmd { return env.ShowError(err) })
}

// Prepare assigns save the next version number. The returned function may run on any goroutine, and is a no-op if a later version
// has already been saved.
func (s *OrderedSaver) Prepare(save func() error) func() error {
	s.latestVersion++
	version := s.latestVersion
	return func() error {
		s.mu.Lock()
		defer s.mu.Unlock()
		if version < s.savedVersion {
			return nil
		}
		s.savedVersion = version
		return save()
	}
}
