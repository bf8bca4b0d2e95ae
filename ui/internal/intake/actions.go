package intake

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/importer"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// A target is a destination that pieces can be moved to.
type target struct {
	destination      importer.Destination
	key, description string
}

// listTargets returns the destinations of the selected scope. A personal one has no static files and no save file.
func (s *model) listTargets() []target {
	return slices.DeleteFunc([]target{
		{importer.Context, "1", "what is always true; in every briefing"},
		{importer.Conventions, "2", "standing rules; in every briefing"},
		{importer.State, "3", "where the work stands now"},
		{importer.Decision, "4", "a record of its own"},
		{importer.Log, "5", "history, found by search"},
	}, func(t target) bool { return !t.destination.IsAvailableIn(s.scope) })
}

func (t target) formatActionName() string { return "import-to-" + string(t.destination) }

func (s *model) Actions() []screen.Action {
	onPieces := []screen.Action{
		{Name: "import-write", Keys: []string{"enter"}, Title: "Import the pieces", Hint: "import", Run: func() tea.Cmd {
			return s.replan(s.confirmImport)
		}},
		{Name: "import-mark", Keys: []string{"space"}, Title: "Mark the piece", Hint: "mark", Run: screen.AdaptFunc(s.markPiece)},
		{Name: "import-mark-file", Keys: []string{"a"}, Title: "Mark all of its file", Hint: "mark file", Run: screen.AdaptFunc(s.markFile)},
		{Name: "import-move", Keys: []string{"m"}, Title: "Move it, or all that are marked", Hint: "move", Run: func() tea.Cmd {
			return s.env.Open(s.newMoveDialog())
		}},
		{Name: "import-drop", Keys: []string{"x"}, Title: "Drop it, or take it back", Hint: "drop", Run: s.toggleDropped},
	}
	other := screen.Action{
		Name: "import-other", Keys: []string{"o"}, Title: "Name another file or directory", Hint: "other path", Run: s.askPath,
	}
	return slices.Concat(
		screen.EnableIf(len(s.pieces) > 0, onPieces...),
		screen.EnableIf(s.env.Base.SupportsPersonalNotes(), screen.Action{
			Name: "import-scope", Keys: []string{"ctrl+t"}, Title: "Change the scope: project, private or user", Hint: "scope", Run: s.cycleScope,
		}),
		[]screen.Action{other},
		screen.EnableIf(len(s.marked) > 0, screen.NewBackAction("Clear the marks", screen.AdaptFunc(func() { clear(s.marked) }))),
		screen.EnableIf(len(s.choices) > 0, screen.NewBackAction("Leave without importing", s.askToLeave)),
		screen.ChainActions(s.list.Actions(), screen.AdaptFunc(func() { s.pager.ScrollTo(0) })),
		s.pager.SideActions(),
	)
}

// cycleScope selects the next scope, and reads the sources again, since a personal scope includes more of them.
func (s *model) cycleScope() tea.Cmd {
	s.scope = s.scope.Next()
	clear(s.choices)
	return s.loadSources(s.path)
}

func (s *model) toggleMarks(pieces ...importer.Piece) {
	allMarked := !slices.ContainsFunc(pieces, func(p importer.Piece) bool { return !s.marked[p.ID] })
	for _, p := range pieces {
		if s.marked[p.ID] = true; allMarked {
			delete(s.marked, p.ID)
		}
	}
}

func (s *model) markPiece() {
	s.toggleMarks(s.pieces[s.list.Index()])
	s.list.Select(s.list.Index() + 1)
	s.pager.ScrollTo(0)
}

func (s *model) markFile() {
	source := s.pieces[s.list.Index()].Source
	s.toggleMarks(s.filterPieces(func(p importer.Piece) bool { return p.Source == source })...)
}

func (s *model) filterPieces(predicate func(importer.Piece) bool) []importer.Piece {
	return slices.DeleteFunc(slices.Clone(s.pieces), func(p importer.Piece) bool { return !predicate(p) })
}

