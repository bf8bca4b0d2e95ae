package kb

import (
	"slices"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// listAdditions returns the entries and annotations that edits add to day files. They are stored with the undo data.
func listAdditions(edits []store.Edit) []store.Addition {
	var added []store.Addition
	for _, edit := range edits {
		if catalog.ClassifyFile(edit.Path, nil) == catalog.DayFile {
			added = append(added, listDayFileAdditions(edit.Path, markdown.Parse(edit.Before), markdown.Parse(edit.After))...)
		}
	}
	return added
}

func listDayFileAdditions(name string, before, after *markdown.File) []store.Addition {
	existingIDs, existingItems := map[string]bool{}, map[string]record.Item{}
	for _, item := range daylog.Parse(name, before).Items {
		existingIDs[item.ID] = true
	}
	var added []store.Addition
	for _, item := range daylog.Parse(name, after).Items {
		if existingIDs[item.ID] {
			existingItems[item.ID] = item
		} else {
			added = append(added, store.Addition{Path: name, ID: item.ID, Date: item.Date, Title: item.Title, Text: item.Text})
		}
	}
	existingAnnotations := daylog.ParseAnnotations(before)
	for _, annotation := range daylog.ParseAnnotations(after) {
		if index := slices.IndexFunc(existingAnnotations, annotation.IsDuplicateOf); index >= 0 {
			existingAnnotations = slices.Delete(existingAnnotations, index, index+1)
		} else if item, ok := existingItems[annotation.Target]; ok {
			added = append(added, store.Addition{
				Path: name, ID: item.ID, Date: item.Date, Title: item.Title, Text: after.Lines[annotation.Line-1], Annotation: true,
			})
		}
	}
	return added
}
