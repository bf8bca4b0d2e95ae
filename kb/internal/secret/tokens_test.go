package secret

import (
	"regexp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lore/lore/kb/internal/kbtest"
)

func TestFindNextLongRunMatchesRegexp(t *testing.T) {
	long := regexp.MustCompile(`[a1-]{10,}`)
	kbtest.CheckProperty(t, func(rt *rapid.T) {
		text := rapid.StringMatching(`([a1-]{0,12}[ é\n]?){0,8}`).Draw(rt, "text")
		var actual []string
		for start, end := findNextLongRun(text, 0); start < end; start, end = findNextLongRun(text, end) {
			actual = append(actual, text[start:end])
		}
		if expected := long.FindAllString(text, -1); !slices.Equal(actual, expected) {
			rt.Fatalf("got %q, expected %q", actual, expected)
		}
	})
}
