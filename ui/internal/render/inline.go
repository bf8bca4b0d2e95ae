package render

import (
	"bufio"
	"fmt"
	"html"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"

	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/style"
)

// Zero-width markers enclose a link's text until its position on the page is known. The Markdown cannot contain them, because it
// has been sanitised.
const (
	linkMarkerPrefix = "\x1b[9;9;" // followed by the link number from 1, or 0 for the end of the link, and "z"
	linkEndMarker    = linkMarkerPrefix + "0z"
)

// rewriteInlines replaces the inline nodes under parent with text that glamour prints verbatim. Otherwise glamour would decode
// &#27; to ESC, and print every link's URL.
func (p *documentRenderer) rewriteInlines(parent ast.Node) {
	for n := parent.FirstChild(); n != nil; {
		next := n.NextSibling()
		replace := func(s string) { parent.ReplaceChild(parent, n, p.newLiteralNode(s)) }
		switch n := n.(type) {
		case *ast.Text:
			replace(p.decodeText(n))
		case *ast.CodeSpan:
			code := p.extractRawText(n)
			n.RemoveChildren(n)
			n.AppendChild(n, p.newTextNode(strings.ReplaceAll(code, "&", "&amp;")))
		case *ast.RawHTML:
			replace(renderHTMLTag(string(n.Segments.Value(p.source))))
		case *ast.AutoLink:
			replace(p.registerLink(string(n.URL(p.source))) + string(n.Label(p.source)) + linkEndMarker)
		case *ast.Image:
			replace("[image: " + p.extractRawText(n) + "]")
		case *ast.Link:
			p.unwrapLink(parent, n)
		case *extast.TaskCheckBox:
			replace(map[bool]string{true: "[✓] ", false: "[ ] "}[n.IsChecked])
		default:
			p.rewriteInlines(n)
		}
		n = next
	}
}

func (p *documentRenderer) unwrapLink(parent ast.Node, link *ast.Link) {
	parent.InsertBefore(parent, link, p.newLiteralNode(p.registerLink(string(link.Destination))))
	p.rewriteInlines(link)
	for link.HasChildren() {
		parent.InsertBefore(parent, link, link.FirstChild())
	}
	parent.ReplaceChild(parent, link, p.newLiteralNode(linkEndMarker))
}

func (p *documentRenderer) registerLink(href string) string {
	p.hrefs = append(p.hrefs, href)
	return fmt.Sprintf("%s%dz", linkMarkerPrefix, len(p.hrefs))
}

// decodeText resolves the backslash escapes, character references and line break of n.
func (p *documentRenderer) decodeText(n *ast.Text) string {
	s := string(n.Value(p.source))
	if strings.ContainsAny(s, `\&`) {
		var escaped strings.Builder
		w := bufio.NewWriterSize(&escaped, len(s))
		goldhtml.DefaultWriter.Write(w, []byte(s))
		_ = w.Flush() // a strings.Builder cannot fail
		s = style.SanitizeLine(html.UnescapeString(escaped.String()))
	}
	switch {
	case n.HardLineBreak():
		return s + "\n"
	case n.SoftLineBreak():
		return s + " "
	}
	return s
}

func (p *documentRenderer) extractRawText(n ast.Node) string {
	if t, ok := n.(*ast.Text); ok {
		return style.SanitizeLine(string(t.Value(p.source)))
	}
	var out strings.Builder
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		out.WriteString(p.extractRawText(child))
	}
	return out.String()
}

// inlineHTMLTags are the HTML tags that commonly occur in Markdown.
var inlineHTMLTags = strings.Fields("a b i u s em strong code kbd sub sup span img del ins small ul ol li p")

// renderHTMLTag removes raw if it is a known tag or a comment, and preserves placeholders such as <name>.
func renderHTMLTag(raw string) string {
	name, _, _ := strings.Cut(strings.ToLower(strings.Trim(raw, "</> ")), " ")
	switch {
	case strings.HasPrefix(name, "!--"), slices.Contains(inlineHTMLTags, name):
		return ""
	case name == "br":
		return "\n"
	}
	return style.SanitizeLine(raw)
}

func (p *documentRenderer) newLiteralNode(s string) ast.Node {
	return p.newTextNode(strings.ReplaceAll(strings.ReplaceAll(s, "&", "&amp;"), `\`, `\\`))
}

func (p *documentRenderer) newTextNode(s string) ast.Node {
	start := len(p.source)
	p.source = append(p.source, s...)
	return ast.NewTextSegment(text.NewSegment(start, len(p.source)))
}

// resolveLinks removes the link markers from page, styles the enclosed text and records its position in page.Links.
func (p *documentRenderer) resolveLinks(page *Page) {
	type span = struct{ Start, End int }
	currentLink, lastRecordedLink := 0, 0
	for i, line := range page.Lines {
		if currentLink == 0 && !strings.Contains(line, linkMarkerPrefix) {
			continue
		}
		var stripped string
		var spans []span
		for j, part := range strings.Split(line, linkMarkerPrefix) {
			if j > 0 {
				var number string
				number, part, _ = strings.Cut(part, "z")
				currentLink, _ = strconv.Atoi(number)
			}
			start, plain := len(layout.StripCodes(stripped)), layout.StripCodes(part)
			stripped += part
			if currentLink == 0 || strings.TrimSpace(plain) == "" {
				continue
			}
			s := span{start + len(plain) - len(strings.TrimLeft(plain, " │")), start + len(strings.TrimRight(plain, " "))}
			spans = append(spans, s)
			if currentLink != lastRecordedLink {
				page.Links, lastRecordedLink = append(page.Links, Link{i, s.Start, s.End, p.hrefs[currentLink-1]}), currentLink
			}
		}
		page.Lines[i] = style.HighlightSpans(stripped, spans, p.styles.Link)
	}
}
