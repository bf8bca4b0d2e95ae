// Package intake is the screen on which the user reviews an import: each piece of the memory files, with its destination.
package intake

import (
	"cmp"
	"errors"
	"maps"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/importer"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/widget"
)

// Feature adds the import screen.
func Feature() screen.Feature {
	open := screen.Action{Name: "import", Keys: []string{"M"}, Title: "Import memory files"}
	feature := screen.NewFeature(open, func(env *screen.Env) screen.Screen { return newModel(env) })
	feature.Screens = func(env *screen.Env) []screen.Screen {
		s := newModel(env)
		return []screen.Screen{s, s.newMoveDialog()}
	}
	return feature
}

type model struct {
	env   *screen.Env
	path  string // what to import; "" for the project
	scope record.Scope

	result       importer.Result
	pieces       []importer.Piece
	loaded       bool
	loading      screen.Loader
	semanticLoad screen.Loader

	choices  map[string]importer.Destination // the user's choices, by piece id
	marked   map[string]bool
	proposed map[string]importer.Piece // each piece as it was before any choice

	list  widget.List
	pager widget.Pager
}

func newModel(env *screen.Env) *model {
	return &model{env: env, choices: map[string]importer.Destination{}, marked: map[string]bool{}}
}

func (s *model) Title() string   { return "Import" }
func (s *model) IsTyping() bool  { return false }
func (s *model) IsWaiting() bool { return !s.loaded }
func (s *model) Init() tea.Cmd   { return s.loadSources("") }

func (s *model) newWrite(path string, choices map[string]importer.Destination) *kb.Write[importer.Result] {
	return importer.Import(s.env.Base, cmp.Or(path, s.env.Base.Root()), maps.Clone(choices)).RouteByScope(s.scope)
}

// loadSources reads the sources at path, and keeps the choices for the pieces that still exist.
func (s *model) loadSources(path string) tea.Cmd {
	return screen.Load(s.env, &s.loading, s.newWrite(path, nil).PreviewLexical, func(result importer.Result, err error) tea.Cmd {
		s.loaded = true
		if err != nil && (path != "" || !errors.Is(err, importer.ErrNoSources)) {
			return s.env.ShowError(err)
		}
		s.path, s.proposed = path, map[string]importer.Piece{}
		for _, p := range result.Pieces {
			s.proposed[p.ID] = p
		}
		maps.DeleteFunc(s.choices, func(id string, _ importer.Destination) bool { return s.proposed[id].ID == "" })
		clear(s.marked)
		s.showResult(result)
		return s.loadSemanticMatches()
	})
}

// loadSemanticMatches adds the repeats and contradictions that the models find, which is slower than lexical matching.
func (s *model) loadSemanticMatches() tea.Cmd {
	if s.semanticLoad.Cancel(); !s.env.Sources().HasModels || len(s.pieces) == 0 {
		return nil
	}
	return screen.Load(s.env, &s.semanticLoad, s.newWrite(s.path, nil).Preview, func(result importer.Result, err error) tea.Cmd {
		for _, p := range result.Pieces {
			s.proposed[p.ID] = p
		}
		return s.env.ShowError(err)
	})
}

func (s *model) Finalize() tea.Cmd {
	s.loading.Cancel()
	s.semanticLoad.Cancel()
	return nil
}

// replan recomputes all destinations, because moving a piece out of a full layer frees space for another.
func (s *model) replan(onLoaded func() tea.Cmd) tea.Cmd {
	return screen.Load(s.env, &s.loading, s.newWrite(s.path, s.choices).PreviewLexical, func(result importer.Result, err error) tea.Cmd {
		if err != nil {
			return tea.Batch(s.env.ShowError(err), s.loadSources(s.path))
		}
		s.showResult(result)
		return onLoaded()
	})
}

func (s *model) showResult(result importer.Result) {
	s.result = result
	widget.ReplaceItems(&s.list, &s.pieces, result.Pieces, func(p importer.Piece) string { return p.ID })
}

// getDestination returns the user's choice for p immediately, before the new plan is loaded.
func (s *model) getDestination(p importer.Piece) importer.Destination {
	return cmp.Or(s.choices[p.ID], p.Destination)
}

func (s *model) Update(msg tea.Msg) tea.Cmd {
	if mouse, ok := msg.(tea.MouseMsg); ok {
		switch s.list.HandleMouse(mouse) {
		case widget.Missed:
			s.pager.HandleMouse(mouse)
		case widget.Activated:
			s.toggleMarks(s.pieces[s.list.Index()])
		default:
			s.pager.ScrollTo(0)
		}
	}
	return nil
}
