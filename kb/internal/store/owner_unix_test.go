//go:build unix

package store

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAReplacedFileKeepsItsOwner(t *testing.T) {
	const other = 4321
	dir := openTestDir(t, oldFiles)
	path := filepath.Join(dir.Root(), "a/changed.md")
	if err := os.Chown(path, other, other); err != nil {
		t.Skip("only root can give a file away")
	}
	requireNoError(t, dir.Commit(t.Context(), newMultiFileChange(t, dir)))
	var stat syscall.Stat_t
	requireNoError(t, syscall.Stat(path, &stat))
	if stat.Uid != other || stat.Gid != other {
		t.Errorf("the owner is now %d:%d", stat.Uid, stat.Gid)
	}
}
