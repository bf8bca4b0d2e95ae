package browse

import (
	"strings"

	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// FormatText returns an item's Markdown without the comments and anchors that hold ids.
func FormatText(item record.Item) string { return markdown.StripIDs(item.Text) }

// FormatStatus returns the scope, kind and status of item, or "" for a plain note of the project.
func FormatStatus(item record.Item) string {
	var parts []string
	if item.Scope.IsPersonal() {
		parts = append(parts, item.Scope.String())
	}
	if item.Kind != "" && item.Kind != record.KindNote {
		parts = append(parts, string(item.Kind))
	}
	switch {
	case item.Traits.ReadOnly && len(item.SupersededBy) > 0:
		parts = append(parts, record.Reverted+" by "+item.SupersededBy[0])
	case len(item.SupersededBy) > 0:
		parts = append(parts, "superseded by "+strings.Join(item.SupersededBy, ", "))
	case item.Status != "":
		parts = append(parts, string(item.Status))
	}
	return strings.Join(parts, ", ")
}
