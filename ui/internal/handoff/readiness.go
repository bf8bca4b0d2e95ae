package handoff

import (
	"path"
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/handoff"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/assist"
	"github.com/lore/lore/ui/internal/compose"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// A readinessItem is a row of the Readiness pane: a warning, a commit without an entry, or a file that the assistant preloads.
type readinessItem struct {
	group      string
	problem    record.Problem
	commit     record.Item
	text, note string // for rows without a problem or a commit
	path       string // the file that the editor opens at line
	line       int
}

func (c readinessItem) key() string { return c.problem.Message + c.commit.ID + c.text }

func (s *model) buildReadinessItems(b handoff.Briefing, assistant string) []readinessItem {
	if b.Budget == 0 {
		return nil
	}
	var items []readinessItem
	for _, problem := range b.Review.Readiness {
		if problem.Remedy == handoff.ProposalRemedy {
			problem.Remedy = "press " + s.env.LookUpKey("handoff-proposals") + " to accept or dismiss the proposal"
		}
		c := readinessItem{problem: problem}
		if problem.Line > 0 {
			c.path, c.line = problem.Path, problem.Line
		}
		items = append(items, c)
	}
	for _, commit := range b.Review.Commits {
		items = append(items, readinessItem{group: "Commits", commit: commit})
	}
	for _, check := range b.Review.Checked {
		items = append(items, readinessItem{group: "Checked", text: check})
	}
	uncheckedGroup := "Not checked"
	if b.Review.UnjudgedCount > 0 {
		uncheckedGroup += " (" + s.env.LookUpKey(assist.ActionName) + " asks your assistant)"
	}
	for _, check := range b.Review.Unchecked {
		items = append(items, readinessItem{group: uncheckedGroup, text: check})
	}
	preloadedGroup := "Loaded by " + assistant + " itself"
	for _, file := range b.Review.Instructions {
		items = append(items, readinessItem{group: preloadedGroup, text: file.Path, note: style.FormatCount(file.Bytes, "byte", "bytes")})
	}
	if assistant != "" && len(b.Review.Instructions) == 0 {
		items = append(items, readinessItem{group: preloadedGroup, text: `Nothing; "lore connect ` + assistant + `" sets it up.`})
	}
	return items
}

func (s *model) buildReadinessActions() []screen.Action {
	c, _ := widget.GetSelected(&s.readinessList, s.readinessItems)
	return append(compose.BuildCommitActions(s.env, c.commit), screen.Action{
		Name: "handoff-commit", Keys: []string{"enter"}, Title: "Read the commit", Hint: "read", Disabled: c.commit.ID == "",
		Run: func() tea.Cmd { return s.env.ShowItem(c.commit.ID) },
	}, screen.Action{
		Name: "edit", Keys: []string{"e"}, Title: "Edit it in its file", Hint: screen.TextIf(c.path != "", "edit"),
		Blocked: screen.TextIf(c.path == "", "This row names no line of a file"), Run: func() tea.Cmd { return s.env.Edit(c.path, c.line) },
	})
}

func (s *model) renderReadiness(area layout.Rect) string {
	frame := style.Frame{Title: "Readiness", Focused: s.focus == readinessPane}
	switch n := len(s.briefing.Review.Readiness); {
	case s.assistLoader.IsBusy():
		frame.Note = "asking your assistant…"
	case n > 0:
		frame.Note = s.env.Styles.Warning.Render(style.FormatNumber(n) + " to fix")
	case s.loader.IsBusy(), s.modelLoader.IsBusy():
		frame.Note = "checking…"
	case s.briefing.Review.IsReady:
		frame.Note = "ready, as far as checked"
	}
	s.readinessList.HideCursor = !frame.Focused
	return s.readinessList.View(
		s.env.Styles, frame, area, func(i, width int) widget.Row { return s.renderReadinessRow(s.readinessItems[i], width) },
	)
}

// measureReadinessHeight returns the height of a box of the given width that contains the first rowCount rows.
func (s *model) measureReadinessHeight(width, rowCount int) int {
	innerWidth, _ := style.ComputeInnerSize(width, 0)
	height, group := borderHeight, ""
	for _, c := range s.readinessItems[:rowCount] {
		if height += len(s.renderReadinessRow(c, innerWidth).Lines); c.group != group {
			height, group = height+1, c.group
		}
	}
	return height
}

func (s *model) renderReadinessRow(c readinessItem, width int) widget.Row {
	styles, row := s.env.Styles, widget.Row{Group: c.group}
	switch {
	case c.problem.Message != "":
		text := style.FormatSentence(c.problem.Message) + styles.Muted.Render("; "+style.SanitizeLine(c.problem.Remedy))
		if c.path != "" {
			text += "  " + styles.Muted.Render(style.SanitizeLine(path.Base(c.path))+":"+strconv.Itoa(c.line))
		}
		row.Lines = layout.IndentHanging(styles.Warning.Render("! "), layout.Wrap(text, width-2))
	case c.commit.ID != "":
		date := styles.Muted.Render(style.FormatDate(c.commit.Date, s.env.Now()))
		row.Lines = []string{layout.Justify(styles.RenderGlyph(c.commit)+" "+style.SanitizeLine(c.commit.Title), date, width)}
	case c.note == "":
		row.Lines = layout.IndentHanging(styles.Muted.Render("· "), layout.Wrap(style.SanitizeLine(c.text), width-2))
	default:
		row.Lines = []string{layout.Justify(style.SanitizeLine(c.text), styles.Muted.Render(c.note), width)}
	}
	return row
}
