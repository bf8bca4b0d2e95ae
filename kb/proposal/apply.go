package proposal

import (
	"context"
	"fmt"
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/ageing"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/savefile"
)

// Applied is the result of [Apply].
type Applied struct{ AcceptedCount, DismissedCount int }

// Apply records the accepted proposals as annotations, in one undoable write, and hides the dismissed ones permanently in this
// checkout. It ignores proposals without a Choice.
func Apply(base *kb.Base, proposals ...Proposal) *kb.Write[Applied] {
	accepted, dismissed := filterByChoice(proposals, Accept), filterByChoice(proposals, Dismiss)
	// Duplicates are merged first, so that a replacement or resolution of any of them applies to the entry that remains.
	isRepeat := func(p Proposal) bool { return p.Relation == Repeats }
	repeats := slices.DeleteFunc(slices.Clone(accepted), func(p Proposal) bool { return !isRepeat(p) })
	accepted = slices.Concat(repeats, slices.DeleteFunc(accepted, isRepeat))
	return kb.NewWrite(base, kb.NeedsMemory, func(ctx context.Context, tx *kb.Tx) (Applied, error) {
		for _, p := range accepted {
			if err := p.stageAcceptance(ctx, tx); err != nil {
				return Applied{}, fmt.Errorf("cannot record that %s %s %s: %w", p.Later.Item.ID, p.Relation, p.Earlier.Item.ID, err)
			}
		}
		tx.SetSummary("accept " + plaintext.FormatCount(len(accepted), "proposal", "proposals"))
		tx.AfterCommit(func(context.Context) error {
			return updateLockedState(base, func(s *state) {
				for _, p := range slices.Concat(accepted, dismissed) {
					delete(s.Choices, p.Key())
				}
				for _, p := range dismissed {
					s.Dismissed[p.Key()] = true
				}
			})
		})
		return Applied{len(accepted), len(dismissed)}, nil
	})
}

// DescribeEffect returns a sentence that describes what accepting p writes.
func (p Proposal) DescribeEffect() string {
	switch earlier := p.Earlier.Item; {
	case earlier.Layer == record.State:
		return "The step is removed from the save file."
	case p.Relation == Repeats && earlier.Layer == p.Later.Item.Layer:
		return "The later one is merged into the earlier, which is marked as seen again."
	case p.Relation == Repeats:
		return "The two are linked, as by a promotion."
	case earlier.Layer == record.Static:
		return "The line is marked as corrected, and the quarter offers to rewrite it."
	case p.Relation == Resolves:
		return "The earlier one is closed, with a link to the later."
	}
	return "The earlier one is marked as superseded by the later."
}

// stageAcceptance stages the annotation for p, unless the files have made it unnecessary.
func (p Proposal) stageAcceptance(ctx context.Context, tx *kb.Tx) (err error) {
	if p.Earlier.Item.Layer == record.State {
		return savefile.StageRemoval(tx, p.Earlier.Item.Title, savefile.Next, p.Earlier.Text)
	}
	if p.Earlier.Item, err = loadKeptItem(ctx, tx, p.Earlier.Item); err != nil {
		return err
	}
	if p.Later.Item, err = loadKeptItem(ctx, tx, p.Later.Item); err != nil || p.Earlier.Item.ID == p.Later.Item.ID || !p.isOpen() {
		return err
	}
	if p.Later.Item, err = tx.EnsureLinkTarget(ctx, p.Later.Item); err != nil {
		return err
	}
	earlier, later := p.Earlier.Item, p.Later.Item
	annotation := record.Annotation{Verb: record.Closed, Link: record.NewLink(earlier.Path, later), Text: p.Later.Text}
	switch {
	case p.Relation == Repeats:
		return stageRepeat(ctx, tx, earlier, later)
	case earlier.Layer == record.Static:
		annotation.Verb, annotation.Text = record.Corrected, ageing.FormatLineCorrection(p.Earlier.Text, p.Later.Text)
	case p.Relation == Replaces:
		return tx.Supersede(ctx, earlier, later)
	}
	_, err = tx.Annotate(ctx, earlier, annotation)
	return err
}

// stageRepeat merges two items of one layer. Across layers it marks the item of the larger layer as promoted to the other.
func stageRepeat(ctx context.Context, tx *kb.Tx, earlier, later record.Item) error {
	source, target := later, earlier
	if earlier.Layer == record.Log && later.Layer == record.Decision {
		source, target = earlier, later
	}
	target, err := tx.EnsureLinkTarget(ctx, target)
	if err != nil {
		return err
	}
	if source.Layer == target.Layer {
		return tx.MergeItems(ctx, source, target)
	}
	_, err = tx.Annotate(ctx, source, record.Annotation{Verb: record.Promoted, Link: record.NewLink(source.Path, target)})
	return err
}

// loadKeptItem reloads item or, if it was merged, the item that it was merged into.
func loadKeptItem(ctx context.Context, tx *kb.Tx, item record.Item) (record.Item, error) {
	item, err := tx.ReloadItem(ctx, item)
	for seen := map[string]bool{}; err == nil && !seen[item.ID]; {
		seen[item.ID] = true
		if i := slices.IndexFunc(item.Annotations, func(a record.Annotation) bool { return a.Verb == record.Merged }); i >= 0 {
			item, err = tx.GetItem(ctx, item.Annotations[i].Link.ID)
		}
	}
	return item, err
}
