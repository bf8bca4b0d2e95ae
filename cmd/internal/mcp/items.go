package mcp

import (
	"fmt"
	"strings"

	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/record"
)

// formatHeadline formats item's id, date, title and status on one line.
func formatHeadline(item record.Item) string {
	line := strings.Join(strings.Fields(fmt.Sprintf("%s %s %s", item.ID, item.Date, item.Title)), " ")
	if status := browse.FormatStatus(item); status != "" {
		line += " [" + status + "]"
	}
	return line
}

// formatItem formats item's headline, location and Markdown, or a commit's author, message and files.
func formatItem(item record.Item) string {
	if item.Hash != "" {
		text := fmt.Sprintf("%s\ncommit by %s\n\n%s", formatHeadline(item), item.Author, item.Text)
		if len(item.Files) > 0 {
			text += "\n\nFiles:\n" + strings.Join(item.Files, "\n")
		}
		return text
	}
	return fmt.Sprintf("%s\n%s\n\n%s", formatHeadline(item), item.FormatLocation(), browse.FormatText(item))
}

func convertToStrings[Name ~string](values []Name) []string {
	var all []string
	for _, value := range values {
		all = append(all, string(value))
	}
	return all
}
