package markdown

import (
	"slices"
	"strings"
	"testing"
)

func TestStatements(t *testing.T) {
	lines := Lines("# Rules\n\n1) a\n2) b\n   goes on\n\nWrapped\nprose.\nA second\nGoal: a label\n\n```\ncode\n```\n" +
		"Stack\n---\n<!-- a prompt -->\n| Go | **1.26** |\n|---|---|\n- **Closed** 2026-05-02 (k3f9a2c1)")
	expected := []Statement{
		{"a", 2, 3, "1) ", "Rules"}, {"b goes on", 3, 5, "2) ", "Rules"}, {"Wrapped prose.", 6, 8, "", "Rules"},
		{"A second", 8, 9, "", "Rules"}, {"Goal: a label", 9, 10, "", "Rules"}, {"| Go | **1.26** |", 17, 18, "", "Stack"},
	}
	actual := ParseStatements(lines)
	if !slices.Equal(actual, expected) {
		t.Fatalf("got %+v", actual)
	}
	if row := actual[len(actual)-1].Plain(); row != "Go 1.26" {
		t.Errorf("the row reads %q", row)
	}
}

func TestPlain(t *testing.T) {
	for line, expected := range map[string]string{
		"**No** _eval_": "No eval",
		"See [the `plan`](a.md) <!-- c --> &amp; b": "See the plan & b",
		"<b>Vec<T></b> in user_id, `<!-- x -->`":    "Vec<T> in user_id, <!-- x -->",
		"__init__.py in src/*/x/*/y, `a/*/b`":       "__init__.py in src/*/x/*/y, a/*/b",
		strings.Repeat("**ab** ", 400):              strings.Repeat("ab ", 399) + "ab",
	} {
		if actual := Plain(line); actual != expected {
			t.Errorf("%.40q: got %q, expected %q", line, actual, expected)
		}
	}
}

func TestMultilineTextIsFlattened(t *testing.T) {
	const text = "- Use **[it](a.md)**\n- See [docs](https://example.com)"
	if actual := RenderPlainText("## Title\n"+text+"\n\n| a |", 100); actual != "Use it • See docs" {
		t.Errorf("plain text: %q", actual)
	}
	if actual := FormatPortableLine(text); actual != "Use **it** See [docs](https://example.com)" {
		t.Errorf("portable: %q", actual)
	}
}
