package app

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/sahilm/fuzzy"

	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

const (
	menuWidth    = 68
	menuKeyWidth = 15
)

// A menu lists, filters and runs the actions of the screen below it.
type menu struct {
	frame             *Model
	screenTitle       string
	actions, filtered []screen.Action
	filter            *widget.Input
	list              widget.List
}

func (m *Model) openMenu() tea.Cmd {
	var list widget.List
	movementActions := list.Actions()
	rank := func(a screen.Action) int { // movement and blocked actions sort last
		switch {
		case a.Blocked != "":
			return 1
		case slices.ContainsFunc(movementActions, func(move screen.Action) bool { return move.Name == a.Name }):
			return 2
		}
		return 0
	}
	actions := slices.DeleteFunc(m.listActiveActions(), func(a screen.Action) bool { return a.Name == "keys" })
	slices.SortStableFunc(actions, func(a, b screen.Action) int { return rank(a) - rank(b) })
	return m.Open(newMenu(m, m.topScreen().Title(), actions))
}

func newMenu(frame *Model, screenTitle string, actions []screen.Action) *menu {
	m := &menu{frame: frame, screenTitle: screenTitle, actions: actions, filter: widget.NewInput("type to filter")}
	m.applyFilter()
	return m
}

func (m *menu) Title() string  { return "Key menu" }
func (m *menu) Init() tea.Cmd  { return nil }
func (m *menu) IsTyping() bool { return true }
func (m *menu) MarkOverlay()   {}

func (m *menu) Actions() []screen.Action {
	run := screen.Action{Name: "menu-run", Keys: []string{"enter"}, Title: "Run the action", Hint: "run", Run: m.runSelected}
	return append([]screen.Action{run}, m.list.Actions()...)
}

// runSelected runs the selected action. It resolves it by name again, because the screen may have changed since the menu opened.
func (m *menu) runSelected() tea.Cmd {
	selected, ok := widget.GetSelected(&m.list, m.filtered)
	if !ok {
		return nil
	}
	closeCmd := m.frame.Close(m)
	for _, a := range m.frame.listActiveActions() {
		if a.Name == selected.Name {
			return tea.Batch(closeCmd, m.frame.invokeAction(a))
		}
	}
	return closeCmd
}

func (m *menu) Update(msg tea.Msg) tea.Cmd {
	if mouse, ok := msg.(tea.MouseMsg); ok {
		if m.list.HandleMouse(mouse) == widget.Activated {
			return m.runSelected()
		}
		return nil
	}
	cmd, changed := m.filter.Update(msg)
	if changed {
		m.applyFilter()
	}
	return cmd
}

// applyFilter selects the actions that contain the filter text or, if there are none, those that match it fuzzily.
func (m *menu) applyFilter() {
	pattern := strings.ToLower(strings.TrimSpace(m.filter.Value()))
	texts := make([]string, len(m.actions))
	m.filtered = nil
	for i, a := range m.actions {
		texts[i] = strings.ToLower(a.Title + " " + a.Name + " " + strings.Join(a.Keys, " "))
		if strings.Contains(texts[i], pattern) {
			m.filtered = append(m.filtered, a)
		}
	}
	if len(m.filtered) == 0 {
		for _, match := range fuzzy.Find(pattern, texts) {
			m.filtered = append(m.filtered, m.actions[match.Index])
		}
	}
	m.list.SetLen(len(m.filtered))
	m.list.Select(0)
}

func (m *menu) View(width, height int) string {
	styles := m.frame.env.Styles
	width = min(width, menuWidth)
	top, rest := layout.NewRect(width, min(max(height-2, 6), len(m.actions)+5)).CutTop(3)
	innerWidth, _ := style.ComputeInnerSize(width, 0)
	filterFrame := style.Frame{Title: "Keys · " + style.SanitizeLine(m.screenTitle), Focused: true}
	filter := styles.RenderBox(filterFrame, m.filter.View(styles, innerWidth, true), width, top.Height)

	frame := style.Frame{Focused: true}
	if a, ok := widget.GetSelected(&m.list, m.filtered); ok {
		frame.Footer = "name: " + a.Name
	}
	m.list.EmptyText = styles.Muted.Render("No action matches.")
	return layout.JoinVertical(filter, m.list.View(styles, frame, rest, func(i, width int) widget.Row {
		a := m.filtered[i]
		keys := layout.Fit(styles.Key.Render(formatMenuKeys(a.Keys)), min(menuKeyWidth, width/4)) + " "
		if a.Blocked != "" {
			return widget.NewRow(keys + styles.Muted.Render(a.Title+" · "+style.SanitizeLine(a.Blocked)))
		}
		return widget.NewRow(keys + a.Title)
	}))
}

// formatMenuKeys joins as many of keys as fit in menuKeyWidth.
func formatMenuKeys(keys []string) string {
	for len(keys) > 1 && len(strings.Join(keys, " ")) > menuKeyWidth {
		keys = keys[:len(keys)-1]
	}
	return style.SanitizeLine(strings.Join(keys, " "))
}
