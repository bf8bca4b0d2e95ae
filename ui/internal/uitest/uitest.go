// Package uitest runs the whole UI in a test. Each call sends its events and runs all resulting commands to completion,
// and the screen is available as text.
//
//	ui := uitest.Start(t, uitest.CreateProject(t, uitest.Sample))
//	ui.Press("n")
//	ui.Type("Retries double rows")
//	ui.ExpectGolden("new-entry")
//	ui.Press("enter")
//	ui.Expect("Retries double rows")
//
// It imports every screen, so a screen's tests must be in an external _test package.
package uitest

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/themes"
	"github.com/lore/lore/ui/internal/app"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/style"
)

// Now returns the fixed time of all tests.
func Now() time.Time { return time.Date(2026, 4, 22, 16, 0, 0, 0, time.UTC) }

// A UI is the app under test.
type UI struct {
	Base      *kb.Base
	ConfigDir string
	Copied    []string // the texts written to the clipboard
	Edited    []string // the locations opened in the editor, as path:line
	OnEdit    func()   // if set, simulates the editor
	OnFrame   func()   // if set, called after every frame, including intermediate ones
	Quit      bool

	NoClipboard bool // if true, clipboard writes are unconfirmed

	t     testing.TB
	model *app.Model
}

// Start opens the project in dir at 80×24, and waits until it is loaded. The options may change the app's config.
func Start(t testing.TB, dir string, options ...func(*app.Config)) *UI {
	t.Helper()
	return StartWithModels(t, dir, "", options...)
}

// RequireModels returns the model directory in LORE_TEST_MODELS, and skips the test if it is unset.
func RequireModels(t testing.TB) string {
	directory := os.Getenv("LORE_TEST_MODELS")
	if directory == "" {
		t.Skip("LORE_TEST_MODELS is not set")
	}
	return directory
}

// StartWithModels is Start with a model directory, which may be "".
func StartWithModels(t testing.TB, dir, modelDirectory string, options ...func(*app.Config)) *UI {
	t.Helper()
	base, err := kb.Open(dir, kb.Options{Now: Now, Models: modelDirectory})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { base.Close() })
	theme, err := themes.Load("", themes.Default)
	if err != nil {
		t.Fatal(err)
	}
	ui := &UI{Base: base, ConfigDir: t.TempDir(), t: t}
	styles := style.New(theme, style.Terminal{Colors: termenv.TrueColor})
	config := app.Config{Base: base, Styles: styles, Host: fakeHost{ui}, ConfigDir: ui.ConfigDir}
	for _, option := range options {
		option(&config)
	}
	ui.model = app.New(t.Context(), config)
	ui.Resize(80, 24)
	ui.runCommand(ui.model.Init())
	return ui
}

// Send delivers msg, and runs all resulting commands to completion.
func (ui *UI) Send(msg tea.Msg) {
	// A batch and a sequence are both slices of commands, but the sequence's type is not exported.
	if value := reflect.ValueOf(msg); value.Kind() == reflect.Slice && value.CanConvert(reflect.TypeFor[[]tea.Cmd]()) {
		for _, cmd := range value.Convert(reflect.TypeFor[[]tea.Cmd]()).Interface().([]tea.Cmd) {
			ui.runCommand(cmd)
		}
		return
	}
	switch msg.(type) {
	case nil:
	case tea.QuitMsg:
		ui.Quit = true
	default:
		_, cmd := ui.model.Update(msg)
		if ui.OnFrame != nil {
			ui.OnFrame()
		}
		ui.runCommand(cmd)
	}
}

func (ui *UI) runCommand(cmd tea.Cmd) {
	if cmd != nil {
		ui.Send(cmd())
	}
}

// Press presses keys, named as in an action: "j", "enter", "ctrl+s", "space".
func (ui *UI) Press(keys ...string) {
	ui.t.Helper()
	for _, name := range keys {
		key, ok := app.ParseKey(name)
		if !ok {
			ui.t.Fatalf("invalid key %q; use Type for text", name)
		}
		ui.Send(key)
	}
}

