package markdown

import (
	"strings"
	"testing"
)

func TestFilledIn(t *testing.T) {
	for prose, expected := range map[string]string{
		"<!-- What is it for?\n     A sentence. -->":              "",
		"<!-- Prompt -->\n\nText <!-- aside --> and `<!-- x -->`": "Text and `<!-- x -->`",
		"### Empty\n<!-- Prompt -->\n### Full\nText":              "#### Full\nText",
		"```html\n<!-- code -->\n\n\n```":                         "```html\n<!-- code -->\n\n\n```",
	} {
		if actual := strings.Join(StripTemplatePrompts(prose), "\n"); actual != expected {
			t.Errorf("FilledIn(%q) = %q, expected %q", prose, actual, expected)
		}
	}
}
