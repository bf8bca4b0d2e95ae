package why

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

const (
	// maxQuoteBytes is about half a small screen of text. A passage is extended to whole paragraphs up to that size.
	maxQuoteBytes = 1000
	// maxQuoteWords bounds a quote. A passage inside longer lines is quoted without the rest of them.
	maxQuoteWords = 200
)

// quotePassage returns the claim of item that quotes p. A log entry is short, so its fields are shown instead.
func quotePassage(item record.Item, p search.Passage) Claim {
	c := newClaim(item)
	switch {
	case item.Traits.ReadOnly:
		c.Quote, c.Section, c.Conclusion = p.Text, item.Section, cmp.Or(extractExcerpt(p.Text, maxClaimBytes), c.Conclusion)
		if item.Path != "" {
			c.QuoteLine = item.Line + p.FirstLine
		}
	case item.Layer != record.Log:
		c.quoteMarkdown(p)
	}
	return c
}

// quoteMarkdown quotes the lines of the file that p, which has no markup, was made from.
func (c *Claim) quoteMarkdown(p search.Passage) {
	lines := markdown.Lines(c.Text)
	outline := markdown.Scan(lines)
	first, title := p.FirstLine, c.Line-c.FirstLine()
	last := min(p.LastLine, len(lines)-1)
	for first <= last && isNonContentLine(lines, outline, last) {
		last--
	}
	for first <= last && isNonContentLine(lines, outline, first) {
		first++
	}
	if first > last {
		return
	}
	first, last = expandToParagraphs(lines, outline.Blocks, first, last)
	if c.Layer == record.Decision { // it argues one point, and the reason often follows the sentence that names the choice
		last = appendParagraphs(lines, outline, first, last)
	}
	c.Quote = markdown.StripIDs(extractStandaloneMarkdown(lines, outline.Blocks, first, last))
	if isOverQuoteLimit(len(c.Quote), len(strings.Fields(c.Quote))) {
		c.Quote = markdown.EscapeLine(markdown.CollapseWhitespace(p.Text)) // a part of one huge line
	}
	c.QuoteLine = c.FirstLine() + first
	for _, h := range outline.Headings {
		if h.Index < first && h.Index != title {
			c.Section = markdown.Plain(h.Text)
		}
	}
	c.Passage = extractExcerpt(c.Quote, maxClaimBytes)
	if c.Layer != record.Decision { // it has no conclusion of its own
		c.Conclusion, c.Passage = c.Passage, ""
	}
}

func isOverQuoteLimit(byteCount, wordCount int) bool {
	return byteCount > 2*maxQuoteBytes || wordCount > maxQuoteWords
}

// isNonContentLine reports whether line i is blank, or part of a heading, a comment or front matter.
func isNonContentLine(lines []string, outline markdown.Outline, i int) bool {
	isHeading := slices.ContainsFunc(outline.Headings, func(h markdown.Heading) bool { return h.Index <= i && i < h.Body() })
	text := outline.Blocks[i] == markdown.Prose || outline.Blocks[i] == markdown.Code
	return isHeading || !text || markdown.IsBlank(markdown.StripComments(lines[i]))
}

// expandToParagraphs extends the range from first to last to paragraph boundaries, where it stays within maxQuoteBytes.
func expandToParagraphs(lines []string, blocks []markdown.Block, first, last int) (int, int) {
	size := func(from, to int) int { return len(strings.Join(lines[from:to+1], "\n")) }
	start, end := first, last
	for continuesParagraph(lines, blocks, start) {
		start--
	}
	if size(start, last) <= maxQuoteBytes {
		first = start
	}
	for continuesParagraph(lines, blocks, end+1) {
		end++
	}
	if size(first, end) <= maxQuoteBytes {
		last = end
	}
	return first, last
}

// appendParagraphs returns the last line of the last whole paragraph that keeps the range from first within maxQuoteWords.
func appendParagraphs(lines []string, outline markdown.Outline, first, last int) int {
	size, wordCount := 0, 0
	for end := first; end < len(lines); end++ {
		if size, wordCount = size+len(lines[end])+1, wordCount+len(strings.Fields(lines[end])); isOverQuoteLimit(size, wordCount) {
			break
		}
		if end > last && outline.Blocks[end] == markdown.Prose && !isNonContentLine(lines, outline, end) &&
			!continuesParagraph(lines, outline.Blocks, end+1) && !strings.HasSuffix(lines[end], ":") {
			last = end
		}
	}
	return last
}

// continuesParagraph reports whether line i continues the paragraph or list item of the previous line.
func continuesParagraph(lines []string, blocks []markdown.Block, i int) bool {
	return i > 0 && i < len(lines) && blocks[i] == markdown.Prose && blocks[i-1] == markdown.Prose &&
		markdown.ParseListMarker(lines[i]) == "" && isProseLine(lines[i]) && isProseLine(lines[i-1])
}

func isProseLine(line string) bool {
	return strings.Trim(line, "=- \t") != "" && !strings.ContainsAny(line[:1], "#|")
}

// extractStandaloneMarkdown returns the lines from first to last as valid Markdown: part of a table gets its header, part of a
// code block its fences, and a nested list is dedented.
func extractStandaloneMarkdown(lines []string, blocks []markdown.Block, first, last int) string {
	quote := slices.Clone(lines[first : last+1])
	start, end := first, last
	switch {
	case blocks[first] == markdown.Code:
		for start > 0 && blocks[start-1] == markdown.Code {
			start--
		}
		quote = slices.Concat(lines[start:min(start+1, first)], quote)
	case strings.HasPrefix(lines[first], "|"):
		for start > 0 && strings.HasPrefix(lines[start-1], "|") {
			start--
		}
		quote = slices.Concat(lines[start:min(start+2, first)], quote)
	}
	for end+1 < len(lines) && blocks[last] == markdown.Code && blocks[end+1] == markdown.Code {
		end++
	}
	if end > last {
		quote = append(quote, lines[end])
	}
	indent := plaintext.GetIndent(quote[0])
	for i := range quote {
		quote[i] = strings.TrimPrefix(quote[i], indent)
	}
	return strings.Join(quote, "\n")
}
