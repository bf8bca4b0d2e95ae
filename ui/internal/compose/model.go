package compose

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/scaffold"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

type model struct {
	env      *screen.Env
	form     form
	replaces record.Item  // the zero Item if nothing is superseded
	scope    record.Scope // of a new entry

	draftFile    screen.DraftFile
	initialDraft capture.Draft // the form's initial content
	clearedDraft capture.Draft
	saved        bool
	onSaved      func() tea.Cmd // if set, called after the write

	preview          previewState
	reader           *reader.Reader
	previewLoader    screen.Loader
	completionLoader screen.Loader
}

func newModel(env *screen.Env, first form, replaces record.Item) *model {
	s := &model{env: env, form: first, replaces: replaces, scope: replaces.Scope, reader: reader.New(env)}
	name := "note"
	if s.isDecision() {
		name = "decision"
	}
	s.draftFile.Name = strings.TrimSuffix(name+"-"+replaces.ID, "-")
	return s
}

func (s *model) isDecision() bool {
	_, ok := s.form.(*decisionForm)
	return ok
}

func (s *model) isSentence() bool {
	_, ok := s.form.(*sentenceForm)
	return ok
}

func (s *model) Title() string {
	if s.isDecision() {
		return "New decision"
	}
	return "New entry"
}

func (s *model) IsTyping() bool { return true }

func (s *model) Init() tea.Cmd {
	return tea.Batch(s.setPreview(previewState{}), s.draftFile.Load(s.env, func(draft capture.Draft) tea.Cmd {
		if isEmpty(draft) {
			return s.loadPreview()
		}
		s.restoreDraft(draft)
		return tea.Batch(s.env.Notify("Your draft is back; "+s.env.LookUpKey("compose-clear")+" clears it"), s.loadPreview())
	}))
}

func (s *model) restoreDraft(draft capture.Draft) {
	if s.isSentence() && draft.Note.Text == "" {
		s.form = newEntryForm()
	}
	s.form.loadDraft(draft)
	s.scope = draft.Note.Scope
}

// buildDraft returns the form's content with its scope, so that a personal draft is not restored as one for the project.
func (s *model) buildDraft() capture.Draft {
	draft := s.form.buildDraft()
	if !isEmpty(draft) {
		draft.Note.Scope = s.scope
	}
	return draft
}

// cycleScope selects the next scope.
func (s *model) cycleScope() tea.Cmd {
	s.scope = s.scope.Next()
	return s.handleEdit()
}

func isEmpty(d capture.Draft) bool { return reflect.ValueOf(d).IsZero() }

// Finalize implements screen.Leaver.
func (s *model) Finalize() tea.Cmd {
	s.previewLoader.Cancel()
	switch draft := s.buildDraft(); {
	case s.saved:
		return s.draftFile.Save(s.env, capture.Draft{})
	case isEmpty(draft), reflect.DeepEqual(draft, s.initialDraft):
		return nil
	default:
		return tea.Batch(s.env.Notify("Draft kept"), s.draftFile.Save(s.env, draft))
	}
}

func (s *model) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case screen.ChangedMsg:
		return s.loadPreview()
	case tea.MouseMsg:
		if result, cmd := s.reader.HandleMouse(msg); result != widget.Missed {
			return cmd
		}
	}
	cmd, changed := s.form.widget().Update(msg)
	if changed {
		return tea.Batch(cmd, s.handleEdit())
	}
	return cmd
}

func (s *model) handleEdit() tea.Cmd {
	return tea.Batch(s.draftFile.Save(s.env, s.buildDraft()), s.loadPreview(), s.loadCompletions())
}

// A resolution specifies how to handle a duplicate. The zero value selects the default behaviour.
type resolution struct {
	keepBoth             bool
	mergeID, supersedeID string // an id
}

func (s *model) planWrite(c resolution) *kb.Write[capture.Result] {
	var supersedes []string
	for _, id := range []string{s.replaces.ID, c.supersedeID} {
		if id != "" {
			supersedes = append(supersedes, id)
		}
	}
	draft := s.buildDraft()
	if s.isDecision() {
		draft.Decision.New, draft.Decision.Supersedes = c.keepBoth, supersedes
		return capture.Decide(s.env.Base, draft.Decision)
	}
	draft.Note.New, draft.Note.Merge, draft.Note.Supersedes = c.keepBoth, c.mergeID, supersedes
	return capture.Log(s.env.Base, draft.Note)
}

func (s *model) loadPreview() tea.Cmd {
	if isEmpty(s.buildDraft()) {
		s.previewLoader.Cancel()
		return s.setPreview(previewState{})
	}
	write := s.planWrite(resolution{})
	return screen.Load(s.env, &s.previewLoader, write.PreviewLexical, func(result capture.Result, err error) tea.Cmd {
		return tea.Batch(s.setPreview(previewState{result: result, err: err}), s.loadSemanticPreview(write))
	})
}

// semanticPreviewDelay is the idle time after a key before model inference starts.
const semanticPreviewDelay = 250 * time.Millisecond

