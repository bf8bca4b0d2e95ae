// Package amend corrects, repairs, closes and undoes items without rewriting the log. It also implements redaction, the only
// operation that rewrites it.
package amend

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// An Outcome is the effect of a write.
type Outcome string

// The outcomes.
const (
	Written   Outcome = "written"
	Unchanged Outcome = "unchanged"
	Undone    Outcome = "undone"
	Retracted Outcome = "retracted"
)

// A Result is an item after an amendment.
type Result struct {
	Outcome Outcome     `json:"outcome"` // written or unchanged
	Item    record.Item `json:"item"`
	Notes   []string    `json:"notes"` // warnings and hints for the user
}

// newItemWrite returns a Write that runs stage in the base that holds the item id.
func newItemWrite(base *kb.Base, id string, stage func(context.Context, *kb.Tx) (Result, error)) *kb.Write[Result] {
	return kb.NewWrite(base, kb.NeedsMemory, func(ctx context.Context, tx *kb.Tx) (Result, error) {
		result, err := stage(ctx, tx)
		result.Item = tx.QualifyItem(result.Item)
		return result, err
	}).RouteByItem(id)
}

// Close closes the entry id, with an optional text. If guard (PATH or PATH:TEST) is set, it records that this test covers the
// entry, and closes the entry only if it is a shim or a blocker.
func Close(base *kb.Base, id, text, guard string) *kb.Write[Result] {
	return newItemWrite(base, id, func(ctx context.Context, tx *kb.Tx) (Result, error) {
		return StageClose(ctx, tx, id, text, guard)
	})
}

// StageClose stages the edits of [Close] in tx.
func StageClose(ctx context.Context, tx *kb.Tx, id, text, guard string) (Result, error) {
	item, err := tx.GetItem(ctx, id)
	if err != nil {
		return Result{}, err
	}
	if item.Layer != record.Log && item.Layer != record.Decision {
		return Result{}, fmt.Errorf("%s is in the %s layer, and only entries and decisions are closed; edit %s instead",
			item.ID, item.Layer, item.Path)
	}
	var annotations []record.Annotation
	var notes []string
	if guard = markdown.CollapseWhitespace(guard); guard != "" {
		file, _ := language.SplitCitation(guard)
		if !filepath.IsLocal(file) {
			return Result{}, fmt.Errorf("the guard %q is outside the project; give PATH or PATH:TEST from the project root", file)
		}
		if !tx.Project.Dir.Exists(file) {
			notes = append(notes, fmt.Sprintf("%s does not exist, so the guard counts for nothing until it does.", file))
		}
		annotations = append(annotations, record.Annotation{Verb: record.Guarded, Text: guard})
	}
	switch shouldClose := guard == "" || item.Kind.StaysOpen(); {
	case shouldClose && item.Status != record.StatusClosed:
		annotations = append(annotations, record.Annotation{Verb: record.Closed, Text: text})
	case !markdown.IsBlank(text):
		annotations = append(annotations, record.Annotation{Verb: record.Added, Text: text})
	}
	tx.SetSummary(fmt.Sprintf("close %q", item.Title))
	result, err := stageNewAnnotations(ctx, tx, item, annotations...)
	result.Notes = notes
	return result, err
}

// stageNewAnnotations stages the annotations that item does not have yet, so that the command is idempotent.
func stageNewAnnotations(ctx context.Context, tx *kb.Tx, item record.Item, annotations ...record.Annotation) (Result, error) {
	result := Result{Outcome: Unchanged, Item: item}
	for _, a := range annotations {
		if hasAnnotation(result.Item, a) {
			continue
		}
		annotated, err := tx.Annotate(ctx, result.Item, a)
		if err != nil {
			return Result{}, err
		}
		result = Result{Outcome: Written, Item: annotated}
	}
	return result, nil
}

func hasAnnotation(item record.Item, a record.Annotation) bool {
	text := markdown.CollapseWhitespace(a.Text)
	for _, latest := range slices.Backward(item.Annotations) {
		if a.Verb == record.Added && markdown.CollapseWhitespace(latest.Text) == text {
			return true
		}
		if latest.Verb == a.Verb && a.Verb != record.Added {
			return markdown.CollapseWhitespace(latest.Text) == text
		}
	}
	return false
}
