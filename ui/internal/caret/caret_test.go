package caret_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/lore/lore/ui/internal/caret"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/uitest"
)

// expectCursorAfter fails the test unless the cursor is visible and directly follows text.
func expectCursorAfter(t *testing.T, ui *uitest.UI, text string) {
	t.Helper()
	var state caret.State
	lines := layout.SplitLines(layout.StripCodes(state.Decode(ui.RawScreen())))
	if !state.Visible || !strings.HasSuffix(ansi.Truncate(lines[state.Y], state.X, ""), text) {
		t.Fatalf("cursor is %+v, expected it after %q:\n%s", state, text, ui.Screen())
	}
}

func TestCursorFollowsTextInEveryField(t *testing.T) {
	for _, keys := range []string{"/", "w", "n", "n tab", "N tab", "c", "m", "r tab", "?", "S", "H t"} {
		t.Run(keys, func(t *testing.T) {
			ui := uitest.Start(t, uitest.CreateProject(t, uitest.Sample))
			ui.Press(strings.Fields(keys)...)
			ui.Paste(strings.Repeat("座席 word ", 12) + "確保")
			expectCursorAfter(t, ui, "保")
			ui.Press("left")
			ui.Resize(120, 30)
			expectCursorAfter(t, ui, "確")
		})
	}
}

func TestCursorIsHiddenWithoutAFocusedTextField(t *testing.T) {
	for _, keys := range []string{"j", "/ esc", "r", "S x esc", "H"} {
		ui := uitest.Start(t, uitest.CreateProject(t, uitest.Sample))
		ui.Press(strings.Fields(keys)...)
		state := caret.State{Visible: true}
		if state.Decode(ui.RawScreen()); state.Visible {
			t.Errorf("cursor is visible after %q:\n%s", keys, ui.Screen())
		}
	}
}

func TestCursorMovesToTheNextLineWithItsCell(t *testing.T) {
	var state caret.State
	state.Decode(caret.Encode(layout.JoinVertical(layout.Wrap("編碼編碼"+caret.Mark("編")+"碼", 8)...)))
	if !state.Visible || state.X != 0 || state.Y != 1 {
		t.Errorf("cursor is %+v, expected column 0 of line 1", state)
	}
}

func TestOutputPositionsTheCursorOnlyAfterFrames(t *testing.T) {
	dir := t.TempDir()
	file, err := os.Create(filepath.Join(dir, "terminal"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	const home, start = ansi.CursorHomePosition, ansi.HideCursor + ansi.CursorHomePosition
	show := ansi.CursorPosition(3, 2) + ansi.ShowCursor
	output, expected := &caret.Output{File: file}, ""
	for _, step := range [][2]string{
		{home + caret.Encode("a\n編"+caret.Mark("b")), start + "a\n編b" + layout.Reset + show},
		{home + "c\n", start + "c\n" + show}, // the last line, with the position, is unchanged
		{home, home},
		{ansi.EraseEntireLine, ansi.EraseEntireLine},
		{home + caret.Encode("d"), start + "d"},
	} {
		if n, err := output.Write([]byte(step[0])); n != len(step[0]) || err != nil {
			t.Fatalf("Write(%q) = %d, %v", step[0], n, err)
		}
		expected += step[1]
	}
	if actual := uitest.ReadFile(t, dir, "terminal"); actual != expected {
		t.Errorf("output is %q, expected %q", actual, expected)
	}
}
