package amend

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

const gitHistoryWarning = "Git history, other branches and other clones still hold the value, and a merge can bring it back. Revoke it."

// Redact replaces the secrets of item id in every base that the project reads, and purges the cache, drafts and undo data.
// secretValue, which may be empty, is a secret that the scanner does not detect. A redaction cannot be undone.
func Redact(base *kb.Base, id, secretValue string) *kb.Write[Result] {
	return newItemWrite(base, id, func(ctx context.Context, tx *kb.Tx) (Result, error) {
		return stageRedaction(ctx, tx, id, secretValue)
	})
}

// stageRedaction stages the edits of [Redact] in tx.
func stageRedaction(ctx context.Context, tx *kb.Tx, id, explicitValue string) (Result, error) {
	item, err := tx.GetItem(ctx, id)
	if err != nil {
		return Result{}, err
	}
	r, err := newRedaction(tx, item, explicitValue)
	if err != nil {
		return Result{}, err
	}
	notes, err := r.stageEdits(ctx, tx)
	if err != nil {
		return Result{}, err
	}
	for _, other := range tx.ListOtherBases() {
		preview := newValueRedaction(other, r.values)
		otherNotes, _ := preview.Preview(ctx) // Apply reports the error, which must not block the redaction of this base
		for _, edit := range preview.Edits() {
			notes = append(notes, fmt.Sprintf("It is also redacted in %s.", other.ResolvePath(edit.Path)))
		}
		notes = append(notes, otherNotes...)
		tx.AfterUnlock(func(ctx context.Context) error {
			if _, err := newValueRedaction(other, r.values).Apply(ctx); err != nil {
				return fmt.Errorf("%s is redacted, but the base of scope %s may still contain the value: %w", id, other.Scope(), err)
			}
			return nil
		})
	}
	r.enablePurge(tx)
	item, err = reloadItemByLine(ctx, tx, r.item)
	return Result{Outcome: Written, Item: item, Notes: append([]string{gitHistoryWarning}, notes...)}, err
}

// newValueRedaction returns a Write that redacts the distinctive ones of values in base. Its result is the notes for the user.
func newValueRedaction(base *kb.Base, values []secretValue) *kb.Write[[]string] {
	return kb.NewWrite(base, kb.NeedsMemory, func(ctx context.Context, tx *kb.Tx) ([]string, error) {
		r := &redaction{values: filterDistinctive(values)}
		notes, err := r.stageEdits(ctx, tx)
		if len(tx.Edits()) > 0 {
			r.enablePurge(tx)
		}
		return notes, err
	})
}

// stageEdits redacts the files of tx, and returns a note for each file name that contains a value.
func (r *redaction) stageEdits(ctx context.Context, tx *kb.Tx) (notes []string, err error) {
	if err := r.findAffectedItems(ctx, tx); err != nil {
		return nil, err
	}
	for _, file := range tx.Catalog.Files() {
		if err := r.redactFile(tx, file); err != nil {
			return nil, err
		}
		if redacted := r.redactPath(file.Path); redacted != file.Path {
			notes = append(notes, fmt.Sprintf("The name of %s holds it too: rename that file.", redacted))
		}
	}
	return notes, nil
}

func (r *redaction) enablePurge(tx *kb.Tx) {
	values := r.listValues()
	tx.EnablePurge(func(text string) string { return redactValues(tx.RedactSecrets(text), values) })
}

// reloadItemByLine reloads item by line number, because its derived id may have changed with its title.
func reloadItemByLine(ctx context.Context, tx *kb.Tx, item record.Item) (record.Item, error) {
	items, err := tx.ListItems(item.Path)
	if err != nil {
		return record.Item{}, err
	}
	if index := slices.IndexFunc(items, func(it record.Item) bool { return it.Line == item.Line }); index >= 0 {
		item = items[index]
	}
	return tx.ReloadItem(ctx, item)
}

type redaction struct {
	item          record.Item
	values        []secretValue
	affectedItems []affectedItem
}

// A affectedItem is an item that contains a secret, with the values to redact in its own lines and in lines that reference it.
type affectedItem struct {
	item   record.Item
	values []secretValue
}

func newRedaction(tx *kb.Tx, item record.Item, explicitValue string) (*redaction, error) {
	r := &redaction{item: item}
	for _, found := range tx.FindSecrets(item.Text) {
		r.values = append(r.values, parseSecretValues(markdown.StripIDs(item.Text[found.Start:found.End]))...)
	}
	if markdown.IsBlank(explicitValue) {
		if len(r.values) == 0 {
			return nil, fmt.Errorf(`the scan finds no secret in %s; name the value on standard input with "lore redact %[1]s -"`, item.ID)
		}
		return r, nil
	}
	explicitValues := parseSecretValues(explicitValue)
	if redactValues(item.Text, explicitValues) == item.Text {
		return nil, fmt.Errorf(`%s does not hold that value as a whole word; "lore show %[1]s" prints its text`, item.ID)
	}
	r.values = append(r.values, explicitValues...)
	return r, nil
}

