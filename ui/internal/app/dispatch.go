package app

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/ui/internal/screen"
)

// wordEditingKeys move or delete by word in a text input.
var wordEditingKeys = strings.Fields("alt+b alt+f alt+d alt+backspace")

// enqueueKey appends msg to the key queue. ctrl+c bypasses the queue and quits.
func (m *Model) enqueueKey(msg tea.KeyMsg) tea.Cmd {
	switch msg.Type {
	case tea.KeyCtrlC:
		return m.quit()
	case tea.KeyCtrlJ: // an Enter typed before the terminal was in raw mode
		msg.Type = tea.KeyEnter
	}
	m.keyQueue = append(m.keyQueue, msg)
	return nil
}

// drainKeyQueue dispatches queued keys while the top screen accepts them.
func (m *Model) drainKeyQueue() tea.Cmd {
	var cmds []tea.Cmd
	for len(m.keyQueue) > 0 && m.canDispatch(m.keyQueue[0]) {
		msg := m.keyQueue[0]
		m.keyQueue = m.keyQueue[1:]
		cmds = append(cmds, m.dispatchKey(msg))
	}
	return tea.Batch(cmds...)
}

func (m *Model) canDispatch(msg tea.KeyMsg) bool {
	if m.env.IsInputBlocked() {
		return false
	}
	if blocker, ok := m.topScreen().(screen.InputBlocker); !ok || !blocker.IsWaiting() {
		return true
	}
	// Back and quit are not blocked by a loading screen, except in a text input, where they must not precede a pending Enter.
	a, _ := m.findAction(msg)
	return !m.topScreen().IsTyping() && (a.Name == "back" || a.Name == "quit")
}

func (m *Model) findAction(msg tea.KeyMsg) (screen.Action, bool) {
	for _, a := range m.listActiveActions() {
		if slices.Contains(a.Keys, formatKeyName(msg)) {
			return a, true
		}
	}
	return screen.Action{}, false
}

func (m *Model) dispatchKey(msg tea.KeyMsg) tea.Cmd {
	m.notice = notice{}
	typing, isCoalesced := m.topScreen().IsTyping(), msg.Type == tea.KeyRunes && len(msg.Runes) > 1
	switch {
	case typing && (msg.Paste || isCoalesced):
		msg.Paste = true // otherwise an input would parse the word "end" as the End key
		return m.topScreen().Update(msg)
	case msg.Paste: // pasted text is never a command
		return nil
	case isCoalesced: // several keystrokes coalesced into one message
		return m.prependKeys(tea.KeyMsg{Type: tea.KeyRunes, Runes: msg.Runes[:1]}, tea.KeyMsg{Type: tea.KeyRunes, Runes: msg.Runes[1:]})
	}
	if a, ok := m.findAction(msg); ok {
		return m.invokeAction(a)
	}
	if isEscThenKey(msg) && (!typing || !slices.Contains(wordEditingKeys, msg.String())) {
		msg.Alt = false
		return m.prependKeys(tea.KeyMsg{Type: tea.KeyEsc}, msg)
	}
	return m.topScreen().Update(msg)
}

// isEscThenKey reports whether the alt combination msg could also be Esc followed by a key: terminals encode both identically.
// Special keys, whose types are negative, have distinct alt sequences.
func isEscThenKey(msg tea.KeyMsg) bool {
	return msg.Alt && (msg.Type >= 0 || msg.Type == tea.KeyRunes || msg.Type == tea.KeySpace)
}

// prependKeys inserts keys at the front of the key queue.
func (m *Model) prependKeys(keys ...tea.KeyMsg) tea.Cmd {
	m.keyQueue = append(keys, m.keyQueue...)
	return nil
}
