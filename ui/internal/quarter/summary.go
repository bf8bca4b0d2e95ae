package quarter

import (
	"context"
	"path"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/review"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// A summary shows a whole session as one diff, and applies it.
type summary struct {
	parent  *model
	archive bool
	pager   widget.Pager

	planLoader screen.Loader
	applying   bool
	plan       plan
	err        error

	diffLines []string // the cached rendering of the diff
	diffWidth int
}

type plan struct {
	write     *kb.Write[review.SessionResult]
	sizes     review.SessionResult
	fileCount int
	diff      string
}

// newSummary returns the summary screen. Archiving is preselected only if every row of the agenda has a choice.
func newSummary(parent *model) *summary {
	s := &summary{parent: parent}
	s.archive = s.canArchive() && parent.findNextUndecided(0) < 0
	return s
}

func (s *summary) canArchive() bool {
	r := s.parent.review
	return r.Over && !r.Archived && r.Entries > 0
}

func (s *summary) Title() string   { return "Applying a review" }
func (s *summary) IsWaiting() bool { return s.planLoader.IsBusy() }
func (s *summary) IsTyping() bool  { return false }

func (s *summary) Init() tea.Cmd {
	env := s.parent.env
	p := plan{write: review.ApplySession(env.Base, s.parent.session, s.archive)}
	preview := func(ctx context.Context) (_ plan, err error) {
		p.sizes, err = p.write.Preview(ctx)
		changes := p.write.ListChanges()
		slices.SortStableFunc(changes, func(a, b kb.FileChange) int { return getFileRank(a.Path) - getFileRank(b.Path) })
		for _, change := range changes {
			p.fileCount, p.diff = p.fileCount+1, p.diff+change.FormatDiff()
		}
		return p, err
	}
	return screen.Load(env, &s.planLoader, preview, func(p plan, err error) tea.Cmd {
		s.plan, s.err, s.diffLines = p, err, nil
		return nil
	})
}

// getFileRank returns the sort key of file, which orders static files and records before the log.
func getFileRank(file string) int {
	return slices.Index([]string{"daily-log", "archive"}, path.Base(path.Dir(file)))
}

func (s *summary) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case screen.ChangedMsg:
		if !s.applying {
			return s.Init()
		}
	case tea.MouseMsg:
		s.pager.HandleMouse(msg)
	}
	return nil
}

func (s *summary) Actions() []screen.Action {
	blocked := ""
	switch {
	case s.err != nil:
		blocked = "Go back and change the choice that is in the way"
	case s.plan.fileCount == 0:
		blocked = "There is nothing to apply"
	}
	toggle := func() tea.Cmd {
		s.archive = !s.archive
		return s.Init()
	}
	return append([]screen.Action{
		{Name: "review-apply", Keys: []string{"enter"}, Title: "Apply all the changes", Hint: "apply", Blocked: blocked, Run: s.applyPlan},
		{
			Name: "review-archive", Keys: []string{"space"}, Title: "Archive the quarter too, or not", Hint: "archive or not",
			Disabled: !s.canArchive(), Run: toggle,
		},
	}, s.pager.Actions()...)
}

func (s *summary) applyPlan() tea.Cmd {
	env, write := s.parent.env, s.plan.write
	flush := s.parent.saver.Prepare(s.parent.buildSaveFunc())
	s.applying = true
	work := func(ctx context.Context) (review.SessionResult, error) {
		if err := flush(); err != nil { // otherwise a pending save would restore the applied choices
			return review.SessionResult{}, err
		}
		return write.Apply(ctx)
	}
	return screen.Await(env, work, func(_ review.SessionResult, err error) tea.Cmd {
		if s.applying = false; err != nil {
			return tea.Batch(env.ShowError(err), s.Init())
		}
		s.parent.isDirty = false
		message := "Applied the choices for " + s.parent.review.Quarter
		if s.archive {
			message = "Reviewed and archived " + s.parent.review.Quarter
		}
		closeCmd := tea.Batch(env.Close(s), env.Close(s.parent), env.Refresh())
		return tea.Batch(closeCmd, env.Notify(message+"; press "+env.LookUpKey("undo")+" to take it all back"))
	})
}

func (s *summary) View(width, height int) string {
	title := "Apply the review of " + s.parent.review.Quarter
	frame := style.Frame{Title: title, Note: style.FormatCount(s.plan.fileCount, "file", "files"), Focused: true}
	return s.pager.View(s.parent.env.Styles, frame, layout.NewRect(width, height), s.renderLines)
}

func (s *summary) renderLines(width int) []string {
	styles := s.parent.env.Styles
	if s.err != nil {
		return layout.Wrap(styles.RenderError(s.err), width)
	}
	if s.plan.write == nil {
		return nil
	}
	if s.diffLines == nil || s.diffWidth != width {
		s.diffLines, s.diffWidth = styles.RenderDiff(s.plan.diff, width), width
	}
	sizes := renderSizeChange(styles, s.plan.sizes.Before, s.plan.sizes.After)
	return slices.Concat(layout.Wrap(sizes, width), layout.Wrap(s.renderArchiveStatus(), width), []string{""}, s.diffLines)
}

func (s *summary) renderArchiveStatus() string {
	env := s.parent.env
	switch {
	case s.archive:
		return env.Styles.Good.Render("✓") + " The quarter is summarised by topic, and marked as done."
	case s.canArchive():
		return "The quarter stays due.  " + env.FormatHint("review-archive", "archives it too")
	case s.plan.fileCount == 0:
		return "No choice changes a file yet.  " + env.FormatHint("back", "goes back")
	}
	return ""
}
