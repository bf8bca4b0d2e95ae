package amend

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/record"
)

// RetractItem marks item as retracted. Its text is preserved, and the items that it superseded become active again.
func RetractItem(ctx context.Context, tx *kb.Tx, item record.Item) (Result, error) {
	tx.SetSummary(fmt.Sprintf("retract %q", item.Title))
	var notes []string
	for _, id := range item.Supersedes {
		old, err := tx.GetItem(ctx, id)
		if errors.Is(err, catalog.ErrNotFound) {
			continue
		}
		if err == nil {
			err = reactivateItem(ctx, tx, old, item.ID)
		}
		if err != nil {
			return Result{}, err
		}
		if slices.Equal(old.SupersededBy, []string{item.ID}) {
			notes = append(notes, fmt.Sprintf("%q holds again.", old.Title))
		}
	}
	item, err := tx.ReloadItem(ctx, item) // it may share a file with a superseded item
	if err != nil {
		return Result{}, err
	}
	result, err := stageNewAnnotations(ctx, tx, item, record.Annotation{Verb: record.Retracted})
	result.Notes = notes
	return result, err
}

// reactivateItem cancels the marker on old that says that successor supersedes it.
func reactivateItem(ctx context.Context, tx *kb.Tx, old record.Item, successor string) error {
	if index := slices.IndexFunc(old.Annotations, func(a record.Annotation) bool { return a.Link.ID == successor }); index >= 0 {
		_, err := tx.Annotate(ctx, old, record.NewWithdrawal(old, old.Annotations[index]))
		return err
	}
	if old.Layer != record.Decision || !slices.Equal(old.SupersededBy, []string{successor}) {
		return nil
	}
	return writeStatus(tx, old, record.StatusAccepted)
}

// RetractAnnotation stages the withdrawal of annotation a of item.
func RetractAnnotation(ctx context.Context, tx *kb.Tx, item record.Item, a record.Annotation) (Result, error) {
	tx.SetSummary(fmt.Sprintf("retract a line of %q", item.Title))
	item, err := tx.Annotate(ctx, item, record.NewWithdrawal(item, a))
	return Result{Outcome: Written, Item: item}, err
}