// findAffectedItems collects the target item and every item that contains a distinctive value, with the fragments of the values in
// their topics and keywords.
func (r *redaction) findAffectedItems(ctx context.Context, tx *kb.Tx) error {
	globalValues := filterDistinctive(r.values)
	for _, file := range tx.Catalog.Files() {
		if isAffected, err := containsAnyValue(tx, file, r.values); err != nil {
			return err
		} else if !isAffected {
			continue
		}
		items, err := tx.ListItems(file.Path)
		if err != nil {
			return err
		}
		for _, item := range items {
			values := globalValues
			if item.ID == r.item.ID {
				values = r.values
			}
			if redactValues(item.Text, values) == item.Text {
				continue
			}
			h := affectedItem{item: item, values: slices.Concat(values, findFragments(item, values))}
			if redactValues(item.Title, h.values) != item.Title { // a derived id would change with the title
				if _, err := tx.PersistID(ctx, item); err != nil {
					return err
				}
			}
			r.affectedItems = append(r.affectedItems, h)
		}
	}
	for i := range r.affectedItems {
		h := &r.affectedItems[i]
		reloaded, err := tx.ReloadItem(ctx, h.item)
		if err != nil {
			return err
		}
		if h.item = reloaded; reloaded.ID == r.item.ID {
			r.item = reloaded
		}
	}
	return nil
}

// containsAnyValue reports whether file contains any of values. It reads from disk, so that unaffected files stay out of the draft.
func containsAnyValue(tx *kb.Tx, file catalog.File, values []secretValue) (bool, error) {
	data, err := tx.Dir.ReadFile(file.Path)
	if err != nil {
		return false, fmt.Errorf("nothing was written: %w; make the file readable, so that it can be redacted too", err)
	}
	text := markdown.Parse(data).Text()
	return redactValues(text, values) != text, nil
}

// listValues returns the secret values followed by their fragments.
func (r *redaction) listValues() []secretValue {
	all := slices.Clone(r.values)
	for _, h := range r.affectedItems {
		for _, v := range h.values {
			if !slices.ContainsFunc(all, func(known secretValue) bool { return known.text == v.text }) {
				all = append(all, v)
			}
		}
	}
	return all
}

func (r *redaction) redactPath(name string) string {
	for _, h := range r.affectedItems {
		if h.item.Path == name && h.item.Layer == record.Decision {
			return path.Join(path.Dir(name), redactValues(path.Base(name), h.values))
		}
	}
	return redactValues(name, filterDistinctive(r.values))
}

func (r *redaction) redactFile(tx *kb.Tx, file catalog.File) error {
	all := r.listValues()
	if isAffected, err := containsAnyValue(tx, file, all); err != nil || !isAffected {
		return err
	}
	tx.SkipSecretScan(file.Path)
	return tx.EditFile(file.Path, func(f *markdown.File) {
		related := make([][]secretValue, len(f.Lines))
		for _, h := range r.affectedItems {
			for _, i := range h.findRelatedLines(file, f) {
				related[i] = append(related[i], h.values...)
			}
		}
		globalValues := filterDistinctive(all)
		for i, line := range f.Lines {
			if redacted := redactValues(redactValues(line, related[i]), globalValues); redacted != line {
				f.SetLine(i, redacted)
			}
		}
	})
}

// findRelatedLines returns the indexes of the lines in f that belong to the item or reference it: its index line, links and annotations.
func (h affectedItem) findRelatedLines(file catalog.File, f *markdown.File) []int {
	var related []int
	for i, line := range f.Lines {
		isInItem := h.item.Layer != record.Log && h.item.Layer != record.Static || h.item.Line <= i+1 && i < h.item.EndLine
		if file.Path == h.item.Path && isInItem || strings.Contains(line, h.item.ID) {
			related = append(related, i)
		}
	}
	if file.Role == catalog.IndexFile {
		keys := []string{daylog.NewIndexLine(h.item).Key(), daylog.GetOriginalKey(h.item)}
		for _, line := range daylog.ParseIndex(f) {
			if slices.Contains(keys, line.Key()) {
				for i := line.Index; i < line.End; i++ {
					related = append(related, i)
				}
			}
		}
	}
	return related
}
