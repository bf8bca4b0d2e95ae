package kb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// AddEntry stages a log entry at the current time, with its index lines, and
// returns the parsed entry. It supersedes the given items, which then link to it.
func (tx *Tx) AddEntry(ctx context.Context, entry record.Entry, superseded ...record.Item) (record.Item, error) {
	spec := daylog.Spec{Entry: entry, Date: tx.Today(), Time: tx.now.Format("15:04"), Commit: tx.Head()}
	for _, old := range superseded {
		spec.Supersedes = append(spec.Supersedes, record.NewLink(daylog.GetFilePath(spec.Date), old))
	}
	items, err := tx.appendEntries([]daylog.Spec{spec})
	if err != nil {
		return record.Item{}, err
	}
	item, err := tx.finalizeNewItem(ctx, items[0], superseded)
	if err != nil {
		return record.Item{}, err
	}
	tx.SetSummary(fmt.Sprintf("log %q", item.Title))
	return item, tx.indexEntries(item)
}

// A DatedEntry is a log entry that has its own date and time, such as an imported one.
type DatedEntry struct {
	record.Entry
	When time.Time
}

// AddDatedEntries stages entries, which must be sorted by date, and returns their items in the same order.
// It edits each day file and each index once.
func (tx *Tx) AddDatedEntries(_ context.Context, entries []DatedEntry) ([]record.Item, error) {
	var items []record.Item
	var daySpecs []daylog.Spec
	monthStart := 0
	for i, entry := range entries {
		date, nextDate := entry.When.Format(time.DateOnly), ""
		if i+1 < len(entries) {
			nextDate = entries[i+1].When.Format(time.DateOnly)
		}
		if daySpecs = append(daySpecs, daylog.Spec{Entry: entry.Entry, Date: date, Time: entry.When.Format("15:04")}); nextDate == date {
			continue
		}
		dayItems, err := tx.appendEntries(daySpecs)
		if err != nil {
			return nil, err
		}
		if items, daySpecs = append(items, dayItems...), nil; strings.HasPrefix(nextDate, daylog.GetMonth(date)) {
			continue
		}
		if err := tx.indexEntries(items[monthStart:]...); err != nil {
			return nil, err
		}
		monthStart = len(items)
	}
	return items, nil
}

// appendEntries validates specs, which share one date, appends them to their day file and returns the parsed entries.
func (tx *Tx) appendEntries(specs []daylog.Spec) ([]record.Item, error) {
	for _, spec := range specs {
		if markdown.IsBlank(spec.Topic) {
			return nil, errors.New("an entry needs a topic; give some text")
		}
		texts := slices.Concat([]LabeledText{{"the topic", spec.Topic}}, listFieldTexts(spec.Fields),
			[]LabeledText{{"the keywords", strings.Join(spec.Keywords, "\n")}, {"the files", strings.Join(spec.Files, "\n")}})
		if err := tx.ValidateText(texts...); err != nil {
			return nil, err
		}
	}
	name := tx.Catalog.ResolveCase(daylog.GetFilePath(specs[0].Date))
	err := tx.EditFile(name, func(f *markdown.File) {
		for i := range specs {
			specs[i].By = tx.author
			specs[i].ID = tx.newID(fmt.Sprint(specs[i]), strconv.Itoa(len(f.Lines)+i))
		}
		daylog.Append(f, specs...)
	})
	if err != nil {
		return nil, err
	}
	items, err := tx.ListItems(name)
	if err != nil {
		return nil, err
	}
	start := len(items) - len(specs)
	if start < 0 || items[start].ID != specs[0].ID {
		return nil, store.NewChangedError(name)
	}
	return items[start:], nil
}

// finalizeNewItem reloads the new item added, and marks the items that it supersedes.
func (tx *Tx) finalizeNewItem(ctx context.Context, added record.Item, superseded []record.Item) (record.Item, error) {
	added, err := tx.ReloadItem(ctx, added)
	if err != nil || len(superseded) == 0 {
		return added, err
	}
	for _, old := range superseded {
		tx.supersededPaths[old.Path] = old.Layer == record.Decision
		if err := tx.Supersede(ctx, old, added); err != nil {
			return record.Item{}, err
		}
	}
	return tx.ReloadItem(ctx, added)
}

// indexEntries stages the index lines of items, which share one month and are sorted by date.
func (tx *Tx) indexEntries(items ...record.Item) error {
	month, lines := daylog.GetMonth(items[0].Date), make([]daylog.IndexLine, len(items))
	for i, item := range items {
		lines[i] = daylog.NewIndexLine(item)
	}
	err := tx.EditFile(tx.Catalog.ResolveCase(daylog.GetFilePath(month)), func(f *markdown.File) {
		daylog.AddIndexLines(f, month, lines...)
	})
	if err != nil {
		return err
	}
	return tx.EditFile(tx.Catalog.ResolveCase(record.IndexFile), func(f *markdown.File) { daylog.AddMonth(f, month) })
}

// updateIndexLine updates an entry's index line if its topic or keywords differ between before and after.
func (tx *Tx) updateIndexLine(before, after record.Item) error {
	if before.Layer != record.Log || before.Date == "" || before.Title == after.Title && slices.Equal(before.Keywords, after.Keywords) {
		return nil
	}
	for _, name := range []string{daylog.GetFilePath(daylog.GetMonth(before.Date)), record.IndexFile} {
		name = tx.Catalog.ResolveCase(name)
		f, err := tx.ReadFile(name)
		if err != nil {
			return err
		}
		if daylog.UpdateIndexLine(f, before, after) {
			return tx.Write(name, f.Bytes())
		}
	}
	return tx.indexEntries(after)
}
