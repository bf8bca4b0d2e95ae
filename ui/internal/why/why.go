// Package why is the screen that shows the passages for a question, and the trail of the selected one.
package why

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb/inbox"
	"github.com/lore/lore/kb/why"
	"github.com/lore/lore/ui/internal/assist"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

const (
	questionHeight = 3
	// From minSideBySideWidth columns on, the source of the selected passage is shown beside the answer.
	minSideBySideWidth, answerPercent = 120, 52
)

// A pane is a part of the screen that can have the focus.
type pane int

const (
	questionPane pane = iota
	answerPane
	sourcePane
)

type model struct {
	env      *screen.Env
	focus    pane
	prompt   prompt
	question string // the one that was last asked, or the id that the screen was opened on
	isTyped  bool   // the question is not such an id

	unrecorded bool // the result has not yet been recorded in the inbox

	answer          why.Answer
	passages        []why.Claim // the answer's claims, and a selected one that a later answer lacks
	selected        int
	isUserSelection bool // the user selected the passage, so a later answer keeps it

	trails map[string][]why.Event // by the id of a passage

	judgeName string // of the assistant that was last asked
	isClosed  bool   // Finalize was called
	progress  string // of the indexing that the question waits for, or ""

	page, source *reader.Reader
	pageHeight   int

	asking, refining, judging, opening, tracing screen.Loader
}

// New returns the screen. Unless id is "", it shows the trail of that item until a question is typed.
func New(env *screen.Env, id string) screen.Screen {
	return &model{
		env: env, question: id, prompt: prompt{env: env, input: widget.NewInput("ask why, or name a symbol, a file or its lines")},
		page: reader.New(env), source: reader.New(env),
	}
}

func (s *model) Title() string { return "Why" }
func (s *model) IsWaiting() bool {
	return s.focus != questionPane && (s.asking.IsBusy() || s.opening.IsBusy())
}
func (s *model) IsTyping() bool { return s.focus == questionPane }

// Finalize implements screen.Finalizer.
func (s *model) Finalize() tea.Cmd {
	s.asking.Cancel()
	s.refining.Cancel()
	s.judging.Cancel()
	s.tracing.Cancel()
	s.isClosed = true
	return nil
}

func (s *model) Init() tea.Cmd {
	if s.question == "" {
		return tea.Batch(s.prompt.loadHistory(), s.page.SetContent(reader.Content{Title: "Answer", Draw: drawPlaceholder}))
	}
	return tea.Batch(s.prompt.loadHistory(), s.askLexically())
}

// askLexically loads the lexical answer, which the semantic one replaces if there are models.
func (s *model) askLexically() tea.Cmd {
	s.refining.Cancel()
	s.judging.Cancel()
	progress := make(chan string, 1)
	ask := s.bindQuestion(why.Options{LexicalOnly: true, Progress: func(step string, done, total int) {
		select {
		case progress <- fmt.Sprintf("reading %s %d%%", step, 100*done/max(total, 1)):
		default: // the previous report is not yet displayed
		}
	}})
	work := func(ctx context.Context) (why.Answer, error) {
		defer close(progress)
		return ask(ctx)
	}
	return tea.Batch(screen.Load(s.env, &s.asking, work, func(answer why.Answer, err error) tea.Cmd {
		s.trails = map[string][]why.Event{}
		if err != nil {
			s.focus = questionPane
			return s.env.ShowError(err)
		}
		var refine tea.Cmd
		if s.isTyped && answer.Path == "" && s.env.Sources().HasModels {
			refine = s.askSemantically()
		}
		return tea.Batch(refine, s.show(answer), s.finishQuestion())
	}), s.awaitProgress(progress))
}

// awaitProgress displays each report from progress until the channel is closed.
func (s *model) awaitProgress(progress <-chan string) tea.Cmd {
	receive := func(context.Context) (string, error) { return <-progress, nil }
	return screen.RunAsync(s.env, receive, func(report string, _ error) tea.Cmd {
		if s.progress = report; report == "" {
			return nil
		}
		return s.awaitProgress(progress)
	})
}

