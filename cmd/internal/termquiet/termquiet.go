// Package termquiet prevents bubbletea v1 from querying the terminal's colours during package initialisation. On a terminal
// that does not respond, as is common in assistants' shells, the query blocks every command for five seconds.
//
// It must import only "os", so that it is initialised before bubbletea.
package termquiet

import "os"

var originalTerm, wasSet = os.LookupEnv("TERM")

func init() { _ = os.Setenv("TERM", "dumb") }

// Restore resets TERM to its original value. It must be the first call in main.
func Restore() {
	if !wasSet {
		_ = os.Unsetenv("TERM")
		return
	}
	_ = os.Setenv("TERM", originalTerm)
}
