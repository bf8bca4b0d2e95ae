package markdown

import (
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
)

// HTMLComment matches a comment, of any number of lines.
var HTMLComment = lazy.Regexp(`(?s)<!--.*?-->`)

var commentOrCode = lazy.Regexp("`[^`]*`|\\s*<!--.*?-->")

// StripComments returns line without the HTML comments outside its code spans.
func StripComments(line string) string {
	if !strings.Contains(line, "<!--") {
		return line
	}
	return commentOrCode().ReplaceAllStringFunc(line, func(match string) string {
		if match[0] == '`' {
			return match
		}
		return ""
	})
}

// StripTemplatePrompts returns the lines of prose without HTML comments, which contain template prompts, and without the headings of empty
// sections.
func StripTemplatePrompts(prose string) []string {
	lines := append([]string{""}, NestBlocks(prose)...)
	outline := Scan(lines)
	var output []string
	for i, text := range lines {
		if outline.Blocks[i] == Prose {
			text = StripComments(text)
		}
		if outline.Blocks[i] == Comment {
			_, text, _ = strings.Cut(text, "-->")
		}
		if outline.Blocks[i] == Code || !IsBlank(text) || len(output) > 0 && output[len(output)-1] != "" {
			output = append(output, strings.TrimRight(text, " \t"))
		}
	}
	end, level := len(output), 0
	for _, h := range slices.Backward(Scan(output).Headings) {
		if h.Level >= level && FindContentEnd(output, h.Index+1, end) == h.Index+1 {
			output = slices.Delete(output, h.Index, end)
		} else {
			level = h.Level
		}
		end = h.Index
	}
	return TrimBlank(output)
}
