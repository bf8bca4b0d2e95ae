package app

import (
	"cmp"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
)

// maxNoticeLines limits the height of a notice.
const maxNoticeLines = 4

// A notice is displayed in the footer until the next key.
type notice struct{ icon, text string }

// Notify implements screen.Frame.
func (m *Model) Notify(text string) tea.Cmd {
	return m.setNotice(m.env.Styles.Good.Render("✓"), text)
}

// Warn implements screen.Frame.
func (m *Model) Warn(text string) tea.Cmd { return m.setNotice(m.env.Styles.Warning.Render("!"), text) }

// ShowError implements screen.Frame.
func (m *Model) ShowError(err error) tea.Cmd {
	if err == nil {
		return nil
	}
	return m.setNotice(m.env.Styles.Bad.Render("✗"), style.FormatSentence(err.Error()))
}

func (m *Model) setNotice(icon, text string) tea.Cmd {
	m.notice = notice{icon, style.SanitizeLine(text)}
	return nil
}

func (m *Model) renderFooter() []string {
	if m.notice.text != "" {
		lines := layout.Wrap(m.notice.text, m.width-4)
		return layout.IndentHanging(" "+m.notice.icon+" ", lines[:min(len(lines), maxNoticeLines)])
	}
	status := cmp.Or(m.refresh.renderStatus(m.env.Styles), m.background.renderStatus(m.env.Styles))
	if status == "" && len(m.keyQueue) > 0 {
		status = m.env.Styles.Accent.Render("working…")
	}
	if provider, ok := m.topScreen().(screen.StatusProvider); ok && status == "" {
		status = style.ApplyDefault(provider.Status(), m.env.Styles.Muted)
	}
	availableWidth := m.width - 2
	if layout.Width(status) > availableWidth/2 {
		status = ""
	}
	return []string{" " + layout.Justify(m.renderHints(availableWidth-layout.Width(status)-2), status, availableWidth)}
}

// renderHints returns as many key hints as fit in width. The hints for "back" and "keys" are always included.
func (m *Model) renderHints(width int) string {
	var optionalHints, requiredHints []string
	for _, a := range m.listActiveActions() {
		if a.Hint == "" || len(a.Keys) == 0 {
			continue
		}
		hint := m.env.Styles.FormatHint(style.SanitizeLine(a.Keys[0]), a.Hint)
		if a.Blocked != "" { // dimmed instead of removed, so that the footer layout is stable
			hint = m.env.Styles.Border.Render(layout.StripCodes(hint))
		}
		if a.Name == "back" || a.Name == "keys" {
			requiredHints = append(requiredHints, hint)
		} else {
			optionalHints = append(optionalHints, hint)
		}
	}
	for {
		line := strings.Join(append(optionalHints[:len(optionalHints):len(optionalHints)], requiredHints...), "  ")
		if len(optionalHints) == 0 || layout.Width(line) <= width {
			return line
		}
		optionalHints = optionalHints[:len(optionalHints)-1]
	}
}
