package inbox

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/inbox"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/revise"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// A repairForm adds a correction to an item and edits its metadata. Saving removes the write from the inbox.
type repairForm struct {
	parent *model
	env    *screen.Env
	write  inbox.Write

	correction *widget.Field
	metadata   *revise.MetadataEditor
	fields     *widget.Form
	pager      widget.Pager
}

func newRepairForm(parent *model, w inbox.Write) *repairForm {
	f := &repairForm{parent: parent, env: parent.env, write: w, metadata: revise.NewMetadataEditor(w.Item)}
	f.correction = widget.NewLineField("Correction", "what is true instead, if anything")
	f.fields = widget.NewForm(slices.Concat([]*widget.Field{f.correction}, f.metadata.Fields)...)
	return f
}

func (f *repairForm) Title() string  { return "Repair" }
func (f *repairForm) IsTyping() bool { return true }
func (f *repairForm) Init() tea.Cmd  { return nil }

func (f *repairForm) Actions() []screen.Action {
	save := screen.Action{Name: "repair-save", Keys: []string{"enter", "ctrl+s"}, Title: "Save the repair", Hint: "save", Run: f.save}
	return slices.Concat([]screen.Action{save}, f.fields.Actions())
}

func (f *repairForm) save() tea.Cmd {
	repair, metadataChanged := f.metadata.BuildRepair()
	if repair.Text = strings.TrimSpace(f.correction.Value()); repair.Text == "" && !metadataChanged {
		return f.env.Warn("Nothing is changed yet")
	}
	write := amend.ApplyRepair(f.env.Base, f.write.Item.ID, repair)
	return screen.AwaitSuccess(f.env, write.Apply, func(result amend.Result) tea.Cmd {
		return tea.Batch(f.env.Close(f), f.parent.clearRows("Repaired "+style.Quote(result.Item.Title), f.write.Key))
	})
}

func (f *repairForm) Update(msg tea.Msg) tea.Cmd {
	if mouse, ok := msg.(tea.MouseMsg); ok && f.pager.HandleMouse(mouse) != widget.Missed {
		return nil
	}
	cmd, _ := f.fields.Update(msg)
	return cmd
}

func (f *repairForm) View(width, height int) string {
	styles := f.env.Styles
	top, rest := layout.NewRect(width, height).CutTop(f.fields.MeasureHeight(styles, width))
	frame := style.Frame{Title: f.Title(), Note: "the original text stays", Focused: true}
	detail := f.parent.renderDetail(&f.pager, row{write: &f.write}, rest)
	return layout.JoinVertical(f.fields.View(styles, frame, top), detail)
}