// getSelection returns the marked pieces, or else the one under the cursor.
func (s *model) getSelection() []importer.Piece {
	if p, ok := widget.GetSelected(&s.list, s.pieces); ok && len(s.marked) == 0 {
		return []importer.Piece{p}
	}
	return s.filterPieces(func(p importer.Piece) bool { return s.marked[p.ID] })
}

func describePieces(pieces []importer.Piece) string {
	if len(pieces) == 1 {
		return style.Quote(pieces[0].Title)
	}
	return style.FormatCount(len(pieces), "piece", "pieces")
}

func (s *model) newMoveDialog() screen.Screen {
	var answers []screen.Action
	for _, t := range s.listTargets() {
		answers = append(answers, screen.Action{
			Name: t.formatActionName(), Keys: []string{t.key}, Title: "Move to the " + string(t.destination),
			Run: func() tea.Cmd {
				return s.applyChoice("Moved", func(p importer.Piece) { s.choices[p.ID] = t.destination })
			},
		})
	}
	title := "Move pieces"
	if len(s.pieces) > 0 {
		title = "Move " + describePieces(s.getSelection())
	}
	return widget.NewDialog(s.env, title, s.drawTargets, answers...)
}

// toggleDropped drops the selected pieces, or restores them if all are dropped.
func (s *model) toggleDropped() tea.Cmd {
	if slices.ContainsFunc(s.getSelection(), func(p importer.Piece) bool { return s.getDestination(p) != importer.Dropped }) {
		return s.applyChoice("Dropped", func(p importer.Piece) { s.choices[p.ID] = importer.Dropped })
	}
	return s.applyChoice("Took back", func(p importer.Piece) {
		if delete(s.choices, p.ID); s.proposed[p.ID].Destination == importer.Dropped {
			s.choices[p.ID] = importer.Log
		}
	})
}

func (s *model) applyChoice(verb string, destination func(importer.Piece)) tea.Cmd {
	selection := s.getSelection()
	for _, p := range selection {
		destination(p)
	}
	clear(s.marked)
	return tea.Batch(s.env.Notify(verb+" "+describePieces(selection)), s.replan(func() tea.Cmd { return nil }))
}

func (s *model) confirmImport() tea.Cmd {
	kept := len(s.filterPieces(func(p importer.Piece) bool { return p.Destination != importer.Dropped }))
	pieces := style.FormatCount(kept, "piece", "pieces")
	return s.env.Open(widget.NewConfirmDialog(s.env, "Import "+pieces, s.drawSummary, "import", func() tea.Cmd {
		s.loading.Cancel()
		write := s.newWrite(s.path, s.choices)
		return screen.Await(s.env, write.Apply, func(_ importer.Result, err error) tea.Cmd {
			if err != nil {
				return tea.Batch(s.env.ShowError(err), s.loadSources(s.path))
			}
			report := "Imported " + pieces + screen.TextIf(len(write.ListChanges()) > 0, "; "+s.env.LookUpKey("undo")+" takes that back")
			return tea.Batch(s.env.Close(s), s.env.Refresh(), s.env.Notify(report))
		})
	}))
}

func (s *model) askToLeave() tea.Cmd {
	body := widget.NewTextBody("Nothing has been written. Your moves and drops will be forgotten.")
	return s.env.Open(widget.NewConfirmDialog(s.env, "Leave the import", body, "leave", func() tea.Cmd { return s.env.Close(s) }))
}

func (s *model) askPath() tea.Cmd {
	body := widget.NewTextBody("A text file of any name, or a directory to search. It may be outside the project, and is only read.")
	return s.env.Open(widget.NewPrompt(s.env, "Import from", body, "", func(path string) tea.Cmd {
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			home, _ := os.UserHomeDir()
			path = filepath.Join(home, rest)
		}
		if path != "" && !filepath.IsAbs(path) {
			path = filepath.Join(s.env.Base.Root(), path)
		}
		s.loaded = false
		return s.loadSources(path)
	}))
}
