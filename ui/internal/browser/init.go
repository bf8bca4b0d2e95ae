package browser

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/scaffold"
	"github.com/lore/lore/ui/internal/compose"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
)

const welcomeWidth = 64

// buildInitActions returns the actions that create the base or its missing static files. Of featureActions, import also
// creates one.
func (b *Browser) buildInitActions(featureActions []screen.Action) []screen.Action {
	missing := b.summary.missing || b.summary.loaded && len(b.summary.Static) == 0
	isOffered := b.summary.missing || b.isCodeActive && b.summary.loaded && !b.summary.initialized
	actions := screen.EnableIf(missing, screen.Action{
		Name: "init", Keys: []string{"i"}, Title: "Start a knowledge base", Hint: screen.TextIf(isOffered, "start a base"),
		Run: b.initBase,
	})
	for _, action := range featureActions {
		if action.Name == "import" && isOffered {
			action.Hint = "import"
			actions = append(actions, action)
		}
	}
	return actions
}

// guardFeatureActions returns actions. If the base is missing, they have no hints, and those that need it first offer to create it.
func (b *Browser) guardFeatureActions(actions []screen.Action) []screen.Action {
	if !b.summary.missing {
		return actions
	}
	actions = slices.Clone(actions)
	for i, action := range actions {
		actions[i].Hint, actions[i].Disabled = "", action.Disabled || action.Blocked != ""
		if !action.WorksWithoutBase {
			actions[i].Run = func() tea.Cmd { return compose.OfferInit(b.env, "start it", action.Run) }
		}
	}
	return actions
}

func (b *Browser) initBase() tea.Cmd {
	return screen.AwaitSuccess(b.env, scaffold.Init(b.env.Base, "").Apply, func(scaffold.Result) tea.Cmd {
		b.activePane, b.isReady = staticPane, false
		next := fmt.Sprintf("Started knowledge-base/. Press %s to edit CONTEXT.md, or %s to log an entry",
			b.env.LookUpKey("edit"), b.env.LookUpKey("new"))
		return tea.Batch(b.setCodeActive(false), b.env.Notify(next), b.env.Refresh())
	})
}

// renderWelcome renders the screen for a project with no base, no decision records and no repository.
func (b *Browser) renderWelcome(area layout.Rect) string {
	styles, n := b.env.Styles, newMissingBaseState()
	width := min(area.Width, welcomeWidth)
	innerWidth, _ := style.ComputeInnerSize(width, 0)
	paragraphs := []string{styles.Strong.Render(style.SanitizeLine(b.env.Base.Root()))}
	paragraphs = append(paragraphs, n.description, strings.Join([]string{
		b.env.FormatHint("init", "starts one here"),
		b.env.FormatHint("import", "starts one from MEMORY.md, hand-offs or a memory bank"),
		b.env.FormatHint("quit", `quits; "lore demo" shows a sample`),
	}, "\n"))
	text := "\n" + strings.Join(paragraphs, "\n\n") + "\n"
	lines := layout.Wrap(text, innerWidth)
	box := styles.RenderBox(style.Frame{Title: n.title, Focused: true}, strings.Join(lines, "\n"), width, min(len(lines)+2, area.Height))
	view, _ := layout.OverlayCentered(layout.Clip("", area.Width, area.Height), box)
	return view
}
