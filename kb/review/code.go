package review

import (
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/classify"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// joinCode returns the distinct fenced code blocks in the conclusions of items.
func joinCode(items []record.Item) string {
	var all []string
	for _, item := range items {
		if code := classify.ExtractStatement(item).Code; code != "" && !slices.Contains(all, code) {
			all = append(all, code)
		}
	}
	return strings.Join(all, "\n")
}

// addCode inserts code under the line lineNumber of f, indented as part of its list item.
func addCode(f *markdown.File, lineNumber int, code string) {
	if code == "" {
		return
	}
	lines := markdown.Lines(code)
	indent := strings.Repeat(" ", len(markdown.ParseListMarker(f.Lines[lineNumber-1])))
	for i, line := range lines {
		if line != "" {
			lines[i] = indent + line
		}
	}
	f.Splice(lineNumber, lineNumber, lines...)
}

// skipIndentedCode returns the line index after any indented fenced blocks that start at end.
func skipIndentedCode(f *markdown.File, end int) int {
	if end == len(f.Lines) || !strings.HasPrefix(f.Lines[end], " ") {
		return end
	}
	for blocks := markdown.Scan(f.Lines).Blocks; end < len(blocks) && blocks[end] == markdown.Code; {
		end++
	}
	return end
}
