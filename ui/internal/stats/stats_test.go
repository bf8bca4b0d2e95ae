package stats_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/uitest"
)

func TestStats(t *testing.T) {
	t.Setenv("DO_NOT_TRACK", "")
	dir := uitest.CreateProject(t, uitest.Sample)
	ui := uitest.Start(t, dir)
	ui.Press("T")
	ui.Expect("no data yet")

	uitest.WriteFile(t, dir, ".lore/usage.log",
		"2026-03-10 repeat 1\n2026-03-11 repeat 1\n2026-04-14 repeat 1\n2026-04-14 answer 41\n2026-04-21 answer 8\n2026-04-21 turns 3\n")
	ui.Press("esc", "T")
	expectGolden(t, ui, "stats")
	ui.Press("o")
	ui.Expect("recording is off")
	for width := 1; width < 90; width += 7 {
		ui.Resize(width, width/2)
		if width >= 50 {
			ui.ExpectNo("…") // the box ends each truncated line with an ellipsis
		}
		for _, line := range layout.SplitLines(ui.Screen()) {
			isBorderMissing := strings.HasPrefix(line, "│") && !strings.HasSuffix(line, "│") && !strings.HasSuffix(line, "┃")
			if layout.Width(line) > width || isBorderMissing {
				t.Errorf("at %d columns this line does not fit: %q", width, line)
			}
		}
	}
	ui.Resize(160, 48)
	expectGolden(t, ui, "stats-wide")
}

// expectGolden compares the screen without its token counts, which depend on the briefing's text.
func expectGolden(t *testing.T, ui *uitest.UI, name string) {
	t.Helper()
	values := regexp.MustCompile(`(starts? +[━─]+) +[1-9][\d,+ ]+`)
	uitest.ExpectGoldenFile(t, "testdata/screens/"+name+".txt", strings.TrimRight(values.ReplaceAllString(ui.Screen(), "$1 (tokens) "), "\n")+"\n")
}
