package capture

import (
	"context"
	"fmt"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/record"
)

// Share moves the personal item id into the project: it adds a copy with a new id, and then closes the original.
func Share(base *kb.Base, id string) *kb.Write[Result] {
	return kb.NewWrite(base, kb.NeedsBase, func(ctx context.Context, tx *kb.Tx) (Result, error) {
		original, err := tx.Project.Catalog.Get(ctx, id)
		switch {
		case err != nil:
			return Result{}, err
		case !original.Scope.IsPersonal():
			return Result{}, fmt.Errorf("%s is in the project already", original.ID)
		case !original.IsActive():
			return Result{}, fmt.Errorf("%s is %s; only an active note can be shared", original.ID, original.Status)
		case kb.GetAuthor(ctx) != "":
			return Result{}, fmt.Errorf(`an assistant cannot share a personal note; ask the user to run "lore share %s"`, original.ID)
		}
		item, err := stageCopy(ctx, tx, original)
		if err != nil {
			return convertSecretError(tx, Result{}, err)
		}
		tx.SetSummary(fmt.Sprintf("share %q", item.Title))
		tx.AfterCommit(func(ctx context.Context) error {
			if _, err := amend.Close(base, original.ID, "Shared as "+item.ID+".", "").Apply(ctx); err != nil {
				return fmt.Errorf("%s is shared as %s, but is still open: %w", original.ID, item.ID, err)
			}
			return nil
		})
		return Result{Outcome: Written, DryRun: tx.DryRun, Item: &item}, nil
	}).AllowPersonalText(true)
}

// stageCopy stages a copy of original with its corrections and additions, and without links to other items.
func stageCopy(ctx context.Context, tx *kb.Tx, original record.Item) (item record.Item, err error) {
	fields := original.Fields
	fields.Origin = "" // it may name a private file
	if original.Layer == record.Decision {
		input := record.DecisionInput{Title: original.Title, Fields: fields, Options: original.Options, Keywords: original.Keywords}
		item, err = tx.AddDecision(ctx, input)
	} else {
		entry := record.Entry{Topic: original.Title, Fields: fields, Kind: original.Kind, Keywords: original.Keywords, Files: original.Files}
		item, err = tx.AddEntry(ctx, entry)
	}
	for _, a := range original.Annotations {
		if err == nil && a.Text != "" && !a.Verb.ChangesMetadata() {
			item, err = tx.Annotate(ctx, item, record.Annotation{Verb: a.Verb, Text: a.Text})
		}
	}
	return item, err
}
