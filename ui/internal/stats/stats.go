// Package stats is the screen that displays the usage metrics and the token cost of starting a new session.
package stats

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/stats"
	"github.com/lore/lore/kb/usage"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// Feature returns the action that opens the screen.
func Feature() screen.Feature {
	open := screen.Action{Name: "stats", Keys: []string{"T"}, Title: "Show whether the memory works"}
	return screen.NewFeature(open, func(env *screen.Env) screen.Screen { return &model{env: env} })
}

type model struct {
	env    *screen.Env
	stats  stats.Stats
	err    error
	loader screen.Loader
	pager  widget.Pager
}

func (s *model) Title() string  { return "Stats" }
func (s *model) IsTyping() bool { return false }

func (s *model) Init() tea.Cmd {
	return screen.Load(s.env, &s.loader, screen.BindBase(stats.Compute, s.env.Base), func(result stats.Stats, err error) tea.Cmd {
		s.stats, s.err = result, err
		return nil
	})
}

func (s *model) Actions() []screen.Action {
	record := screen.Action{
		Name: "stats-record", Keys: []string{"o"}, Title: "Switch recording off or on", Hint: "recording", Run: s.toggleRecording,
	}
	return append([]screen.Action{record}, s.pager.Actions()...)
}

func (s *model) toggleRecording() tea.Cmd {
	requested := !s.stats.Recording
	return screen.AwaitSuccess(s.env, screen.Bind(usage.SetRecording, s.env.Base, requested), func(recording bool) tea.Cmd {
		if s.stats.Recording = recording; recording != requested {
			return s.env.Warn("Recording stays off while DO_NOT_TRACK is set")
		}
		return nil
	})
}

func (s *model) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case screen.ChangedMsg:
		return s.Init()
	case tea.MouseMsg:
		s.pager.HandleMouse(msg)
	}
	return nil
}

func (s *model) View(width, height int) string {
	styles, frame := s.env.Styles, style.Frame{Title: s.Title(), Focused: true}
	lines := charts{styles: styles, stats: s.stats, expanded: height >= minExpandedHeight}.render
	switch {
	case s.err != nil:
		lines = func(width int) []string { return layout.Wrap(styles.RenderError(s.err), width) }
	case len(s.stats.Weeks) == 0:
		lines = widget.NewTextBody("Counting…")
	case s.stats.Recording:
		frame.Note = "recorded on this machine only"
	default:
		frame.Note = "recording is off"
	}
	return s.pager.View(styles, frame, layout.NewRect(width, height), lines)
}
