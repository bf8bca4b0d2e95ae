package inbox

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/internal/linediff"
	"github.com/lore/lore/kb/markdown"
)

var errAlreadyRetracted = errors.New("that write has already been retracted")

// Retract cancels an assistant's write. An item or annotation keeps its text and is marked as retracted,
// which reactivates what it superseded or closed. Any other edit is reverted.
func Retract(base *kb.Base, write Write) *kb.Write[amend.Result] {
	retraction := kb.NewWrite(base, kb.NeedsMemory, func(ctx context.Context, tx *kb.Tx) (amend.Result, error) {
		if write.Verb == Edited {
			return revertEdit(ctx, tx, write)
		}
		item, err := tx.GetItem(ctx, write.Item.ID)
		if err != nil {
			return amend.Result{}, err
		}
		for _, signed := range item.ListWrites() {
			switch {
			case signed.Key != write.Key:
			case signed.Annotation == nil:
				return amend.RetractItem(ctx, tx, item)
			default:
				return amend.RetractAnnotation(ctx, tx, item, *signed.Annotation)
			}
		}
		return amend.Result{}, errAlreadyRetracted
	})
	if write.Item.Scope.IsPersonal() {
		return retraction.RouteByItem(write.Item.ID)
	}
	return retraction
}

// revertEdit stages the inverse of write's hunks, and preserves later edits to other lines.
func revertEdit(ctx context.Context, tx *kb.Tx, write Write) (amend.Result, error) {
	f, err := tx.ReadFile(write.Item.Path)
	if err != nil {
		return amend.Result{}, err
	}
	attributions := tx.LoadUnreviewed().Attributions
	index := slices.IndexFunc(attributions, func(a kb.Attribution) bool { return a.Key == write.Key })
	if index < 0 || !attributions[index].IsApplied(f.Lines) {
		return amend.Result{}, errAlreadyRetracted
	}
	edit := attributions[index]
	if edit.IsRedaction {
		return amend.Result{}, fmt.Errorf("a redaction cannot be retracted; restore %s from git", edit.Path)
	}
	if !linediff.Revert(f, edit.Hunks) {
		return amend.Result{}, fmt.Errorf("not retracted: those lines of %s have changed since; retract the later write first, or edit the file",
			edit.Path)
	}
	data := f.Bytes()
	if len(markdown.TrimBlank(f.Lines)) == 0 {
		data = nil // the edit created the file
	}
	tx.SetSummary("retract an edit of " + edit.Path)
	if err := tx.Write(edit.Path, data); err != nil {
		return amend.Result{}, err
	}
	result := amend.Result{Outcome: amend.Written, Item: write.Item}
	if item, err := tx.ReloadItem(ctx, write.Item); err == nil { // the item is gone if the edit created it
		result.Item = item
	}
	return result, nil
}
