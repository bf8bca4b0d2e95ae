// Package finder is the search screen: the query, the months that match it, and the paragraphs.
package finder

import (
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/usage"
	"github.com/lore/lore/ui/internal/compose"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/why"
	"github.com/lore/lore/ui/internal/widget"
)

// initialHitLimit fills a typical window. Each hit requires parsing a file, so more are loaded only as the cursor nears the end.
const initialHitLimit = 24

// A Selection is the hit that the user opened.
type Selection struct {
	Item  record.Item
	Line  int    // the line of its best passage
	Terms string // the terms to highlight
}

// searchResult holds a query's results, and the successors of superseded hits.
type searchResult struct {
	catalog.Results
	query      catalog.Query
	successors map[string]record.Item
	refined    bool // includes commits and semantic matches
}

type finder struct {
	env      *screen.Env
	onSelect func(from screen.Screen, getSelection Selection) tea.Cmd
	openedAt time.Time // zero after a hit has been opened
	input    *widget.Input
	month    string
	limit    int
	result   searchResult
	list     widget.List
	months   monthStrip
	preview  *reader.Reader

	lexicalLoader    screen.Loader
	refinementLoader screen.Loader
	openPending      bool // Enter was pressed before the results arrived
}

// New returns the search screen. It closes itself before calling onSelect, and keeps its state if it is reopened.
func New(env *screen.Env, onSelect func(from screen.Screen, selection Selection) tea.Cmd) screen.Screen {
	return &finder{
		env: env, onSelect: onSelect, openedAt: env.Now(), limit: initialHitLimit,
		input: widget.NewInput("what do you remember of it?"), preview: reader.New(env),
	}
}

func (f *finder) Title() string   { return "Search" }
func (f *finder) IsTyping() bool  { return true }
func (f *finder) IsWaiting() bool { return f.openPending && f.isAwaitingHits() }
func (f *finder) Init() tea.Cmd   { return f.startSearch() }

func (f *finder) Finalize() tea.Cmd {
	f.lexicalLoader.Cancel()
	f.refinementLoader.Cancel()
	f.openPending = false
	return nil
}

func (f *finder) Actions() []screen.Action {
	noMonths := screen.TextIf(len(f.result.Months) == 0 && f.month == "", "No month matches")
	selection, ok := f.getSelection()
	noHit := screen.TextIf(!ok, "There is no result")
	openTrail := func() tea.Cmd { return f.env.Open(why.New(f.env, selection.Item.ID)) }
	cycleBy := func(delta int) func() tea.Cmd { return func() tea.Cmd { return f.cycleMonth(delta) } }
	return slices.Concat([]screen.Action{
		{Name: "search-open", Keys: []string{"enter"}, Title: "Open the result at its passage", Hint: "open", Run: f.openSelection},
		{Name: "next-month", Keys: []string{"tab"}, Title: "Narrow to the next month", Hint: "month", Blocked: noMonths, Run: cycleBy(1)},
		{Name: "previous-month", Keys: []string{"shift+tab"}, Title: "Narrow to the previous month", Blocked: noMonths, Run: cycleBy(-1)},
		{Name: "search-why", Keys: []string{"ctrl+t"}, Title: "Show the result's trail", Hint: "why", Blocked: noHit, Run: openTrail},
	}, compose.BuildCommitActions(f.env, selection.Item),
		screen.ChainActions(f.list.Actions(), f.handleSelectionChange), f.preview.SideActions())
}

func (f *finder) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case screen.ChangedMsg:
		return tea.Batch(f.startSearch(), f.preview.Reload())
	case tea.MouseMsg:
		return f.handleMouse(msg)
	}
	cmd, changed := f.input.Update(msg)
	if !changed {
		return cmd
	}
	return tea.Batch(cmd, f.filterByMonth(""))
}

func (f *finder) handleMouse(msg tea.MouseMsg) tea.Cmd {
	if month, ok := f.months.findClickedMonth(msg); ok {
		return f.filterByMonth(month)
	}
	switch f.list.HandleMouse(msg) {
	case widget.Missed:
		_, cmd := f.preview.HandleMouse(msg)
		return cmd
	case widget.Activated:
		return f.openSelection()
	}
	return f.handleSelectionChange()
}

// cycleMonth moves the month filter by delta. The first position is all months.
func (f *finder) cycleMonth(delta int) tea.Cmd {
	names := []string{""}
	for _, m := range f.result.Months {
		names = append(names, m.Month)
	}
	return f.filterByMonth(names[(max(slices.Index(names, f.month), 0)+delta+len(names))%len(names)])
}

func (f *finder) filterByMonth(month string) tea.Cmd {
	f.month, f.limit = month, initialHitLimit
	return f.startSearch()
}

// setResults displays results. It keeps the selection if the query is unchanged, and otherwise selects the best hit.
func (f *finder) setResults(results searchResult) tea.Cmd {
	isSameQuery := f.result.matchesQuery(results.query)
	if selected, ok := widget.GetSelected(&f.list, f.result.Hits); ok && isSameQuery && results.refined {
		results.Hits = pinSelectedHit(results.Hits, selected, f.list.Index())
		results.Total = max(results.Total, len(results.Hits))
	}
	widget.ReplaceItems(&f.list, &f.result.Hits, results.Hits, func(h catalog.Hit) string { return h.ID })
	if f.result = results; !isSameQuery {
		f.list.Select(0)
	}
	return f.handleSelectionChange()
}

func (f *finder) handleSelectionChange() tea.Cmd {
	selection, _ := f.getSelection()
	cmd := f.preview.SetContent(reader.Content{Item: selection.Item})
	f.preview.Seek(selection.Terms, selection.Line)
	nearEnd := f.list.Index()+f.list.Height() >= f.list.Len()
	if nearEnd && f.list.Index() > 0 && f.result.Total > f.limit && !f.lexicalLoader.IsBusy() && !f.refinementLoader.IsBusy() {
		f.limit *= 2
		return tea.Batch(cmd, f.startSearch())
	}
	return cmd
}

// getSelection returns the selected hit. Its terms include prefix matches and spelling corrections.
func (f *finder) getSelection() (Selection, bool) {
	hit, ok := widget.GetSelected(&f.list, f.result.Hits)
	terms := []string{f.result.query.Text}
	for _, span := range hit.TitleMarks {
		terms = append(terms, hit.Title[span.Start:span.End])
	}
	for _, span := range hit.SnippetMarks {
		terms = append(terms, hit.Snippet[span.Start:span.End])
	}
	return Selection{Item: hit.Item, Line: hit.PassageLine, Terms: strings.Join(terms, " ")}, ok
}

func (f *finder) openSelection() tea.Cmd {
	if f.isAwaitingHits() {
		f.openPending = true
		return nil
	}
	selection, ok := f.getSelection()
	if !ok {
		return nil
	}
	if selection.Item.Traits.ReadOnly { // no pane lists it
		return tea.Batch(f.env.ShowItem(selection.Item.ID), f.recordAnswerTime())
	}
	return tea.Batch(f.env.Close(f), f.onSelect(f, selection), f.recordAnswerTime())
}

// recordAnswerTime records the time until the first hit was opened, for the usage metrics.
func (f *finder) recordAnswerTime() tea.Cmd {
	if f.openedAt.IsZero() {
		return nil
	}
	base, elapsed := f.env.Base, f.env.Now().Sub(f.openedAt)
	f.openedAt = time.Time{}
	return func() tea.Msg {
		usage.RecordAnswerTime(base, elapsed)
		return nil
	}
}
