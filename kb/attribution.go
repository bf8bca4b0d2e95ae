package kb

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/linediff"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// An Attribution names the author of an assistant's write that a signature in the file does not put in the inbox.
// With Hunks it is an edit of one file, such as a status, a save-file value or a static line.
// Without, it is a backdated item or an annotation that cannot hold a signature, and Key is that of its [record.Signed].
type Attribution struct {
	Key    string          `json:"key"`
	By     string          `json:"by"`
	Date   string          `json:"date"`
	Path   string          `json:"path"`
	ItemID string          `json:"item"`
	Layer  record.Layer    `json:"layer,omitempty"`
	Hunks  []linediff.Hunk `json:"hunks,omitempty"`
	// IsRedaction marks an edit that cannot be reverted, because its removed lines are not stored.
	IsRedaction bool `json:"redaction,omitempty"`
}

// ListLines returns the content lines that the edit added and removed. A line that only moved is in neither.
func (a Attribution) ListLines() (added, removed []string) {
	for _, hunk := range a.Hunks {
		added, removed = append(added, hunk.Added...), append(removed, hunk.Removed...)
	}
	return linediff.FilterContent(subtractLines(added, removed)), linediff.FilterContent(subtractLines(removed, added))
}

// subtractLines returns the elements of lines that are not in excluded, compared in normalized form.
func subtractLines(lines, excluded []string) []string {
	set := buildLineSet(excluded)
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return set[linediff.NormalizeLine(line)] })
}

func buildLineSet(lines []string) map[string]bool {
	set := make(map[string]bool, len(lines))
	for _, line := range lines {
		set[linediff.NormalizeLine(line)] = true
	}
	return set
}

// IsApplied reports whether fileLines still contain a line that the edit added or, if it added none, lack one that it removed.
func (a Attribution) IsApplied(fileLines []string) bool {
	added, removed := a.ListLines()
	switch {
	case len(added) > 0:
		return len(subtractLines(added, fileLines)) < len(added)
	case len(removed) > 0:
		return len(subtractLines(removed, fileLines)) > 0
	}
	return len(fileLines) > 0 // the edit moved lines, for example to another section
}

// recordAttributions stores the attributions of the staged write. It runs under the lock and before the
// commit, so that no crash leaves a write unattributed: the attribution of a failed write matches no file.
func (tx *Tx) recordAttributions() error {
	isAttributed := tx.author != "" && tx.change.Undoes == ""
	if !isAttributed && tx.redactText == nil {
		return nil
	}
	attributions := tx.LoadUnreviewed().Attributions
	if isAttributed {
		attributions = append(pruneAttributions(attributions, tx.change.Edits), tx.attributeEdits()...)
	}
	if tx.redactText != nil {
		for _, attribution := range attributions {
			for i := range attribution.Hunks {
				redactHunk(&attribution.Hunks[i], tx.redactText)
			}
		}
	}
	if len(attributions) == 0 {
		return tx.Dir.RemoveLocal(store.AttributionsFile)
	}
	data, err := json.Marshal(attributions)
	if err != nil {
		return err
	}
	return store.WrapWriteError(tx.Dir.WriteLocal(store.AttributionsFile, data))
}

func redactHunk(hunk *linediff.Hunk, redactText func(string) string) {
	hunk.Previous = redactText(hunk.Previous)
	for _, lines := range []*[]string{&hunk.Added, &hunk.Removed} {
		if len(*lines) > 0 {
			*lines = strings.Split(redactText(strings.Join(*lines, "\n")), "\n")
		}
	}
}

