// Package app is the UI's root model: the screen stack, action dispatch, the footer and the key menu.
package app

import (
	"cmp"
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/code"
	"github.com/lore/lore/ui/internal/browser"
	"github.com/lore/lore/ui/internal/caret"
	"github.com/lore/lore/ui/internal/features"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
)

// A Host provides access to the terminal, the editor and the clipboard.
type Host interface {
	// Edit suspends the UI and runs the editor at line of path, which is relative to the project root.
	Edit(path string, line int, done func(error) tea.Msg) tea.Cmd
	// Copy writes text to the clipboard, and reports whether the write was confirmed.
	Copy(text string) (confirmed bool, err error)
	// Configure sets up the terminal, at startup and after another program has used it.
	Configure() tea.Cmd
}

// A Config holds the dependencies and options of a Model.
type Config struct {
	Base      *kb.Base
	Styles    *style.Styles
	Host      Host
	ConfigDir string
	Keys      map[string][]string // key remapping, by action name
	Location  code.Location       // opened in the code pane at startup, unless its Path is ""
	Tour      bool                // open the tour of the demo project at startup
}

// Messages sent from outside the program.
type (
	// FileChangeMsg signals that files of the base may have changed.
	FileChangeMsg struct{ FromEvent bool } // FromEvent is true for a file system event, and false for a periodic poll
	// BackgroundMsg carries the terminal's response to the background colour query.
	BackgroundMsg struct{ Light bool }
)

// A Model is the root bubbletea model.
type Model struct {
	env        *screen.Env
	host       Host
	keys       keymap
	hasTour    bool
	browser    *browser.Browser
	stack      []screen.Screen // index 0 is the browser
	refresh    refreshState
	sources    screen.Sources
	background backgroundJobs
	notice     notice
	keyQueue   []tea.KeyMsg // key events not yet dispatched to the top screen

	width, height int
	overlayBounds layout.Rect
	renderedFrame string
}

// New returns the UI, with the browser open.
func New(ctx context.Context, config Config) *Model {
	m := &Model{host: config.Host, hasTour: config.Tour}
	m.env = &screen.Env{Frame: m, Context: ctx, Base: config.Base, Styles: config.Styles, Now: config.Base.Now, ConfigDir: config.ConfigDir}
	m.keys = newKeymap(config.Keys)
	m.browser = browser.New(m.env, features.All())
	if isBaseMissing := code.IsRepositoryWithoutBase(config.Base); isBaseMissing || config.Location.Path != "" {
		m.browser.StartInCode(config.Location, isBaseMissing)
	}
	m.stack = []screen.Screen{m.browser}
	return m
}

// Init starts loading the base.
func (m *Model) Init() tea.Cmd {
	start := tea.Batch(m.host.Configure(), m.Refresh(), m.browser.Init())
	if m.hasTour {
		return tea.Batch(start, m.openTour())
	}
	return start
}

// Update handles msg and renders immediately, because rendering determines which Markdown must be processed in the background.
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := tea.Batch(m.handleMessage(msg), m.drainKeyQueue())
	m.renderedFrame = caret.Encode(m.renderFrame())
	renderPending := m.env.Pages.EndFrame(*m.env.Styles)
	if renderPending == nil {
		return m, cmd
	}
	return m, tea.Batch(cmd, func() tea.Msg { return screen.Callback(screen.AdaptFunc(renderPending())) })
}

// View returns the frame that Update rendered.
func (m *Model) View() string { return m.renderedFrame }

func (m *Model) handleMessage(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		return m.enqueueKey(msg)
	case tea.MouseMsg:
		msg.X, msg.Y = msg.X-m.overlayBounds.X, msg.Y-m.overlayBounds.Y
		return m.topScreen().Update(msg)
	case screen.Callback:
		return msg()
	case FileChangeMsg:
		return m.startRefresh(msg.FromEvent)
	case BackgroundMsg:
		terminal := m.env.Styles.Terminal
		terminal.Light = msg.Light
		*m.env.Styles = *style.New(m.env.Styles.Theme, terminal)
		return nil
	case tea.ResumeMsg:
		return tea.Batch(m.host.Configure(), m.startRefresh(false))
	case tea.WindowSizeMsg:
		// A serial line or a container may report no size.
		m.width, m.height = cmp.Or(msg.Width, 80), cmp.Or(msg.Height, 24)
		return m.broadcast(tea.WindowSizeMsg{Width: m.width, Height: m.height})
	}
	return m.broadcast(msg)
}

func (m *Model) topScreen() screen.Screen { return m.stack[len(m.stack)-1] }

func (m *Model) broadcast(msg tea.Msg) tea.Cmd {
	var cmds []tea.Cmd
	for _, s := range slices.Clone(m.stack) {
		cmds = append(cmds, s.Update(msg))
	}
	return tea.Batch(cmds...)
}

func (m *Model) renderFrame() string {
	if m.width < 1 || m.height < 2 {
		return ""
	}
	height := m.height - 1
	first := len(m.stack) - 1
	for isOverlay(m.stack[first]) {
		first--
	}
	body := layout.Clip(m.stack[first].View(m.width, height), m.width, height)
	m.overlayBounds = layout.Rect{}
	for _, s := range m.stack[first+1:] {
		body, m.overlayBounds = layout.OverlayCentered(m.dimBackdrop(body), s.View(m.width, height))
	}
	footer := m.renderFooter()
	lines := layout.SplitLines(body)[:max(m.height-len(footer), 0)]
	return m.env.Styles.FinalizeScreen(layout.JoinVertical(append(lines, footer...)...), m.width, m.height)
}

func isOverlay(s screen.Screen) bool {
	_, ok := s.(screen.Overlay)
	return ok
}

// dimBackdrop dims body, the content below an overlay, unless the overlay uses it as a theme preview.
func (m *Model) dimBackdrop(body string) string {
	if _, ok := m.topScreen().(interface{ PreservesBackdrop() }); ok {
		return body
	}
	lines, code := layout.SplitLines(body), style.GetStartCode(m.env.Styles.Border)
	for i, line := range lines {
		lines[i] = layout.ApplyCode(layout.StripCodes(line), code)
	}
	return layout.JoinVertical(lines...)
}
