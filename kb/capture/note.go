package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/classify"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// A Note is the input for a log entry. Text is sufficient; any other non-empty field overrides the value inferred from it.
type Note struct {
	Text  string       `json:"text,omitempty"`
	Scope record.Scope `json:"scope,omitzero"`

	Topic      string      `json:"topic,omitempty"`
	Background string      `json:"background,omitempty"`
	Conclusion string      `json:"conclusion,omitempty"`
	Evidence   string      `json:"evidence,omitempty"`
	NextSteps  string      `json:"next_steps,omitempty"`
	Kind       record.Kind `json:"kind,omitempty"`
	Keywords   []string    `json:"keywords,omitempty"`
	Files      []string    `json:"files,omitempty"` // relative to the project root, or absolute
	Until      string      `json:"until,omitempty"` // the end condition of a shim or blocker
	Guard      string      `json:"guard,omitempty"` // PATH[:TEST] of the test that enforces it

	// At most one of these options resolves a duplicate.
	New        bool     `json:"new,omitempty"`        // write it regardless of matches
	Merge      string   `json:"merge,omitempty"`      // add the new content to the item with this id
	Supersedes []string `json:"supersedes,omitempty"` // write it, replacing the items with these ids

	// These indicate that the note may be redundant. They affect only the advice.
	ShownByCode  bool `json:"shown_by_code,omitempty"`
	PinnedByTest bool `json:"pinned_by_test,omitempty"`
}

// A textInput is one user-supplied text, with its label for error messages.
type textInput struct {
	label string
	text  *string
}

func wrapTextInputs(label string, list []string) []textInput {
	inputs := make([]textInput, len(list))
	for i := range list {
		inputs[i] = textInput{label, &list[i]}
	}
	return inputs
}

// listTextInputs returns every text of n. It first clones the slices, so that writing through an input changes only n.
func (n *Note) listTextInputs() []textInput {
	n.Keywords, n.Files, n.Supersedes = slices.Clone(n.Keywords), slices.Clone(n.Files), slices.Clone(n.Supersedes)
	return slices.Concat([]textInput{
		{"the text", &n.Text}, {"the topic", &n.Topic}, {"the background", &n.Background}, {"the conclusion", &n.Conclusion},
		{"the evidence", &n.Evidence}, {"the next steps", &n.NextSteps}, {"the end condition", &n.Until}, {"the guard", &n.Guard},
		{"the kind", (*string)(&n.Kind)}, {"the id", &n.Merge},
	}, wrapTextInputs("the keywords", n.Keywords), wrapTextInputs("the files", n.Files), wrapTextInputs("the id", n.Supersedes))
}

// validateInputs trims inputs, and rejects oversized text or a secret before any of it can be echoed.
func validateInputs(base *kb.Base, inputs []textInput) error {
	texts := make([]kb.LabeledText, len(inputs))
	for i, s := range inputs {
		*s.text = strings.TrimSpace(strings.ToValidUTF8(*s.text, "\uFFFD"))
		texts[i] = kb.LabeledText{Label: s.label, Value: *s.text}
	}
	return base.ValidateText(texts...)
}

// validate normalises n, and rejects oversized text, secrets, conflicting options and an invalid kind.
func (n *Note) validate(base *kb.Base) (err error) {
	if err := validateInputs(base, n.listTextInputs()); err != nil {
		return err
	}
	if n.New && n.Merge != "" || len(n.Supersedes) > 0 && (n.New || n.Merge != "") {
		return errors.New("a note is either new, merged or superseding; choose one")
	}
	if n.Kind != "" {
		n.Kind, err = record.ParseKind(string(n.Kind))
	}
	return err
}

