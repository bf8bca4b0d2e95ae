package app_test

import (
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/ui/internal/app"
	"github.com/lore/lore/ui/internal/uitest"
)

func TestActionsAreWellFormed(t *testing.T) {
	keys := map[string][]string{}
	for _, section := range app.ListSections() {
		for _, a := range section.Actions {
			if a.Name == "" || a.Title == "" || a.Run == nil {
				t.Errorf("%s: %q (%s) lacks a name, a title or a function", section.Title, a.Name, a.Title)
			}
			if known, ok := keys[a.Name]; ok && !slices.Equal(known, a.Keys) {
				t.Errorf("%s: %s has the keys %q, but %q elsewhere", section.Title, a.Name, a.Keys, known)
			}
			keys[a.Name] = a.Keys
			for _, key := range a.Keys {
				if _, ok := app.ParseKey(key); !ok {
					t.Errorf("%s: invalid key %q", a.Name, key)
				}
			}
		}
	}
}

func TestMenuFiltersAndRuns(t *testing.T) {
	ui := uitest.Start(t, uitest.CreateProject(t, uitest.Sample))
	ui.Type("?go to")
	ui.ExpectGolden("menu")
	ui.Press("ctrl+u")
	ui.Type("gotodcsn\n")
	ui.Expect("1 of 2")
}

func TestBlockedActionDisplaysReason(t *testing.T) {
	ui := uitest.Start(t, uitest.CreateProject(t, uitest.Sample))
	ui.Press("4", "e")
	ui.Expect("! Select an entry")
	ui.Press("j")
	ui.ExpectNo("Select an entry")
}

func TestRemappedKeysApplyToDispatchAndFooter(t *testing.T) {
	ui := uitest.Start(t, uitest.CreateProject(t, uitest.Sample), func(c *app.Config) {
		c.Keys = map[string][]string{"search": {"ctrl+f"}, "copy-id": {"j"}, "quit": {}, "pane-log": {"L"}}
	})
	ui.Expect("ctrl+f search", "L Log")
	ui.Press("/", "q", "j")
	ui.Expect("1 of 6", "Copied the id")
	ui.Press("ctrl+f")
	ui.Expect("Paragraphs")
	if ui.Quit {
		t.Error("q still quits")
	}
}

func TestTextInputIsNotDispatchedAsActions(t *testing.T) {
	ui := uitest.Start(t, uitest.CreateProject(t, uitest.Sample))
	ui.Paste("q")
	ui.Send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("/end")})
	ui.Type(" q?")
	ui.Paste("a\r\nb")
	ui.Expect("› end q?a b")
	if ui.Quit {
		t.Fatal("text made it quit")
	}
	if ui.Press("ctrl+c"); !ui.Quit {
		t.Error("ctrl+c did not quit")
	}
}

func TestBackgroundResponseUpdatesPalette(t *testing.T) {
	ui := uitest.Start(t, uitest.CreateProject(t, uitest.Sample))
	dark, _, _ := strings.Cut(ui.RawScreen(), "\n")
	if ui.Send(app.BackgroundMsg{Light: true}); strings.HasPrefix(ui.RawScreen(), dark) {
		t.Error("the colours stayed")
	}
}

func TestKeyHandlingIsIndependentOfTiming(t *testing.T) {
	for _, keys := range []string{
		"n Z e b r a s space g r a z e enter e q",
		"/ r e t r y enter e q",
		"c N o enter 3 e q",
		"4 enter e q",
		"Q e q",
		"H tab e q",
	} {
		slow, fast := uitest.Start(t, uitest.CreateProject(t, uitest.Sample)), uitest.Start(t, uitest.CreateProject(t, uitest.Sample))
		slow.Press(strings.Fields(keys)...)
		fast.PressWithoutWaiting(strings.Fields(keys)...)
		if !fast.Quit || len(slow.Edited) != 1 || !slices.Equal(fast.Edited, slow.Edited) {
			t.Errorf("%s: typed fast, it edits %q and quits: %v; typed slowly, it edits %q", keys, fast.Edited, fast.Quit, slow.Edited)
		}
	}
}

func TestAltKeyFallsBackToEscThenKey(t *testing.T) {
	ui := uitest.Start(t, uitest.CreateProject(t, uitest.Sample))
	ui.Type("/one two")
	ui.Press("alt+b", "x")
	ui.Expect("› one xtwo")
	ui.Press("alt+3")
	ui.Expect("3 Decisions", "1 of 2")
	ui.Press("/", "f1", "alt+esc", "q")
	if !ui.Quit {
		t.Errorf("two quick Escs did not close two screens:\n%s", ui.Screen())
	}
}

func TestFooterListsMainKeysInEveryPane(t *testing.T) {
	ui := uitest.Start(t, uitest.CreateProject(t, uitest.Sample))
	for _, pane := range []string{"1", "2", "3", "4"} {
		ui.Press(pane)
		ui.Expect("/ search", "n new", "e edit", "H handoff", "Q quarter", "? keys")
	}
}

func TestCopySuccessRequiresConfirmation(t *testing.T) {
	ui := uitest.Start(t, uitest.CreateProject(t, uitest.Sample))
	ui.Press("Y")
	ui.Expect("✓ Copied the id")
	ui.NoClipboard = true
	ui.Press("Y")
	ui.Expect("to the terminal, which may ignore it")
	ui.ExpectNo("Copied")
}
