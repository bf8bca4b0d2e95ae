//go:build !linux && !darwin

package source

import "io/fs"

// getChangeTime is not known here, which leaves size and modification time.
func getChangeTime(fs.FileInfo) int64 { return 0 }