// PressWithoutWaiting sends all keys before running any of their commands, and then runs those in reverse order.
func (ui *UI) PressWithoutWaiting(keys ...string) {
	var cmds []tea.Cmd
	for _, name := range keys {
		key, _ := app.ParseKey(name)
		_, cmd := ui.model.Update(key)
		cmds = append([]tea.Cmd{cmd}, cmds...)
	}
	ui.Send(tea.BatchMsg(cmds))
}

// Type presses a key for each character.
func (ui *UI) Type(text string) {
	ui.t.Helper()
	for _, r := range text {
		ui.Press(strings.NewReplacer(" ", "space", "\n", "enter").Replace(string(r)))
	}
}

// Paste delivers text at once.
func (ui *UI) Paste(text string) {
	ui.Send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Paste: true})
}

// Resize changes the window's size.
func (ui *UI) Resize(width, height int) { ui.Send(tea.WindowSizeMsg{Width: width, Height: height}) }

// NotifyFileChange simulates a file system event.
func (ui *UI) NotifyFileChange() { ui.Send(app.FileChangeMsg{FromEvent: true}) }

// Click clicks the first occurrence of text on the screen.
func (ui *UI) Click(text string) {
	ui.t.Helper()
	ui.SendMouseEvent(text, tea.MouseButtonLeft)
}

// SendMouseEvent sends a button or wheel event at the first occurrence of text on the screen.
func (ui *UI) SendMouseEvent(text string, button tea.MouseButton) {
	ui.t.Helper()
	for y, line := range layout.SplitLines(ui.Screen()) {
		if before, _, ok := strings.Cut(line, text); ok {
			ui.Send(tea.MouseMsg{X: layout.Width(before), Y: y, Button: button, Action: tea.MouseActionPress})
			return
		}
	}
	ui.t.Fatalf("the screen does not contain %q:\n%s", text, ui.Screen())
}

// RawScreen returns the screen with its control sequences.
func (ui *UI) RawScreen() string { return ui.model.View() }

// Screen returns the screen as plain text.
func (ui *UI) Screen() string {
	lines := layout.SplitLines(layout.StripCodes(ui.RawScreen()))
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.Join(lines, "\n") + "\n"
}

// Expect fails the test unless the screen contains each of texts within one line.
func (ui *UI) Expect(texts ...string) {
	ui.t.Helper()
	for _, text := range texts {
		if !strings.Contains(ui.Screen(), text) {
			ui.t.Fatalf("the screen does not contain %q:\n%s", text, ui.Screen())
		}
	}
}

// ExpectNo fails the test if the screen contains any of texts.
func (ui *UI) ExpectNo(texts ...string) {
	ui.t.Helper()
	for _, text := range texts {
		if strings.Contains(ui.Screen(), text) {
			ui.t.Fatalf("the screen shows %q:\n%s", text, ui.Screen())
		}
	}
}

// ExpectGolden compares the screen with testdata/screens/name.txt. With -update it rewrites the file.
func (ui *UI) ExpectGolden(name string) {
	ui.t.Helper()
	ExpectGoldenFile(ui.t, "testdata/screens/"+name+".txt", ui.Screen())
}

type fakeHost struct{ ui *UI }

func (h fakeHost) Configure() tea.Cmd { return nil }

func (h fakeHost) Copy(text string) (confirmed bool, err error) {
	h.ui.Copied = append(h.ui.Copied, text)
	return !h.ui.NoClipboard, nil
}

func (h fakeHost) Edit(path string, line int, done func(error) tea.Msg) tea.Cmd {
	h.ui.Edited = append(h.ui.Edited, fmt.Sprintf("%s:%d", path, line))
	if h.ui.OnEdit != nil {
		h.ui.OnEdit()
	}
	return func() tea.Msg { return done(nil) }
}
