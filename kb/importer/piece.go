package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A piece is the part of a source that becomes one entry, record or section.
type piece struct {
	id           string
	source       *source
	category     sourceCategory // the source's, unless the piece is in a decision list
	title        string
	headingPath  []string // the ancestor headings, and its own if the title omits part of it
	line         int      // of its heading, from 0; -1 without one
	blocks       []block
	fingerprints []string // of its new blocks

	date, timeOfDay string // clock may be ""
	hasOwnDate      bool   // the date is the piece's own, not the file's
	isFrontMatter   bool   // it contains only front matter
	isPreamble      bool   // it introduces other pieces, or is the whole file

	number     string      // the decision's number in its log
	parsed     record.Item // the decision as parsed from its log
	isTemplate bool        // it is the unfilled template for decisions

	routing
}

func (p piece) isNew() bool { return len(p.fingerprints) > 0 }

func (p piece) isDecision() bool {
	return p.category == categoryRecord || p.category == categoryDecisionLog && !p.isPreamble
}

// startLine returns the zero-based index of the piece's first line in the source.
func (p piece) startLine() int {
	if p.line < 0 && len(p.blocks) > 0 {
		return max(p.blocks[0].line, 0)
	}
	return max(p.line, 0)
}

func (p piece) lines() []string {
	var lines []string
	for _, b := range p.blocks {
		lines = append(lines, b.lines...)
	}
	for n := len(lines); n > 0 && emptyLine().MatchString(lines[n-1]); n-- {
		if n > 1 && !markdown.IsBlank(lines[n-1]) && !markdown.IsBlank(lines[n-2]) {
			break // a setext underline
		}
		lines = lines[:n-1]
	}
	return markdown.TrimBlank(lines)
}

func (p piece) isEmpty() bool {
	return !slices.ContainsFunc(p.blocks, func(b block) bool { return !b.isEmpty() })
}

// sourceLines yields the indexes of the piece's lines in its source.
func (p piece) sourceLines(yield func(int) bool) {
	for _, b := range append([]block{{line: p.line, end: p.line + 1}}, p.blocks...) {
		for line := max(b.line, 0); line < b.end; line++ {
			if !yield(line) {
				return
			}
		}
	}
}

const headingSeparator = " › "

func (p piece) origin() string {
	return markdown.CollapseWhitespace(flattenLinks(strings.Join(append([]string{p.source.origin}, p.headingPath...), headingSeparator)))
}

var conflictMarker = lazy.Regexp(`^(?:<{7}|>{7}|\|{7})(?:\s|$)`)

// text returns the piece's Markdown, escaped for inclusion in another file.
func (p piece) text() string {
	lines := p.lines()
	for i, line := range lines {
		if conflictMarker().MatchString(line) { // must not read as a merge conflict in the base
			lines[i] = " " + markdown.EscapeLine(line)
		}
	}
	return strings.Join(lines, "\n")
}

// flattenLinks rewrites the relative links in line as plain text, because they would be broken in the base.
func flattenLinks(line string) string {
	var out strings.Builder
	rest, backtickCount := line, 0
	markdown.ReplaceLinks(line, func(linkText string, link record.Link) string {
		before, after, _ := strings.Cut(rest, linkText)
		rest, backtickCount = after, backtickCount+strings.Count(before, "`")
		if inCode := backtickCount%2 == 1; inCode || strings.Contains(link.Href, "://") || strings.HasPrefix(link.Href, "mailto:") {
			out.WriteString(before + linkText)
		} else {
			out.WriteString(strings.TrimSuffix(before, "!") + flattenLink(linkText))
		}
		return ""
	})
	return out.String() + rest
}

func flattenLink(link string) string {
	index := strings.LastIndex(link, "](")
	label, target := link[1:index], link[index+len("]("):len(link)-1]
	if strings.Trim(label, "`") == target {
		return label
	}
	return label + " (" + target + ")"
}

// maxPartBytes keeps an entry, with its title and origin, well under record.MaxEntryBytes.
const maxPartBytes = record.MaxEntryBytes / 2

// splitParts splits a piece that exceeds maxPartBytes between blocks, else between lines, else between characters.
func (p piece) splitParts() []piece {
	var parts []piece
	size := 0
	for _, whole := range p.blocks {
		for _, b := range whole.splitChunks() {
			length := len(b.text()) + 1
			if size += length; len(parts) == 0 || size > maxPartBytes {
				part := p
				part.blocks, size = nil, length
				parts = append(parts, part)
			}
			parts[len(parts)-1].blocks = append(parts[len(parts)-1].blocks, b)
		}
	}
	if len(parts) <= 1 {
		return []piece{p}
	}
	for i := range parts {
		parts[i].title = fmt.Sprintf("%s (%d of %d)", p.title, i+1, len(parts))
	}
	return parts
}

// splitChunks splits b into chunks that fit in a part. Each chunk repeats the fence or the table header.
func (b block) splitChunks() []block {
	if len(b.text()) <= maxPartBytes {
		return []block{b}
	}
	var opening, closing []string
	lines := markdown.TrimBlank(b.lines)
	if n := len(lines); n > 2 && len(lines[0]) < maxTitleBytes && startsFence(lines[0]) && isFence(lines[n-1]) {
		opening, lines, closing = lines[:1], lines[1:n-1], lines[n-1:]
	} else if row := (block{lines: lines}).findFirstRow(); row > 0 && len(strings.Join(lines[:row], "")) < maxPartBytes/4 {
		opening, lines, closing = lines[:row], lines[row:], []string{""}
	}
	var chunks []block
	var chunk []string
	size := 0
	flush := func() {
		chunks, chunk, size = append(chunks, block{lines: slices.Concat(opening, chunk, closing), line: b.line, end: b.end}), nil, 0
	}
	for _, line := range lines {
		for {
			head := truncateText(line, maxPartBytes/2)
			if size += len(head) + 1; size > maxPartBytes/2 && len(chunk) > 0 {
				flush()
				size = len(head) + 1
			}
			if chunk, line = append(chunk, head), line[len(head):]; line == "" {
				break
			}
		}
	}
	flush()
	return chunks
}

func isFence(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && len(line) < maxTitleBytes && strings.Trim(line, "`~") == ""
}

// truncateText shortens text to at most size bytes, at a space if there is one.
func truncateText(text string, size int) string {
	if len(text) <= size {
		return text
	}
	head := plaintext.TruncateBytes(text, size)
	return cmp.Or(head[:strings.LastIndex(head, " ")+1], head)
}
