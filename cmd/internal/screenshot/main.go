// Command screenshot renders the README's screenshot as SVG, by running the real binary on its demo.
//
//	screenshot PROGRAM FILE
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/lore/lore/cmd/internal/virtual"
)

const (
	columns, rows = 112, 36
	question      = "why are seat holds kept in postgresql"
	// settleInterval is how long the screen must be unchanged to count as fully loaded.
	settleInterval = time.Second
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "screenshot:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 2 {
		return errors.New("usage: screenshot PROGRAM FILE")
	}
	home, err := os.MkdirTemp("", "lore-screenshot")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)

	cmd := exec.Command(args[0], "demo")
	cmd.Env = []string{"HOME=" + home, "XDG_CONFIG_HOME=" + home, "TMPDIR=" + home, "PATH=" + os.Getenv("PATH")}
	terminal, err := virtual.Start(cmd, virtual.Options{Width: columns, Height: rows, Background: background})
	if err != nil {
		return err
	}
	defer terminal.Kill()
	if err := prepareScreen(terminal); err != nil {
		return err
	}
	if err := os.WriteFile(args[1], []byte(renderSVG(terminal.Cells())), 0o644); err != nil {
		return err
	}
	return errors.Join(terminal.SendKeys("\x03"), terminal.Wait())
}

// prepareScreen closes the tour, submits the question and waits until the screen is stable.
func prepareScreen(terminal *virtual.Terminal) error {
	if err := errors.Join(terminal.WaitForText("Things to try"), terminal.SendKeys("\r"), terminal.WaitForText("1 of ")); err != nil {
		return err
	}
	if err := errors.Join(
		terminal.SendKeys("w"), terminal.WaitForText("Why"), terminal.SendKeys(question+"\r"), terminal.WaitForText("Trail"),
	); err != nil {
		return err
	}
	for previousScreen := ""; previousScreen != terminal.Screen(); time.Sleep(settleInterval) {
		previousScreen = terminal.Screen()
	}
	return nil
}
