package browser

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/code"
	"github.com/lore/lore/ui/internal/codepane"
	"github.com/lore/lore/ui/internal/screen"
)

// StartInCode makes the code pane the first pane, at location unless its Path is "". Call it before Init.
func (b *Browser) StartInCode(location code.Location, isBaseMissing bool) {
	b.codePane, b.isCodeActive = codepane.New(b.env, location), true
	b.summary.missing = isBaseMissing // so that the first footer is already that of a project without a base
}

// IsCodeActive reports whether the code pane fills the browser.
func (b *Browser) IsCodeActive() bool { return b.isCodeActive }

// setCodeActive shows or hides the code pane. It does no background work while it is hidden.
func (b *Browser) setCodeActive(isActive bool) tea.Cmd {
	if isActive == b.isCodeActive {
		return nil
	}
	if b.isCodeActive = isActive; isActive {
		return b.codePane.Init()
	}
	return b.codePane.Finalize()
}

// buildCodeExitActions binds Esc: from the file to the tree, and from the tree to the other panes if they have content.
func (b *Browser) buildCodeExitActions() []screen.Action {
	if b.codePane.IsFileFocused() {
		return []screen.Action{screen.NewBackAction("Go back", b.codePane.FocusTree)}
	}
	return screen.EnableIf(!b.summary.missing, screen.NewBackAction("Go back", func() tea.Cmd { return b.setCodeActive(false) }))
}
