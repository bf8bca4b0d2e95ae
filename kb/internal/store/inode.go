package store

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
)

// restoreInode keeps the later writes of a program that holds a replaced file open for appending.
//
// The old inode is still reachable through the hard link p.backupLink. restoreInode copies the new content into
// it and renames it back, so that p.path names a complete file at every instant, even if the process is killed.
func (p preparedEdit) restoreInode() error {
	replacement, err := os.Open(p.path)
	if err != nil {
		return err
	}
	defer replacement.Close()
	content, err := io.ReadAll(replacement)
	if err != nil {
		return err
	}
	if err := replacePrefix(p.backupLink, len(p.Before), content); err != nil {
		return err
	}
	if err := os.Rename(p.backupLink, p.path); err != nil {
		return err
	}
	awaitWriters(replacement)
	return copyUnreadBytes(replacement, p.path)
}

// replacePrefix overwrites the first prefixLength bytes of the file at path with content, and keeps the bytes after them.
func replacePrefix(path string, prefixLength int, content []byte) error {
	appender, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer appender.Close()
	// An atomic append reserves the additional space, so a concurrent append lands entirely before or after it.
	padding := bytes.Repeat([]byte("\n"), max(0, len(content)-prefixLength))
	whence := io.SeekEnd
	if len(padding) > 0 {
		if _, err := appender.Write(padding); err != nil {
			return err
		}
		whence = io.SeekCurrent
	}
	end, err := appender.Seek(0, whence)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	suffix, err := io.ReadAll(io.NewSectionReader(file, int64(prefixLength), max(0, end-int64(prefixLength+len(padding)))))
	if err != nil {
		return err
	}
	content = slices.Concat(content, suffix)
	if _, err = file.WriteAt(content, 0); err == nil && int64(len(content)) < end {
		err = file.Truncate(int64(len(content)))
	}
	return errors.Join(err, file.Sync())
}

// copyUnreadBytes appends the rest of source to the file at path.
func copyUnreadBytes(source *os.File, path string) error {
	data, _ := io.ReadAll(source) // keep whatever is readable
	return appendToFile(path, data)
}
