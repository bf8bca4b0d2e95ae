package reader

import (
	"math"
	"strings"

	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/style"
)

// addPlainText adds the body of an item that is not Markdown, and the code that it describes.
func (s *PageBuilder) addPlainText(item record.Item) {
	styles, body := s.Env.Styles, item.Fields.Prose
	if text := strings.TrimSpace(item.Text); body == "" && text != item.Title {
		body = text
	}
	start := len(s.lines)
	s.lines = append(s.lines, RenderPlainText(styles, body, s.Width)...)
	if item.Path != "" {
		s.sourceMap = append(s.sourceMap, sourceMapping{start, item.FirstLine()}, sourceMapping{len(s.lines), math.MaxInt})
	}
	s.AddBlankLine()
	for _, line := range layout.SplitLines(style.Sanitize(item.Code)) {
		s.lines = append(s.lines, styles.Code.Render(layout.Truncate(line, s.Width)))
	}
}

// minHardWrappedWidth is the minimum length of a line that is assumed to be hard-wrapped.
const minHardWrappedWidth = 55

// RenderPlainText renders text that is not Markdown, such as a commit message. Paragraphs are rewrapped to width, * and _ are literal,
// and only `code` is styled.
func RenderPlainText(styles *style.Styles, text string, width int) []string {
	var paragraphs []string
	continuesParagraph := false
	for _, line := range layout.SplitLines(style.Sanitize(text)) {
		prefix, words := cutListPrefix(line)
		if continuesParagraph && words != "" && strings.TrimSpace(prefix) == "" && len(prefix) < len("    ") {
			paragraphs[len(paragraphs)-1] += " " + words
		} else {
			paragraphs = append(paragraphs, line)
		}
		continuesParagraph = len(line) >= minHardWrappedWidth && !strings.HasPrefix(line, "    ")
	}
	var lines []string
	for _, paragraph := range paragraphs {
		prefix, words := cutListPrefix(paragraph)
		prefix = layout.Truncate(prefix, width/2)
		lines = append(lines, layout.IndentHanging(prefix, layout.Wrap(styleInlineCode(styles, words), max(width-layout.Width(prefix), 1)))...)
	}
	return lines
}

// cutListPrefix splits line into its indentation with any list marker, and the remaining text.
func cutListPrefix(line string) (prefix, words string) {
	words = strings.TrimLeft(line, " ")
	marker, rest, _ := strings.Cut(words, " ")
	markerSuffix := strings.TrimLeft(marker, "0123456789")
	if marker == "-" || marker == "*" || markerSuffix != marker && (markerSuffix == "." || markerSuffix == ")") {
		words = rest
	}
	return line[:len(line)-len(words)], words
}

func styleInlineCode(styles *style.Styles, text string) string {
	parts := strings.Split(text, "`")
	if len(parts)%2 == 0 || strings.Contains(text, "``") {
		return text
	}
	for i := 1; i < len(parts); i += 2 {
		parts[i] = styles.Code.Render(parts[i])
	}
	return strings.Join(parts, "")
}