func (s *model) askSemantically() tea.Cmd {
	return screen.Load(s.env, &s.refining, s.bindQuestion(why.Options{}), func(answer why.Answer, err error) tea.Cmd {
		if err != nil { // keep the lexical answer
			return tea.Batch(s.showPage(), s.finishQuestion(), s.env.ShowError(err))
		}
		return tea.Batch(s.show(answer), s.finishQuestion())
	})
}

// finishQuestion records the final answer to a question in the inbox, once, and asks the assistant if that is automatic.
func (s *model) finishQuestion() tea.Cmd {
	if !s.unrecorded || s.refining.IsBusy() {
		return nil
	}
	s.unrecorded = false
	ctx, base, answer := s.env.Context, s.env.Base, s.answer
	record := func() tea.Msg {
		inbox.RecordQuestion(ctx, base, answer)
		return screen.RemindMsg{}
	}
	if !answer.CanConfirm() {
		return record
	}
	return tea.Sequence(record, assist.RequestIfAutomatic(s.env, s.askAssistant))
}

func (s *model) show(answer why.Answer) tea.Cmd {
	passages, selected := slices.Clone(answer.Claims), 0
	if old, ok := s.getSelectedPassage(); ok && s.isUserSelection {
		if selected = slices.IndexFunc(passages, func(c why.Claim) bool { return c.ID == old.ID }); selected < 0 {
			selected, passages = len(passages), append(passages, old)
		}
	}
	s.answer, s.passages, s.selected = answer, passages, selected
	// A new result has the trail of its first claim, except for the history of a file passage's lines.
	if len(answer.Claims) > 0 && !answer.IsDeclined() && !reader.IsFilePassage(answer.Claims[0].Item) {
		s.trails[answer.Claims[0].ID] = answer.Trail
	}
	loadTrail := s.loadTrail()
	if s.focus == sourcePane {
		return tea.Batch(loadTrail, s.showPage())
	}
	if !answer.Found() && !s.refining.IsBusy() {
		s.focus = questionPane
	}
	return tea.Batch(loadTrail, s.showPage(), s.showSource())
}

func (s *model) isSemantic() bool { return s.answer.MatchedBy == "meaning" }

// isProvisional reports whether a semantic answer is about to replace the displayed one.
func (s *model) isProvisional() bool { return s.refining.IsBusy() && !s.isSemantic() }

func (s *model) getSelectedPassage() (why.Claim, bool) {
	if s.selected >= len(s.passages) {
		return why.Claim{}, false
	}
	return s.passages[s.selected], true
}

// showPage redraws the page, and scrolls to its top unless the selected passage is unchanged.
func (s *model) showPage() tea.Cmd {
	c, _ := s.getSelectedPassage()
	return s.page.SetContent(reader.Content{
		Key: s.question + c.ID, Title: s.formatTitle(), Note: s.formatNote(), Draw: s.draw, Follow: s.open,
	})
}

func (s *model) showSource() tea.Cmd {
	c, _ := s.getSelectedPassage()
	cmd := s.source.SetContent(reader.Content{Item: c.Item, PreferredPath: s.answer.Path})
	quote := reader.Quote{
		First: c.QuoteLine, Last: c.QuoteLine + strings.Count(c.Quote, "\n"), Text: c.Quote, Question: s.question,
		IsShownElsewhere: s.focus != sourcePane,
	}
	if reader.IsFilePassage(c.Item) && c.Quote == "" {
		quote.First, quote.Last = c.Line, c.EndLine
	}
	s.source.ShowQuote(quote)
	return cmd
}

