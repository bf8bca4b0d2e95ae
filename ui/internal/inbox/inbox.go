// Package inbox is the screen for reviewing assistants' writes, unanswered questions and proposals.
package inbox

import (
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/inbox"
	"github.com/lore/lore/kb/proposal"
	proposalui "github.com/lore/lore/ui/internal/proposal"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/widget"
)

// Feature adds the inbox, and its count to the footer.
func Feature() screen.Feature {
	open := screen.Action{Name: "inbox", Keys: []string{"I"}, Title: "Look over what assistants wrote"}
	feature := screen.NewFeature(open, func(env *screen.Env) screen.Screen { return &model{env: env} })
	feature.Reminder = func(ctx context.Context, base *kb.Base) string {
		if inbox, err := inbox.Load(ctx, base); err == nil && inbox.Len() > 0 {
			return fmt.Sprintf("%d in inbox", inbox.Len())
		}
		return ""
	}
	feature.Screens = func(env *screen.Env) []screen.Screen {
		return []screen.Screen{&model{env: env}, proposalui.NewScreen(env, nil)}
	}
	feature.ReminderAction = open.Name
	return feature
}

// A row is a write, a question or a proposal.
type row struct {
	write    *inbox.Write
	question *inbox.Question
	proposal *proposal.Proposal
}

func (r row) key() string {
	if r.write != nil {
		return r.write.Key
	}
	if r.proposal != nil {
		return r.proposal.Key()
	}
	return r.question.Key
}

type model struct {
	env *screen.Env

	inbox  inbox.Inbox
	loaded bool
	loader screen.Loader
	rows   []row
	list   widget.List
	pager  widget.Pager
}

func (s *model) Title() string   { return "Inbox" }
func (s *model) IsWaiting() bool { return !s.loaded }
func (s *model) IsTyping() bool  { return false }
func (s *model) Init() tea.Cmd {
	return screen.Load(s.env, &s.loader, screen.BindBase(inbox.Load, s.env.Base), s.setInbox)
}

func (s *model) setInbox(inbox inbox.Inbox, err error) tea.Cmd {
	if err != nil {
		return tea.Batch(s.env.Close(s), s.env.ShowError(err))
	}
	var rows []row
	for i := range inbox.Writes {
		rows = append(rows, row{write: &inbox.Writes[i]})
	}
	for i := range inbox.Questions {
		rows = append(rows, row{question: &inbox.Questions[i]})
	}
	for i := range inbox.Proposals {
		rows = append(rows, row{proposal: &inbox.Proposals[i]})
	}
	s.inbox, s.loaded = inbox, true
	widget.ReplaceItems(&s.list, &s.rows, rows, row.key)
	return nil
}

func (s *model) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case screen.ChangedMsg:
		return s.Init()
	case tea.MouseMsg:
		if s.list.HandleMouse(msg) != widget.Missed {
			s.pager.ScrollTo(0)
		}
		s.pager.HandleMouse(msg)
	}
	return nil
}
