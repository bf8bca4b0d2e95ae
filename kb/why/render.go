package why

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
)

// Markdown renders the answer as text that reads well both rendered and raw. It is "" if nothing was found.
func (a Answer) Markdown() string {
	var text strings.Builder
	blocks := a.ListBlocks()
	for i, block := range blocks {
		if i > 0 && (block.Kind != ListItemBlock || blocks[i-1].Kind != ListItemBlock) {
			text.WriteString("\n")
		}
		text.WriteString(block.formatMarkdown() + "\n")
	}
	return text.String()
}

func (b Block) formatMarkdown() string {
	switch b.Kind {
	case HeadingBlock:
		return "## " + markdown.FormatInline(b.Text)
	case QuoteBlock, MarkdownQuoteBlock:
		return "> " + strings.ReplaceAll(strings.ReplaceAll(b.Text, "\n", "\n> "), "> \n", ">\n")
	case CodeBlock: // indented, so that no line of it can end it
		return "    " + strings.ReplaceAll(b.Text, "\n", "\n    ")
	case ListItemBlock:
		line, detail, _ := strings.Cut(b.Text, "\n")
		return plaintext.JoinNonEmpty("\n  ", "- "+markdown.EscapeLine(line), markdown.EscapeLine(detail))
	}
	return markdown.EscapeLine(b.Text)
}

// FormatPlainText returns the block's text without markup. Each paragraph or list item of a Markdown quote
// is one line, for a terminal to wrap; its code and tables stay as they are.
func (b Block) FormatPlainText() string {
	if b.Kind != MarkdownQuoteBlock {
		return b.Text
	}
	lines := markdown.Lines(b.Text)
	outline := markdown.Scan(lines)
	var plain []string
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		if index := slices.IndexFunc(outline.Headings, func(h markdown.Heading) bool { return h.Index == i }); index >= 0 {
			line, i = markdown.Plain(outline.Headings[index].Text), outline.Headings[index].Body()-1
		} else if outline.Blocks[i] == markdown.Prose && isProseLine(line) {
			first, marker := i, markdown.ParseListMarker(line)
			for continuesParagraph(lines, outline.Blocks, i+1) {
				i++
			}
			line = marker + markdown.Plain(strings.Join(lines[first:i+1], " ")[len(marker):])
		}
		plain = append(plain, line)
	}
	return strings.Join(plain, "\n")
}

// maxCandidateBytes keeps ten candidates under 8,000 characters, the lowest cap of an assistant on a tool's result.
const maxCandidateBytes = 520

// FormatCandidates lists the claims briefly and by number, for a model to judge.
func (a Answer) FormatCandidates() string {
	var text strings.Builder
	for i, c := range a.Claims {
		quote := plaintext.JoinNonEmpty(" ", c.Correction, cmp.Or(c.Quote, plaintext.JoinNonEmpty(" ", c.Conclusion, c.Reason, c.Background)))
		fmt.Fprintf(&text, "%d. %s (%s)\n", i+1, language.TruncateAtBoundary(c.Title, maxEventBytes/2),
			plaintext.JoinNonEmpty(", ", describeStatus(c.Item), c.ID, c.Date, c.FormatLocation()))
		if !repeatsTitle(quote, c.Title) {
			fmt.Fprintf(&text, "   > %s\n", language.TruncateAtBoundary(markdown.CollapseWhitespace(quote), maxCandidateBytes))
		}
	}
	return text.String()
}
