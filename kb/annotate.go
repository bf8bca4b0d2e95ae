package kb

import (
	"context"
	"fmt"

	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// Annotate stages annotation a, dated today, at the end of target, and returns the updated item. The caller sets the verb and,
// optionally, the text and link (see record.LinkTo).
func (tx *Tx) Annotate(ctx context.Context, target record.Item, a record.Annotation) (record.Item, error) {
	if err := tx.ValidateText(LabeledText{"the text", a.Text}); err != nil {
		return record.Item{}, err
	}
	target, err := tx.PersistID(ctx, target)
	if err != nil {
		return record.Item{}, err
	}
	a.Date, a.Target, a.By = tx.Today(), target.ID, tx.author
	err = tx.EditFile(target.Path, func(f *markdown.File) {
		markdown.InsertAnnotation(f, target.EndLine, markdown.FormatAnnotation(a))
		// Links are bidirectional, so an entry that gets a link also needs an anchor.
		if a.Link.ID != "" && target.Layer == record.Log {
			daylog.AddAnchor(f, target)
		}
	})
	if err != nil {
		return record.Item{}, err
	}
	annotated, err := tx.ReloadItem(ctx, target)
	if err != nil {
		return record.Item{}, err
	}
	return annotated, tx.updateIndexLine(target, annotated)
}

// EnsureLinkTarget stages the id and anchor that a link to item needs, both in lore and on a hosting site.
func (tx *Tx) EnsureLinkTarget(ctx context.Context, item record.Item) (record.Item, error) {
	item, err := tx.PersistID(ctx, item)
	if err != nil || item.Layer != record.Log {
		return item, err
	}
	if err := tx.EditFile(item.Path, func(f *markdown.File) { daylog.AddAnchor(f, item) }); err != nil {
		return record.Item{}, err
	}
	return tx.ReloadItem(ctx, item)
}

// MergeItems only adds annotations: duplicate links to kept, and kept is marked as seen again.
func (tx *Tx) MergeItems(ctx context.Context, duplicate, kept record.Item) error {
	merged := record.Annotation{Verb: record.Merged, Link: record.NewLink(duplicate.Path, kept)}
	if _, err := tx.Annotate(ctx, duplicate, merged); err != nil {
		return err
	}
	_, err := tx.Annotate(ctx, kept, record.Annotation{Verb: record.SeenAgain, Link: record.NewLink(kept.Path, duplicate)})
	return err
}

// PersistID persists the derived id of the log entry item in its file, so that references to it stay valid.
func (tx *Tx) PersistID(ctx context.Context, item record.Item) (record.Item, error) {
	item, err := tx.ReloadItem(ctx, item)
	if err != nil || item.IDWritten || item.Layer != record.Log {
		return item, err
	}
	if err := tx.EditFile(item.Path, func(f *markdown.File) { daylog.PersistID(f, item) }); err != nil {
		return record.Item{}, err
	}
	return tx.ReloadItem(ctx, item)
}

// Supersede marks old as superseded. The successor's own reference to old is not its concern.
func (tx *Tx) Supersede(ctx context.Context, old, successor record.Item) error {
	old, err := tx.ReloadItem(ctx, old)
	if err != nil {
		return err
	}
	link := record.NewLink(old.Path, successor)
	switch old.Layer {
	case record.Decision:
		return tx.EditFile(old.Path, func(f *markdown.File) { decision.MarkSuperseded(f, old, successor, tx.Today()) })
	case record.Log:
		_, err = tx.Annotate(ctx, old, record.Annotation{Verb: record.Superseded, Link: link})
	case record.Static:
		// The rest of the section stays active.
		_, err = tx.Annotate(ctx, old, record.Annotation{Verb: record.Corrected, Link: link})
	default:
		err = fmt.Errorf("%s is in the %s layer, which nothing supersedes; edit %s instead", old.ID, old.Layer, old.Path)
	}
	return err
}
