//go:build !linux

package store

import "os"

// awaitWriters returns false, because this system cannot report whether a file is open for writing.
func awaitWriters(*os.File) (isClosed bool) { return false }
