// Package change is the screen that shows what the memory says about the uncommitted changes.
package change

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/change"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// Feature returns the action that checks the uncommitted changes.
func Feature() screen.Feature {
	open := screen.Action{Name: "change", Keys: []string{"D"}, Title: "Show what is recorded about your uncommitted changes"}
	open.WorksWithoutBase = true
	return screen.NewFeature(open, func(env *screen.Env) screen.Screen { return &model{env: env} })
}

type model struct {
	env    *screen.Env
	report change.Report
	groups []change.Group
	err    error
	loader screen.Loader
	list   widget.List
	pager  widget.Pager
}

func (s *model) Title() string  { return "Uncommitted changes" }
func (s *model) IsTyping() bool { return false }

func (s *model) Init() tea.Cmd {
	work := screen.Bind(change.Check, s.env.Base, change.Uncommitted)
	return screen.Load(s.env, &s.loader, work, func(report change.Report, err error) tea.Cmd {
		s.report, s.err = report, err
		groups := report.ListGroups()
		slices.SortStableFunc(groups, func(a, b change.Group) int { return strings.Compare(a.Paths[0], b.Paths[0]) })
		widget.ReplaceItems(&s.list, &s.groups, groups, func(g change.Group) string { return g.ID + g.Text })
		return nil
	})
}

// Finalize cancels a running check.
func (s *model) Finalize() tea.Cmd {
	s.loader.Cancel()
	return nil
}

func (s *model) Actions() []screen.Action {
	blocked := screen.TextIf(len(s.groups) == 0, change.EmptyNotice)
	return slices.Concat([]screen.Action{
		{Name: "change-open", Keys: []string{"enter"}, Title: "Read the item", Hint: "read", Blocked: blocked, Run: s.openItem},
		{Name: "edit", Keys: []string{"e"}, Title: "Open the changed file in your editor", Hint: "edit", Blocked: blocked, Run: s.editFile},
		{Name: "copy", Keys: []string{"y"}, Title: "Copy the report as Markdown", Hint: "copy", Blocked: blocked, Run: s.copyReport},
		{Name: "check-again", Keys: []string{"r"}, Title: "Check again", Hint: "recheck", Run: s.Init},
	}, screen.ChainActions(s.list.Actions(), s.resetScroll), s.pager.SideActions())
}

func (s *model) resetScroll() tea.Cmd {
	s.pager.ScrollTo(0)
	return nil
}

// openItem displays the selected item. A comment of the old side has no id, so its file opens in the editor.
func (s *model) openItem() tea.Cmd {
	if group, _ := widget.GetSelected(&s.list, s.groups); group.ID != "" {
		return s.env.ShowItem(group.ID)
	}
	return s.editFile()
}

func (s *model) editFile() tea.Cmd {
	group, _ := widget.GetSelected(&s.list, s.groups)
	return s.env.Edit(group.Paths[0], max(group.ChangedLine, 1))
}

func (s *model) copyReport() tea.Cmd {
	return s.env.Copy(s.report.ExcludePersonal().FormatMarkdown(), "the report")
}

func (s *model) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case screen.ChangedMsg:
		return s.Init()
	case tea.MouseMsg:
		switch s.list.HandleMouse(msg) {
		case widget.Missed:
			s.pager.HandleMouse(msg)
		case widget.Activated:
			return s.openItem()
		default:
			return s.resetScroll()
		}
	}
	return nil
}

func (s *model) View(width, height int) string {
	const minSideBySideWidth = 120
	styles, area := s.env.Styles, layout.NewRect(width, height)
	frame := style.Frame{Title: s.Title(), Focused: true, Note: screen.TextIf(s.loader.IsBusy(), "checking…"), Footer: s.report.Warning}
	group, hasSelection := widget.GetSelected(&s.list, s.groups)
	if !hasSelection {
		s.list.EmptyText = screen.TextIf(!s.loader.IsBusy(), change.EmptyNotice+"\n\n"+s.env.FormatHint("back", "goes back"))
		if s.err != nil {
			s.list.EmptyText = styles.RenderError(s.err)
		}
		s.pager.Hide()
		return s.list.View(styles, frame, area, s.renderRow)
	}
	first, second := area.CutTop(height / 2)
	join := layout.JoinVertical
	if width >= minSideBySideWidth {
		first, second = area.CutLeft(width / 2)
		join = layout.JoinHorizontal
	}
	detail := style.Frame{Title: group.FormatLabel(), Note: style.SanitizeLine(group.FormatSource())}
	return join(s.list.View(styles, frame, first, s.renderRow), s.pager.View(styles, detail, second, s.renderDetail))
}

func (s *model) renderRow(i, width int) widget.Row {
	styles, group := s.env.Styles, s.groups[i]
	text := styles.RenderGlyph(group.Item) + " " + style.SanitizeLine(group.ListParagraphs()[0])
	return widget.Row{
		Group: style.SanitizeLine(group.Paths[0]), Lines: []string{layout.Justify(text, styles.Muted.Render(" "+group.FormatLabel()), width)},
	}
}

func (s *model) renderDetail(width int) (lines []string) {
	group, _ := widget.GetSelected(&s.list, s.groups)
	styles := s.env.Styles
	if group.ChangedLine > 0 {
		code := styles.Bad.Render("- " + style.SanitizeLine(group.ChangedCode))
		lines = append(lines, layout.Truncate(styles.Muted.Render(fmt.Sprintf("%d │ ", group.ChangedLine))+code, width), "")
	}
	for _, paragraph := range group.ListParagraphs() {
		lines = append(append(lines, layout.Wrap(style.SanitizeLine(paragraph), width)...), "")
	}
	return append(lines, styles.Muted.Render("Applies to "+style.SanitizeLine(group.FormatTarget())))
}
