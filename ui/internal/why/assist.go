package why

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/judge"
	"github.com/lore/lore/kb/why"
	"github.com/lore/lore/ui/internal/assist"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
)

// canAskAssistant reports whether the screen shows the unjudged result of a typed question, and no request is in progress.
func (s *model) canAskAssistant() bool {
	return s.isTyped && s.answer.Question == s.question && s.answer.CanConfirm() && !s.asking.IsBusy() && !s.judging.IsBusy() && !s.isClosed
}

func (s *model) buildAssistActions() []screen.Action {
	ask := assist.NewAction(s.env, "Ask your assistant which passage gives the reason", s.askAssistant)
	cancel := screen.NewBackAction("Cancel the request to the assistant", func() tea.Cmd {
		s.judging.Cancel()
		return tea.Batch(s.showPage(), s.env.Notify("Cancelled the request to "+s.judgeName))
	})
	ask.Disabled, cancel.Disabled, cancel.Hint = !s.canAskAssistant(), !s.judging.IsBusy(), "cancel"
	return []screen.Action{ask, cancel}
}

// askAssistant replaces the answer with the one that j confirms or declines. The local evidence stays on the screen meanwhile.
func (s *model) askAssistant(j *judge.Judge) tea.Cmd {
	if !s.canAskAssistant() { // the screen changed while the settings were loading
		return nil
	}
	s.refining.Cancel()
	s.judgeName = style.SanitizeLine(j.Name())
	base, local, options := s.env.Base, s.answer, why.Options{}
	options.Filter.Limit = passageCount
	confirm := func(ctx context.Context) (why.Answer, error) { return why.Confirm(ctx, base, j, local, options) }
	request := screen.Load(s.env, &s.judging, confirm, func(answer why.Answer, err error) tea.Cmd {
		if err != nil {
			return tea.Batch(s.showPage(), s.env.ShowError(err))
		}
		if answer.IsConfirmed() {
			s.isUserSelection = s.focus == sourcePane // do not replace a source that the user is reading
		}
		s.unrecorded = true
		return tea.Batch(s.show(answer), s.finishQuestion())
	})
	return tea.Batch(s.showPage(), request)
}

func (s *model) isConfirmed(c why.Claim) bool {
	return s.answer.IsConfirmed() && s.answer.Claims[0].ID == c.ID
}

func (s *model) drawDeclined(p *reader.PageBuilder) {
	p.AddText(p.Env.Styles.Warning.Render(s.judgeName+" found no passage that gives the reason.") + "  " + s.formatRemedyHints())
}
