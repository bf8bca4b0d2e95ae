// Package handoff is the screen that previews the exact text of a briefing, and lists the included and omitted parts.
package handoff

import (
	"context"
	"slices"
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/assistant"
	"github.com/lore/lore/kb/handoff"
	"github.com/lore/lore/kb/judge"
	"github.com/lore/lore/ui/internal/assist"
	"github.com/lore/lore/ui/internal/proposal"
	"github.com/lore/lore/ui/internal/saveform"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/widget"
)

// Feature adds the preview to the browser.
func Feature() screen.Feature {
	open := screen.Action{Name: "handoff", Keys: []string{"H"}, Title: "Preview the briefing for the next model", Hint: "handoff"}
	return screen.NewFeature(open, newModel)
}

// A pane is a part of the screen that can have the focus.
type pane int

const (
	textPane pane = iota
	partsPane
	readinessPane
	paneCount
)

type model struct {
	env          *screen.Env
	options      handoff.Options
	hostName     string // the assistant that the briefing is for, or "" for any
	briefing     handoff.Briefing
	loader       screen.Loader
	modelLoader  screen.Loader // loads the review with the models, which does not block input
	assistLoader screen.Loader

	focus         pane
	showRaw       bool
	scrollPending bool // scroll the text to the selected part at the next render
	text          widget.Pager

	parts    []handoff.Part
	partList widget.List
	marked   map[string]bool // the keys of the parts to pin or drop together

	readinessItems []readinessItem
	readinessList  widget.List
}

func newModel(env *screen.Env) screen.Screen {
	return &model{env: env, options: handoff.Options{Budget: handoff.DefaultBudget, Review: true}, marked: map[string]bool{}}
}

func (s *model) Title() string   { return "Handoff" }
func (s *model) IsWaiting() bool { return s.loader.IsBusy() }
func (s *model) IsTyping() bool  { return false }

// Finalize implements screen.Leaver.
func (s *model) Finalize() tea.Cmd {
	s.modelLoader.Cancel()
	s.assistLoader.Cancel()
	return nil
}

// Init loads the briefing, and then reloads it with the proposals of the slower models.
func (s *model) Init() tea.Cmd {
	s.modelLoader.Cancel()
	fastOptions := s.options
	fastOptions.SkipModels = true
	return s.loadBriefing(
		&s.loader, fastOptions, func() tea.Cmd { return s.loadBriefing(&s.modelLoader, s.options, func() tea.Cmd { return nil }) },
	)
}

func (s *model) loadBriefing(loader *screen.Loader, options handoff.Options, onLoaded func() tea.Cmd) tea.Cmd {
	base, hostName := s.env.Base, s.hostName
	assemble := func(ctx context.Context) (_ handoff.Briefing, err error) {
		if options.Recipient, err = assistant.ResolveRecipient(base, hostName); err != nil {
			return handoff.Briefing{}, err
		}
		return handoff.Assemble(ctx, base, options)
	}
	return screen.Load(s.env, loader, assemble, func(b handoff.Briefing, err error) tea.Cmd {
		s.briefing = b
		widget.ReplaceItems(&s.partList, &s.parts, b.Review.Parts, func(p handoff.Part) string { return p.Key })
		widget.ReplaceItems(&s.readinessList, &s.readinessItems, s.buildReadinessItems(b, hostName), readinessItem.key)
		if err != nil {
			return s.env.ShowError(err)
		}
		return onLoaded()
	})
}

func (s *model) askAssistant(j *judge.Judge) tea.Cmd {
	base, hostName, options := s.env.Base, s.hostName, s.options
	ask := func(ctx context.Context) (none struct{}, err error) {
		if options.Recipient, err = assistant.ResolveRecipient(base, hostName); err != nil {
			return none, err
		}
		return none, handoff.AskAssistant(ctx, base, j, options)
	}
	return screen.Load(s.env, &s.assistLoader, ask, func(_ struct{}, err error) tea.Cmd { return tea.Batch(s.Init(), s.env.ShowError(err)) })
}

