package source

import (
	"io/fs"
	"syscall"
)

// getChangeTime catches an edit whose modification time was set back, as sync tools do.
func getChangeTime(info fs.FileInfo) int64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ctim.Nano()
	}
	return 0
}
