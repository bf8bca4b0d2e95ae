//go:build unix

package store

import (
	"io/fs"
	"os"
	"syscall"
)

// preserveOwner gives file the owner of old, for when root writes it, as an assistant in a container does. Other users can preserve
// only the group. Failure is ignored.
func preserveOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok && file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = file.Chown(-1, int(stat.Gid))
	}
}
