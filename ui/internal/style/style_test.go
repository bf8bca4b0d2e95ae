package style_test

import (
	"strings"
	"testing"

	"github.com/lore/lore/themes"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/style"
)

var plainStyles = style.New(themes.Theme{}, style.Terminal{})

func TestHighlightSkipsInvalidSpans(t *testing.T) {
	spans := []struct{ Start, End int }{{0, 1}, {3, 5}, {5, 8}, {8, 99}}
	actual := strings.NewReplacer(style.GetStartCode(plainStyles.Reverse), "[", layout.Reset, "]").Replace(style.HighlightSpans("a 编码 b", spans, plainStyles.Reverse))
	if expected := "[a] 编[码] b"; actual != expected {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestDiffKeepsLinesThatLookLikeHeaders(t *testing.T) {
	actual := plainStyles.RenderDiff("--- a/x.md\n+++ b/x.md\n@@ -1,2 +1,2 @@\n same\n--- rule\n+++ one two three\n", 12)
	if expected := "x.md\n  same\n- -- rule\n+ ++ one\n+   two\n+   three"; layout.StripCodes(strings.Join(actual, "\n")) != expected {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestChartsShowSmallValues(t *testing.T) {
	actual := layout.StripCodes(plainStyles.RenderBar(1, 1000, 4) + plainStyles.RenderBar(9, 3, 2) + plainStyles.RenderSparkline([]int{0, 1, 500, 1000}, 0))
	if actual != "━───━━▁▂▄▇" {
		t.Errorf("got %s", actual)
	}
}

func TestHighlightsAreVisibleInReverseVideo(t *testing.T) {
	row := style.HighlightSpans(plainStyles.Muted.Render("a word"), []struct{ Start, End int }{{2, 6}}, plainStyles.Match)
	if actual := plainStyles.RenderSelected(row); !strings.Contains(actual, style.GetStartCode(plainStyles.Match)+style.GetStartCode(plainStyles.Reverse)+"word") {
		t.Errorf("got %q", actual)
	}
}

func TestSelectedRowHasNoMutedText(t *testing.T) {
	theme, err := themes.Load("", "lore")
	if err != nil {
		t.Fatal(err)
	}
	styles := style.New(theme, style.Terminal{})
	if actual := styles.RenderSelected(styles.Muted.Render("no room")); strings.Contains(actual, style.GetStartCode(styles.Muted)) {
		t.Errorf("got %q, expected no muted colour", actual)
	}
}
