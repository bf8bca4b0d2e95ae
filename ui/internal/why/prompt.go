package why

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// maxListedCompletions is more than fit in the prompt's border.
const maxListedCompletions = 20

// A prompt is the question input, with completion and a history.
type prompt struct {
	env   *screen.Env
	input *widget.Input

	history      []string // newest first
	historyIndex int      // 1-based index of the recalled question; 0 for none
	typedText    string   // the input's value before a question was recalled

	historyLoader, completionLoader screen.Loader
}

func (p *prompt) loadHistory() tea.Cmd {
	base := p.env.Base
	load := func(context.Context) ([]string, error) { return browse.LoadQuestionHistory(base), nil }
	return screen.Load(p.env, &p.historyLoader, load, func(history []string, _ error) tea.Cmd {
		p.history = history
		return nil
	})
}

func (p *prompt) addToHistory(question string) tea.Cmd {
	base := p.env.Base
	add := func(context.Context) (struct{}, error) {
		return struct{}{}, browse.AddToQuestionHistory(base, question)
	}
	return screen.RunAsync(p.env, add, func(struct{}, error) tea.Cmd { return p.loadHistory() }) // a read-only checkout has no history
}

// setText replaces the input's value, and discards the completions and the position in the history.
func (p *prompt) setText(text string) {
	p.completionLoader.Cancel()
	p.input.SetValue(text)
	p.input.Suggestions, p.historyIndex = nil, 0
}

// recallQuestion moves delta questions back in the history.
func (p *prompt) recallQuestion(delta int) {
	if p.historyIndex == 0 {
		p.typedText = p.input.Value()
	}
	index := min(max(p.historyIndex+delta, 0), len(p.history))
	p.setText(append([]string{p.typedText}, p.history...)[index])
	p.historyIndex = index
}

func (p *prompt) update(msg tea.Msg) tea.Cmd {
	cmd, isChanged := p.input.Update(msg)
	if !isChanged {
		return cmd
	}
	p.historyIndex = 0
	complete := screen.Bind(browse.CompleteQuestion, p.env.Base, p.input.Value())
	return tea.Batch(cmd, screen.Load(p.env, &p.completionLoader, complete, func(completions []string, _ error) tea.Cmd {
		p.input.Suggestions = completions // asking the question reports any error
		return nil
	}))
}

// listCompletions returns the suggestions that extend the current value.
func (p *prompt) listCompletions() []string {
	value := p.input.Value()
	return slices.DeleteFunc(slices.Clone(p.input.Suggestions), func(s string) bool { return s == value || !strings.HasPrefix(s, value) })
}

func (p *prompt) buildActions() []screen.Action {
	return []screen.Action{
		{
			Name: "why-complete", Keys: []string{"tab"}, Title: "Complete the path or symbol", Hint: "complete",
			Disabled: len(p.listCompletions()) == 0, Run: func() tea.Cmd { return p.update(tea.KeyMsg{Type: tea.KeyRight}) },
		},
		{
			Name: "why-older", Keys: []string{"up", "ctrl+p"}, Title: "Recall an earlier question",
			Hint: screen.TextIf(len(p.history) > 0, "history"), Run: screen.AdaptFunc(func() { p.recallQuestion(1) }),
		},
		{
			Name: "why-newer", Keys: []string{"down", "ctrl+n"}, Title: "Recall a later question",
			Run: screen.AdaptFunc(func() { p.recallQuestion(-1) }),
		},
	}
}

// render renders the prompt in a box that fills area. If there are several completions, the lower border lists them.
func (p *prompt) render(frame style.Frame, area layout.Rect) string {
	styles := p.env.Styles
	width, _ := style.ComputeInnerSize(area.Width, area.Height)
	if completions := p.listCompletions(); frame.Focused && len(completions) > 1 {
		completions = completions[:min(len(completions), maxListedCompletions)]
		for i, completion := range completions {
			completions[i] = completion[strings.LastIndexAny(p.input.Value(), " /")+1:]
		}
		frame.Footer = layout.Truncate(style.SanitizeLine(strings.Join(completions, "  ")), width-2)
	}
	return styles.RenderBox(frame, styles.Key.Render("› ")+p.input.View(styles, width-2, frame.Focused), area.Width, area.Height)
}
