package render

import (
	"bytes"
	"fmt"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	chromastyles "github.com/alecthomas/chroma/v2/styles"
	glamour "github.com/charmbracelet/glamour/ansi"
	"github.com/muesli/termenv"
	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"github.com/lore/lore/themes"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/style"
)

// A glamourRenderer is reused while blocks require the same width.
type glamourRenderer struct {
	renderer.Renderer
	width int
}

// renderWithGlamour renders the block n. width applies only to tables.
func (p *documentRenderer) renderWithGlamour(n ast.Node, width int) string {
	if n.Kind() != extast.KindTable {
		width = 0
	}
	if p.glamour.Renderer == nil || p.glamour.width != width {
		nodes := util.Prioritized(glamour.NewRenderer(buildGlamourOptions(p.styles, width)), 1)
		p.glamour = glamourRenderer{renderer.NewRenderer(renderer.WithNodeRenderers(nodes)), width}
	}
	document := ast.NewDocument()
	document.AppendChild(document, n)
	var out bytes.Buffer
	if err := p.glamour.Render(&out, p.source, document); err != nil {
		return string(n.Lines().Value(p.source))
	}
	lines := layout.SplitLines(out.String())
	for len(lines) > 0 && layout.IsBlank(lines[0]) {
		lines = lines[1:]
	}
	for len(lines) > 0 && layout.IsBlank(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return strings.Join(lines, "\n")
}

// chromaRegistryMutex guards chroma's global style registry, which glamour reads.
var chromaRegistryMutex sync.Mutex

func (p *documentRenderer) renderCode(n ast.Node) string {
	fenced, ok := n.(*ast.FencedCodeBlock)
	if !ok || fenced.Language(p.source) == nil || p.styles.Terminal.Colors >= termenv.ANSI {
		lines := layout.SplitLines(strings.TrimRight(string(n.Lines().Value(p.source)), "\n"))
		for i, line := range lines {
			lines[i] = p.styles.Code.Render(line)
		}
		return strings.Join(lines, "\n")
	}
	chromaRegistryMutex.Lock()
	defer chromaRegistryMutex.Unlock()
	if name := formatCodeStyleName(p.styles.Palette); chromastyles.Registry[name] == nil {
		chromastyles.Register(newCodeStyle(name, p.styles.Palette))
	}
	return p.renderWithGlamour(n, 0)
}

func formatCodeStyleName(p themes.Palette) string { return strings.ToLower(fmt.Sprint(p)) }

func newCodeStyle(name string, p themes.Palette) *chroma.Style {
	hex := func(c themes.Color) string {
		if c.String() == "" {
			return ""
		}
		return termenv.ConvertToRGB(termenv.TrueColor.Color(c.String())).Hex()
	}
	return chroma.MustNewStyle(name, chroma.StyleEntries{
		chroma.Comment:         hex(p.Muted),
		chroma.Keyword:         hex(p.Accent),
		chroma.NameFunction:    hex(p.Link),
		chroma.NameTag:         hex(p.Link),
		chroma.NameBuiltin:     hex(p.Heading),
		chroma.LiteralString:   hex(p.Good),
		chroma.LiteralNumber:   hex(p.Warning),
		chroma.GenericInserted: hex(p.Good),
		chroma.GenericDeleted:  hex(p.Bad),
	})
}

func buildGlamourOptions(l *style.Styles, width int) glamour.Options {
	color := func(c themes.Color) *string {
		if c.String() == "" {
			return nil
		}
		return new(c.String())
	}
	block := func(s glamour.StylePrimitive) glamour.StyleBlock { return glamour.StyleBlock{StylePrimitive: s} }
	code := glamour.StylePrimitive{Color: color(l.Palette.Code)}
	if code.Color == nil {
		code.Prefix, code.Suffix = "`", "`"
	}
	formatter := "terminal256"
	if l.Terminal.Colors == termenv.TrueColor {
		formatter = "terminal16m"
	}
	return glamour.Options{
		WordWrap:         width,
		PreserveNewLines: true,
		InlineTableLinks: true,
		ColorProfile:     l.Terminal.Colors,
		ChromaFormatter:  formatter,
		Styles: glamour.StyleConfig{
			Heading:       block(glamour.StylePrimitive{Bold: new(true)}),
			H1:            block(glamour.StylePrimitive{Color: color(l.Palette.Accent)}),
			H2:            block(glamour.StylePrimitive{Color: color(l.Palette.Heading)}),
			Emph:          glamour.StylePrimitive{Italic: new(true)},
			Strong:        glamour.StylePrimitive{Bold: new(true)},
			Strikethrough: glamour.StylePrimitive{CrossedOut: new(true)},
			Code:          block(code),
			CodeBlock:     glamour.StyleCodeBlock{Theme: formatCodeStyleName(l.Palette)},
		},
	}
}
