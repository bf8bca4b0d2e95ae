package browser

import (
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/ui/internal/finder"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/why"
	"github.com/lore/lore/ui/internal/widget"
)

// Actions implements screen.Screen. The order is that of the footer.
func (b *Browser) Actions() []screen.Action {
	var featureActions []screen.Action
	for _, feature := range b.features {
		featureActions = append(featureActions, feature.Actions(b.env)...)
	}
	open := screen.Action{
		Name: "open", Keys: []string{"enter", "right", "l"}, Title: "Read the selection, or open the month", Run: b.openSelection,
	}
	movementActions := screen.ChainActions(b.panes[b.activePane].activeList().Actions(), b.handleSelectionChange)
	hasItems, canSearch := !b.summary.missing, !b.summary.missing || b.isCodeActive || b.env.Sources().HasCommits
	search := screen.Action{Name: "search", Keys: []string{"/"}, Title: "Search", Hint: "search", Disabled: !canSearch, Run: b.openSearch}
	ask := screen.Action{
		Name: "why", Keys: []string{"w"}, Title: "Ask why, of the selection or anything else", Hint: "why", Disabled: !canSearch, Run: b.openWhy,
	}
	if b.isCodeActive {
		return slices.Concat([]screen.Action{ask}, b.buildInitActions(featureActions), b.codePane.Actions(), []screen.Action{search},
			b.buildCodeExitActions(), b.guardFeatureActions(featureActions), screen.EnableIf(hasItems, b.buildPaneActions()...))
	}
	return slices.Concat(
		screen.EnableIf(hasItems && b.isReaderFocused, b.reader.Actions()...),
		[]screen.Action{search, ask},
		b.buildInitActions(featureActions),
		b.guardFeatureActions(featureActions),
		screen.EnableIf(hasItems, slices.Concat(
			b.reader.ItemActions(),
			screen.EnableIf(!b.isReaderFocused, append(movementActions, open)...),
			b.reader.SideActions(),
			b.buildFocusActions(),
		)...),
	)
}

func (b *Browser) openSearch() tea.Cmd { return b.env.Open(finder.New(b.env, b.openSearchResult)) }

func (b *Browser) openWhy() tea.Cmd {
	item, _ := b.SelectedItem()
	return b.env.Open(why.New(b.env, item.ID))
}

// buildPaneActions returns the actions that switch between the five panes.
func (b *Browser) buildPaneActions() []screen.Action {
	var actions []screen.Action
	for i, name := range paneNames {
		actions = append(actions, screen.Action{
			Name: formatPaneActionName(i), Keys: []string{strconv.Itoa(i + 1)}, Title: "Go to " + name,
			Run: func() tea.Cmd { return b.focusPane(i) },
		})
	}
	cycle := func(delta int) func() tea.Cmd {
		return func() tea.Cmd {
			current, count := b.activePane, len(b.panes)
			if b.isCodeActive {
				current = len(b.panes)
			}
			if b.isCodeActive || b.env.Sources().HasCommits {
				count++
			}
			if next := (current + delta + count) % count; next < len(b.panes) {
				return b.focusPane(next)
			}
			return b.setCodeActive(true)
		}
	}
	return append(actions, []screen.Action{
		{Name: "pane-code", Keys: []string{"5"}, Title: "Go to Code", Run: func() tea.Cmd { return b.setCodeActive(true) }},
		{Name: "next-pane", Keys: []string{"tab"}, Title: "Go to the next pane", Run: cycle(1)},
		{Name: "previous-pane", Keys: []string{"shift+tab"}, Title: "Go to the previous pane", Run: cycle(-1)},
	}...)
}

func (b *Browser) buildFocusActions() []screen.Action {
	inMonth := b.activePane == indexPane && b.index.month != nil
	return slices.Concat(b.buildPaneActions(), []screen.Action{
		{
			Name: "zoom", Keys: []string{"z"}, Title: "Give the reader the whole window",
			Run: screen.AdaptFunc(func() { b.isZoomed, b.isReaderFocused = !b.isZoomed, true }),
		},
	}, screen.EnableIf(b.isReaderFocused || inMonth,
		screen.NewBackAction("Go back", b.navigateBack),
		screen.Action{Name: "leave", Keys: []string{"left", "h"}, Title: "Return to the list, or to the months", Run: b.returnToList},
	))
}

func formatPaneActionName(i int) string { return "pane-" + strings.ToLower(paneNames[i]) }

func (b *Browser) focusPane(i int) tea.Cmd {
	b.activePane, b.isReaderFocused, b.isZoomed = i, false, false
	return tea.Batch(b.setCodeActive(false), b.handleSelectionChange())
}

func (b *Browser) handleSelectionChange() tea.Cmd {
	b.search = nil
	b.itemLoader.Cancel()
	return b.syncPanes()
}

func (b *Browser) openSelection() tea.Cmd {
	if b.activePane == indexPane {
		if cmd, opened := b.index.openMonth(); opened {
			return tea.Batch(cmd, b.syncPanes())
		}
	}
	b.isReaderFocused = true
	return nil
}

// navigateBack reverses the last navigation: following a link, opening a search hit, focusing the reader or opening a month.
func (b *Browser) navigateBack() tea.Cmd {
	search := b.search
	switch {
	case b.isReaderFocused && b.reader.CanGoBack():
		return b.reader.GoBack()
	case search != nil:
		return tea.Batch(b.returnToList(), b.env.Open(search))
	}
	return b.returnToList()
}

func (b *Browser) returnToList() tea.Cmd {
	if !b.isReaderFocused {
		b.index.month = nil
	}
	b.reader.Seek("", 0)
	return b.focusPane(b.activePane)
}

func (b *Browser) handleMouse(msg tea.MouseMsg) tea.Cmd {
	switch {
	case b.isCodeActive:
		return b.codePane.Update(msg)
	case b.summary.missing:
		return nil
	case b.codeArea.Contains(msg.X, msg.Y) && msg.Button == tea.MouseButtonLeft && msg.Action == tea.MouseActionPress:
		return b.setCodeActive(true)
	}
	if result, cmd := b.reader.HandleMouse(msg); result != widget.Missed {
		b.isReaderFocused = b.isReaderFocused || result == widget.Clicked
		return cmd
	}
	for i, area := range b.areas {
		if !area.Contains(msg.X, msg.Y) {
			continue
		}
		result := b.panes[i].activeList().HandleMouse(msg)
		if result == widget.Activated && i == b.activePane && !b.isReaderFocused {
			return b.openSelection()
		}
		if result != widget.Missed {
			return b.focusPane(i)
		}
	}
	return nil
}
