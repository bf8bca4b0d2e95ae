package saveform

import (
	"crypto/sha256"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/capture"
)

// buildDraftName returns a distinct draft name for saveFile. It is a hash, because a branch name may contain any character.
func buildDraftName(saveFile string) string {
	sum := sha256.Sum256([]byte(saveFile))
	return fmt.Sprintf("state-%x", sum[:8])
}

// buildDraft returns a draft of the edited fields.
func (s *model) buildDraft() (draft capture.Draft) {
	for _, r := range s.rows {
		if r.isEdited() {
			draft.Fields = append(draft.Fields, capture.DraftField{Name: string(r.name), Text: r.Value(), Previous: s.state.Fields[r.name]})
		}
	}
	return draft
}

func (s *model) restoreDraft(draft capture.Draft) tea.Cmd {
	for _, field := range draft.Fields {
		i := slices.IndexFunc(s.rows, func(r row) bool { return string(r.name) == field.Name })
		if i < 0 {
			continue
		}
		r := s.rows[i]
		if r.SetValue(field.Text); r.isEdited() {
			s.state.Fields[r.name] = field.Previous // so that saving detects a change made since the draft
		}
	}
	if len(s.collectEdits()) == 0 {
		return nil
	}
	return s.env.Notify("Your unsaved changes are back")
}

// closeAndDiscardDraft closes the form and deletes its draft.
func (s *model) closeAndDiscardDraft() tea.Cmd {
	return tea.Batch(s.env.Close(s), s.draftFile.Save(s.env, capture.Draft{}))
}
