package handoff

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/handoff"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

func (s *model) buildPartActions() []screen.Action {
	part, selected := widget.GetSelected(&s.partList, s.parts)
	actions := []screen.Action{
		{Name: "handoff-mark", Keys: []string{"space"}, Title: "Mark the part, to pin or drop several at once", Hint: "mark", Run: s.toggleMark},
		{Name: "handoff-pin", Keys: []string{"p"}, Title: "Pin the parts, or unpin them", Hint: "pin", Run: s.toggleParts(handoff.Pin)},
		{
			Name: "handoff-drop", Keys: []string{"d"}, Title: "Drop the parts, or take them back", Hint: "drop",
			Run: s.toggleParts(handoff.Drop),
		},
		{
			Name: "handoff-drop-section", Keys: []string{"D"}, Title: "Drop the whole section, or take it back", Hint: "drop section",
			Run: s.toggleSection(handoff.Drop),
		},
		{
			Name: "handoff-pin-section", Keys: []string{"P"}, Title: "Pin the whole section, or unpin it", Hint: "pin section",
			Run: s.toggleSection(handoff.Pin),
		},
		{
			Name: "edit", Keys: []string{"e"}, Title: "Edit it in its file", Hint: "edit",
			Blocked: screen.TextIf(part.Path == "", "This part comes from no file"),
			Run:     func() tea.Cmd { return s.env.Edit(part.Path, part.Line) },
		},
	}
	if s.focus != partsPane {
		for i := range actions {
			actions[i].Hint, actions[i].Blocked = "", "Pick a part first: "+s.env.LookUpKey("next-pane")+" goes to the parts"
		}
	}
	return screen.EnableIf(selected, actions...)
}

func (s *model) toggleMark() tea.Cmd {
	part, _ := widget.GetSelected(&s.partList, s.parts)
	s.marked[part.Key] = !s.marked[part.Key]
	s.partList.Select(s.partList.Index() + 1)
	s.scrollPending = true
	return nil
}

func (s *model) listMarkedParts() []handoff.Part {
	return slices.DeleteFunc(slices.Clone(s.parts), func(part handoff.Part) bool { return !s.marked[part.Key] })
}

// toggleParts applies choice to the marked parts, or else to the selected one. If all already have it, they are reset to
// automatic.
func (s *model) toggleParts(choice handoff.Choice) func() tea.Cmd {
	return func() tea.Cmd {
		parts := s.listMarkedParts()
		if selected, _ := widget.GetSelected(&s.partList, s.parts); len(parts) == 0 {
			parts = append(parts, selected)
		}
		var keys []string
		newChoice := handoff.Automatic
		for _, part := range parts {
			if keys = append(keys, part.Key); part.Choice != choice {
				newChoice = choice
			}
		}
		return s.applyChoice(keys, newChoice)
	}
}

func (s *model) toggleSection(choice handoff.Choice) func() tea.Cmd {
	return func() tea.Cmd {
		part, _ := widget.GetSelected(&s.partList, s.parts)
		if part.SectionChoice == choice {
			return s.applyChoice([]string{part.SectionKey}, handoff.Automatic)
		}
		return s.applyChoice([]string{part.SectionKey}, choice)
	}
}

func (s *model) applyChoice(keys []string, choice handoff.Choice) tea.Cmd {
	if slices.ContainsFunc(s.parts, func(p handoff.Part) bool { return p.IsPersonal && slices.Contains(keys, p.Key) }) {
		return s.env.Warn("Pins and drops are shared with the team, so they cannot name a personal note")
	}
	return screen.AwaitSuccess(s.env, handoff.ChooseParts(s.env.Base, keys, choice).Apply, func(struct{}) tea.Cmd {
		clear(s.marked)
		return tea.Batch(s.Init(), s.env.Refresh())
	})
}

func (s *model) renderParts(area layout.Rect) string {
	includedCount := 0
	for _, part := range s.parts {
		if part.Form != "out" {
			includedCount++
		}
	}
	frame := style.Frame{Title: "Parts", Focused: s.focus == partsPane}
	omittedCount := len(s.parts) - includedCount + s.briefing.Review.Unlisted
	frame.Note = style.FormatNumber(includedCount) + " in · " + style.FormatNumber(omittedCount) + " out"
	if n := len(s.listMarkedParts()); n > 0 {
		frame.Footer = s.env.Styles.Accent.Render(style.FormatNumber(n) + " marked")
	}
	s.partList.HideCursor = !frame.Focused
	s.partList.EmptyText = "Nothing to hand off yet.\n" + s.env.FormatHint("state", "writes the save file")
	return s.partList.View(s.env.Styles, frame, area, func(i, width int) widget.Row { return s.renderPartRow(s.parts[i], width) })
}

func (s *model) renderPartRow(part handoff.Part, width int) widget.Row {
	styles := s.env.Styles
	glyph, title, reason := styles.Good.Render("✓"), style.SanitizeLine(part.Title), styles.Muted.Render(part.Why)
	switch part.Form {
	case "line":
		glyph = styles.Warning.Render("…")
	case "out":
		glyph, title = styles.Muted.Render("✗"), styles.Muted.Render(title)
	}
	if s.marked[part.Key] {
		glyph = styles.Key.Render("●")
	}
	if part.Choice != handoff.Automatic || part.SectionChoice != handoff.Automatic {
		reason = styles.Accent.Render(part.Why)
	}
	group := strings.ToUpper(part.Section[:1]) + part.Section[1:] // the sentence formatter would treat "off-limits" as an identifier
	return widget.Row{Group: group, Lines: []string{layout.Justify(glyph+" "+title, reason, width)}}
}
