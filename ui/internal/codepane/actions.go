package codepane

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/code"
	"github.com/lore/lore/ui/internal/compose"
	"github.com/lore/lore/ui/internal/screen"
)

// columnsPerScroll is the distance of one horizontal scroll.
const columnsPerScroll = 20

// Actions implements screen.Screen. The order is that of the footer.
func (p *Pane) Actions() []screen.Action {
	file := p.file
	if file == nil {
		file = newFileView(p.env, code.File{}) // its actions are listed, but disabled
	}
	return slices.Concat(
		screen.EnableIf(p.isFileFocused && p.file != nil, p.buildLineActions(file)...),
		[]screen.Action{{
			Name: "code-find-file", Keys: []string{"f"}, Title: "Find a file", Hint: "find",
			Blocked: screen.TextIf(p.tree.root == nil, "The files are not listed yet"),
			Run:     func() tea.Cmd { return p.env.Open(p.newFilePicker()) },
		}},
		screen.EnableIf(p.file != nil, p.buildFileActions(file)...),
		screen.EnableIf(!p.isFileFocused, screen.ChainActions(append(p.tree.list.Actions(), screen.Action{
			Name: "leave", Keys: []string{"left", "h"}, Title: "Collapse the directory", Run: screen.AdaptFunc(p.tree.collapseSelected),
		}), p.previewSelection)...),
		screen.EnableIf(!p.isFileFocused, screen.Action{
			Name: "open", Keys: []string{"enter", "right", "l"}, Title: "Open the file or directory", Hint: "open", Run: p.openSelection,
		}),
	)
}

// buildFileActions returns the actions on the displayed file, which need not have the focus.
func (p *Pane) buildFileActions(f *fileView) []screen.Action {
	citation := f.getSelection()
	if !p.isFileFocused {
		citation = code.Location{Path: f.Path}
	}
	isBaseMissing := p.env.Sources().IsBaseMissing
	openForm := func() tea.Cmd {
		return p.env.Open(compose.NewPrefilledForm(p.env, capture.Note{Files: []string{citation.String()}}))
	}
	return append([]screen.Action{
		{
			Name: "code-note", Keys: []string{"n"}, Title: "Log a note that cites the file or the lines",
			Hint: screen.TextIf(!isBaseMissing, "note"),
			Run: func() tea.Cmd {
				if isBaseMissing {
					return compose.OfferInit(p.env, "start it", openForm)
				}
				return openForm()
			},
		},
		{
			Name: "edit", Keys: []string{"e"}, Title: "Open your editor at the line", Hint: "edit",
			Run: func() tea.Cmd { return p.env.Edit(f.Path, f.getCursorLine()) },
		},
		{
			Name: "copy", Keys: []string{"y"}, Title: "Copy the path and line",
			Run: func() tea.Cmd { return p.env.Copy(citation.String(), citation.String()) },
		},
		{
			Name: "code-stop", Keys: []string{"x"}, Title: "Stop loading the history", Hint: screen.TextIf(f.historyLoader.IsBusy(), "stop"),
			Run: func() tea.Cmd {
				f.cancelHistory()
				f.isCancelled = true
				return f.explainSelection()
			},
		},
		{
			Name: "code-reload", Keys: []string{"r"}, Title: "Reload the file and its history", Hint: screen.TextIf(f.isCancelled, "reload"),
			Run: p.Init,
		},
	}, f.reasons.SideActions()...)
}

// buildLineActions returns the actions of a focused file.
func (p *Pane) buildLineActions(f *fileView) []screen.Action {
	reasons, noLines := f.listReasons(), screen.TextIf(len(f.Lines) == 0, f.Notice)
	linkActions := slices.DeleteFunc(f.reasons.Actions(), func(a screen.Action) bool { return !strings.HasSuffix(a.Name, "-link") })
	for i := range linkActions {
		linkActions[i].Hint = ""
	}
	scrollBy := func(columns int) func() tea.Cmd {
		return screen.AdaptFunc(func() { f.firstColumn = max(f.firstColumn+columns, 0) })
	}
	findLine := func(query string) func() tea.Cmd {
		return func() tea.Cmd { return p.env.Open(p.newLinePicker(f.File, query)) }
	}
	toggleRange := func() tea.Cmd {
		if f.anchorLine > 0 {
			f.anchorLine = 0
		} else {
			f.anchorLine = f.getCursorLine()
		}
		return f.followCursor()
	}
	return slices.Concat([]screen.Action{
		{
			Name: "code-read", Keys: []string{"enter"}, Title: "Read the first reason, or the picked one", Hint: "read",
			Blocked: screen.TextIf(len(reasons) == 0, "There is no commit or entry to read"), Disabled: f.reasons.HasSelectedLink(),
			Run: func() tea.Cmd { return f.openItem(reasons[0].ID) },
		},
		{Name: "code-range", Keys: []string{"v"}, Title: "Start or clear a range of lines", Hint: "range", Blocked: noLines, Run: toggleRange},
		{Name: "code-find-text", Keys: []string{"/"}, Title: "Find text in the file", Blocked: noLines, Run: findLine("")},
		{Name: "code-go-to-line", Keys: []string{":"}, Title: "Go to a line", Blocked: noLines, Run: findLine(":")},
		{Name: "code-next-mark", Keys: []string{"}"}, Title: "Go to the next line with a reason", Run: func() tea.Cmd { return f.jumpToMark(1) }},
		{
			Name: "code-previous-mark", Keys: []string{"{"}, Title: "Go to the previous line with a reason",
			Run: func() tea.Cmd { return f.jumpToMark(-1) },
		},
		{Name: "code-scroll-right", Keys: []string{">"}, Title: "Scroll the code right", Run: scrollBy(columnsPerScroll)},
		{Name: "code-scroll-left", Keys: []string{"<"}, Title: "Scroll the code left", Run: scrollBy(-columnsPerScroll)},
		{Name: "zoom", Keys: []string{"z"}, Title: "Give the file the whole window", Run: screen.AdaptFunc(func() { p.isZoomed = !p.isZoomed })},
		{Name: "leave", Keys: []string{"left", "h"}, Title: "Return to the tree", Run: p.FocusTree},
	}, screen.EnableIf(f.anchorLine > 0, screen.NewBackAction("Go back", toggleRange)),
		linkActions, screen.ChainActions(f.list.Actions(), f.followCursor))
}

// IsFileFocused reports whether the file has the focus instead of the tree.
func (p *Pane) IsFileFocused() bool { return p.isFileFocused }

// FocusTree moves the focus to the tree.
func (p *Pane) FocusTree() tea.Cmd {
	p.isFileFocused, p.isZoomed = false, false
	return p.previewSelection()
}

func (p *Pane) openSelection() tea.Cmd {
	if p.tree.getSelected().isDirectory() {
		p.tree.toggleSelected()
	} else {
		p.isFileFocused = p.file != nil
	}
	return nil
}
