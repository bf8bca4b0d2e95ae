//go:build !unix

package store

import (
	"io/fs"
	"os"
)

// preserveOwner does nothing on systems where a new file inherits its directory's permissions.
func preserveOwner(*os.File, fs.FileInfo) {}
