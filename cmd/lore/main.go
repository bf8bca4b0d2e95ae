// Command lore browses and curates a project's memory.
package main

import (
	"context"
	"os"
	"time"

	"github.com/lore/lore/cmd/internal/cli"
	"github.com/lore/lore/cmd/internal/termquiet"
)

// version is set by the linker.
var version string

func main() { os.Exit(run(time.Now)) }

func run(now func() time.Time) int {
	termquiet.Restore()
	deferFirstGC()
	return cli.Run(context.Background(), os.Args[1:], cli.Env{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Now: now, Version: version,
	})
}
