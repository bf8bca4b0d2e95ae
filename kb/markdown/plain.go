package markdown

import (
	"html"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/record"
)

var (
	inlineParser = sync.OnceValue(goldmark.DefaultParser)
	// Other text in angle brackets, as in Vec<T>, is treated as content.
	layoutTag = lazy.Regexp(`(?i)^</?(?:a|b|i|u|em|strong|span|font|br|img|sup|sub|code|kbd|mark|small|badge)[\s/>]`)
	// The asterisks in src/*/x/* and the underscores in __init__ are not emphasis.
	literalPunctuation = lazy.Regexp("`[^`]*`|[^\\s`]*(?:/\\*+/|\\b__[a-z]+__\\b)[^\\s`]*")
)

// maxParseBytes limits the bytes per call of the Markdown parser, whose time is superlinear.
const maxParseBytes = 1000

// Plain returns the rendered text of line, without inline markup.
func Plain(line string) string {
	if !strings.ContainsAny(line, "*_`[<&\\") {
		return CollapseWhitespace(line)
	}
	line = CollapseWhitespace(StripComments(line))
	if strings.Contains(line, "/*") || strings.Contains(line, "__") {
		line = literalPunctuation().ReplaceAllStringFunc(line, func(word string) string {
			if word[0] == '`' {
				return word
			}
			return strings.NewReplacer("*", `\*`, "_", `\_`).Replace(word)
		})
	}
	var out strings.Builder
	for line != "" {
		end := min(len(line), maxParseBytes)
		if space := strings.LastIndexByte(line[:end], ' '); end < len(line) && space > 0 {
			end = space
		}
		source := []byte("# " + line[:end] + " #") // a heading's content cannot open a block
		writeText(&out, inlineParser().Parse(text.NewReader(source)), source)
		if line = line[end:]; strings.HasPrefix(line, " ") {
			out.WriteByte(' ')
		}
	}
	return CollapseWhitespace(out.String())
}

func writeText(out *strings.Builder, node ast.Node, source []byte) {
	switch n := node.(type) {
	case *ast.Text:
		if n.IsRaw() {
			out.Write(n.Value(source))
		} else {
			out.WriteString(html.UnescapeString(string(util.UnescapePunctuations(n.Value(source)))))
		}
	case *ast.AutoLink:
		out.Write(n.Label(source))
	case *ast.RawHTML:
		if tag := n.Segments.Value(source); !layoutTag().Match(tag) {
			out.Write(tag)
		}
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		writeText(out, child, source)
	}
}

// RenderPlainText renders the paragraphs and lists of markdown as one line of plain text, with a bullet before later list items. It
// stops after the first statement that exceeds minBytes.
func RenderPlainText(markdown string, minBytes int) string {
	var joined strings.Builder
	for _, s := range ParseStatements(Lines(markdown)) {
		if joined.Len() > minBytes {
			break
		}
		if s.IsRow() || strings.HasPrefix(s.Text, "![") {
			continue
		}
		if joined.Len() > 0 {
			joined.WriteByte(' ')
			if s.Marker != "" {
				joined.WriteString("• ")
			}
		}
		joined.WriteString(s.Plain())
	}
	return joined.String()
}

// FormatPortableLine converts markdown to one line that is valid in any file. It removes list markers and relative links, and preserves
// emphasis, code and absolute links.
func FormatPortableLine(markdown string) string {
	lines := Lines(markdown)
	for i, line := range lines {
		lines[i] = TrimListMarker(line)
	}
	return ReplaceLinks(CollapseWhitespace(strings.Join(lines, " ")), func(source string, link record.Link) string {
		if strings.Contains(link.Href, "://") {
			return source
		}
		return link.Title
	})
}
