package layout_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/lore/lore/ui/internal/layout"
)

const red = "\x1b[31m"

func TestWrap(t *testing.T) {
	for _, c := range []struct {
		text     string
		width    int
		expected []string
	}{
		{"one two three", 7, []string{"one two", "three"}},
		{"use --dry-run in a/b/c", 10, []string{"use", "--dry-run", "in a/b/c"}},
		{"a abcdefghij", 5, []string{"a abc", "defgh", "ij"}},
		{"先检测编码，再转换。", 10, []string{"先检测编", "码，再转", "换。"}}, // no line starts with punctuation
		{"a\n\n  b", 5, []string{"a", "", "  b"}},
		{red + "one two" + layout.Reset, 4, []string{red + "one" + layout.Reset, red + "two" + layout.Reset}},
	} {
		if actual := layout.Wrap(c.text, c.width); !slices.Equal(actual, c.expected) {
			t.Errorf("Wrap(%q, %d) = %q, expected %q", c.text, c.width, actual, c.expected)
		}
	}
}

func TestOutputDoesNotExceedWidth(t *testing.T) {
	parts := []string{
		"a", "word", " ", "  ", "编码", "。", "🎉", "👩‍👩‍👧", "e\u0301", "1️⃣", "🇩🇪", "a/very/long/path", red, layout.Reset,
	}
	stripSpaces := func(s string) string { return strings.ReplaceAll(layout.StripCodes(s), " ", "") }
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		text, width := "", 2+random.IntN(20)
		for range random.IntN(20) {
			text += parts[random.IntN(len(parts))]
		}
		lines := layout.Wrap(text, width)
		if stripSpaces(strings.Join(lines, "")) != stripSpaces(text) || slices.ContainsFunc(lines, func(l string) bool { return layout.Width(l) > width }) {
			t.Fatalf("Wrap(%q, %d) = %q", text, width, lines)
		}
		for name, actual := range map[string]string{
			"Fit": layout.Fit(text, width), "Tail": layout.TakeSuffix(text, width), "Spread": layout.Justify(text, text, width),
		} {
			if layout.Width(actual) != width || ansi.StringWidth(actual) > width {
				t.Fatalf("%s(%q, %d) = %q", name, text, width, actual)
			}
		}
	}
}

func TestOverlaySplitsWideCharacters(t *testing.T) {
	if actual, bounds := layout.OverlayCentered("编码编码", "ab"); actual != "编 ab 码" || bounds.X != 3 {
		t.Errorf("got %q at %d", actual, bounds.X)
	}
}
