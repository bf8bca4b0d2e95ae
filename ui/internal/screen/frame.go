package screen

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/record"
)

// ChangedMsg is broadcast to every open screen after the base changes, through the UI or on disk.
type ChangedMsg struct{}

// IndexedMsg is broadcast to every open screen after background indexing adds data, which may improve semantic results.
type IndexedMsg struct{}

// Sources describes the retrieval sources that are available in addition to lexical search of the base.
type Sources struct {
	HasCommits    bool  // the project has commits
	IsBaseMissing bool  // the project has neither a base nor decision records
	HasModels     bool  // the models for semantic search are installed
	DownloadBytes int64 // size in bytes of the missing models; 0 during a download
}

// RemindMsg reloads the footer's reminders when the base has not changed.
type RemindMsg struct{}

// A Frame is the application's API for screens. Each call takes effect immediately, before the next key is dispatched. Call it on
// the UI goroutine, and return the resulting command.
type Frame interface {
	// Open pushes a screen onto the stack.
	Open(Screen) tea.Cmd
	// Close removes a screen from the stack, if it is still open.
	Close(Screen) tea.Cmd
	// ShowItem displays the item with id in the browser's reader. If another screen is open, it pushes a reader screen instead, so a
	// finished screen should close itself first.
	ShowItem(id string) tea.Cmd
	// ShowCode pushes the code pane, at the 1-based line of path, which is relative to the project root.
	ShowCode(path string, line int) tea.Cmd
	// Refresh reloads the base and broadcasts a ChangedMsg. Call it after every write.
	Refresh() tea.Cmd
	// Sources returns the available sources as of the last ChangedMsg.
	Sources() Sources
	// OfferModels asks whether to download the models. The footer shows the progress, and a ChangedMsg follows.
	OfferModels() tea.Cmd

	// Notify displays a success message in the footer until the next key.
	Notify(text string) tea.Cmd
	// Warn displays a warning in the footer until the next key.
	Warn(text string) tea.Cmd
	// ShowError displays an error in the footer. A nil error is ignored.
	ShowError(error) tea.Cmd

	// Copy writes text to the clipboard and reports the result in the footer, where description names the text.
	Copy(text, description string) tea.Cmd
	// Edit opens the user's editor at line of path, which is relative to the project root.
	Edit(path string, line int) tea.Cmd

	// LookUpKey returns the key bound to action, after remapping.
	LookUpKey(action string) string
	// SelectedItem returns the item in the browser's reader, if there is one.
	SelectedItem() (record.Item, bool)
}