// loadSemanticPreview replaces the lexical preview, if models are installed and no key cancels it.
func (s *model) loadSemanticPreview(write *kb.Write[capture.Result]) tea.Cmd {
	if !s.env.Sources().HasModels {
		return nil
	}
	return screen.Load(s.env, &s.previewLoader, screen.Debounce(semanticPreviewDelay, write.Preview),
		func(result capture.Result, err error) tea.Cmd {
			if err != nil {
				return nil
			}
			// Keys act on the selected match, so preserve a selection that the user made.
			selected, _ := s.preview.selectedMatch()
			v := previewState{result: result}
			if s.preview.selectedIndex > 0 {
				v.selectedIndex = max(0, slices.IndexFunc(result.Matches, func(m capture.Match) bool { return m.ID == selected.ID }))
			}
			return s.setPreview(v)
		})
}

func (s *model) setPreview(v previewState) tea.Cmd {
	v.scope, v.replaces, v.isDecision, v.isSentence = s.scope, s.replaces, s.isDecision(), s.isSentence()
	s.preview = v
	return s.reader.SetContent(reader.Content{Title: "Preview", Draw: v.draw})
}

func (s *model) save(c resolution) tea.Cmd {
	if isEmpty(s.buildDraft()) {
		return s.env.Warn("Type something first")
	}
	s.previewLoader.Cancel()
	return screen.Await(s.env, s.planWrite(c).Apply, func(result capture.Result, err error) tea.Cmd {
		if err == nil && result.Outcome != capture.Refused {
			s.saved = true
			if s.onSaved != nil {
				return tea.Batch(s.env.Close(s), s.onSaved())
			}
			notice := s.env.Notify(formatSuccessMessage(result))
			if warning := formatMatchWarning(result); warning != "" && c == (resolution{}) && s.replaces.ID == "" {
				notice = s.env.Warn(warning)
			}
			return tea.Batch(s.env.Close(s), s.env.Refresh(), s.env.ShowItem(result.Item.ID), notice)
		}
		if errors.Is(err, kb.ErrNoBase) {
			return OfferInit(s.env, "start it and save", func() tea.Cmd { return s.save(c) })
		}
		return tea.Batch(s.setPreview(previewState{result: result, err: err}), s.env.Warn(s.preview.formatRefusal(s.env)))
	})
}

// OfferInit asks whether to create the missing base, and calls onCreated after creating it. verb labels the confirmation.
func OfferInit(env *screen.Env, verb string, onCreated func() tea.Cmd) tea.Cmd {
	description := widget.NewTextBody(
		"This needs knowledge-base/, a directory of Markdown in your repository. Nothing that exists is overwritten.",
	)
	return env.Open(widget.NewGuardedDialog(env, "Start a knowledge base?", description, verb, func() tea.Cmd {
		return screen.AwaitSuccess(env, scaffold.Init(env.Base, "").Apply, func(scaffold.Result) tea.Cmd {
			return tea.Batch(env.Refresh(), onCreated())
		})
	}))
}

// expandForm replaces the single line with the full form, filled with the fields derived from that line.
func (s *model) expandForm() tea.Cmd {
	draft := s.buildDraft()
	return screen.Await(s.env, s.planWrite(resolution{}).PreviewLexical, func(result capture.Result, _ error) tea.Cmd {
		// If no entry can be derived, the whole line becomes the conclusion, and the next preview reports the error.
		if filled := (capture.Draft{Note: result.Filled}); !isEmpty(filled) {
			draft = filled
		}
		s.form = newEntryForm()
		s.form.loadDraft(draft)
		return s.handleEdit()
	})
}

func (s *model) redactSecrets() tea.Cmd {
	base, draft := s.env.Base, s.buildDraft()
	work := func(context.Context) (capture.Draft, error) { return capture.RedactDraft(base, draft), nil }
	return screen.Await(s.env, work, func(redacted capture.Draft, _ error) tea.Cmd {
		s.form.loadDraft(redacted)
		return s.handleEdit()
	})
}

// toggleClear empties the form or, if it is already empty, restores the cleared content.
func (s *model) toggleClear() tea.Cmd {
	draft := s.buildDraft()
	if isEmpty(draft) && !isEmpty(s.clearedDraft) {
		s.restoreDraft(s.clearedDraft)
		return s.handleEdit()
	}
	s.clearedDraft = draft
	if s.form.loadDraft(capture.Draft{}); !s.isDecision() {
		s.form = newSentenceForm()
	}
	return tea.Batch(s.handleEdit(), s.env.Notify("Cleared; "+s.env.LookUpKey("compose-clear")+" again brings it back"))
}

const (
	// minSideBySideWidth is the minimum width at which the fields and the preview are side by side.
	minSideBySideWidth = 130
	// minPreviewHeight is the height reserved for the preview below a long form.
	minPreviewHeight = 8
)

func (s *model) View(width, height int) string {
	styles, fields := s.env.Styles, s.form.widget()
	frame := style.Frame{Title: s.Title(), Focused: true}
	if s.replaces.ID != "" {
		frame.Note = "replaces " + style.SanitizeLine(s.replaces.Title)
	}
	if s.scope.IsPersonal() {
		frame.Footer = s.scope.Describe()
	}
	if width >= minSideBySideWidth && !s.isSentence() {
		left, right := layout.NewRect(width, height).CutLeft(width / 2)
		return layout.JoinHorizontal(fields.View(styles, frame, left), s.reader.View(right, false))
	}
	top, rest := layout.NewRect(width, height).CutTop(min(fields.MeasureHeight(styles, width), max(height-minPreviewHeight, height/2)))
	return layout.JoinVertical(fields.View(styles, frame, top), s.reader.View(rest, false))
}
