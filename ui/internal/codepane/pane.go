// Package codepane is the Code pane: the repository's file tree, a file with the age of each line, and the reasons for the selected lines.
package codepane

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/code"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

const (
	// From minSideBySideWidth columns on, the reasons are beside the file instead of below it. The tree is hidden while the file has
	// the focus, unless the window has minThreeColumnWidth columns.
	minSideBySideWidth, minThreeColumnWidth = 120, 200
	minTreeWidth, treePercent               = 28, 18
	// reasonsPercent is the reasons' share of the width or the height that they divide with the file.
	reasonsPercent = 36
)

// A Pane is a screen of its own, or the fifth pane of the browser.
type Pane struct {
	env           *screen.Env
	tree          tree
	file          *fileView // nil while a directory is selected
	isFileFocused bool
	isZoomed      bool
	target        code.Location // opened by the next Init, unless its Path is ""

	treeLoader, citationLoader, fileLoader screen.Loader
}

// New returns the pane. It opens at target, unless target.Path is "".
func New(env *screen.Env, target code.Location) *Pane { return &Pane{env: env, target: target} }

// ListScreens returns placeholder instances of the package's screens.
func ListScreens(env *screen.Env) []screen.Screen {
	pane := New(env, code.Location{})
	return []screen.Screen{pane, pane.newFilePicker()}
}

// Title implements screen.Screen.
func (p *Pane) Title() string { return "Code" }

// IsTyping implements screen.Screen.
func (p *Pane) IsTyping() bool { return false }

// IsWaiting implements screen.InputBlocker. Keys wait for the tree and the text, never for the history.
func (p *Pane) IsWaiting() bool {
	return p.fileLoader.IsBusy() || p.tree.root == nil && !p.isFileFocused && p.treeLoader.IsBusy()
}

// Init implements screen.Screen. It loads or reloads everything, and keeps the cursors.
func (p *Pane) Init() tea.Cmd {
	loadCitations := screen.Load(p.env, &p.citationLoader, screen.BindBase(code.ListCitations, p.env.Base),
		func(citations map[string][]string, err error) tea.Cmd {
			p.tree.setCitations(citations)
			return p.env.ShowError(err)
		})
	if p.target.Path != "" {
		p.isFileFocused = true
		return tea.Batch(p.loadFile(p.target), p.loadTree(), loadCitations)
	}
	if p.file != nil {
		return tea.Batch(p.loadFile(code.Location{Path: p.file.Path}), p.loadTree(), loadCitations)
	}
	return tea.Batch(p.loadTree(), loadCitations)
}

// Finalize implements screen.Finalizer. It cancels all background work.
func (p *Pane) Finalize() tea.Cmd {
	p.treeLoader.Cancel()
	p.citationLoader.Cancel()
	p.fileLoader.Cancel()
	if p.file != nil {
		p.file.cancelHistory()
	}
	return nil
}

func (p *Pane) loadTree() tea.Cmd {
	base := p.env.Base
	work := func(ctx context.Context) (*node, error) {
		paths, err := code.ListFiles(ctx, base)
		return buildTree(paths), err
	}
	return screen.Load(p.env, &p.treeLoader, work, func(root *node, err error) tea.Cmd {
		p.tree.setRoot(root)
		p.tree.list.EmptyText = p.env.Styles.Muted.Render("No files.")
		if err != nil {
			p.tree.list.EmptyText = p.env.Styles.RenderError(err)
		}
		if target := p.target.Path; target != "" {
			p.target = code.Location{}
			p.isFileFocused = !p.tree.reveal(target)
		}
		if p.isFileFocused {
			return nil
		}
		return p.previewSelection()
	})
}

// previewSelection displays the file that is selected in the tree.
func (p *Pane) previewSelection() tea.Cmd {
	selected := p.tree.getSelected()
	if p.file != nil && p.file.Path == selected.path {
		return nil
	}
	if selected.path == "" || selected.isDirectory() {
		p.fileLoader.Cancel()
		p.setFile(nil)
		return nil
	}
	return p.loadFile(code.Location{Path: selected.path})
}

// openLocation focuses the file at location.
func (p *Pane) openLocation(location code.Location) tea.Cmd {
	p.isFileFocused = true
	if p.tree.reveal(location.Path); p.file == nil || p.file.Path != location.Path {
		return p.loadFile(location)
	}
	p.file.selectLines(location)
	return p.file.followCursor()
}

