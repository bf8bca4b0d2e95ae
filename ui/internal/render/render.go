// Package render renders Markdown for the terminal.
//
// Glamour renders each paragraph, heading, table and code block. This package handles wrapping and the nesting of lists and
// quotes, because glamour neither wraps CJK text nor maps output lines to source lines.
package render

import (
	"regexp"
	"sort"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/style"
)

// A Page is rendered Markdown.
type Page struct {
	Lines   []string
	Sources []int // for each line, the line of the Markdown at which its block starts, from 0
	Links   []Link
}

// A Link is the position of a link's first line on a page. Start and End are byte offsets into the line's plain text.
type Link struct {
	Line, Start, End int
	Href             string
}

// Render renders markdown in lines of at most width cells, with no control sequences except SGR. It takes about 1 ms per KiB, so
// screens use a Cache.
func Render(l *style.Styles, markdown string, width int) Page {
	source := []byte(style.Sanitize(markdown))
	p := &documentRenderer{styles: l, source: source, lineStarts: []int{0}}
	for i, b := range source {
		if b == '\n' {
			p.lineStarts = append(p.lineStarts, i+1)
		}
	}
	root := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source))

	var page Page
	for _, r := range p.renderChildren(root, width, true) {
		page.Lines = append(page.Lines, r.text)
		page.Sources = append(page.Sources, r.source)
	}
	p.resolveLinks(&page)
	return page
}

// A row is a rendered line and the source line of its block.
type row struct {
	text   string
	source int
}

// A documentRenderer renders one Markdown document.
type documentRenderer struct {
	styles     *style.Styles
	source     []byte // the text of rewritten nodes is appended
	lineStarts []int
	hrefs      []string
	glamour    glamourRenderer
}

func (p *documentRenderer) renderChildren(parent ast.Node, width int, spaced bool) []row {
	var rows []row
	for n := parent.FirstChild(); n != nil; {
		next := n.NextSibling() // rendering n removes it from the tree
		block := p.renderBlock(n, max(width, 1))
		if spaced && len(rows) > 0 && len(block) > 0 {
			rows = append(rows, row{source: rows[len(rows)-1].source})
		}
		rows, n = append(rows, block...), next
	}
	return rows
}

func (p *documentRenderer) renderBlock(n ast.Node, width int) []row {
	switch n := n.(type) {
	case *ast.List:
		return p.renderList(n, width)
	case *ast.Blockquote:
		bar := p.styles.Border.Render("│ ")
		return indentRows(p.renderChildren(n, width-2, true), bar, bar)
	}
	source := max(sort.SearchInts(p.lineStarts, n.Pos()+1)-1, 0)
	var rows []row
	for _, line := range p.renderLeaf(n, width) {
		rows = append(rows, row{line, source})
	}
	return rows
}

func (p *documentRenderer) renderList(list *ast.List, width int) []row {
	var rows []row
	number, digitCount := list.Start, len(strconv.Itoa(list.Start+list.ChildCount()-1))
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		bullet := "• "
		if list.IsOrdered() {
			bullet = layout.AlignRight(strconv.Itoa(number), digitCount) + ". "
			number++
		}
		indentWidth := layout.Width(bullet)
		body := p.renderChildren(item, width-indentWidth, !list.IsTight)
		if !list.IsTight && len(rows) > 0 {
			rows = append(rows, row{source: rows[len(rows)-1].source})
		}
		rows = append(rows, indentRows(body, p.styles.Muted.Render(bullet), layout.RepeatSpace(indentWidth))...)
	}
	return rows
}

func indentRows(rows []row, first, rest string) []row {
	for i := range rows {
		rows[i].text, first = first+rows[i].text, rest
	}
	return rows
}

var tableBorderPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[│─┼]+`) })

func (p *documentRenderer) renderLeaf(n ast.Node, width int) []string {
	switch n := n.(type) {
	case *ast.ThematicBreak:
		return []string{p.styles.Border.Render(strings.Repeat("─", width))}
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		return layout.IndentHanging("  ", layout.Wrap(p.renderCode(n), width-2))
	case *ast.LinkReferenceDefinition:
		return nil
	case *ast.HTMLBlock: // glamour decodes its character references, which may yield control characters
		return wrapNonBlank(style.Sanitize(p.renderWithGlamour(n, 0)), width)
	}
	p.rewriteInlines(n)
	output := p.renderWithGlamour(n, width)
	if n.Kind() == extast.KindTable {
		if rows := strings.SplitN(output, "\n", 3); len(rows) == 3 && strings.Trim(layout.StripCodes(rows[0]), " │") == "" {
			output = rows[2] // Markdown requires a header row, so an empty one means no header
		}
		output = tableBorderPattern().ReplaceAllStringFunc(output, func(rule string) string { return p.styles.Border.Render(rule) })
	}
	return wrapNonBlank(output, width)
}

func wrapNonBlank(text string, width int) []string {
	if layout.IsBlank(text) {
		return nil
	}
	return layout.Wrap(text, width)
}
