package quarter

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/judge"
	"github.com/lore/lore/kb/review"
	"github.com/lore/lore/ui/internal/assist"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// A promotionForm edits the text of one promotion, and previews its changes.
type promotionForm struct {
	parent *model
	env    *screen.Env
	choice review.Choice

	text, section, title *widget.Field
	fields               *widget.Form
	pager                widget.Pager

	previewLoader screen.Loader
	filled        bool // the fields have been filled with the suggestions
	staging       bool // the preview in progress stages the promotion on success
	result        review.Promoted
	err           error

	draftLoader screen.Loader
	draft       string // the assistant's wording, or ""
}

func newForm(parent *model, c review.Choice) *promotionForm {
	f := &promotionForm{parent: parent, env: parent.env, choice: c}
	f.text, f.section, f.title = widget.NewLineField("Line", ""), widget.NewLineField("Section", ""), widget.NewLineField("Title", "")
	f.fields = widget.NewForm(f.text, f.section)
	if c.Promotion.To == review.ToDecision {
		f.text.Label, f.fields = "Conclusion", widget.NewForm(f.text, f.title)
	}
	f.fillEmptyFields(c.Promotion)
	return f
}

func (f *promotionForm) fillEmptyFields(p review.Promotion) {
	for field, value := range map[*widget.Field]string{f.text: p.Text, f.section: p.Section, f.title: p.Title} {
		if field.Value() == "" {
			field.SetValue(value)
		}
	}
}

func (f *promotionForm) Title() string   { return "Promotion" }
func (f *promotionForm) IsTyping() bool  { return true }
func (f *promotionForm) IsWaiting() bool { return f.previewLoader.IsBusy() && (f.staging || !f.filled) }

// Init also requests a draft if the assistant is in use, unless the form reopens a staged promotion.
func (f *promotionForm) Init() tea.Cmd {
	if staged, _ := f.parent.session.FindChoice(f.choice.IDs[0], f.choice.Line); staged.Action == review.DoPromote {
		return f.loadPreview(false)
	}
	if f.parent.judge != nil {
		return tea.Batch(f.loadPreview(false), f.loadDraft(f.parent.judge))
	}
	return tea.Batch(f.loadPreview(false), assist.RequestIfAutomatic(f.env, f.loadDraft))
}

// loadDraft replaces the text with the wording of j. Editing the text meanwhile cancels it.
func (f *promotionForm) loadDraft(j *judge.Judge) tea.Cmd {
	base, ids := f.env.Base, f.choice.IDs
	draft := func(ctx context.Context) (string, error) { return review.DraftLine(ctx, base, j, ids) }
	return screen.Load(f.env, &f.draftLoader, draft, func(line string, err error) tea.Cmd {
		if err != nil || f.staging && f.previewLoader.IsBusy() { // the user has confirmed the text that was displayed
			return f.env.ShowError(err)
		}
		f.text.SetValue(line)
		f.draft = f.text.Value()
		return f.loadPreview(false)
	})
}

func (f *promotionForm) Status() string { return screen.TextIf(f.draftLoader.IsBusy(), "Drafting…") }

// loadPreview dry-runs the promotion. If stage is true and it is not refused, it is staged.
func (f *promotionForm) loadPreview(stage bool) tea.Cmd {
	f.staging = stage
	p := f.choice.Promotion
	p.Text, p.Section, p.Title = f.text.Value(), f.section.Value(), f.title.Value()
	base, otherChoices := f.env.Base, f.parent.session.WithoutChoices(f.choice.IDs, f.choice.Line)
	preview := func(ctx context.Context) (review.Promoted, error) {
		return review.PreviewPromotion(ctx, base, otherChoices, p)
	}
	return screen.Load(f.env, &f.previewLoader, preview, func(result review.Promoted, err error) tea.Cmd {
		if f.result, f.err = result, err; err != nil {
			return nil
		}
		if !f.filled {
			f.filled = true
			f.fillEmptyFields(result.Promotion)
			f.choice.Promotion.Code = result.Promotion.Code
		}
		f.section.Input.Suggestions = result.Sections
		if !stage {
			return nil
		}
		if result.Outcome == capture.Refused {
			return f.env.Warn("Not staged: replace what is there, keep both, or reword this one")
		}
		f.choice.Promotion = result.Promotion
		return tea.Batch(f.env.Close(f), f.parent.stageChoice(f.choice))
	})
}

func (f *promotionForm) Finalize() tea.Cmd {
	f.previewLoader.Cancel()
	f.draftLoader.Cancel()
	return nil
}

