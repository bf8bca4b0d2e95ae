// Package lazy defers initialisation that would otherwise add to every command's startup time.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles expr on its first call.
func Regexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
