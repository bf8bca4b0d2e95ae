package why

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/why"
	"github.com/lore/lore/ui/internal/compose"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
)

// Actions implements screen.Screen. Their order is the footer's.
func (s *model) Actions() []screen.Action {
	return slices.Concat(
		screen.EnableIf(s.focus == questionPane, s.questionActions()...),
		screen.EnableIf(s.focus == answerPane, s.answerActions()...),
		screen.EnableIf(s.focus == sourcePane, s.sourceActions()...),
		screen.EnableIf(s.focus != questionPane,
			screen.Action{Name: "why-new", Keys: []string{"w", "/"}, Title: "Ask another question", Hint: "ask", Run: s.clearQuestion},
			screen.Action{Name: "why-again", Keys: []string{"tab"}, Title: "Change the question", Run: s.goTo(questionPane)},
		),
	)
}

func (s *model) questionActions() []screen.Action {
	ask := screen.Action{Name: "why-ask", Keys: []string{"enter"}, Title: "Ask the question", Hint: "ask", Run: s.ask}
	read := screen.Action{
		Name: "why-read", Keys: []string{"tab"}, Title: "Go to the answer", Hint: "answer",
		Disabled: !s.answer.Found() || len(s.prompt.listCompletions()) > 0, Run: s.goTo(answerPane),
	}
	return slices.Concat([]screen.Action{ask, read}, s.buildAssistActions(), s.prompt.buildActions(), s.listRemedyActions(),
		s.page.ScrollActions())
}

func (s *model) answerActions() []screen.Action {
	c, hasPassage := s.getSelectedPassage()
	several := len(s.passages) > 1
	next := screen.Action{
		Name: "why-next", Keys: []string{"right", "l"}, Title: "Go to the next passage", Hint: screen.TextIf(several, "next"),
		Blocked: screen.TextIf(!several, "No other passage comes close"), Run: s.selectPassage(1),
	}
	previous := screen.Action{
		Name: "why-previous", Keys: []string{"left", "h"}, Title: "Go to the previous passage", Blocked: next.Blocked, Run: s.selectPassage(-1),
	}
	onPage := s.page.Actions()
	for i, action := range onPage { // the arrows move through the passages, and scroll only beyond the last one
		if action.Name == "down" && s.selected < len(s.passages)-1 && !s.page.IsScrolled() {
			onPage[i].Run = next.Run
		} else if action.Name == "up" && s.selected > 0 && !s.page.IsScrolled() {
			onPage[i].Run = previous.Run
		}
	}
	if hasPassage { // otherwise the trail's links are the only navigation
		onPage = withoutHints(onPage)
	}
	return slices.Concat(
		screen.EnableIf(hasPassage && !s.page.HasSelectedLink(), screen.Action{
			Name: "why-open", Keys: []string{"enter"}, Title: "Read the passage in its source", Hint: "read",
			Run: func() tea.Cmd { return s.open(c.ID) },
		}),
		screen.EnableIf(hasPassage, next, previous),
		s.buildAssistActions(),
		screen.EnableIf(!s.answer.IsDeclined(), compose.BuildCommitActions(s.env, c.Item)...),
		s.listRemedyActions(),
		onPage,
		withoutHints(slices.Concat(s.source.ItemActions(), s.source.SideActions(), []screen.Action{s.source.FoldAction()})),
	)
}

func (s *model) sourceActions() []screen.Action {
	item, _ := s.source.Item()
	return slices.Concat(s.source.Actions(), compose.BuildCommitActions(s.env, item), s.source.ItemActions(),
		s.buildAssistActions(), []screen.Action{screen.NewBackAction("Go back", s.back)})
}

// listRemedyActions returns the actions for a question with no answer or a wrong one.
func (s *model) listRemedyActions() []screen.Action {
	return []screen.Action{{
		Name: "why-log", Keys: []string{"n", "ctrl+o"}, Title: "Log an entry that answers the question",
		Hint: screen.TextIf(s.answer.Certainty != why.FoundAnswer, "log it"), Disabled: !s.isTyped, Run: s.logAnswer,
	}, {
		Name: "why-models", Keys: []string{"M", "ctrl+g"}, Title: "Download the models that match by meaning",
		Disabled: !s.offersModels(), Run: s.env.OfferModels,
	}}
}

func withoutHints(actions []screen.Action) []screen.Action {
	for i := range actions {
		actions[i].Hint = ""
	}
	return actions
}

func (s *model) isNearest() bool { return s.answer.Certainty == why.FoundNearest }
func (s *model) offersModels() bool {
	return s.answer.SuggestsModels && s.env.Sources().DownloadBytes > 0
}

func (s *model) goTo(p pane) func() tea.Cmd { return screen.AdaptFunc(func() { s.focus = p }) }

func (s *model) clearQuestion() tea.Cmd {
	s.prompt.setText("")
	s.focus = questionPane
	return nil
}

func (s *model) ask() tea.Cmd {
	text := strings.TrimSpace(s.prompt.input.Value())
	if text == "" {
		if s.answer.Found() {
			s.focus = answerPane
		}
		return nil
	}
	s.question, s.isTyped, s.isUserSelection, s.focus = text, true, false, answerPane
	s.unrecorded = true
	s.prompt.setText(text)
	return tea.Batch(s.askLexically(), s.prompt.addToHistory(text))
}

func (s *model) selectPassage(by int) func() tea.Cmd {
	return func() tea.Cmd {
		s.selected, s.isUserSelection = (s.selected+by+len(s.passages))%len(s.passages), true
		return tea.Batch(s.loadTrail(), s.showPage(), s.showSource())
	}
}

// open focuses the source of the passage with id, or else loads that item of the trail.
func (s *model) open(id string) tea.Cmd {
	if i := slices.IndexFunc(s.passages, func(c why.Claim) bool { return c.ID == id }); i >= 0 {
		s.selected, s.isUserSelection, s.focus = i, true, sourcePane
		return tea.Batch(s.loadTrail(), s.showPage(), s.showSource())
	}
	base := s.env.Base
	work := func(ctx context.Context) (record.Item, error) { return browse.Show(ctx, base, id) }
	return screen.Load(s.env, &s.opening, work, func(item record.Item, err error) tea.Cmd {
		if err != nil {
			return s.env.ShowError(err)
		}
		s.focus = sourcePane
		selected, _ := s.getSelectedPassage()
		return s.source.SetContent(reader.Content{Item: item, PreferredPath: cmp.Or(s.answer.Path, selected.Path)})
	})
}

func (s *model) back() tea.Cmd {
	if s.source.CanGoBack() {
		return s.source.GoBack()
	}
	s.focus = answerPane
	return s.showSource()
}

// logAnswer opens a new entry with the question as its topic, so that the same question finds it.
func (s *model) logAnswer() tea.Cmd {
	if s.answer.Path != "" {
		return s.env.Open(compose.NewPrefilledForm(s.env, capture.Note{Files: []string{s.answer.Path}}))
	}
	return s.env.Open(compose.NewPrefilledForm(s.env, capture.Note{Topic: s.question}))
}
