package proposal

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/proposal"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
)

type model struct{ *Panel }

// NewScreen returns a screen with a Panel of proposals. It closes when all of them have been applied.
func NewScreen(env *screen.Env, proposals []proposal.Proposal) screen.Screen {
	s := &model{}
	s.Panel = NewPanel(env, func() tea.Cmd { return env.Close(s) })
	s.SetProposals(proposals)
	return s
}

func (s *model) Title() string  { return "Proposals" }
func (s *model) IsTyping() bool { return false }
func (s *model) Init() tea.Cmd  { return nil }

func (s *model) Update(msg tea.Msg) tea.Cmd {
	if mouse, ok := msg.(tea.MouseMsg); ok {
		s.HandleMouse(mouse)
	}
	return nil
}

func (s *model) View(width, height int) string { return s.Panel.View(layout.NewRect(width, height)) }
