package app

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/widget"
)

// tourKey opens the tour again.
const tourKey = "f2"

// A tourStep is a browser action to try on the demo project, and the text to enter.
type tourStep struct {
	action, title, text string
	submit              bool
}

var tourSteps = []tourStep{
	{"why", "Ask what only a commit explains", "Why do offers stop three hours before departure?", true},
	{"new", "Contradict a rule, and see it caught", "Names and plates are erased after 30 days", false},
	{"inbox", "Look over what two assistants wrote", "", false},
	{"handoff", "Review the briefing for the next model", "", false},
	{"quarter", "Keep the lasting lessons of a quarter", "", false},
}

// openTour opens a dialog that lists tourSteps, each bound to its key in the browser.
func (m *Model) openTour() tea.Cmd {
	choices := []screen.Action{
		{Name: "confirm", Keys: []string{"enter"}, Title: "Look around", Hint: "look around", Run: func() tea.Cmd { return nil }},
	}
	for _, t := range tourSteps {
		choices = append(choices, screen.Action{
			Name: t.action, Keys: m.keys.lookUpKeys(t.action), Title: t.title, Run: func() tea.Cmd { return m.runTourStep(t) },
		})
	}
	return m.Open(widget.NewDialog(m.env, "Things to try", m.renderTourText, choices...))
}

func (m *Model) renderTourText(width int) []string {
	styles := m.env.Styles
	lines := append(layout.Wrap("Slipway, an invented ferry company's booking service, has nine months of memory. "+
		"This copy is removed when you quit.", width), "")
	for _, t := range tourSteps {
		text := t.title
		if t.text != "" {
			text += "\n" + styles.Muted.Render(t.text)
		}
		key := styles.Key.Render(m.LookUpKey(t.action)) + "  "
		lines = append(lines, layout.IndentHanging(key, layout.Wrap(text, width-layout.Width(key)))...)
	}
	return append(lines, "", styles.FormatHint(tourKey, "brings this card back"))
}

// runTourStep enqueues the key events of t.
func (m *Model) runTourStep(t tourStep) tea.Cmd {
	key, _ := ParseKey(m.LookUpKey(t.action))
	keys := []tea.KeyMsg{key}
	if t.text != "" {
		keys = append(keys, tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(t.text), Paste: true})
	}
	if t.submit {
		keys = append(keys, tea.KeyMsg{Type: tea.KeyEnter})
	}
	return m.prependKeys(keys...)
}