// loadFile reads the file at location. If that file is displayed already and location has no lines, the cursor stays.
func (p *Pane) loadFile(location code.Location) tea.Cmd {
	base := p.env.Base
	work := func(context.Context) (code.File, error) { return code.ReadFile(base, location.Path) }
	return screen.Load(p.env, &p.fileLoader, work, func(file code.File, err error) tea.Cmd {
		if err != nil {
			file.Notice = style.FormatSentence(err.Error())
		}
		if old := p.file; old == nil || old.Path != file.Path || old.Notice != file.Notice || !slices.Equal(old.Lines, file.Lines) {
			p.setFile(newFileView(p.env, file))
			if old != nil && old.Path == file.Path {
				p.file.list = old.list
			}
			p.file.list.SetLen(len(file.Lines))
		}
		if location.From > 0 {
			p.file.selectLines(location)
		}
		return p.file.loadHistory()
	})
}

func (p *Pane) setFile(file *fileView) {
	if p.file != nil {
		p.file.cancelHistory()
	}
	p.file = file
}

// Update implements screen.Screen.
func (p *Pane) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case screen.ChangedMsg:
		return p.Init()
	case tea.MouseMsg:
		return p.handleMouse(msg)
	}
	return nil
}

func (p *Pane) handleMouse(msg tea.MouseMsg) tea.Cmd {
	if result := p.tree.list.HandleMouse(msg); result == widget.Activated {
		return p.openSelection()
	} else if result != widget.Missed {
		p.isFileFocused = false
		return p.previewSelection()
	}
	if p.file == nil {
		return nil
	}
	if result := p.file.list.HandleMouse(msg); result != widget.Missed {
		p.isFileFocused = true
		return p.file.followCursor()
	}
	_, cmd := p.file.reasons.HandleMouse(msg)
	return cmd
}

// View implements screen.Screen.
func (p *Pane) View(width, height int) string {
	styles, area := p.env.Styles, layout.NewRect(width, height)
	treeArea, rest := area.CutLeft(max(width*treePercent/100, minTreeWidth))
	switch {
	case p.isFileFocused && (p.isZoomed || width < minThreeColumnWidth):
		treeArea, rest = layout.Rect{}, area
	case area.IsNarrow():
		treeArea, rest = area, layout.Rect{}
	}
	frame := style.Frame{Title: p.env.LookUpKey("pane-code") + " " + p.Title(), Focused: !p.isFileFocused}
	treeView := p.tree.render(styles, frame, treeArea)
	if p.file == nil && p.fileLoader.IsBusy() {
		return layout.JoinHorizontal(treeView, styles.RenderBox(style.Frame{}, "", rest.Width, rest.Height))
	} else if p.file == nil {
		return layout.JoinHorizontal(treeView, p.renderIntroduction(rest))
	}
	switch {
	case p.isFileFocused && p.isZoomed:
		p.file.reasons.Hide()
		return p.file.render(rest, true)
	case rest.Width >= minSideBySideWidth:
		left, right := rest.CutLeft(rest.Width * (100 - reasonsPercent) / 100)
		return layout.JoinHorizontal(treeView, p.file.render(left, p.isFileFocused), p.file.reasons.View(right, false))
	}
	top, bottom := rest.CutTop(rest.Height * (100 - reasonsPercent) / 100)
	return layout.JoinHorizontal(treeView, layout.JoinVertical(p.file.render(top, p.isFileFocused), p.file.reasons.View(bottom, false)))
}

// renderIntroduction renders the text that takes the place of a file while a directory is selected.
func (p *Pane) renderIntroduction(area layout.Rect) string {
	env, styles := p.env, p.env.Styles
	width, _ := style.ComputeInnerSize(area.Width, 0)
	lines := layout.Wrap("\nOpen a file to see the age of each line, and the comments, commits and entries that explain it.\n", width)
	addLine := func(prefix, text string) {
		lines = append(lines, layout.IndentHanging(prefix+" ", layout.Wrap(styles.Muted.Render(text), width-layout.Width(prefix)-1))...)
	}
	addHint := func(action, text string) { addLine(styles.Key.Render(env.LookUpKey(action)), text) }
	addHint("code-find-file", "finds a file")
	addHint("why", "asks a question")
	lines = append(lines, "")
	addLine(styles.Accent.Render(itemMark), "an entry or a record cites it")
	addLine(styles.Muted.Render(commitMark), "its commit gives a reason")
	if env.Sources().IsBaseMissing {
		lines = append(lines, layout.Wrap("\nThere is no knowledge base here yet. Reading and asking need none, and change no file.\n", width)...)
		addHint("init", "starts a base")
		addHint("import", "starts one from MEMORY.md, hand-offs or a memory bank")
	}
	return styles.RenderBox(style.Frame{Title: "Why is this line here?"}, strings.Join(lines, "\n"), area.Width, area.Height)
}