func (f *promotionForm) Actions() []screen.Action {
	p := &f.choice.Promotion
	hasConflicts := len(f.result.Matches) > 0 && f.choice.Line == ""
	toggle := func(change func()) func() tea.Cmd {
		return func() tea.Cmd {
			change()
			return f.loadPreview(false)
		}
	}
	replace := toggle(func() { p.New, p.Replace = false, screen.TextIf(p.Replace == "", f.result.Matches[0].Text) })
	return slices.Concat([]screen.Action{
		{
			Name: "promotion-stage", Keys: []string{"enter", "ctrl+s"}, Title: "Stage the promotion", Hint: "stage",
			Run: func() tea.Cmd { return f.loadPreview(true) },
		},
		{
			Name: "promotion-replace", Keys: []string{"ctrl+r"}, Title: "Replace the line that it clashes with", Hint: "replace",
			Disabled: !hasConflicts, Run: replace,
		},
		{
			Name: "promotion-both", Keys: []string{"ctrl+o"}, Title: "Keep both lines", Hint: "keep both",
			Disabled: !hasConflicts, Run: toggle(func() { p.New, p.Replace = !p.New, "" }),
		},
		{
			Name: "promotion-link", Keys: []string{"ctrl+l"}, Title: "Write a decision record, and add only a link",
			Hint:     "record and link",
			Disabled: !f.result.ExceedsGuide() && !p.LinkOnly, Run: toggle(func() { p.LinkOnly, p.Replace = !p.LinkOnly, f.choice.Line }),
		},
		assist.NewAction(f.env, "Ask your assistant to draft the line", f.loadDraft),
	}, f.fields.Actions(), f.pager.SideActions())
}

func (f *promotionForm) Update(msg tea.Msg) tea.Cmd {
	if mouse, ok := msg.(tea.MouseMsg); ok {
		f.pager.HandleMouse(mouse)
	}
	cmd, changed := f.fields.Update(msg)
	if changed && f.fields.FocusedField() == f.text {
		f.draftLoader.Cancel()
	}
	if _, reloaded := msg.(screen.ChangedMsg); changed || reloaded {
		return tea.Batch(cmd, f.loadPreview(f.staging && f.previewLoader.IsBusy()))
	}
	return cmd
}

func (f *promotionForm) View(width, height int) string {
	styles, p := f.env.Styles, f.choice.Promotion
	top, bottom := layout.NewRect(width, height).CutTop(min(f.fields.MeasureHeight(styles, width), height/2))
	frame := style.Frame{
		Title: "Promote to " + formatDestination(review.Promotion{To: p.To, LinkOnly: p.LinkOnly}),
		Note:  "from " + style.FormatCount(len(p.IDs), "entry", "entries"), Focused: true,
	}
	if f.draft != "" && f.draft == f.text.Value() {
		frame.Footer = "Draft by your assistant: check it"
	}
	return layout.JoinVertical(
		f.fields.View(styles, frame, top), f.pager.View(styles, style.Frame{Title: "What changes"}, bottom, f.renderPreview),
	)
}

func (f *promotionForm) renderPreview(width int) []string {
	styles, r := f.env.Styles, f.result
	switch {
	case f.err != nil:
		return layout.Wrap(styles.RenderError(f.err), width)
	case r.Outcome == "":
		return nil
	case r.Outcome == capture.Unchanged:
		return layout.Wrap("Nothing: it has been promoted there already.", width)
	}
	header := slices.Concat([]string{renderSizeChange(styles, r.Before, r.After)}, f.renderWarnings(), []string{""})
	return append(layout.Wrap(strings.Join(header, "\n"), width), styles.RenderDiff(r.Diff, width)...)
}

func (f *promotionForm) renderWarnings() []string {
	styles, r := f.env.Styles, f.result
	var lines []string
	if r.ExceedsGuide() && !r.Promotion.LinkOnly {
		hint := f.env.FormatHint("promotion-link", "write a decision record and link to it")
		lines = append(lines, styles.Warning.Render("! That is over the guide.")+"  "+hint)
	}
	for _, conflict := range r.Matches {
		verb := style.FormatRelation(conflict.Relation, conflict.Unsure)
		if conflict.Text == r.Promotion.Replace {
			verb = "Replaces"
		}
		warning := fmt.Sprintf("! %s %s:%d", verb, path.Base(conflict.Path), conflict.Line.Line)
		lines = append(lines, styles.Warning.Render(warning)+"  "+style.SanitizeLine(conflict.Text))
	}
	if r.Outcome == capture.Refused {
		lines = append(lines, f.env.FormatHint("promotion-replace", "replace it")+"  "+f.env.FormatHint("promotion-both", "keep both"))
	}
	return lines
}