// pruneAttributions drops the overwritten edits of the files in edits, except the latest, which an undo can apply again.
func pruneAttributions(attributions []Attribution, edits []store.Edit) []Attribution {
	linesByPath, overwrittenCounts := map[string][]string{}, map[string]int{}
	for _, edit := range edits {
		linesByPath[edit.Path] = markdown.Parse(edit.Before).Lines
	}
	for i, attribution := range slices.Backward(attributions) {
		if lines, isEdited := linesByPath[attribution.Path]; isEdited && len(attribution.Hunks) > 0 && !attribution.IsApplied(lines) {
			if overwrittenCounts[attribution.Path]++; overwrittenCounts[attribution.Path] > store.MaxHistoryLength {
				attributions = slices.Delete(attributions, i, i+1)
			}
		}
	}
	return attributions
}

// attributeEdits compares each staged file with its previous content, so it covers every operation.
func (tx *Tx) attributeEdits() []Attribution {
	var attributions []Attribution
	oldestDate := computeOldestInboxDate(tx.now)
	for _, edit := range tx.change.Edits {
		before, after := markdown.Parse(edit.Before), markdown.Parse(edit.After)
		oldItems, newItems := parseItems(edit.Path, before), parseItems(edit.Path, after)
		template := Attribution{By: tx.author, Date: tx.Today(), Path: edit.Path}
		oldKeys := map[string]bool{}
		for _, item := range oldItems {
			for _, write := range item.ListWrites() {
				oldKeys[write.Key] = true
			}
		}
		covered := make([]bool, len(after.Lines)) // by line index: the line belongs to a write that has its own key
		for _, item := range newItems {
			for _, write := range item.ListWrites() {
				if oldKeys[write.Key] || write.Annotation == nil && write.By == "" {
					continue
				}
				if write.Annotation != nil {
					covered[write.Annotation.Line-1] = true
				} else {
					markItemLines(covered, item)
				}
				if write.By == "" || write.Date < oldestDate {
					template.Key, template.ItemID = write.Key, item.ID
					attributions = append(attributions, template)
				}
			}
		}
		template.Hunks = slices.DeleteFunc(linediff.Compute(before.Lines, after.Lines), func(hunk linediff.Hunk) bool {
			return isCovered(hunk, covered, len(newItems) > 0 && newItems[0].Layer == record.Log)
		})
		if items := slices.Concat(newItems, oldItems); len(template.Hunks) > 0 && len(items) > 0 && !tx.supersededPaths[edit.Path] {
			template.Key = tx.newID(edit.Path, string(edit.Before), string(edit.After))
			item := findEditedItem(items, template.Hunks[0])
			template.ItemID, template.Layer = item.ID, item.Layer
			if template.IsRedaction = tx.change.Purges; template.IsRedaction {
				for i := range template.Hunks {
					template.Hunks[i].Removed = nil
				}
			}
			attributions = append(attributions, template)
		}
	}
	return attributions
}

func markItemLines(covered []bool, item record.Item) {
	start := item.Line - 1
	if item.Layer == record.Decision {
		start = 0 // including its front matter
	}
	for i := start; i < item.EndLine; i++ {
		covered[i] = true
	}
}

// isCovered reports whether hunk only adds covered lines and, in a day file, the title, ids and anchors that accompany them.
func isCovered(hunk linediff.Hunk, covered []bool, isDayFile bool) bool {
	for i, line := range hunk.Added {
		isMarkup := isDayFile && (markdown.IsFooter(line) || strings.HasPrefix(line, `<a id="`) || strings.HasPrefix(line, "# "))
		if !covered[hunk.Index+i] && !markdown.IsBlank(line) && !isMarkup {
			return false
		}
	}
	return len(markdown.TrimBlank(hunk.Removed)) == 0
}

// findEditedItem returns the first of items that ends at or after the first content line of hunk, or else the last.
func findEditedItem(items []record.Item, hunk linediff.Hunk) record.Item {
	line := hunk.Index
	if content := linediff.FilterContent(hunk.Added); len(content) > 0 {
		line += slices.Index(hunk.Added, content[0]) + 1
	}
	index := slices.IndexFunc(items, func(item record.Item) bool { return item.EndLine >= line })
	return items[cmp.Or(index+1, len(items))-1]
}
