package document

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
)

// A paragraphParser splits the lines between two headings into paragraphs.
type paragraphParser struct {
	lines  []string
	blocks []markdown.Block
	// hasIndentedCode is true for Markdown, the only format in which indentation alone makes a code block.
	hasIndentedCode bool
}

// parseRange returns the paragraphs of lines[start:end].
func (p paragraphParser) parseRange(start, end int) []Paragraph {
	var paragraphs []Paragraph
	inContainer := false // of an extension such as "!!! note", whose indented content is prose
	for start < end {
		if p.blocks[start] != markdown.Code && p.isBoundary(start) {
			start++
			continue
		}
		next := p.findParagraphEnd(start, end)
		line := p.lines[start]
		isIndented := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
		if !isIndented {
			inContainer = strings.IndexAny(line, "!?=:<") == 0
		}
		isCode := p.blocks[start] == markdown.Code || p.hasIndentedCode && isIndented && !inContainer
		if isCode || slices.ContainsFunc(p.lines[start:next], hasText) {
			paragraphs = append(paragraphs, Paragraph{Line: start + 1, EndLine: next, IsCode: isCode})
		}
		start = next
	}
	return paragraphs
}

// isBoundary reports whether the line at index cannot be part of a paragraph of prose.
func (p paragraphParser) isBoundary(index int) bool {
	line := strings.TrimSpace(p.lines[index])
	isComment := strings.HasPrefix(line, "<!--") && strings.Index(line, "-->") == len(line)-len("-->")
	return p.blocks[index] != markdown.Prose || line == "" || isComment || markdown.IsRule(line) || isLinkDefinition(line)
}

// findParagraphEnd returns the index after the paragraph that starts at start, at most limit.
func (p paragraphParser) findParagraphEnd(start, limit int) int {
	end := start + 1
	if p.blocks[start] == markdown.Code {
		for end < limit && p.blocks[end] == markdown.Code {
			end++
		}
		return end
	}
	isListItem := markdown.ParseListMarker(p.lines[start]) != ""
	indent := len(plaintext.GetIndent(p.lines[start]))
	for i := end; i < limit; i++ {
		line := p.lines[i]
		isChild := isListItem && len(plaintext.GetIndent(line)) > indent
		switch {
		case isListItem && markdown.IsBlank(line):
			continue
		case isChild && p.blocks[i] == markdown.Code:
		case p.isBoundary(i), !isChild && (i > end || markdown.ParseListMarker(line) != ""):
			return end
		}
		end = i + 1
	}
	return end
}

// isLinkDefinition recognises "[label]: destination", and not a footnote.
func isLinkDefinition(line string) bool {
	if !strings.HasPrefix(line, "[") || strings.HasPrefix(line, "[^") {
		return false
	}
	_, rest, _ := strings.Cut(line, "]")
	destination, found := strings.CutPrefix(rest, ":")
	_, title, _ := strings.Cut(strings.TrimSpace(destination), " ")
	return found && (title == "" || strings.ContainsAny(title[:1], `"'(`))
}

// hasText reports whether line has a letter outside HTML tags, images and links within the page.
// Badges, logos and tables of contents have none.
func hasText(line string) bool {
	line = markdown.TrimListMarker(line)
	if entry, isLink := strings.CutPrefix(line, "["); isLink && strings.Contains(entry, "](#") && strings.HasSuffix(entry, ")") {
		line = entry[strings.IndexByte(entry, ')'):]
	}
	closer := rune(0) // ends the tag, the image label or the destination that is being skipped
	previous := ' '
	for _, r := range line {
		switch {
		case closer != 0:
			if r == closer {
				closer = 0
			}
		case r == '<':
			closer = '>'
		case r == '[' && (previous == '!' || previous == ']'):
			closer = ']'
		case r == '(' && previous == ']':
			closer = ')'
		case unicode.IsLetter(r):
			return true
		}
		previous = r
	}
	return false
}
