package render_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/muesli/termenv"

	"github.com/lore/lore/themes"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/render"
	"github.com/lore/lore/ui/internal/style"
)

func newTrueColorStyles(name string) *style.Styles {
	theme, _ := themes.Load("", name)
	return style.New(theme, style.Terminal{Colors: termenv.TrueColor})
}

func renderMarkdown(markdown string, width int) (render.Page, string) {
	page := render.Render(newTrueColorStyles(themes.Default), markdown, width)
	return page, layout.StripCodes(strings.Join(page.Lines, "\n"))
}

func TestRender(t *testing.T) {
	for markdown, expected := range map[string]string{
		"- 供应商的文件使用不同的编码\n  - b":                  "• 供应商的文件使用不\n  同的编码\n  • b",
		"> one two three four five six":           "│ one two three four\n│ five six",
		"9. a\n10. b":                             " 9. a\n10. b",
		"- [x] a\n- [ ] b":                        "• [✓] a\n• [ ] b",
		"a <!-- id --> <name>\n\n<!-- b -->":      "a  <name>",
		`\*a\* &amp;lt; \&#27; \\*`:               `*a* &lt; &#27; \*`,
		"`&#27; \\*`\n\n```\n&#27; \\*\n```":      "&#27; \\*\n\n  &#27; \\*",
		"[a][ref] ![b](c.png)\n\n[ref]: other.md": "a [image: b]",
	} {
		if _, actual := renderMarkdown(markdown, 20); actual != expected {
			t.Errorf("%q returned\n%s\nexpected\n%s", markdown, actual, expected)
		}
	}
}

func TestLinesMapToSourceLines(t *testing.T) {
	page, _ := renderMarkdown("# Title\n\none two\nthree four\n\n- a\n- b\n\n| x |\n|---|\n| y |", 10)
	if expected := []int{0, 0, 2, 2, 2, 5, 6, 6, 8, 8, 8}; !slices.Equal(page.Sources, expected) {
		t.Errorf("got %v, expected %v", page.Sources, expected)
	}
}

func TestLinkPositions(t *testing.T) {
	page, text := renderMarkdown("编码 [*the* first design](a.md) and **[b](b.md)**\n\n| x |\n|---|\n| [c](c.md) |\n\n"+
		"<https://example.com>", 20)
	var actual []string
	for _, link := range page.Links {
		actual = append(actual, strings.Split(text, "\n")[link.Line][link.Start:link.End]+" "+link.Href)
	}
	if expected := []string{"the first a.md", "b b.md", "c c.md", "https://example.com https://example.com"}; !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q in\n%s", actual, expected, text)
	}
}

func TestControlCharactersAreRemoved(t *testing.T) {
	templates := []string{
		"%s", "# %s", "- %s", "> %s", "*%s*", "~~%s~~", "`%s`", "[%s](a)", "[a](%s)", "![%s](a)", "<div>%s</div>", "a <x y='%s'>",
		"```\n%s\n```", "```go\n%s\n```", "| a |\n|---|\n| %s |", "<https://example.com/%s>",
	}
	for _, template := range templates {
		for _, escape := range []string{
			"\x1b", "&#27;", "&#x1b;", "&#27", "&#0027;", "&amp;#27;", "\u009b", "&#155;", "\r", "&#8;", "&#x202e;",
		} {
			markdown := fmt.Sprintf(template, "a"+escape+"[5m"+escape+"]0;title"+escape+"[9;9;7z")
			page, text := renderMarkdown(markdown, 60)
			isControl := func(r rune) bool { return r != '\n' && unicode.IsControl(r) || r == '\u202e' }
			if strings.ContainsFunc(text, isControl) || strings.Contains(strings.Join(page.Lines, ""), "\x1b[5m") {
				t.Errorf("%q returned %q", markdown, page.Lines)
			}
		}
	}
}

func TestStyleFollowsTheTheme(t *testing.T) {
	for _, markdown := range []string{"## Heading", "```go\nfunc main() {}\n```"} {
		if slices.Equal(render.Render(newTrueColorStyles("ember"), markdown, 40).Lines, render.Render(newTrueColorStyles("fjord"), markdown, 40).Lines) {
			t.Errorf("%q looks the same in two themes", markdown)
		}
	}
}

func TestLongPagesRenderInTheBackground(t *testing.T) {
	var cache render.Cache
	styles, markdown := newTrueColorStyles(themes.Default), "# Title\n\n"+strings.Repeat("word ", 1000)
	if page := cache.GetPage(styles, markdown, 40); page.IsReady() || page.Lines[0] != "# Title" {
		t.Fatalf("the stand-in starts with %q", page.Lines[0])
	}
	cache.EndFrame(*styles)()()
	if page := cache.GetPage(styles, markdown, 40); !page.IsReady() || layout.StripCodes(page.Lines[0]) != "Title" {
		t.Errorf("the page starts with %q", page.Lines[0])
	}
	if cache.EndFrame(*styles) != nil {
		t.Error("a cached page is rendered again")
	}
}

func FuzzRender(f *testing.F) {
	f.Add("- [a\nb](c) | `d`\n\n> | e |\n> |---|\n> | [f g h](i) |", uint8(12))
	f.Fuzz(func(t *testing.T, markdown string, width uint8) {
		page, text := renderMarkdown(markdown, int(width))
		if strings.Contains(text, "\x1b") {
			t.Errorf("an escape got through: %q", text)
		}
		for _, link := range page.Links {
			if link.Start > link.End || link.End > len(layout.StripCodes(page.Lines[link.Line])) {
				t.Errorf("%+v lies outside %q", link, page.Lines[link.Line])
			}
		}
	})
}
