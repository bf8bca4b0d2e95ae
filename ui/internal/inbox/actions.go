package inbox

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/inbox"
	"github.com/lore/lore/kb/proposal"
	"github.com/lore/lore/ui/internal/compose"
	proposalui "github.com/lore/lore/ui/internal/proposal"
	"github.com/lore/lore/ui/internal/revise"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

func (s *model) Actions() []screen.Action {
	r, _ := widget.GetSelected(&s.list, s.rows)
	writeActions := []screen.Action{
		{Name: "inbox-keep", Keys: []string{"space"}, Title: "Keep it", Hint: "keep", Run: func() tea.Cmd {
			return s.clearRows("Kept "+style.Quote(r.write.Item.Title), r.key())
		}},
		{Name: "inbox-repair", Keys: []string{"r"}, Title: "Repair it", Hint: "repair", Run: func() tea.Cmd {
			return s.env.Open(newRepairForm(s, *r.write))
		}},
		{Name: "inbox-retract", Keys: []string{"x"}, Title: "Retract it", Hint: "retract", Run: func() tea.Cmd {
			return s.retractWrite(*r.write)
		}},
		{Name: "inbox-keep-all", Keys: []string{"A"}, Title: "Keep all that assistants wrote", Hint: "keep all", Run: s.keepAll},
		{Name: "inbox-open", Keys: []string{"enter"}, Title: "Read the item", Run: func() tea.Cmd { return s.env.ShowItem(r.write.Item.ID) }},
	}
	questionActions := []screen.Action{
		{Name: "inbox-answer", Keys: []string{"enter", "a"}, Title: "Answer the question", Hint: "answer", Run: func() tea.Cmd {
			return s.env.Open(compose.NewAnswerForm(s.env, r.question.Text, func() tea.Cmd { return s.clearRows("Answered", r.key()) }))
		}},
		{Name: "inbox-dismiss", Keys: []string{"x"}, Title: "Dismiss the question", Hint: "dismiss", Run: func() tea.Cmd {
			return s.clearRows("Dismissed "+style.Quote(r.question.Text), r.key())
		}},
	}
	proposalActions := append(proposalui.NewChoiceActions(func(choice proposal.Choice) tea.Cmd { return s.applyChoice(*r.proposal, choice) }),
		screen.Action{
			Name: "inbox-proposals", Keys: []string{"enter"}, Title: "Decide all the proposals as one batch", Hint: "batch",
			Run: func() tea.Cmd { return s.env.Open(proposalui.NewScreen(s.env, s.inbox.Proposals)) },
		})
	return slices.Concat(
		screen.EnableIf(r.write != nil, writeActions...),
		screen.EnableIf(r.question != nil, questionActions...),
		screen.EnableIf(r.proposal != nil, proposalActions...),
		[]screen.Action{revise.NewUndoAction(s.env)},
		screen.ChainActions(s.list.Actions(), screen.AdaptFunc(func() { s.pager.ScrollTo(0) })),
		s.pager.SideActions(),
	)
}

// runAndReload runs work and reloads the inbox. Input is blocked meanwhile, so that no key acts on a removed row.
func (s *model) runAndReload(work func(context.Context) (message string, err error)) tea.Cmd {
	var message string
	base := s.env.Base
	workAndReload := func(ctx context.Context) (_ inbox.Inbox, err error) {
		if message, err = work(ctx); err != nil {
			return inbox.Inbox{}, err
		}
		return inbox.Load(ctx, base)
	}
	s.loader.Cancel()
	return screen.AwaitSuccess(s.env, workAndReload, func(inbox inbox.Inbox) tea.Cmd {
		s.pager.ScrollTo(0)
		return tea.Batch(s.setInbox(inbox, nil), s.env.Refresh(), s.env.Notify(message))
	})
}

func (s *model) clearRows(message string, keys ...string) tea.Cmd {
	base := s.env.Base
	return s.runAndReload(func(ctx context.Context) (string, error) { return message, inbox.Clear(ctx, base, keys...) })
}

func (s *model) applyChoice(p proposal.Proposal, choice proposal.Choice) tea.Cmd {
	p.Choice = choice
	write, message := proposal.Apply(s.env.Base, p), "Dismissed the proposal"
	if choice == proposal.Accept {
		message = "Accepted the proposal; " + s.env.LookUpKey("undo") + " takes that back"
	}
	return s.runAndReload(func(ctx context.Context) (string, error) {
		_, err := write.Apply(ctx)
		return message, err
	})
}

func (s *model) keepAll() tea.Cmd {
	keys := inbox.Inbox{Writes: s.inbox.Writes}.Keys()
	return s.clearRows("Kept "+style.FormatCount(len(keys), "write", "writes"), keys...)
}

func (s *model) retractWrite(w inbox.Write) tea.Cmd {
	write, message := inbox.Retract(s.env.Base, w), "Retracted "+style.Quote(w.Item.Title)
	if w.Verb == inbox.Edited {
		message = "Reverted the edit of " + style.Quote(w.Item.Title)
	} else if w.Verb != "" {
		message = "Retracted the line on " + style.Quote(w.Item.Title)
	}
	message += "; " + s.env.LookUpKey("undo") + " takes that back"
	return s.runAndReload(func(ctx context.Context) (string, error) {
		result, err := write.Apply(ctx)
		return strings.Join(append([]string{message}, result.Notes...), ". "), err
	})
}
