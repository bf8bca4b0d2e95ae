package document

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// formatSections renders each section as "path line-end: paragraphs", with "c" after a code block.
func formatSections(sections []Section) []string {
	var formatted []string
	for _, section := range sections {
		text := fmt.Sprintf("%s %d-%d:", strings.Join(section.Headings, "/"), section.Line, section.EndLine)
		for _, paragraph := range section.Paragraphs {
			text += fmt.Sprintf(" %d-%d", paragraph.Line, paragraph.EndLine)
			if paragraph.IsCode {
				text += "c"
			}
		}
		formatted = append(formatted, text)
	}
	return formatted
}

var parseCases = []struct {
	name, file, text string
	expected         []string
}{
	{"heading paths", "a.md", "Intro.\n\n# A\n### *B*\nText\nwraps.\n\nMore.\n\n## C\nText.\n", []string{" 1-1: 1-1", "A/B 4-8: 5-6 8-8", "A/C 10-11: 11-11"}},
	{"code", "a.md", "# A\nRun:\n```sh\n# not a heading\n\nls\n```\nDone.", []string{"A 1-8: 2-2 3-7c 8-8"}},
	{"lists", "a.md", "Two:\n- one\n  - child\n\n  ```\n  code\n  ```\n- two\nlazy\n\nAfter.", []string{" 1-11: 1-1 2-7 8-9 11-11"}},
	{"indented code", "a.md", "Run:\n\n    ls\n\n!!! note\n\n    Text.\n", []string{" 1-7: 1-1 3-3c 5-5 7-7"}},
	{"table", "a.md", "| a | b |\n|---|---|\n| c | d |\n", []string{" 1-3: 1-3"}},
	{"noise", "a.md", "---\ntitle: T\n---\n# A\n[![CI](a.svg)](b) ![x][y]\n\n<p align=\"center\"><img src=\"a\"></p>\n\n- [Use](#use)\n  - [B](#b)\n\n" +
		"<!-- one -->\n<!--\nmany\n-->\nText.\n[label]: https://example.com\n", []string{"A 4-17: 16-16"}},
	{"footnote", "a.md", "[^1]: Because.", []string{" 1-1: 1-1"}},
	{"CRLF", "a.md", "\ufeffA\r\n===\r\n\r\nText.\r\n", []string{"A 1-4: 4-4"}},
	{"MDX", "a.mdx", "import T from './t'\n\n# A\n\n<Note>\nText.\n</Note>\n", []string{"A 3-6: 6-6"}},
	{"reStructuredText", "a.rst", "=====\nTitle\n=====\n\nUse\n---\n\nRun::\n\n    ls\n\n.. a comment\n\nText.\n", []string{"Title/Use 5-14: 8-8 10-10c 14-14"}},
	{"AsciiDoc", "a.adoc", "= Title\n:toc:\n\n== Use\n\nText.\n\n----\n== code\n----\n", []string{"Title/Use 4-10: 6-6 8-10c"}},
	{"plain text", "NEWS", "Version 2\n=========\n\n* Dropped the cache, as it was stale.\n", []string{"Version 2 1-4: 4-4"}},
	{"word list", "words.txt", "alpha\nbeta\ngamma\n", nil},
	{"numbers", "table.txt", "1 2 3 4 5\n6 7 8 9 10\n", nil},
}

func TestParse(t *testing.T) {
	for _, c := range parseCases {
		if actual := formatSections(Parse(c.file, c.text)); !slices.Equal(actual, c.expected) {
			t.Errorf("%s: sections = %q, expected %q", c.name, actual, c.expected)
		}
	}
}

func TestSupports(t *testing.T) {
	for expected, files := range map[bool]string{
		true:  "README docs/a.MD a.mdx a.rst a.adoc notes.txt CHANGELOG .cursorrules .cursor/rules/a.mdc docs/license-check.md docs/requirements.md",
		false: "LICENSE LICENSE.md LICENSE-MIT.md COPYING.txt requirements-dev.txt requirements/dev.txt CMakeLists.txt readme.go install",
	} {
		for file := range strings.FieldsSeq(files) {
			if Supports(file) != expected {
				t.Errorf("Supports(%q) = %t, expected %t", file, !expected, expected)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range parseCases {
		f.Add(c.text)
	}
	fragments := []string{"# a", "a", " ", "    ", "\n", "\n", "\n\n", "\r\n", "- ", "```", "===", "----", "::", ".. ", ".. code::", "<!--", "-->", "[", "](#", ")", "= ", "//", "\xff"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var text strings.Builder
		for range random.IntN(30) {
			text.WriteString(fragments[random.IntN(len(fragments))])
		}
		f.Add(text.String())
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, file := range []string{"a.md", "a.mdx", "a.rst", "a.adoc", "a.txt"} {
			previousEnd := 0
			for _, section := range Parse(file, text) {
				if section.Line <= previousEnd || section.EndLine > strings.Count(text, "\n")+1 {
					t.Fatalf("%s: invalid line range in %v", file, section)
				}
				previousEnd = section.Line - 1
				for _, paragraph := range section.Paragraphs {
					if paragraph.Line <= previousEnd || paragraph.EndLine < paragraph.Line || paragraph.EndLine > section.EndLine {
						t.Fatalf("%s: invalid paragraph range in %v", file, section)
					}
					previousEnd = paragraph.EndLine
				}
				previousEnd = section.EndLine
			}
		}
	})
}