func (s *model) Actions() []screen.Action {
	editState := saveform.NewOpenAction(s.env)
	editState.Hint = screen.TextIf(s.focus == readinessPane, "save file")
	return slices.Concat(
		[]screen.Action{
			{Name: "next-pane", Keys: []string{"tab"}, Title: "Go to the next pane", Hint: "pane", Run: s.moveFocus(1)},
			{Name: "previous-pane", Keys: []string{"shift+tab"}, Title: "Go to the previous pane", Run: s.moveFocus(-1)},
		},
		screen.EnableIf(s.focus == readinessPane, s.buildReadinessActions()...),
		[]screen.Action{
			{
				Name: "handoff-proposals", Keys: []string{"v"}, Title: "Accept or dismiss the proposals", Hint: "proposals",
				Disabled: len(s.briefing.Proposals) == 0,
				Run:      func() tea.Cmd { return s.env.Open(proposal.NewScreen(s.env, s.briefing.Proposals)) },
			},
			editState,
		},
		s.buildPartActions(),
		[]screen.Action{
			{Name: "copy", Keys: []string{"y"}, Title: "Copy the briefing", Hint: "copy", Run: s.copyBriefing},
			{Name: "handoff-task", Keys: []string{"t"}, Title: "Set the task", Hint: "task", Run: s.promptForTask},
			{
				Name: "handoff-assistant", Keys: []string{"a"}, Title: "Preview for the next assistant", Hint: "assistant",
				Run: s.cycleAssistant,
			},
			{Name: "handoff-budget", Keys: []string{"b"}, Title: "Set the budget", Hint: "budget", Run: s.promptForBudget},
			{
				Name: "handoff-raw", Keys: []string{"r"}, Title: "Show the text raw or rendered", Hint: "raw",
				Run: screen.AdaptFunc(func() { s.showRaw = !s.showRaw }),
			},
			assist.NewAction(s.env, "Ask your assistant what later entries replace or resolve", s.askAssistant),
		},
		screen.EnableIf(s.focus == textPane, s.text.Actions()...),
		screen.EnableIf(s.focus == partsPane, screen.ChainActions(s.partList.Actions(), screen.AdaptFunc(func() { s.scrollPending = true }))...),
		screen.EnableIf(s.focus == readinessPane, s.readinessList.Actions()...),
		screen.EnableIf(s.focus != textPane, s.text.SideActions()...),
	)
}

func (s *model) moveFocus(delta pane) func() tea.Cmd {
	return screen.AdaptFunc(func() { s.focus = (s.focus + delta + paneCount) % paneCount })
}

func (s *model) copyBriefing() tea.Cmd {
	return s.env.Copy(s.briefing.Text, "the briefing")
}

func (s *model) cycleAssistant() tea.Cmd {
	names := append([]string{""}, assistant.ListNames()...)
	s.hostName = names[(slices.Index(names, s.hostName)+1)%len(names)]
	return s.Init()
}

func (s *model) promptForTask() tea.Cmd {
	body := widget.NewTextBody("What is the next session to do? What bears on it gets room first.")
	return s.env.Open(widget.NewPrompt(s.env, "Task", body, s.options.Task, func(task string) tea.Cmd {
		s.options.Task = task
		return s.Init()
	}))
}

func (s *model) promptForBudget() tea.Cmd {
	return s.env.Open(widget.NewPrompt(s.env, "Budget in tokens", nil, strconv.Itoa(s.options.Budget), func(input string) tea.Cmd {
		budget, err := strconv.Atoi(input)
		if err != nil || budget < 1 {
			return s.env.Warn("A budget is a number of tokens, such as 2000")
		}
		s.options.Budget = budget
		return s.Init()
	}))
}

func (s *model) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case screen.ChangedMsg:
		return s.Init()
	case tea.MouseMsg:
		results := [paneCount]widget.MouseResult{
			textPane: s.text.HandleMouse(msg), partsPane: s.partList.HandleMouse(msg), readinessPane: s.readinessList.HandleMouse(msg),
		}
		isClick := func(t widget.MouseResult) bool { return t == widget.Clicked || t == widget.Activated }
		if index := slices.IndexFunc(results[:], isClick); index >= 0 {
			s.focus = pane(index)
		}
		s.scrollPending = results[partsPane] != widget.Missed
	}
	return nil
}