// inferEntry infers the fields, kind and topic that n leaves empty. The topic is "" if n has no text.
func (n *Note) inferEntry() record.Entry {
	parsed := classify.ParseNote(n.Text)
	e := record.Entry{Fields: overrideFields(parsed.Fields, *n), Kind: n.Kind, Keywords: n.Keywords}
	text := cmp.Or(parsed.Text, match.JoinFields(e.Fields), n.Topic)
	if text == "" {
		return e
	}
	if e.Kind == "" {
		if e.Kind = classify.InferKind(text); n.Until != "" && !e.Kind.StaysOpen() {
			e.Kind = record.KindShim
		}
	}
	if e.Kind == record.KindRejected {
		parsed = classify.ParseRejection(n.Text)
		e.Fields = overrideFields(parsed.Fields, *n)
	}
	e.Topic = cmp.Or(markdown.CollapseWhitespace(n.Topic), parsed.Topic)
	if n.Topic == "" && parsed.Text == "" {
		e.Topic = classify.ExtractTopic(text)
	}
	e.Fields.Until, e.Fields.Guard = n.Until, n.Guard
	if e.Kind.StaysOpen() && n.Until == "" {
		e.Fields.Until = classify.ExtractEndCondition(text)
	}
	return e
}

func (n *Note) buildClaim() match.Claim {
	entry := n.inferEntry()
	return match.NewNoteClaim(n.Topic, entry.Fields, entry.Kind == record.KindRejected)
}

// buildEntry infers the entry for n, including the files and keywords, which depend on the base.
func buildEntry(ctx context.Context, tx *kb.Tx, n Note, replaced []record.Item) (record.Entry, error) {
	e := n.inferEntry()
	if e.Topic == "" {
		return e, errors.New("there is nothing to log; say in a sentence what is worth remembering")
	}
	// The successor of a constraint or a decision inherits its kind; as a note it would leave the briefing within days.
	for _, item := range replaced {
		if n.Kind == "" && e.Kind == record.KindNote && (item.Kind == record.KindConstraint || item.Kind == record.KindDecision) {
			e.Kind = item.Kind
		}
	}
	var err error
	if e.Files, err = resolveFiles(tx, n.Files, match.JoinFields(e.Fields)); err == nil && len(e.Keywords) == 0 {
		e.Keywords, err = selectKeywords(ctx, tx, e.Topic, match.JoinFields(e.Fields))
	}
	if len(e.Files) == 0 {
		e.Files = listCitedFiles(tx, replaced)
	}
	return e, err
}

// listCitedFiles returns the existing files that items cite.
func listCitedFiles(tx *kb.Tx, items []record.Item) []string {
	var paths []string
	for _, item := range items {
		for _, name := range item.Files {
			if tx.Project.Dir.Exists(name) && !slices.Contains(paths, name) {
				paths = append(paths, name)
			}
		}
	}
	return paths
}

// overrideFields replaces the inferred fields with the explicit ones of n. Displaced text moves to the first of Conclusion,
// Background and Prose that n does not set.
func overrideFields(inferred record.Fields, n Note) record.Fields {
	f := record.Fields{
		Background: cmp.Or(n.Background, inferred.Background), Conclusion: cmp.Or(n.Conclusion, inferred.Conclusion),
		Evidence: cmp.Or(n.Evidence, inferred.Evidence), NextSteps: cmp.Or(n.NextSteps, inferred.NextSteps),
	}
	for _, text := range []string{inferred.Conclusion, inferred.Background, inferred.Evidence, inferred.NextSteps} {
		kept := n.Topic + "\n" + match.JoinFields(f)
		if strings.Contains(strings.ToLower(kept), strings.ToLower(strings.TrimRight(text, ".。"))) {
			continue
		}
		switch {
		case n.Conclusion == "":
			f.Conclusion = plaintext.JoinNonEmpty(" ", f.Conclusion, text)
		case n.Background == "":
			f.Background = plaintext.JoinNonEmpty(" ", f.Background, text)
		default:
			f.Prose = plaintext.JoinNonEmpty("\n", f.Prose, strings.Join(markdown.EscapeBlock(text), "\n"))
		}
	}
	return f
}

