package app

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/code"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/codepane"
	"github.com/lore/lore/ui/internal/compose"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
)

// Open implements screen.Frame.
func (m *Model) Open(s screen.Screen) tea.Cmd {
	m.stack = append(m.stack, s)
	return s.Init()
}

// Close implements screen.Frame.
func (m *Model) Close(s screen.Screen) tea.Cmd {
	i := slices.Index(m.stack, s)
	if i < 1 {
		return nil
	}
	m.stack = slices.Delete(m.stack, i, i+1)
	if finalizer, ok := s.(screen.Finalizer); ok {
		return finalizer.Finalize()
	}
	return nil
}

// quit finalizes every open screen, and then exits the program.
func (m *Model) quit() tea.Cmd {
	m.keyQueue = nil
	var cmds []tea.Cmd
	for len(m.stack) > 1 {
		cmds = append(cmds, m.Close(m.topScreen()))
	}
	return tea.Sequence(append(cmds, tea.Quit)...)
}

// ShowItem implements screen.Frame.
func (m *Model) ShowItem(id string) tea.Cmd {
	if len(m.stack) == 1 && !m.browser.IsCodeActive() {
		return m.browser.ShowItem(id)
	}
	return m.Open(reader.NewScreen(m.env, id, compose.BuildCommitActions))
}

// SelectedItem implements screen.Frame.
func (m *Model) SelectedItem() (record.Item, bool) { return m.browser.SelectedItem() }

// Copy implements screen.Frame.
func (m *Model) Copy(text, description string) tea.Cmd {
	host := m.host
	work := func(context.Context) (bool, error) { return host.Copy(text) }
	return screen.AwaitSuccess(m.env, work, func(confirmed bool) tea.Cmd {
		if !confirmed {
			return m.Warn("Sent " + description + " to the terminal, which may ignore it. No clipboard program took it; " +
				"on Linux, install wl-clipboard or xclip")
		}
		return m.Notify("Copied " + description)
	})
}

// Edit implements screen.Frame.
func (m *Model) Edit(path string, line int) tea.Cmd {
	release := m.env.BlockInput()
	return m.host.Edit(path, max(line, 1), func(err error) tea.Msg {
		return screen.Callback(func() tea.Cmd {
			release()
			return tea.Batch(m.host.Configure(), m.ShowError(err), m.Refresh())
		})
	})
}

// ShowCode implements screen.Frame.
func (m *Model) ShowCode(path string, line int) tea.Cmd {
	return m.Open(codepane.New(m.env, code.Location{Path: path, From: line}))
}
