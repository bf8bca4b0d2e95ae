package revise

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// A successorPicker selects an existing item that supersedes or duplicates another.
type successorPicker struct {
	env   *screen.Env
	item  record.Item
	query *widget.Form

	loader     screen.Loader
	candidates []record.Item
	list       widget.List
}

func newSuccessorPicker(env *screen.Env, item record.Item) *successorPicker {
	return &successorPicker{env: env, item: item, query: widget.NewForm(widget.NewLineField("›", "search for it, or give its id"))}
}

func (p *successorPicker) Title() string  { return "Holds instead" }
func (p *successorPicker) IsTyping() bool { return true }
func (p *successorPicker) Init() tea.Cmd  { return p.loadCandidates() }
func (p *successorPicker) MarkOverlay()   {}

func (p *successorPicker) loadCandidates() tea.Cmd {
	base, item, text := p.env.Base, p.item, strings.TrimSpace(p.query.FocusedField().Value())
	find := func(ctx context.Context) ([]record.Item, error) { return findCandidates(ctx, base, item, text) }
	return screen.Load(p.env, &p.loader, find, func(candidates []record.Item, err error) tea.Cmd {
		p.candidates, p.list.EmptyText = candidates, "No active item matches."
		p.list.SetLen(len(candidates))
		p.list.Select(0)
		return p.env.ShowError(err)
	})
}

// findCandidates returns the active entries and records that match text. If text is empty, it returns those that match the title
// or keywords of item, followed by the newest.
func findCandidates(ctx context.Context, base *kb.Base, item record.Item, text string) (candidates []record.Item, err error) {
	const maxResults = 30
	add := func(other record.Item) {
		isDuplicate := slices.ContainsFunc(candidates, func(it record.Item) bool { return it.ID == other.ID })
		if other.ID != item.ID && !isDuplicate && other.IsActive() && (other.Layer == record.Log || other.Layer == record.Decision) {
			candidates = append(candidates, other)
		}
	}
	queries, page := []string{text}, catalog.Filter{Limit: maxResults}
	if text == "" {
		queries = append([]string{item.Title}, item.Keywords[:min(len(item.Keywords), 3)]...)
	} else if itemByID, err := browse.Show(ctx, base, text); err == nil {
		add(itemByID)
	}
	for _, query := range queries {
		results, err := browse.Search(ctx, base, catalog.Query{Text: query, Typing: text != "", Filter: page})
		if err != nil && text != "" {
			return nil, err
		}
		for _, hit := range results.Hits {
			add(hit.Item)
		}
	}
	if text != "" {
		return candidates, nil
	}
	newest, err := browse.List(ctx, base, page)
	for _, other := range newest {
		add(other)
	}
	return candidates, err
}

func (p *successorPicker) Actions() []screen.Action {
	other, hasSelection := widget.GetSelected(&p.list, p.candidates)
	blocked := screen.TextIf(!hasSelection || p.loader.IsBusy(), "Pick an item first")
	return append([]screen.Action{
		{
			Name: "replaced-by", Keys: []string{"enter"}, Title: "Say that the picked item replaces it", Hint: "replaces it",
			Blocked: blocked,
			Run:     func() tea.Cmd { return applyRepair(p.env, p, p.item, amend.Repair{ReplacedBy: other.ID}, "Replaced") },
		},
		{
			Name: "same-as", Keys: []string{"ctrl+g"}, Title: "Merge it into the picked item", Hint: "same thing", Blocked: blocked,
			Run: func() tea.Cmd { return applyRepair(p.env, p, p.item, amend.Repair{SameAs: other.ID}, "Merged") },
		},
	}, p.list.Actions()[:2]...) // only down and up, because the other movement keys edit the text
}

func (p *successorPicker) Update(msg tea.Msg) tea.Cmd {
	if mouse, ok := msg.(tea.MouseMsg); ok {
		p.list.HandleMouse(mouse)
		return nil
	}
	cmd, changed := p.query.Update(msg)
	if changed {
		return tea.Batch(cmd, p.loadCandidates())
	}
	return cmd
}

func (p *successorPicker) View(width, height int) string {
	const maxHeight = 20
	styles := p.env.Styles
	width = min(width, dialogWidth)
	top, rest := layout.NewRect(width, min(height, maxHeight)).CutTop(p.query.MeasureHeight(styles, width))
	queryFrame := style.Frame{Title: "What holds instead of " + style.Quote(p.item.Title) + "?", Focused: true}
	listFrame := style.Frame{
		Footer: p.env.FormatHint("replaced-by", "replaces it") + "  " + p.env.FormatHint("same-as", "same thing"), Focused: true,
	}
	return layout.JoinVertical(p.query.View(styles, queryFrame, top), p.list.View(styles, listFrame, rest, func(i, width int) widget.Row {
		other := p.candidates[i]
		return widget.Row{Lines: []string{
			layout.Justify(
				styles.RenderGlyph(other)+" "+styles.RenderTitle(other), styles.Muted.Render(style.FormatDate(other.Date, p.env.Now())), width,
			),
			styles.Muted.Render(layout.Fit("  "+style.SanitizeLine(other.MainText()), width)),
		}}
	}))
}
