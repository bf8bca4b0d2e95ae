package quarter

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/judge"
	"github.com/lore/lore/kb/review"
	"github.com/lore/lore/ui/internal/assist"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
)

// A step is the part of the session that is displayed.
type step int

const (
	stepAgenda            step = iota // the candidates, the ageing points and the topics
	stepInitialProposals              // Esc closes the screen
	stepReopenedProposals             // Esc returns to stepAgenda
)

func (s *model) isShowingProposals() bool { return s.step != stepAgenda && s.proposals.Len() > 0 }

func (s *model) showAgenda() tea.Cmd {
	s.step = stepAgenda
	return nil
}

// buildProposalActions returns the actions of the proposals step, and those that lead to it.
func (s *model) buildProposalActions() []screen.Action {
	isShown, isAsking := s.isShowingProposals(), s.assistLoader.IsBusy()
	ask := assist.NewAction(s.env, "Ask your assistant for proposals", s.askForProposals)
	ask.Disabled = isAsking || s.review.Entries == 0
	return slices.Concat(
		screen.EnableIf(isAsking, screen.NewBackAction("Stop the assistant", screen.AdaptFunc(s.assistLoader.Cancel))),
		screen.EnableIf(isShown && s.step == stepReopenedProposals, screen.NewBackAction("Go back to the candidates", s.showAgenda)),
		screen.EnableIf(isShown, s.proposals.Actions()...),
		[]screen.Action{
			{
				Name: "quarter-agenda", Keys: []string{"enter", "tab"}, Title: "Go on to the candidates", Hint: "candidates",
				Disabled: !isShown, Run: s.showAgenda,
			},
			{
				Name: "quarter-proposals", Keys: []string{"P"}, Title: "Go to the proposals", Hint: "proposals",
				Disabled: isShown || s.proposals.Len() == 0, Run: screen.AdaptFunc(func() { s.step = stepReopenedProposals }),
			},
			ask,
		},
	)
}

// askForProposals has j read the quarter, and then reloads it. The promotion form uses j from then on.
func (s *model) askForProposals(j *judge.Judge) tea.Cmd {
	base, quarter := s.env.Base, s.review.Quarter
	s.judge = j
	ask := func(ctx context.Context) (struct{}, error) {
		return struct{}{}, review.AskForProposals(ctx, base, j, quarter)
	}
	return screen.Load(s.env, &s.assistLoader, ask, func(_ struct{}, err error) tea.Cmd {
		if err != nil {
			return tea.Batch(s.loadQuarter(quarter), s.env.ShowError(err))
		}
		// An automatic call must not replace the agenda while the user is working through it.
		if s.step == stepAgenda && !s.isDirty {
			s.step = stepInitialProposals
		}
		return tea.Batch(s.loadQuarter(quarter), s.env.Notify(style.SanitizeLine(j.Name())+" has read the quarter"))
	})
}

// formatCoverage describes what has looked for proposals.
func (s *model) formatCoverage() string {
	if s.review.Unjudged == 0 {
		return "All read by your assistant "
	}
	return s.env.LookUpKey(assist.ActionName) + " asks your assistant "
}
