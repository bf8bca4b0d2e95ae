package browse

import (
	"fmt"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

const (
	// The number of lines that an Excerpt includes around its item.
	codeLinesBefore, codeLinesAfter, documentMargin = 3, 60, 120
	// maxExcerptLineBytes fits a paragraph that is written as one line.
	maxExcerptLineBytes = 4 << 10
)

// An Excerpt is the part of a file around an item, with secrets redacted.
type Excerpt struct {
	FirstLine int      // 1-based
	Lines     []string // Markdown, unless the item is plain text
}

// LoadExcerpt returns the code around a comment, or the document around a passage.
func LoadExcerpt(base *kb.Base, item record.Item) (Excerpt, error) {
	text, err := ReadDocument(base, item.Path)
	if err != nil {
		return Excerpt{}, err
	}
	lines := markdown.Lines(text)
	if item.EndLine > len(lines) {
		return Excerpt{}, fmt.Errorf("%s no longer has line %d", item.Path, item.EndLine)
	}
	lines = base.RedactLineRange(lines, 0, len(lines))
	start, end := max(item.Line-1-codeLinesBefore, 0), item.EndLine+codeLinesAfter
	if !item.Traits.PlainText {
		lines = decision.AsMarkdown(item.Path, lines)
		start, end = max(item.Line-1-documentMargin, 0), item.EndLine+documentMargin
		// The excerpt must not start inside a block, because the rest would be parsed differently.
		blocks := markdown.Scan(lines).Blocks
		for start > 0 && start < item.Line-1 && (blocks[start] != markdown.Prose || !markdown.IsBlank(lines[start])) {
			start++
		}
	}
	lines = lines[start:min(end, len(lines))]
	for i, line := range lines {
		lines[i] = truncateLine(line, maxExcerptLineBytes)
	}
	return Excerpt{FirstLine: start + 1, Lines: lines}, nil
}
