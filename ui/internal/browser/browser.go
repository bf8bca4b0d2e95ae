// Package browser is the first screen: the panes Static, Log, Decisions and Index, and the reader beside them.
// The fifth pane, Code, fills the window while it is active.
package browser

import (
	"context"
	"errors"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/code"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/codepane"
	"github.com/lore/lore/ui/internal/finder"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/why"
	"github.com/lore/lore/ui/internal/widget"
)

// A pane is one of the four lists.
type pane interface {
	// reload reloads the rows, and keeps the same item selected.
	reload(baseSummary) tea.Cmd
	// requestSelection selects the item at the next reload, and reports whether it belongs to this pane.
	requestSelection(record.Item) bool
	// activeList returns the list that receives movement keys.
	activeList() *widget.List
	// prefetch loads missing data for the rows within radius of the cursor.
	prefetch(radius int, active bool) tea.Cmd
	// isSelectionPending reports whether the selected item is still loading.
	isSelectionPending() bool
	// buildContent returns the reader's content for the selection.
	buildContent() reader.Content
	// countLines returns the number of lines that the pane could fill in the given state.
	countLines(active bool) int
	render(frame style.Frame, area layout.Rect, active bool) string
}

// The panes, in the order of their keys.
const (
	staticPane = iota
	logPane
	decisionPane
	indexPane
)

var paneNames = [...]string{"Static", "Log", "Decisions", "Index"}

// A baseSummary is the overview of the base from which every pane loads its rows.
type baseSummary struct {
	browse.Overview
	prefetchRadius int // the window height, which bounds the distance of a visible row from the cursor
	loaded         bool
	missing        bool // there is neither a base nor any decision record
	initialized    bool
}

// A Browser is the screen at the bottom of the stack.
type Browser struct {
	env      *screen.Env
	features []screen.Feature
	summary  baseSummary
	panes    [len(paneNames)]pane
	index    *monthPane
	reader   *reader.Reader
	codePane *codepane.Pane

	isReady         bool // loading the base has completed or failed
	activePane      int
	isCodeActive    bool // the code pane replaces the other panes and the reader
	isReaderFocused bool
	isZoomed        bool          // the reader fills the window
	search          screen.Screen // the search screen that opened the selection, to which Esc returns
	reminder        string

	height   int
	areas    [len(paneNames)]layout.Rect // from the last render
	codeArea layout.Rect                 // of the code pane's collapsed title

	summaryLoader, itemLoader, reminderLoader screen.Loader
}

// New returns the browser, with the actions of features.
func New(env *screen.Env, features []screen.Feature) *Browser {
	b := &Browser{env: env, features: features, reader: reader.New(env), activePane: logPane}
	b.codePane = codepane.New(env, code.Location{})
	b.index = &monthPane{env: env, onChange: b.syncPanes}
	b.panes = [...]pane{
		&staticFilePane{env: env, onChange: b.syncPanes}, newLogPane(env, b.syncPanes), newDecisionPane(env, b.syncPanes), b.index,
	}
	return b
}

// Screens returns the browser and placeholder instances of the screens that it opens.
func (b *Browser) Screens() []screen.Screen {
	return append([]screen.Screen{b, finder.New(b.env, nil), why.New(b.env, "")}, codepane.ListScreens(b.env)...)
}

// Title implements screen.Screen.
func (b *Browser) Title() string { return "Browser" }

// IsTyping implements screen.Screen.
func (b *Browser) IsTyping() bool { return false }

// Init implements screen.Screen. The frame's first ChangedMsg starts loading the base.
func (b *Browser) Init() tea.Cmd {
	if b.isCodeActive {
		return b.codePane.Init()
	}
	return nil
}

// IsWaiting implements screen.Waiter.
func (b *Browser) IsWaiting() bool {
	if b.isCodeActive {
		return b.codePane.IsWaiting() || b.summary.missing && !b.isReady
	}
	return !b.isReady || b.itemLoader.IsBusy() || b.panes[b.activePane].isSelectionPending()
}

// SelectedItem returns the item in the reader, if there is one.
func (b *Browser) SelectedItem() (record.Item, bool) {
	if b.isCodeActive {
		return record.Item{}, false
	}
	return b.reader.Item()
}

// Update implements screen.Screen.
func (b *Browser) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case screen.ChangedMsg:
		return tea.Batch(b.reload(), b.Init())
	case screen.RemindMsg:
		return b.loadReminders()
	case tea.WindowSizeMsg:
		b.height = msg.Height
		return b.syncPanes()
	case tea.MouseMsg:
		return b.handleMouse(msg)
	}
	return nil
}

func (b *Browser) reload() tea.Cmd {
	base := b.env.Base
	work := func(ctx context.Context) (baseSummary, error) {
		if !base.HasMemory() && !base.HasPrivateNotes() {
			return baseSummary{missing: true}, nil
		}
		overview, err := browse.LoadOverview(ctx, base)
		return baseSummary{Overview: overview, initialized: base.HasBase()}, err
	}
	return screen.Load(b.env, &b.summaryLoader, work, func(s baseSummary, err error) tea.Cmd {
		b.isReady = true
		if err != nil && !errors.Is(err, kb.ErrNoBase) {
			return b.env.ShowError(err)
		}
		s.loaded, s.prefetchRadius = true, b.height
		isFirstContent := !b.summary.loaded || b.summary.missing
		if isFirstContent && b.activePane == logPane && s.Counts[record.Log] == 0 && s.Counts[record.Decision] > 0 {
			b.activePane = decisionPane
		}
		isBaseCreated := b.summary.loaded && !b.summary.initialized && s.initialized
		b.summary = s
		cmds := []tea.Cmd{b.reader.Reload(), b.loadReminders()}
		if isBaseCreated {
			cmds = append(cmds, b.setCodeActive(false))
		}
		for _, p := range b.panes {
			cmds = append(cmds, p.reload(s))
		}
		return tea.Batch(append(cmds, b.syncPanes())...)
	})
}

// syncPanes prefetches rows and updates the reader. Call it after any change of focus, selection or rows.
func (b *Browser) syncPanes() tea.Cmd {
	if !b.summary.loaded || b.summary.missing {
		return nil
	}
	var cmds []tea.Cmd
	for i, p := range b.panes {
		cmds = append(cmds, p.prefetch(max(b.height, 1), i == b.activePane))
	}
	return tea.Batch(append(cmds, b.reader.SetContent(b.panes[b.activePane].buildContent()))...)
}

// ShowItem selects the item with id in its pane.
func (b *Browser) ShowItem(id string) tea.Cmd {
	return screen.Load(b.env, &b.itemLoader, screen.Bind(browse.Show, b.env.Base, id), func(item record.Item, err error) tea.Cmd {
		if err != nil {
			return b.env.ShowError(err)
		}
		cmd := b.selectItem(item)
		b.reader.Seek("", 0)
		return cmd
	})
}

func (b *Browser) selectItem(item record.Item) tea.Cmd {
	b.search = nil
	for i, p := range b.panes {
		if p.requestSelection(item) {
			b.activePane = i
			break
		}
	}
	return tea.Batch(b.reader.SetContent(reader.Content{Item: item}), b.reload())
}

// openSearchResult displays a search hit in the reader, scrolled to its passage.
func (b *Browser) openSearchResult(searchScreen screen.Screen, selection finder.Selection) tea.Cmd {
	cmd := tea.Batch(b.setCodeActive(false), b.selectItem(selection.Item))
	b.reader.Seek(selection.Terms, selection.Line)
	b.isReaderFocused, b.search = true, searchScreen
	return cmd
}
