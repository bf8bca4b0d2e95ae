// Package syntax highlights source code. Tokenising is slow and belongs in the background; rendering the tokens is fast.
package syntax

import (
	"path"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/charmbracelet/lipgloss"

	"github.com/lore/lore/ui/internal/style"
)

const (
	// maxLineBytes is the length at which a line is truncated, which bounds the cost of a minified file.
	maxLineBytes = 1000
	// contextLines bounds the lines that are tokenised before and after a range, to find the comment or string that it is in.
	contextLines = 200
)

// A Line is the tokens of one line. Their text has no control characters.
type Line []chroma.Token

// NewPlainLine returns text as a Line without highlighting.
func NewPlainLine(text string) Line {
	if len(text) > maxLineBytes {
		text = strings.ToValidUTF8(text[:maxLineBytes], "") + "…"
	}
	return Line{{Type: chroma.Text, Value: style.Sanitize(text)}}
}

// Tokenize returns one Line for each of lines[start:end], in the language of the file name.
func Tokenize(name string, lines []string, start, end int) []Line {
	first := findRestartLine(lines, start)
	var result []Line
	var text strings.Builder
	for _, line := range lines[first:min(end+contextLines, len(lines))] {
		plain := NewPlainLine(line)
		result = append(result, plain)
		text.WriteString(plain[0].Value + "\n")
	}
	if lexer := lexers.Match(path.Base(name)); lexer != nil {
		tokens, _ := chroma.Tokenise(chroma.Coalesce(lexer), nil, text.String()) // on failure the lines stay plain
		for i, line := range chroma.SplitTokensIntoLines(tokens) {
			if i < len(result) {
				result[i] = line
			}
		}
	}
	return result[start-first : end-first]
}

// findRestartLine returns an index at or before start at which the lexer is probably in its initial state: the start of the file, or an
// unindented line after an empty one.
func findRestartLine(lines []string, start int) int {
	first := max(start-contextLines, 0)
	for i := first; first > 0 && i < start; i++ {
		if lines[i-1] == "" && lines[i] != "" && lines[i] == strings.TrimLeft(lines[i], " \t") {
			return i
		}
	}
	return first
}

// Render returns the text of l in the colours of styles.
func (l Line) Render(styles *style.Styles) string {
	var out strings.Builder
	for _, token := range l {
		text := strings.TrimSuffix(token.Value, "\n")
		if tokenStyle := selectStyle(styles, token.Type); tokenStyle != nil && text != "" {
			text = tokenStyle.Render(text)
		}
		out.WriteString(text)
	}
	return out.String()
}

// selectStyle returns nil for a token in the default colour.
func selectStyle(styles *style.Styles, t chroma.TokenType) *lipgloss.Style {
	switch {
	case t.InCategory(chroma.Comment):
		return &styles.Muted
	case t.InCategory(chroma.Keyword), t == chroma.NameTag:
		return &styles.Accent
	case t.InSubCategory(chroma.LiteralString), t == chroma.GenericInserted:
		return &styles.Good
	case t.InSubCategory(chroma.LiteralNumber):
		return &styles.Warning
	case t == chroma.NameFunction, t == chroma.NameClass, t == chroma.NameBuiltin:
		return &styles.Code
	case t == chroma.GenericHeading, t == chroma.GenericSubheading:
		return &styles.Heading
	case t == chroma.GenericDeleted:
		return &styles.Bad
	}
	return nil
}
