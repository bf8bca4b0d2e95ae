// Package virtual runs a program on a pseudo-terminal and emulates its screen, for tests and the README's screenshot.
package virtual

import (
	"bytes"
	"fmt"
	"image/color"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// waitTimeout limits each wait. It expires only on failure, so it is long.
const waitTimeout = 30 * time.Second

// Options configure a Terminal.
type Options struct {
	Width, Height int
	// Background is the response to a background colour query. If it is nil, the terminal responds to no queries.
	Background color.Color
}

// A Terminal is a pseudo-terminal with one process attached.
type Terminal struct {
	cmd        *exec.Cmd
	pty        *os.File
	outputDone chan struct{} // closed when all output has been read

	mu     sync.Mutex
	screen *vt.Emulator
	output bytes.Buffer
}

// Start runs cmd in a new terminal. Its environment is cmd.Env plus PATH, LANG and a true-colour TERM.
func Start(cmd *exec.Cmd, options Options) (*Terminal, error) {
	cmd.Env = append([]string{"TERM=xterm-256color", "COLORTERM=truecolor", "LANG=C.UTF-8", "PATH=" + os.Getenv("PATH")}, cmd.Env...)
	file, err := pty.StartWithSize(cmd, newWindowSize(options.Width, options.Height))
	if err != nil {
		return nil, err
	}
	t := &Terminal{cmd: cmd, pty: file, outputDone: make(chan struct{}), screen: vt.NewEmulator(options.Width, options.Height)}
	responses := io.Discard
	if options.Background != nil {
		t.screen.SetBackgroundColor(options.Background)
		responses = file
	}
	go func() { _, _ = io.Copy(responses, t.screen) }()
	go func() {
		defer close(t.outputDone)
		_, _ = io.Copy(screenWriter{t}, file) // the read fails when the process exits
	}()
	return t, nil
}

func newWindowSize(width, height int) *pty.Winsize {
	return &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}
}

type screenWriter struct{ *Terminal }

func (d screenWriter) Write(p []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.output.Write(p)
	return d.screen.Write(p)
}

// SendKeys writes keys to the process as keyboard input.
func (t *Terminal) SendKeys(keys string) error {
	_, err := t.pty.WriteString(keys)
	return err
}

// Resize sets the window size to width columns and height rows.
func (t *Terminal) Resize(width, height int) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.screen.Resize(width, height)
	return pty.Setsize(t.pty, newWindowSize(width, height))
}

// Screen returns the text in the window.
func (t *Terminal) Screen() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.screen.String()
}

// Output returns every byte that the process has written.
func (t *Terminal) Output() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.output.String()
}

// Cells returns the window's cells by row.
func (t *Terminal) Cells() [][]uv.Cell {
	t.mu.Lock()
	defer t.mu.Unlock()
	rows := make([][]uv.Cell, t.screen.Height())
	for y := range rows {
		for x := range t.screen.Width() {
			rows[y] = append(rows[y], *t.screen.CellAt(x, y))
		}
	}
	return rows
}

// WaitForText blocks until the screen contains text, or the timeout expires.
func (t *Terminal) WaitForText(text string) error {
	return t.WaitUntil(text, func() bool { return strings.Contains(t.Screen(), text) })
}

// WaitUntil polls until condition is true. On timeout, its error includes description and the screen.
func (t *Terminal) WaitUntil(description string, condition func() bool) error {
	for start := time.Now(); !condition(); time.Sleep(2 * time.Millisecond) {
		if time.Since(start) > waitTimeout {
			return fmt.Errorf("timed out waiting for %q; screen:\n%s", description, t.Screen())
		}
	}
	return nil
}

// Wait waits for the process to exit and returns its error. It kills the process on timeout.
func (t *Terminal) Wait() error {
	timer := time.AfterFunc(waitTimeout, t.Kill)
	defer timer.Stop()
	err := t.cmd.Wait()
	<-t.outputDone
	t.pty.Close()
	return err
}

// Kill kills the process if it is still running.
func (t *Terminal) Kill() { _ = t.cmd.Process.Kill() }
