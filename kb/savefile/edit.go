package savefile

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/markdown"
)

// An Action is the operation that an Edit applies to its field.
type Action string

// The actions.
const (
	Set    Action = "set"    // the values replace the field's
	Add    Action = "add"    // the values are appended
	Remove Action = "remove" // each value selects one to remove, in full or by a unique substring; no values clears the field
)

// An Edit changes one field.
type Edit struct {
	Action Action
	Field  Field
	Values []string
	// ExpectedValues, unless nil, holds the values that the field is expected to have, so that a form cannot overwrite a concurrent edit.
	ExpectedValues []string
}

// Update applies edits to the save file called name, which need not exist yet, and returns the resulting state.
func Update(base *kb.Base, name string, edits ...Edit) *kb.Write[State] {
	summary := "state"
	if len(edits) == 1 {
		summary = fmt.Sprintf("state %s %s", edits[0].Action, edits[0].Field)
	}
	return kb.NewWrite(base, kb.NeedsBase, func(ctx context.Context, tx *kb.Tx) (State, error) {
		resolvedName := ResolveName(ctx, tx.Git, name)
		tx.SetSummary(summary)
		return StageChange(tx, resolvedName, func(f *markdown.File) error {
			for _, edit := range edits {
				if err := edit.apply(tx, resolvedName, f); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// StageChange stages the result of applying change to the save file called name. It does not create an empty save file.
func StageChange(tx *kb.Tx, name string, change func(*markdown.File) error) (State, error) {
	if err := tx.ValidateText(kb.LabeledText{Label: "the name", Value: name}); err != nil {
		return State{}, err
	}
	f, err := tx.ReadFile(GetPath(name))
	if err != nil {
		return State{}, err
	}
	if err := checkConflict(GetPath(name), f.Lines); err != nil {
		return State{}, err
	}
	isNew := len(f.Lines) == 0
	if isNew {
		f.Append("# State: " + markdown.FormatInline(name))
	}
	if err := change(f); err != nil {
		return State{}, err
	}
	if isNew && len(f.Lines) == 1 {
		return Parse(name, markdown.Parse(nil)), nil
	}
	return Parse(name, f), tx.Write(GetPath(name), f.Bytes())
}

// StageRemoval stages the removal of value from field in the save file called name. It does nothing if no value equals it.
func StageRemoval(tx *kb.Tx, name string, field Field, value string) error {
	_, err := StageChange(tx, name, func(f *markdown.File) error {
		if found, err := findValue(listFieldValues(f, field), field, value); err == nil && markdown.CollapseWhitespace(found.text) == value {
			return removeValues(f, field, []string{value})
		}
		return nil
	})
	return err
}

func (e Edit) apply(tx *kb.Tx, name string, f *markdown.File) (err error) {
	if e.Field, err = ParseField(string(e.Field)); err != nil {
		return err
	}
	var old []string
	for _, v := range listFieldValues(f, e.Field) {
		old = append(old, v.text)
	}
	if e.ExpectedValues != nil && !slices.Equal(e.ExpectedValues, old) {
		return store.NewChangedError(GetPath(name))
	}
	switch e.Action {
	case Remove:
		return removeValues(f, e.Field, e.Values)
	case Set, Add:
	default:
		return fmt.Errorf("invalid action %.20q: expected set, add or remove", e.Action)
	}
	if err := e.validateValues(tx, old); err != nil {
		return err
	}
	if e.Action == Set {
		setValues(f, e.Field, e.Values)
	} else {
		Append(f, e.Field, e.Values...)
	}
	return nil
}

// validateValues validates the values that are not in old.
func (e Edit) validateValues(tx *kb.Tx, old []string) error {
	values := normalizeValues(e.Field, e.Values)
	switch {
	case e.Field == Checks:
		return fmt.Errorf(`a check is recorded by running it: "lore state run -- COMMAND"`)
	case len(values) == 0:
		return fmt.Errorf(`there is no text for %s; give some, or empty the field with "lore state remove %[1]s"`, e.Field)
	}
	values = slices.DeleteFunc(values, func(text string) bool { return slices.Contains(old, text) })
	if err := tx.ValidateText(kb.LabeledText{Label: "the text for " + string(e.Field), Value: strings.Join(values, "\n")}); err != nil {
		return err
	}
	if index := slices.IndexFunc(values, lacksReason); index >= 0 && e.Field == Rejected {
		return fmt.Errorf(`%q gives no reason, and without one it will be tried again; write "OPTION: REASON"`, values[index])
	}
	return nil
}

// An option without a reason has at most this many words, and this many bytes for scripts without spaces.
const maxOptionNameWords, maxOptionNameBytes = 3, 30

// lacksReason reports whether text is only the name of an option. Longer text is assumed to include a reason.
func lacksReason(text string) bool {
	text = strings.TrimRight(text, ":：. ")
	return len(strings.Fields(text)) <= maxOptionNameWords && len(text) <= maxOptionNameBytes && !strings.ContainsAny(text, ":,;(—：，；（")
}

func removeValues(f *markdown.File, field Field, parts []string) error {
	if len(parts) == 0 {
		setValues(f, field, nil)
	}
	for _, part := range parts {
		v, err := findValue(listFieldValues(f, field), field, part)
		if err != nil {
			return err
		}
		f.Cut(v.start, v.end)
	}
	// Remove the heading of an empty field, unless a comment or a subsection follows it.
	all := parseSections(f.Lines)
	for i, s := range slices.Backward(all) {
		hasSubsection := i+1 < len(all) && all[i+1].level > s.level
		if s.field == field && s.end == s.start+1 && !hasSubsection {
			f.Cut(s.start, s.end)
		}
	}
	return nil
}

// findValue returns the value that equals text, or else the only one that contains it.
func findValue(values []value, field Field, text string) (value, error) {
	normalize := func(s string) string { return strings.ToLower(markdown.CollapseWhitespace(s)) }
	text = normalize(text)
	var matches []value
	for _, v := range values {
		if normalize(v.text) == text {
			return v, nil
		}
		if text != "" && strings.Contains(normalize(v.text), text) {
			matches = append(matches, v)
		}
	}
	switch len(matches) {
	case 0:
		return value{}, fmt.Errorf(`nothing under %s has that text; "lore state" shows what is there`, field)
	case 1:
		return matches[0], nil
	}
	return value{}, fmt.Errorf("%d values under %s have that text; give more of the one to remove", len(matches), field)
}
