package compose

import (
	"cmp"
	"strings"

	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/widget"
)

// A form is a set of fields that converts to and from a draft.
type form interface {
	widget() *widget.Form
	buildDraft() capture.Draft
	loadDraft(capture.Draft)
}

// A sentenceForm has a single line, from which all fields of an entry are derived.
type sentenceForm struct{ fields *widget.Form }

func newSentenceForm() *sentenceForm {
	return &sentenceForm{widget.NewForm(widget.NewLineField("›", "what you learnt or chose, and why"))}
}

func (s *sentenceForm) widget() *widget.Form      { return s.fields }
func (s *sentenceForm) loadDraft(d capture.Draft) { s.fields.Fields[0].SetValue(d.Note.Text) }
func (s *sentenceForm) buildDraft() capture.Draft {
	return capture.Draft{Note: capture.Note{Text: strings.TrimSpace(s.fields.Fields[0].Value())}}
}

const (
	autoKind = "auto"
	no, yes  = "no", "yes"
)

// An entryForm has every field of an entry.
type entryForm struct {
	fields *widget.Form

	topic, background, conclusion, evidence, nextSteps *widget.Field
	kind, keywords, files, until, guard                *widget.Field
	shownByCode, pinnedByTest                          *widget.Field
}

func newEntryForm() *entryForm {
	kinds := append([]record.Kind{autoKind}, record.ListKinds()...)
	s := &entryForm{
		topic:        widget.NewLineField("Topic", "chosen from the text if empty"),
		background:   widget.NewTextField("Background", "what led to it"),
		conclusion:   widget.NewTextField("Conclusion", "what now holds"),
		evidence:     widget.NewTextField("Evidence", "how it is known"),
		nextSteps:    widget.NewTextField("Next steps", "what is left to do"),
		kind:         widget.NewChoiceField("Kind", kinds...),
		keywords:     widget.NewLineField("Keywords", "split by commas; → completes"),
		files:        widget.NewLineField("Files", "split by commas; → completes"),
		until:        widget.NewLineField("Until", "when a shim or blocker ends"),
		guard:        widget.NewLineField("Guard", "PATH:TEST that pins it; → completes"),
		shownByCode:  widget.NewChoiceField("Code shows it?", no, yes),
		pinnedByTest: widget.NewChoiceField("Test pins it?", no, yes),
	}
	s.shownByCode.Help = "Would someone who reads the code learn this, and the reason for it?"
	s.pinnedByTest.Help = "Would a test fail if someone undid this?"
	s.fields = widget.NewForm(s.topic, s.background, s.conclusion, s.evidence, s.nextSteps,
		s.kind, s.keywords, s.files, s.until, s.guard, s.shownByCode, s.pinnedByTest)
	return s
}

func (s *entryForm) widget() *widget.Form { return s.fields }

func (s *entryForm) buildDraft() capture.Draft {
	return capture.Draft{Note: capture.Note{
		Topic: s.topic.Value(), Background: s.background.Value(), Conclusion: s.conclusion.Value(),
		Evidence: s.evidence.Value(), NextSteps: s.nextSteps.Value(),
		Kind:     record.Kind(strings.TrimPrefix(s.kind.Value(), autoKind)),
		Keywords: splitList(s.keywords.Value()), Files: splitList(s.files.Value()), Until: s.until.Value(), Guard: s.guard.Value(),
		ShownByCode: s.shownByCode.Value() == yes, PinnedByTest: s.pinnedByTest.Value() == yes,
	}}
}

func (s *entryForm) loadDraft(d capture.Draft) {
	n, labels := d.Note, map[bool]string{false: no, true: yes}
	for field, value := range map[*widget.Field]string{
		s.topic: n.Topic, s.background: n.Background, s.conclusion: cmp.Or(n.Conclusion, n.Text),
		s.evidence: n.Evidence, s.nextSteps: n.NextSteps, s.kind: string(n.Kind),
		s.keywords: strings.Join(n.Keywords, ", "), s.files: strings.Join(n.Files, ", "), s.until: n.Until, s.guard: n.Guard,
		s.shownByCode: labels[n.ShownByCode], s.pinnedByTest: labels[n.PinnedByTest],
	} {
		field.SetValue(value)
	}
}

// A decisionForm has the parts of a decision record.
type decisionForm struct {
	fields *widget.Form

	title, background, options, conclusion, impact *widget.Field
}

func newDecisionForm() *decisionForm {
	s := &decisionForm{
		title:      widget.NewLineField("Title", "the decision in a few words"),
		background: widget.NewTextField("Background", "the problem, and what constrained the choice"),
		options:    widget.NewTextField("Rejected", "Option: why it lost"),
		conclusion: widget.NewTextField("Conclusion", "what was chosen, and why"),
		impact:     widget.NewTextField("Impact", "what follows from it"),
	}
	s.options.Help = "One option on each line, then a colon and why it lost."
	s.fields = widget.NewForm(s.title, s.background, s.options, s.conclusion, s.impact)
	return s
}

func (s *decisionForm) widget() *widget.Form { return s.fields }

func (s *decisionForm) buildDraft() capture.Draft {
	d := capture.Decision{Title: s.title.Value(), Background: s.background.Value(), Conclusion: s.conclusion.Value(), Impact: s.impact.Value()}
	for line := range strings.Lines(s.options.Value()) {
		if option := capture.ParseOption(line); option != (record.Option{}) {
			d.Rejected = append(d.Rejected, option)
		}
	}
	return capture.Draft{Decision: d}
}

func (s *decisionForm) loadDraft(draft capture.Draft) {
	d := draft.Decision
	var options []string
	for _, option := range d.Rejected {
		options = append(options, strings.TrimSuffix(option.Name+": "+option.Reason, ": "))
	}
	for field, value := range map[*widget.Field]string{
		s.title: d.Title, s.background: d.Background, s.options: strings.Join(options, "\n"),
		s.conclusion: d.Conclusion, s.impact: d.Impact,
	} {
		field.SetValue(value)
	}
}

func splitList(text string) []string {
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
