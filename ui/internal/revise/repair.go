package revise

import (
	"cmp"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// A MetadataEditor holds the fields for an entry's kind, topic and keywords, or for a decision record's status.
type MetadataEditor struct {
	Fields []*widget.Field // empty for other items

	kind, topic, keywords, status *widget.Field
	original                      map[*widget.Field]string
}

// NewMetadataEditor returns an editor initialised from item.
func NewMetadataEditor(item record.Item) *MetadataEditor {
	status := cmp.Or(item.Status, "none")
	statuses := []record.Status{record.StatusAccepted, record.StatusRejected, record.StatusDeprecated}
	if !slices.Contains(statuses, status) {
		statuses = slices.Insert(statuses, 0, status)
	}
	f := &MetadataEditor{
		kind: widget.NewChoiceField("Kind", record.ListKinds()...), topic: widget.NewLineField("Topic", ""),
		keywords: widget.NewLineField("Keywords", "split by commas"), status: widget.NewChoiceField("Status", statuses...),
	}
	f.original = map[*widget.Field]string{
		f.kind: string(item.Kind), f.topic: item.Title, f.keywords: strings.Join(item.Keywords, ", "), f.status: string(status),
	}
	for field, value := range f.original {
		field.SetValue(value)
		f.original[field] = field.Value()
	}
	f.Fields = map[record.Layer][]*widget.Field{record.Log: {f.kind, f.topic, f.keywords}, record.Decision: {f.status}}[item.Layer]
	return f
}

// BuildRepair returns only the edited fields, so that concurrent changes to the others are preserved.
func (f *MetadataEditor) BuildRepair() (repair amend.Repair, edited bool) {
	value := func(field *widget.Field) string {
		return screen.TextIf(field.Value() != f.original[field], strings.TrimSpace(field.Value()))
	}
	repair = amend.Repair{Kind: record.Kind(value(f.kind)), Topic: value(f.topic), Status: record.Status(value(f.status))}
	if f.keywords.Value() != f.original[f.keywords] {
		repair.Keywords = []string{f.keywords.Value()}
	}
	return repair, repair.Kind != "" || repair.Topic != "" || repair.Status != "" || repair.Keywords != nil
}

// dialogWidth fits all kinds on one line.
const dialogWidth = 84

type repairForm struct {
	env      *screen.Env
	item     record.Item
	metadata *MetadataEditor
	form     *widget.Form
}

func newRepairForm(env *screen.Env, item record.Item) *repairForm {
	metadata := NewMetadataEditor(item)
	return &repairForm{env: env, item: item, metadata: metadata, form: widget.NewForm(metadata.Fields...)}
}

func (f *repairForm) Title() string  { return "Repair" }
func (f *repairForm) IsTyping() bool { return true }
func (f *repairForm) Init() tea.Cmd  { return nil }
func (f *repairForm) MarkOverlay()   {}

func (f *repairForm) Actions() []screen.Action {
	save := screen.Action{Name: "repair-save", Keys: []string{"enter", "ctrl+s"}, Title: "Save the repair", Hint: "save", Run: f.save}
	return append([]screen.Action{save}, f.form.Actions()...)
}

func (f *repairForm) save() tea.Cmd {
	repair, edited := f.metadata.BuildRepair()
	if !edited {
		return f.env.Warn("Nothing is changed yet")
	}
	return applyRepair(f.env, f, f.item, repair, "Repaired")
}

// applyRepair applies repair to item, and closes dialog on success. On failure the dialog stays open with its input.
func applyRepair(env *screen.Env, dialog screen.Screen, item record.Item, repair amend.Repair, successLabel string) tea.Cmd {
	return screen.AwaitSuccess(env, amend.ApplyRepair(env.Base, item.ID, repair).Apply, func(result amend.Result) tea.Cmd {
		return tea.Batch(env.Close(dialog), env.Refresh(), env.Notify(successLabel+" "+style.Quote(result.Item.Title)))
	})
}

func (f *repairForm) Update(msg tea.Msg) tea.Cmd {
	cmd, _ := f.form.Update(msg)
	return cmd
}

func (f *repairForm) View(width, height int) string {
	width = min(width, dialogWidth)
	frame := style.Frame{Title: "Repair " + style.Quote(f.item.Title), Footer: f.env.FormatHint("repair-save", "save"), Focused: true}
	return f.form.View(f.env.Styles, frame, layout.NewRect(width, min(height, f.form.MeasureHeight(f.env.Styles, width))))
}
