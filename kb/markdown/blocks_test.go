package markdown

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
)

func TestHeadings(t *testing.T) {
	for text, expected := range map[string][]string{
		"# a\n```\n## b\n```\n## c ##":            {"a", "c"},
		"````\n```\n## b\n```\n````\n## C#":       {"C#"},
		"~~~\n```\n## b\n~~~\n## c":               {"c"},
		"<!--\n## b\n-->\n## c":                   {"c"},
		"---\n# x: 1\n---\n# a":                   {"a"},
		"---\n\n## a\n---\n":                      {"a"},
		"a\n===\n\nb\n---\n- c\n---":              {"a", "b"},
		"    ## b\n#tag\n####### d":               nil,
		"##Status\n##9:05\n##!":                   {"Status", "9:05"},
		"````a\n## a\n```b\n## b\n```\n~~~\n## c": {"a", "c"},
		"```\n## never closed":                    {"never closed"},
		"<!-- open\n## a\n<!-- id -->":            {"a"},
		"- a\n  ```\n  x\n## b\n```\n# c\n```":    {"b"},
	} {
		var actual []string
		for _, h := range Scan(strings.Split(text, "\n")).Headings {
			actual = append(actual, h.Text)
		}
		if !slices.Equal(actual, expected) {
			t.Errorf("%q has headings %q, expected %q", text, actual, expected)
		}
	}
}

func TestEscapeBlockRoundTrip(t *testing.T) {
	kbtest.CheckProperty(t, func(t *rapid.T) {
		text := kbtest.GenerateAdversarialText().Draw(t, "text")
		escaped := EscapeBlock(text)
		outline := Scan(escaped)
		if len(outline.Headings)+len(outline.Unclosed) > 0 || slices.Max(outline.Blocks) != Prose {
			t.Fatalf("%q has structure: %+v", escaped, outline)
		}
		if actual, expected := UnescapeBlock(escaped), strings.Join(Lines(text), "\n"); actual != expected {
			t.Fatalf("%q reads back as %q", expected, actual)
		}
	})
}

func TestAnnotationRoundTrip(t *testing.T) {
	kbtest.CheckProperty(t, func(t *rapid.T) {
		expected := record.Annotation{
			Verb: rapid.SampledFrom(record.ListVerbs()).Draw(t, "verb"), Date: "2026-04-22", Target: "7hq2m0xd", Line: 1,
			Link: record.Link{ID: "k3f9a2c1", Href: "../a (b)/c#d.md", Title: CollapseWhitespace(kbtest.GenerateAdversarialText().Draw(t, "title"))},
			Text: strings.Join(Lines(kbtest.GenerateAdversarialText().Draw(t, "text")), "\n"),
		}
		line := FormatAnnotation(expected)
		if actual, _ := ParseAnnotation(line, 0); actual != expected || strings.Contains(line, "\n") {
			t.Fatalf("%q reads back as %+v, expected %+v", line, actual, expected)
		}
	})
}

func BenchmarkUnclosedFences(b *testing.B) {
	var lines []string
	for length := 2000; length >= 3; length-- {
		lines = append(lines, strings.Repeat("`", length)+"go")
	}
	lines = append(lines, slices.Repeat([]string{"text"}, 100_000)...)
	for b.Loop() {
		Scan(lines)
	}
}