// resolveFiles returns explicitPaths relative to the project root. If there are none, it returns the paths in text that exist.
func resolveFiles(tx *kb.Tx, explicitPaths []string, text string) ([]string, error) {
	if len(explicitPaths) == 0 {
		explicitPaths = slices.DeleteFunc(classify.ExtractPaths(text), func(name string) bool {
			relativePath := tx.Project.Dir.MakeRelative(name)
			return relativePath == "." || !tx.Project.Dir.Exists(relativePath)
		})
	}
	var paths []string
	for _, name := range explicitPaths {
		relativePath := tx.Project.Dir.MakeRelative(name)
		if !filepath.IsLocal(relativePath) {
			return nil, fmt.Errorf("the file %q is outside the project; give a path within %s", name, tx.Project.Dir.Root())
		}
		if name != "" && !slices.Contains(paths, relativePath) {
			paths = append(paths, relativePath)
		}
	}
	return paths, nil
}

const (
	// keywordCount limits the length of an index line.
	keywordCount = 4
	// minRelativeWeight drops a keyword whose weight is below this fraction of the best weight.
	minRelativeWeight = 0.18
	// minBaseSize is the item count from which a word in more than half of the items is excluded as a keyword.
	minBaseSize = 20
)

// selectKeywords returns the candidates in topic and text with the highest IDF-weighted relevance.
func selectKeywords(ctx context.Context, tx *kb.Tx, topic, text string) ([]string, error) {
	if match.HasDistinctTitle(text, topic) {
		text = plaintext.JoinNonEmpty("\n", text, topic)
	}
	candidates := classify.ExtractKeywords(topic, text)
	terms := make([]string, len(candidates))
	for i, c := range candidates {
		if tokens := search.Tokens(c.Word); len(tokens) > 0 {
			terms[i] = tokens[0].Term
		}
	}
	total, counts, err := tx.Catalog.CountDocumentFrequencies(ctx, terms)
	if err != nil {
		return nil, err
	}
	for i := range candidates {
		// The square root damps the IDF; otherwise unusual wording would outrank the subject.
		candidates[i].Weight *= math.Sqrt(language.ComputeIDF(total+1, counts[i]+1))
		if total >= minBaseSize && counts[i] > total/2 {
			candidates[i].Weight = 0
		}
	}
	slices.SortStableFunc(candidates, func(a, b classify.Candidate) int { return cmp.Compare(b.Weight, a.Weight) })
	var chosen []string
	for _, c := range candidates {
		isCovered := slices.ContainsFunc(chosen, func(word string) bool { return classify.SubsumesKeyword(word, c.Word) })
		if len(chosen) == 0 || len(chosen) < keywordCount && !isCovered && c.Weight > minRelativeWeight*candidates[0].Weight {
			chosen = append(chosen, c.Word)
		}
	}
	return chosen, nil
}

// fillFromEntry returns n with the inferred values of e in its fields.
func (n Note) fillFromEntry(e record.Entry) Note {
	f := e.Fields
	n.Text, n.Topic, n.Kind, n.Keywords, n.Files = "", e.Topic, e.Kind, e.Keywords, e.Files
	n.Background, n.Conclusion, n.Evidence, n.NextSteps, n.Until = f.Background, f.Conclusion, f.Evidence, f.NextSteps, f.Until
	if f.Prose != "" {
		n.Conclusion += "\n" + markdown.UnescapeBlock(strings.Split(f.Prose, "\n"))
	}
	return n
}

// buildAdvice returns hints about a note that is redundant or incomplete. Advice never blocks a write.
func buildAdvice(n Note, e record.Entry) []string {
	var advice []string
	switch {
	case e.Kind.StaysOpen() || e.Kind == record.KindRejected: // no code or test shows these
	case n.PinnedByTest:
		advice = append(advice, "A test already pins this, so it needs no note; a comment in that test can give the reason.")
	case n.ShownByCode:
		advice = append(advice, "The code already shows this; note only what it cannot show: why, and what was ruled out.")
	case e.Fields.Background == "" && e.Fields.Evidence == "" && classify.IsChangeNarration(e.Fields.Conclusion):
		advice = append(advice, "This narrates a code change, as its commit does already; add why, or what was ruled out.")
	}
	if e.Kind.StaysOpen() && e.Fields.Until == "" {
		advice = append(advice, fmt.Sprintf("A %s stays open until it is closed; say until when, so that the next reader can tell.", e.Kind))
	}
	return advice
}
