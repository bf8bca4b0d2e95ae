package amend

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A Repair lists the changes to make to an item. Empty fields change nothing.
type Repair struct {
	Text string // a dated correction, as Correct adds

	// Topic, Kind and Keywords apply to log entries. An empty, non-nil Keywords removes all keywords.
	Topic    string
	Kind     record.Kind
	Keywords []string

	ReplacedBy string        // the id of an existing item that supersedes this one
	SameAs     string        // the id of an existing item that this one duplicates, and that stays active
	Status     record.Status // for decision records: accepted, rejected or deprecated
}

// Correct adds text to item id as a dated correction. The original text is preserved.
func Correct(base *kb.Base, id, text string) *kb.Write[Result] {
	return ApplyRepair(base, id, Repair{Text: text})
}

// ApplyRepair changes the metadata or relations of item id in one write. In the log it adds dated annotations, which search, the
// indexes and briefings apply.
func ApplyRepair(base *kb.Base, id string, repair Repair) *kb.Write[Result] {
	return newItemWrite(base, id, func(ctx context.Context, tx *kb.Tx) (Result, error) {
		return stageRepair(ctx, tx, id, repair)
	})
}

// stageRepair stages the repair r of item id. It skips changes that are already applied, so the command is idempotent.
func stageRepair(ctx context.Context, tx *kb.Tx, id string, r Repair) (Result, error) {
	if markdown.IsBlank(r.Text+r.Topic+string(r.Kind)+r.ReplacedBy+r.SameAs+string(r.Status)) && r.Keywords == nil {
		return Result{}, errors.New("the correction is empty; say what is true instead")
	}
	if r.ReplacedBy != "" && r.SameAs != "" {
		return Result{}, errors.New("an item is either replaced by another or the same as another; give one of the two")
	}
	item, err := tx.GetItem(ctx, id)
	if err != nil {
		return Result{}, err
	}
	tx.SetSummary(fmt.Sprintf("correct %q", item.Title))
	for _, step := range []func(context.Context, *kb.Tx, record.Item) error{r.stageNewAnnotations, r.setStatus, r.stageRelation} {
		if err := step(ctx, tx, item); err != nil {
			return Result{}, err
		}
		if item, err = tx.ReloadItem(ctx, item); err != nil {
			return Result{}, err
		}
	}
	if len(tx.Edits()) == 0 {
		return Result{Outcome: Unchanged, Item: item}, nil
	}
	return Result{Outcome: Written, Item: item}, nil
}

func (r Repair) stageNewAnnotations(ctx context.Context, tx *kb.Tx, item record.Item) error {
	var annotations []record.Annotation
	change := func(verb record.Verb, from, to string) {
		if from != to {
			annotations = append(annotations, record.Annotation{Verb: verb, Text: to})
		}
	}
	if topic := markdown.CollapseWhitespace(r.Topic); topic != "" {
		change(record.Retitled, item.Title, topic)
	}
	if r.Kind != "" {
		kind, err := record.ParseKind(string(r.Kind))
		if err != nil {
			return err
		}
		change(record.Refiled, string(item.Kind), string(kind))
	}
	if r.Keywords != nil {
		change(record.Retagged, daylog.JoinKeywords(item.Keywords), daylog.JoinKeywords(r.Keywords))
	}
	if len(annotations) > 0 && item.Layer != record.Log {
		return fmt.Errorf("%s is in the %s layer, and only a log entry has its topic, kind or keywords changed this way; edit %s instead",
			item.ID, item.Layer, item.Path)
	}
	if correction := (record.Annotation{Verb: record.Corrected, Text: r.Text}); !markdown.IsBlank(r.Text) && !hasAnnotation(item, correction) {
		annotations = append(annotations, correction)
	}
	for _, a := range annotations {
		if _, err := tx.Annotate(ctx, item, a); err != nil {
			return err
		}
	}
	return nil
}

func (r Repair) setStatus(ctx context.Context, tx *kb.Tx, item record.Item) error {
	status := record.Status(strings.ToLower(strings.TrimSpace(string(r.Status))))
	switch {
	case status == "":
		return nil
	case item.Layer != record.Decision:
		return fmt.Errorf("%s is in the %s layer, and only a decision record has its status set; close an entry, or change its kind",
			item.ID, item.Layer)
	case len(item.SupersededBy) > 0:
		return fmt.Errorf("%s is replaced by %s; record a new decision that replaces that one", item.ID, item.SupersededBy[0])
	}
	if err := writeStatus(tx, item, status); err != nil || status != record.StatusAccepted || item.Status == status {
		return err
	}
	// Accepting a proposal supersedes the records that it references.
	for _, id := range item.Supersedes {
		if old, err := tx.GetItem(ctx, id); err == nil && old.Layer == record.Decision {
			if err := tx.Supersede(ctx, old, item); err != nil {
				return err
			}
		}
	}
	return nil
}

func writeStatus(tx *kb.Tx, item record.Item, status record.Status) error {
	var statusErr error
	err := tx.EditFile(item.Path, func(f *markdown.File) { statusErr = decision.SetStatus(f, item, status, tx.Today()) })
	return errors.Join(err, statusErr)
}

func (r Repair) stageRelation(ctx context.Context, tx *kb.Tx, item record.Item) error {
	if r.ReplacedBy+r.SameAs == "" {
		return nil
	}
	other, err := tx.GetItem(ctx, r.ReplacedBy+r.SameAs)
	switch {
	case err != nil:
		return err
	case slices.Contains(item.SupersededBy, other.ID):
		return nil
	case other.ID == item.ID:
		return fmt.Errorf("%s is named twice; give the id of the other item", item.ID)
	case len(item.SupersededBy) > 0:
		return fmt.Errorf("%s is replaced by %s already; say what replaces that one", item.ID, item.SupersededBy[0])
	case other.Layer != record.Log && other.Layer != record.Decision:
		return fmt.Errorf("%s is in the %s layer; name an entry or a decision record", other.ID, other.Layer)
	case !other.IsActive() || !record.CanSupersede(other):
		return fmt.Errorf("%s is %s, and cannot hold instead; name an item that is in force", other.ID, other.Status)
	}
	if other, err = tx.EnsureLinkTarget(ctx, other); err != nil {
		return err
	}
	if r.SameAs != "" && item.Layer == record.Log {
		return tx.MergeItems(ctx, item, other)
	}
	return tx.Supersede(ctx, item, other) // decision record templates have no duplicate status
}