func (s *model) Update(msg tea.Msg) (cmd tea.Cmd) {
	switch msg := msg.(type) {
	case screen.ChangedMsg:
		if s.judging.IsBusy() || s.answer.IsConfirmed() && !s.asking.IsBusy() { // asking again would discard the assistant's verdict
			return tea.Batch(s.prompt.loadHistory(), s.source.Reload())
		}
		if s.isSemantic() && !s.asking.IsBusy() { // showing the lexical answer first would flicker
			clear(s.trails)
			return tea.Batch(s.prompt.loadHistory(), s.askSemantically(), s.source.Reload())
		}
		return tea.Batch(s.Init(), s.source.Reload())
	case screen.IndexedMsg:
		if s.refining.IsBusy() || (s.isSemantic() || !s.answer.Found()) && s.canAskAssistant() {
			return s.askSemantically()
		}
	case tea.MouseMsg:
		return s.handleMouse(msg)
	default:
		if s.focus == questionPane {
			cmd = s.prompt.update(msg)
		}
	}
	return cmd
}

func (s *model) handleMouse(msg tea.MouseMsg) tea.Cmd {
	before := s.focus
	for p, r := range map[pane]*reader.Reader{answerPane: s.page, sourcePane: s.source} {
		if touch, cmd := r.HandleMouse(msg); touch != widget.Missed {
			if touch == widget.Clicked && s.focus == before && s.question != "" { // a link may have moved the focus
				s.focus = p
			}
			return cmd
		}
	}
	if msg.Button == tea.MouseButtonLeft && msg.Y < questionHeight {
		s.focus = questionPane
	}
	return nil
}

func (s *model) View(width, height int) string {
	top, rest := layout.NewRect(width, height).CutTop(questionHeight)
	frame := style.Frame{Title: s.Title(), Focused: s.focus == questionPane}
	if s.asking.IsBusy() {
		frame.Note = s.env.Styles.Accent.Render(cmp.Or(s.progress, "looking…"))
	} else if s.judging.IsBusy() {
		frame.Note = s.env.Styles.Accent.Render("asking " + s.judgeName + "…")
	}
	question := s.prompt.render(frame, top)
	_, s.pageHeight = style.ComputeInnerSize(width, rest.Height)
	_, hasSource := s.source.Item()
	switch {
	case hasSource && width >= minSideBySideWidth:
		left, right := rest.CutLeft(width * answerPercent / 100)
		panes := layout.JoinHorizontal(s.page.View(left, s.focus == answerPane), s.source.View(right, s.focus == sourcePane))
		return layout.JoinVertical(question, panes)
	case s.focus == sourcePane:
		s.page.Hide()
		return layout.JoinVertical(question, s.source.View(rest, true))
	}
	s.source.Hide()
	return layout.JoinVertical(question, s.page.View(rest, s.focus == answerPane))
}

// passageCount is how many passages the screen shows for a question.
const passageCount = 5

func (s *model) bindQuestion(options why.Options) func(context.Context) (why.Answer, error) {
	base, question := s.env.Base, s.question
	options.Filter.Limit = passageCount
	return func(ctx context.Context) (why.Answer, error) { return why.Ask(ctx, base, question, options) }
}

// loadTrail replaces the trail with that of the selected passage, where the passages are evidence for a question in words.
func (s *model) loadTrail() tea.Cmd {
	if s.tracing.Cancel(); !s.answer.IsEvidence() || len(s.passages) == 0 {
		return nil
	}
	base, answer, selected := s.env.Base, s.answer, s.selected
	id := s.passages[selected].ID
	trail, isCached := s.trails[id]
	if answer.Claims, s.answer.Trail = s.passages, trail; isCached {
		return nil
	}
	trace := func(ctx context.Context) (why.Answer, error) { return why.Trace(ctx, base, answer, selected) }
	return screen.Load(s.env, &s.tracing, trace, func(traced why.Answer, err error) tea.Cmd {
		s.answer.Trail, s.trails[id] = traced.Trail, traced.Trail
		return tea.Batch(s.showPage(), s.env.ShowError(err))
	})
}
