package reader

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
)

// NewScreen returns a full-window reader for the item with id. extraActions returns additional actions for the displayed item.
func NewScreen(env *screen.Env, id string, extraActions func(*screen.Env, record.Item) []screen.Action) screen.Screen {
	return &model{Reader: New(env), id: id, extraActions: extraActions}
}

type model struct {
	*Reader
	id           string
	extraActions func(*screen.Env, record.Item) []screen.Action
	itemLoader   screen.Loader
}

func (s *model) Title() string   { return "Reader" }
func (s *model) IsWaiting() bool { return s.itemLoader.IsBusy() }
func (s *model) IsTyping() bool  { return false }

func (s *model) Init() tea.Cmd {
	return screen.Load(s.env, &s.itemLoader, screen.Bind(browse.Show, s.env.Base, s.id), func(item record.Item, err error) tea.Cmd {
		if err != nil {
			return tea.Batch(s.env.Close(s), s.env.ShowError(err))
		}
		return s.SetContent(Content{Item: item})
	})
}

func (s *model) Actions() []screen.Action {
	item, _ := s.Item()
	return slices.Concat(s.Reader.Actions(), s.extraActions(s.env, item), s.ItemActions(),
		screen.EnableIf(s.CanGoBack(), screen.NewBackAction("Go back", s.GoBack)))
}

func (s *model) Update(msg tea.Msg) (cmd tea.Cmd) {
	switch msg := msg.(type) {
	case screen.ChangedMsg:
		return tea.Batch(s.Init(), s.Reload())
	case tea.MouseMsg:
		_, cmd = s.HandleMouse(msg)
	}
	return cmd
}

func (s *model) View(width, height int) string {
	return s.Reader.View(layout.NewRect(width, height), true)
}
