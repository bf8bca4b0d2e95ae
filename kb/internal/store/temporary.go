package store

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

const (
	fileMode      fs.FileMode = 0o666 // before the umask
	directoryMode fs.FileMode = 0o777
)

// temporaryPrefix lets recovery find leftover temporary files. The rest of the name is random, so writers never collide.
const temporaryPrefix = ".lore-writing"

// writeTemporary writes and syncs data to a new file in directory, with the mode and owner of old unless that is nil.
func (d *Dir) writeTemporary(directory string, data []byte, old fs.FileInfo) (string, error) {
	temporary, mode := filepath.Join(directory, temporaryPrefix+"-"+rand.Text()), fileMode
	if old != nil {
		mode = old.Mode().Perm()
	}
	var file *os.File
	steps := []struct {
		name string
		run  func() error
	}{
		{"make directory", func() error { return os.MkdirAll(directory, directoryMode) }},
		{"create", func() (err error) {
			file, err = os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
			return err
		}},
		{"write", func() error { _, err := file.Write(data); return err }},
		{"set mode", func() error {
			if old == nil {
				return nil
			}
			preserveOwner(file, old)
			return file.Chmod(mode)
		}},
		{"sync", func() error { return file.Sync() }},
		{"close", func() error { return file.Close() }},
	}
	for _, step := range steps {
		err := d.beforeStep(step.name)
		if err == nil {
			err = step.run()
		}
		if err != nil {
			_ = file.Close()
			_ = os.Remove(temporary)
			return "", err
		}
	}
	return temporary, nil
}

func removeTemporaries(directory string) {
	entries, _ := os.ReadDir(directory)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), temporaryPrefix) {
			_ = os.Remove(filepath.Join(directory, entry.Name()))
		}
	}
}

// overwrite atomically replaces the file or link at path with data.
func (d *Dir) overwrite(path string, data []byte) error {
	temporary, err := d.writeTemporary(filepath.Dir(path), data, nil)
	if err != nil {
		return err
	}
	if err = d.retryWhileBusy(func() error { return os.Rename(temporary, path) }); err != nil {
		_ = os.Remove(temporary)
	}
	return err
}

// retryWhileBusy retries operation for about two seconds while another program holds its file open.
func (d *Dir) retryWhileBusy(operation func() error) error {
	for delay := time.Millisecond; ; delay *= 2 {
		if err := operation(); err == nil || !d.isFileBusy(err) || delay > 1500*time.Millisecond {
			return err
		}
		time.Sleep(delay)
	}
}

// isBusyOnWindows reports whether err is the Windows error for a file that a virus scanner, indexer or editor has open.
func isBusyOnWindows(err error) bool {
	const accessDenied, sharingViolation = syscall.Errno(5), syscall.Errno(32)
	return runtime.GOOS == "windows" && (errors.Is(err, accessDenied) || errors.Is(err, sharingViolation))
}

// statForWrite returns the metadata of the file at path, or nil if there is none. A rename would replace a read-only file, so
// this also tests write permission.
func statForWrite(path string) (fs.FileInfo, error) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Stat()
}

// syncDirectory makes the renames in the directory at path durable, if the file system supports that.
func (d *Dir) syncDirectory(path string) error {
	if runtime.GOOS == "windows" {
		return nil // Windows cannot sync a directory, and journals renames itself
	}
	directory, err := os.Open(path)
	if err != nil {
		return err
	}
	defer directory.Close()
	if err = d.beforeStep("sync directory"); err == nil {
		err = directory.Sync()
	}
	// Network and virtual machine file systems report missing support with any of these errors.
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) || errors.Is(err, syscall.EBADF) {
		return nil
	}
	return err
}
