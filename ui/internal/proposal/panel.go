// Package proposal displays proposals with both statements side by side, and applies the choices as one write.
package proposal

import (
	"context"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/proposal"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// A Panel lists proposals and stages a choice for each. The screen that embeds it loads the proposals, and reloads them on a
// screen.ChangedMsg.
type Panel struct {
	env       *screen.Env
	proposals []proposal.Proposal
	choices   map[string]proposal.Choice // staged in this panel, by key; they override the loaded ones
	saver     screen.OrderedSaver
	list      widget.List
	pager     widget.Pager
	onApplied func() tea.Cmd
}

// NewPanel returns an empty panel. It calls onApplied when a write leaves no proposal undecided.
func NewPanel(env *screen.Env, onApplied func() tea.Cmd) *Panel {
	return &Panel{env: env, choices: map[string]proposal.Choice{}, onApplied: onApplied}
}

// SetProposals replaces the proposals, and preserves the selection and the staged choices.
func (p *Panel) SetProposals(proposals []proposal.Proposal) {
	proposals = slices.Clone(proposals)
	for i := range proposals {
		if choice, found := p.choices[proposals[i].Key()]; found {
			proposals[i].Choice = choice
		}
	}
	widget.ReplaceItems(&p.list, &p.proposals, proposals, proposal.Proposal.Key)
}

// Len returns the number of proposals.
func (p *Panel) Len() int { return len(p.proposals) }

func isUndecided(p proposal.Proposal) bool { return p.Choice == "" }

func (p *Panel) listUndecided() []proposal.Proposal {
	return slices.DeleteFunc(slices.Clone(p.proposals), func(p proposal.Proposal) bool { return !isUndecided(p) })
}

// NewChoiceActions returns the actions that accept and dismiss a proposal by calling choose.
func NewChoiceActions(choose func(proposal.Choice) tea.Cmd) []screen.Action {
	return []screen.Action{
		{
			Name: "proposal-accept", Keys: []string{"y"}, Title: "Accept the proposal", Hint: "accept",
			Run: func() tea.Cmd { return choose(proposal.Accept) },
		},
		{
			Name: "proposal-dismiss", Keys: []string{"n"}, Title: "Dismiss the proposal for good", Hint: "dismiss",
			Run: func() tea.Cmd { return choose(proposal.Dismiss) },
		},
	}
}

// Actions returns the actions of the panel.
func (p *Panel) Actions() []screen.Action {
	selected, hasSelection := widget.GetSelected(&p.list, p.proposals)
	return screen.EnableIf(hasSelection, slices.Concat(NewChoiceActions(p.stageChoice), []screen.Action{
		{
			Name: "proposal-apply", Keys: []string{"a"}, Title: "Apply the choices, as one write", Hint: "apply", Run: p.applyChoices,
			Blocked: screen.TextIf(len(p.listUndecided()) == p.Len(), "Accept or dismiss a proposal first"),
		},
		{
			Name: "proposal-unstage", Keys: []string{"u", "backspace"}, Title: "Take back the choice for the proposal",
			Hint: screen.TextIf(selected.Choice != "", "take back"), Run: func() tea.Cmd { return p.stageChoice("") },
		},
		{
			Name: "proposal-earlier", Keys: []string{"o"}, Title: "Open the earlier item in the reader",
			Run: func() tea.Cmd { return p.env.ShowItem(selected.Earlier.Item.ID) },
		},
		{
			Name: "proposal-later", Keys: []string{"O"}, Title: "Open the later item in the reader",
			Run: func() tea.Cmd { return p.env.ShowItem(selected.Later.Item.ID) },
		},
	}, screen.ChainActions(p.list.Actions(), screen.AdaptFunc(func() { p.pager.ScrollTo(0) })), p.pager.SideActions())...)
}

// HandleMouse selects or scrolls.
func (p *Panel) HandleMouse(msg tea.MouseMsg) {
	if p.list.HandleMouse(msg) != widget.Missed {
		p.pager.ScrollTo(0)
	}
	p.pager.HandleMouse(msg)
}

// stageChoice sets the choice of the selected proposal, and then selects the next undecided one, wrapping around.
func (p *Panel) stageChoice(choice proposal.Choice) tea.Cmd {
	index := p.list.Index()
	p.proposals[index].Choice, p.choices[p.proposals[index].Key()] = choice, choice
	p.pager.ScrollTo(0)
	if offset := slices.IndexFunc(slices.Concat(p.proposals[index:], p.proposals), isUndecided); offset >= 0 {
		p.list.Select((index + offset) % p.Len())
		return p.saveChoices()
	}
	return tea.Batch(p.saveChoices(), p.env.Notify("All decided; press "+p.env.LookUpKey("proposal-apply")+" to apply the choices"))
}

func (p *Panel) saveChoices() tea.Cmd {
	ctx, base, proposals := context.WithoutCancel(p.env.Context), p.env.Base, slices.Clone(p.proposals)
	return p.saver.Save(p.env, func() error { return proposal.SaveChoices(ctx, base, proposals) })
}

// Finalize saves the staged choices. The embedding screen returns it from its own Finalize.
func (p *Panel) Finalize() tea.Cmd {
	if len(p.choices) == 0 {
		return nil
	}
	return p.saveChoices()
}

func (p *Panel) applyChoices() tea.Cmd {
	write := proposal.Apply(p.env.Base, p.proposals...)
	discardPendingSaves := p.saver.Prepare(func() error { return nil }) // they would restore the applied choices
	apply := func(ctx context.Context) (proposal.Applied, error) {
		_ = discardPendingSaves()
		return write.Apply(ctx)
	}
	return screen.AwaitSuccess(p.env, apply, func(applied proposal.Applied) tea.Cmd {
		clear(p.choices)
		var next tea.Cmd
		if p.SetProposals(p.listUndecided()); p.Len() == 0 {
			next = p.onApplied()
		}
		return tea.Batch(next, p.env.Refresh(), p.env.Notify(formatApplied(p.env, applied)))
	})
}

// formatApplied returns the footer message for a write.
func formatApplied(env *screen.Env, applied proposal.Applied) string {
	if applied.AcceptedCount == 0 {
		return "Dismissed " + style.FormatCount(applied.DismissedCount, "proposal", "proposals")
	}
	dismissed := screen.TextIf(applied.DismissedCount > 0, fmt.Sprintf(" and dismissed %d", applied.DismissedCount))
	return "Accepted " + style.FormatCount(applied.AcceptedCount, "proposal", "proposals") + dismissed + "; " +
		env.LookUpKey("undo") + " in the browser takes the write back"
}
