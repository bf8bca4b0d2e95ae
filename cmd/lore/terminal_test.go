//go:build unix

package main

import (
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lore/lore/cmd/internal/virtual"
)

const terminalLogFile = "knowledge-base/daily-log/2026-04-22.md"

// A terminalSession is a lore process on a pseudo-terminal.
type terminalSession struct {
	*virtual.Terminal
	t   testing.TB
	cmd *exec.Cmd
}

func startTerminalSession(t testing.TB, cmd *exec.Cmd, dir string, background color.Color, env ...string) terminalSession {
	t.Helper()
	cmd.Dir = dir
	cmd.Env = append([]string{"HOME=" + t.TempDir(), "GORACE=atexit_sleep_ms=0"}, env...)
	terminal, err := virtual.Start(cmd, virtual.Options{Width: 80, Height: 24, Background: background})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(terminal.Kill)
	return terminalSession{terminal, t, cmd}
}

func (s terminalSession) requireNoError(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// sendKeysAndWait sends keys and waits until the screen contains expectedText.
func (s terminalSession) sendKeysAndWait(keys, expectedText string) {
	s.t.Helper()
	s.requireNoError(s.SendKeys(keys))
	s.requireNoError(s.WaitForText(expectedText))
}

// quit sends keys, waits for the process to exit, and checks that it restored the terminal modes.
func (s terminalSession) quit(keys string) {
	s.t.Helper()
	s.requireNoError(s.SendKeys(keys))
	s.requireNoError(s.Wait())
	output := s.Output()
	for mode, name := range map[string]string{"1049": "the alternate screen", "1002": "the mouse", "2004": "bracketed paste"} {
		if strings.LastIndex(output, "\x1b[?"+mode+"h") > strings.LastIndex(output, "\x1b[?"+mode+"l") {
			s.t.Errorf("%s is still enabled after exit", name)
		}
	}
	if strings.LastIndex(output, "\x1b[?25l") > strings.LastIndex(output, "\x1b[?25h") {
		s.t.Error("the cursor is still hidden after exit")
	}
}

func writeProjectFile(t testing.TB, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func createTerminalProject(t testing.TB) string {
	dir := t.TempDir()
	writeProjectFile(t, dir, terminalLogFile, "# 2026-04-22\n\n## 09:10 | Cache stampede\nOne loader is enough.\n\n## 14:37 | Key every import\nRetries doubled rows.\n")
	return dir
}

func TestBrowserOnARealTerminal(t *testing.T) {
	dir := createTerminalProject(t)
	editor := writeProjectFile(t, t.TempDir(), "my editor", "#!/bin/sh\ntest -t 0 && test -t 1 && echo \"Edited at $1.\" >> \"$2\"\n")
	s := startTerminalSession(t, exec.Command("lore"), dir, color.Black, "EDITOR='"+editor+"'")
	s.requireNoError(s.WaitForText("Retries doubled rows."))

	s.sendKeysAndWait("e", "Edited at +6.")
	s.sendKeysAndWait("/stampede\r", "One loader is enough.") // in one write, before any result is rendered
	s.requireNoError(s.WaitForText("3 Decisions"))

	writeProjectFile(t, dir, "knowledge-base/daily-log/2026-04-23.md", "## 08:00 | Came with a pull\n")
	s.requireNoError(s.WaitForText("3 of 3"))

	s.requireNoError(s.SendKeys("\x1b[200~q\x1b[201~")) // a bracketed paste is not a key binding
	s.sendKeysAndWait("Y", " the id ")                  // "Copied" only where a clipboard program confirms it
	if !strings.Contains(s.Output(), "\x1b]52;c;") {
		t.Error("expected an OSC 52 clipboard sequence in the output")
	}

	s.requireNoError(s.Resize(50, 20))
	s.sendKeysAndWait("2", "Came with a pull")
	s.quit("q")
}

func TestBrowserDoesNotBlockOnTerminalQueries(t *testing.T) {
	s := startTerminalSession(t, exec.Command("lore"), createTerminalProject(t), nil)
	s.requireNoError(s.WaitForText("Key every import"))
	// The response arrives late and in two writes, as on a slow connection. It must change the palette and not be read as key
	// presses.
	const lightAccent = "38;2;107;63;211"
	s.requireNoError(s.SendKeys("\x1b]11;rgb:ffff/"))
	s.requireNoError(s.SendKeys("ffff/ffff\x1b\\"))
	s.requireNoError(s.WaitUntil("the light palette", func() bool { return strings.Contains(s.Output(), lightAccent) }))
	s.sendKeysAndWait("j", "One loader is enough.")
	s.quit("\x03")
}

func TestPlainCommandsSendNoTerminalQueries(t *testing.T) {
	for _, args := range [][]string{{"--version"}, {"list"}, {"search", "import"}} {
		s := startTerminalSession(t, exec.Command("lore", args...), createTerminalProject(t), nil)
		s.requireNoError(s.Wait())
		// A command can block on an unresponsive terminal only by sending it a query.
		if output := s.Output(); output == "" || strings.Contains(output, "\x1b]") || strings.Contains(output, "\x1b[6n") || strings.Contains(output, "\x1b[c") {
			t.Errorf("lore %s wrote %q", args[0], output)
		}
	}
}

func TestBrowserSuspendsAndResumes(t *testing.T) {
	shell := exec.Command("sh", "-mc", `lore; echo "stopped, says the shell"; read line; fg`)
	s := startTerminalSession(t, shell, createTerminalProject(t), color.Black)
	s.requireNoError(s.WaitForText("Key every import"))
	s.sendKeysAndWait("\x1a", "stopped, says the shell")
	s.sendKeysAndWait("\r", "Key every import")
	s.sendKeysAndWait("j", "One loader is enough.")
	s.quit("q")
}
