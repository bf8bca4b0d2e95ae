package inbox

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A Write is an item that an assistant created, an annotation that it added, or another edit that it made to a file.
type Write struct {
	Key  string      `json:"key"`
	By   string      `json:"by"`
	Date string      `json:"date"`
	Verb record.Verb `json:"verb"` // the annotation's verb, or Edited; "" for a whole item
	Text string      `json:"text"` // the annotation's text, or an excerpt of the edited lines
	Item record.Item `json:"item"`

	AddedLines   []string `json:"added_lines,omitempty"`   // for Edited
	RemovedLines []string `json:"removed_lines,omitempty"` // for Edited
}

// Edited is the Verb of a write that changed a file's lines directly. It never occurs in a file.
const Edited record.Verb = "Edited"

const maxExcerptBytes = 300

// listWrites returns the unreviewed writes, newest first.
func listWrites(ctx context.Context, snapshot *kb.Snapshot) ([]Write, error) {
	unreviewed := snapshot.LoadUnreviewed()
	writes, err := listSignedWrites(ctx, snapshot, unreviewed)
	if err != nil {
		return nil, err
	}
	writes = append(writes, listEdits(ctx, snapshot, unreviewed)...)
	slices.SortStableFunc(writes, func(a, b Write) int { return strings.Compare(b.Date, a.Date) })
	return writes, nil
}

// listSignedWrites returns the unreviewed items and annotations.
func listSignedWrites(ctx context.Context, snapshot *kb.Snapshot, unreviewed kb.Unreviewed) ([]Write, error) {
	writes := []Write{}
	itemIDs, err := listCandidateIDs(ctx, snapshot, unreviewed)
	if err != nil || len(itemIDs) == 0 {
		return writes, err
	}
	refs, err := snapshot.Catalog.ListNewest(ctx, catalog.Selection{IDs: itemIDs}, 0)
	if err != nil {
		return nil, err
	}
	items, err := snapshot.Catalog.LoadItems(ctx, refs)
	for _, item := range items {
		for _, signed := range slices.Backward(unreviewed.ListWrites(item)) {
			write := Write{Key: signed.Key, By: signed.By, Date: signed.Date, Item: item}
			if annotation := signed.Annotation; annotation != nil {
				if isBacklink(ctx, snapshot, item, *annotation) {
					continue
				}
				write.Verb, write.Text = annotation.Verb, cmp.Or(annotation.Text, annotation.Link.Title)
			}
			writes = append(writes, write)
		}
	}
	return writes, err
}

// listCandidateIDs returns the ids of the items that may have an unreviewed write.
func listCandidateIDs(ctx context.Context, snapshot *kb.Snapshot, unreviewed kb.Unreviewed) ([]string, error) {
	var itemIDs []string
	year, month, _ := snapshot.Now().Date()
	for age := range time.Month(kb.InboxMonthCount) {
		idsByKey, err := snapshot.Catalog.Signed(ctx, time.Date(year, month-age, 1, 0, 0, 0, 0, time.UTC).Format(daylog.MonthLayout))
		if err != nil {
			return nil, err
		}
		for key, id := range idsByKey {
			if !unreviewed.IsReviewed(key) {
				itemIDs = append(itemIDs, id)
			}
		}
	}
	for _, attribution := range unreviewed.Attributions {
		if len(attribution.Hunks) == 0 {
			itemIDs = append(itemIDs, attribution.ItemID)
		}
	}
	slices.Sort(itemIDs)
	return slices.Compact(itemIDs), nil
}

// isBacklink reports whether annotation was written together with the item that it links to, which is listed for both.
func isBacklink(ctx context.Context, snapshot *kb.Snapshot, item record.Item, annotation record.Annotation) bool {
	if annotation.Link.ID == "" {
		return false
	}
	linked, err := snapshot.Catalog.Get(ctx, annotation.Link.ID)
	return err == nil && linked.By == annotation.By && linked.Date == annotation.Date && slices.Contains(linked.Supersedes, item.ID)
}

// listEdits returns the unreviewed edits that the files still contain, newest first.
func listEdits(ctx context.Context, snapshot *kb.Snapshot, unreviewed kb.Unreviewed) []Write {
	var writes []Write
	linesByPath := map[string][]string{}
	for _, edit := range slices.Backward(unreviewed.Attributions) {
		if len(edit.Hunks) == 0 {
			continue
		}
		if _, isCached := linesByPath[edit.Path]; !isCached {
			data, err := snapshot.Dir.ReadFile(edit.Path)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				continue // the catalog reports an unreadable file
			}
			linesByPath[edit.Path] = markdown.Parse(data).Lines
		}
		if !edit.IsApplied(linesByPath[edit.Path]) {
			continue
		}
		write := Write{Key: edit.Key, By: edit.By, Date: edit.Date, Verb: Edited, Item: findEditedItem(ctx, snapshot, edit)}
		write.AddedLines, write.RemovedLines = edit.ListLines()
		write.Text = strings.Join(write.AddedLines, " ")
		if len(write.RemovedLines) > 0 {
			write.Text += " (removed: " + strings.Join(write.RemovedLines, " ") + ")"
		}
		write.Text = language.TruncateAtBoundary(markdown.CollapseWhitespace(write.Text), maxExcerptBytes)
		writes = append(writes, write)
	}
	return writes
}

// findEditedItem returns the item that edit changed, or a placeholder with its id and path if it no longer exists.
func findEditedItem(ctx context.Context, snapshot *kb.Snapshot, edit kb.Attribution) record.Item {
	if item, err := snapshot.Catalog.Get(ctx, edit.ItemID); err == nil {
		return item
	}
	return record.Item{ID: edit.ItemID, Layer: edit.Layer, Path: edit.Path, Title: edit.Path}
}
