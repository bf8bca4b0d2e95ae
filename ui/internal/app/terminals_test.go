package app_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"github.com/lore/lore/ui/internal/app"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/uitest"
)

func withTerminal(terminal style.Terminal) func(*app.Config) {
	return func(c *app.Config) { c.Styles = style.New(c.Styles.Theme, terminal) }
}

func TestASCIITerminal(t *testing.T) {
	ui := uitest.Start(t, uitest.CreateProject(t, uitest.Sample), withTerminal(style.Terminal{Colors: termenv.Ascii, ASCII: true}))
	ui.ExpectGolden("ascii")
	for _, key := range []string{"3", "4", "/", "i", "f1"} {
		ui.Press(key)
		if unexpected := regexp.MustCompile(`[^\x00-\x7f]|\x1b\[(\d+;)*([349]\d|10\d)`).FindString(ui.RawScreen()); unexpected != "" {
			t.Errorf("after %s the screen has %q", key, unexpected)
		}
	}
}

func TestSixteenColours(t *testing.T) {
	ui := uitest.Start(t, uitest.CreateProject(t, uitest.Sample), withTerminal(style.Terminal{Colors: termenv.ANSI}))
	if ui.Press("3", "enter", "G"); strings.Contains(ui.RawScreen(), "8;5;") || strings.Contains(ui.RawScreen(), "8;2;") {
		t.Errorf("there are more colours in %q", ui.RawScreen())
	}
}

// createEdgeCaseProject returns the sample project with wide, long and control characters in every text source.
func createEdgeCaseProject(t *testing.T) string {
	dir := uitest.CreateProject(t, uitest.Sample)
	const text = "import 导入编码👩‍👩‍👧🎉e\u0301 \x1b[5m\x1b]0;x\a&#27;[5m\u202e\ttab " +
		"averyveryveryveryveryveryveryveryveryveryverylongword"
	body := fmt.Sprintf("%[1]s\n\n> - [%[1]s](x.md)\n\n| %[1]s | b |\n|---|---|\n| c | %[1]s |\n\n```go\n%[1]s\n```\n", text)
	const entry = "## 10:00 | %[1]s\n- **Conclusion**: %[1]s\n- **Files**: %[1]s\n\n%[2]s\nKeywords: %[1]s\n"
	for name, content := range map[string]string{
		"daily-log/2026-04-23.md":     fmt.Sprintf(entry, text, body),
		"daily-log/2026-04.md":        fmt.Sprintf("- 2026-04-23 | %[1]s | %[1]s\n", text),
		"decisions/2026-04-23-odd.md": fmt.Sprintf("# %[1]s\n\nStatus: %[1]s\n\n%[2]s", text, body),
		"CONVENTIONS.md":              fmt.Sprintf("## %s\n%s", text, body),
	} {
		uitest.WriteFile(t, dir, "knowledge-base/"+name, content)
	}
	return dir
}

func TestEveryScreenFitsEveryWindow(t *testing.T) {
	// Use a key of every action, so that new screens are covered automatically.
	keys := strings.Fields("esc esc esc esc esc esc enter enter i m p 导 🎉")
	for _, section := range app.ListSections() {
		for _, a := range section.Actions {
			if len(a.Keys) > 0 && a.Name != "quit" {
				keys = append(keys, a.Keys[0])
			}
		}
	}
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 0))
		ui := uitest.Start(t, createEdgeCaseProject(t))
		width, height := 80, 24
		for step := range 200 {
			if step%8 == 7 {
				width, height = 1+random.IntN(1+random.IntN(220)), 2+random.IntN(1+random.IntN(60))
				ui.Resize(width, height)
			} else {
				ui.Press(keys[random.IntN(len(keys))])
			}
			if violation := findLayoutViolation(ui.RawScreen(), width, height); violation != "" {
				t.Fatalf("seed %d, step %d, at %d×%d: %s\n%s", seed, step, width, height, violation, ui.Screen())
			}
		}
	}
}

func findLayoutViolation(view string, width, height int) string {
	lines := layout.SplitLines(view)
	if len(lines) != height {
		return fmt.Sprintf("there are %d lines", len(lines))
	}
	for i, line := range lines {
		plain := layout.StripCodes(line)
		switch {
		case ansi.StringWidth(line) > width:
			return fmt.Sprintf("line %d is too wide", i)
		case strings.Contains(line, "\x1b[5m") || strings.ContainsFunc(plain, unicode.IsControl) || strings.Contains(plain, "\u202e"):
			return fmt.Sprintf("line %d has a control code: %q", i, line)
		case width >= 20 && strings.HasPrefix(plain, "│") && strings.TrimRight(plain, "│┃╮╯─") == plain:
			return fmt.Sprintf("line %d has lost its right border", i)
		}
	}
	return ""
}
