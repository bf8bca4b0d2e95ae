// Package quarter is the quarterly review screen. It starts with the proposals, and then stages a choice for each point and applies
// them all as one write.
package quarter

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/judge"
	"github.com/lore/lore/kb/review"
	"github.com/lore/lore/ui/internal/assist"
	"github.com/lore/lore/ui/internal/proposal"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// Feature returns the quarter screen, and the reminder for a quarter that is due.
func Feature() screen.Feature {
	return screen.Feature{
		Actions: func(env *screen.Env) []screen.Action {
			return []screen.Action{{
				Name: "quarter", Keys: []string{"Q"}, Title: "Review a quarter", Hint: "quarter",
				Run: func() tea.Cmd { return env.Open(newModel(env)) },
			}}
		},
		Screens: func(env *screen.Env) []screen.Screen {
			s := newModel(env)
			return []screen.Screen{s, newForm(s, review.Choice{}), &summary{parent: s}}
		},
		Reminder: func(ctx context.Context, base *kb.Base) string {
			if due, err := review.FindDueQuarter(ctx, base); err == nil && due != "" {
				return due + " is due"
			}
			return ""
		},
	}
}

// A row is a point of the review or, if Concern is empty, an entry listed under its topic.
type row struct {
	review.Point
	group string
}

func (r row) listIDs() []string {
	ids := make([]string, len(r.Items))
	for i, item := range r.Items {
		ids[i] = item.ID
	}
	return ids
}

func (r row) staleLine() string {
	if r.Line == nil {
		return ""
	}
	return r.Line.Text
}

func (r row) key() string { return string(r.Concern) + r.Items[0].ID + r.staleLine() }

func buildRows(quarterReview review.Review) []row {
	var rows []row
	for _, point := range quarterReview.Candidates {
		rows = append(rows, row{point, "Candidates"})
	}
	for _, point := range quarterReview.Ageing {
		rows = append(rows, row{point, "Ageing"})
	}
	for _, topic := range quarterReview.ListRemainingTopics() {
		name := style.SanitizeLine(topic.Name)
		for i, entry := range topic.Entries {
			rows = append(rows, row{review.Point{Title: entry.Title, Topic: name, Items: topic.Entries[i : i+1]}, name})
		}
	}
	return rows
}

type model struct {
	env     *screen.Env
	loader  screen.Loader
	review  review.Review
	session review.Session
	isDirty bool // the session was modified since it was loaded or applied
	saver   screen.OrderedSaver

	step         step
	proposals    *proposal.Panel
	assistLoader screen.Loader
	judge        *judge.Judge // nil until the assistant has been asked

	rows   []row
	marked map[string]bool // by the row's key
	list   widget.List
	pager  widget.Pager
}

func newModel(env *screen.Env) *model {
	s := &model{env: env, marked: map[string]bool{}}
	s.proposals = proposal.NewPanel(env, s.showAgenda)
	return s
}

func (s *model) Title() string   { return "Quarter" }
func (s *model) IsWaiting() bool { return s.review.Quarter == "" && s.loader.IsBusy() }
func (s *model) IsTyping() bool  { return false }
func (s *model) Init() tea.Cmd   { return s.loadQuarter("") }

func (s *model) loadQuarter(quarter string) tea.Cmd {
	type loaded struct {
		review  review.Review
		session review.Session
	}
	base := s.env.Base
	read := func(ctx context.Context) (l loaded, err error) {
		if l.review, err = review.Load(ctx, base, quarter); err == nil {
			l.session, err = review.LoadSession(base, l.review.Quarter)
		}
		return l, err
	}
	return screen.Load(s.env, &s.loader, read, func(l loaded, err error) tea.Cmd {
		if err != nil {
			return tea.Batch(s.env.Close(s), s.env.ShowError(err))
		}
		s.review = l.review
		s.proposals.SetProposals(l.review.Proposals)
		widget.ReplaceItems(&s.list, &s.rows, buildRows(l.review), row.key)
		if l.session.Quarter != s.session.Quarter { // for the same quarter, the choices in memory are newer than the stored ones
			s.session, s.isDirty = l.session, false
			clear(s.marked)
			s.list.Select(max(s.findNextUndecided(0), 0))
			if s.step = stepAgenda; s.proposals.Len() > 0 {
				s.step = stepInitialProposals
			}
			if s.review.Unjudged > 0 {
				return assist.RequestIfAutomatic(s.env, s.askForProposals)
			}
		}
		return nil
	})
}

func (s *model) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case screen.ChangedMsg:
		return s.loadQuarter(s.review.Quarter)
	case tea.MouseMsg:
		if s.isShowingProposals() {
			s.proposals.HandleMouse(msg)
			return nil
		}
		if s.list.HandleMouse(msg) != widget.Missed {
			s.pager.ScrollTo(0)
		}
		s.pager.HandleMouse(msg)
	}
	return nil
}

// Finalize stops the assistant and saves the choices, so that exit waits for the last one to be written.
func (s *model) Finalize() tea.Cmd {
	s.assistLoader.Cancel()
	return tea.Batch(s.saveSession(), s.proposals.Finalize())
}

func (s *model) saveSession() tea.Cmd { return s.saver.Save(s.env, s.buildSaveFunc()) }

// buildSaveFunc returns a function that saves a snapshot of the session, if it was modified.
func (s *model) buildSaveFunc() func() error {
	base, session, changed := s.env.Base, s.session, s.isDirty
	return func() error {
		if !changed {
			return nil
		}
		return review.SaveSession(base, session)
	}
}

func (s *model) findChoice(r row) (review.Choice, bool) {
	return s.session.FindChoice(r.Items[0].ID, r.staleLine())
}

// listAgendaRows returns the rows that require a decision.
func (s *model) listAgendaRows() []row { return s.rows[:len(s.review.Candidates)+len(s.review.Ageing)] }

// findNextUndecided returns the index of the first agenda row without a choice, starting at from and wrapping around, or -1.
func (s *model) findNextUndecided(from int) int {
	agenda := s.listAgendaRows()
	for step := range agenda {
		i := (from + step) % len(agenda)
		if _, hasChoice := s.findChoice(agenda[i]); !hasChoice {
			return i
		}
	}
	return -1
}
