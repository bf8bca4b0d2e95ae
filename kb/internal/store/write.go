package store

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/lore/lore/kb/record"
)

// A preparedEdit is an edit that is prepared, and that one system call applies.
//
// Other programs take no lock, so each edit rereads its file just before that call. Appended data is preserved, and any other
// change yields ErrChanged.
type preparedEdit struct {
	Edit
	path       string
	temporary  string   // holds After, unless the edit appends or removes
	replaced   *os.File // the old file, in which an appender may still write
	backupLink string   // a hard link to the old file, if it is in the log
}

func (e Edit) isAppend() bool {
	return e.Before != nil && len(e.After) > len(e.Before) && bytes.HasPrefix(e.After, e.Before)
}

// applyEdits applies edits in order, and returns the number applied.
func (d *Dir) applyEdits(edits []Edit) (appliedCount int, err error) {
	all := make([]preparedEdit, len(edits))
	defer func() {
		for _, p := range all {
			err = errors.Join(err, p.release())
		}
	}()
	var directories []string
	for i, edit := range edits {
		if all[i], err = d.prepareEdit(edit); err != nil {
			return 0, wrapPathError(edit.Path, err)
		}
		if !edit.isAppend() {
			directories = append(directories, filepath.Dir(all[i].path))
		}
	}
	for i := range all {
		if err := d.retryWhileBusy(func() error { return d.publishEdit(&all[i]) }); err != nil {
			return i, wrapPathError(all[i].Path, err)
		}
	}
	slices.Sort(directories)
	for _, directory := range slices.Compact(directories) {
		if err := d.syncDirectory(directory); err != nil {
			return len(all), err
		}
	}
	return len(all), nil
}

func (d *Dir) prepareEdit(edit Edit) (p preparedEdit, err error) {
	p.Edit = edit
	if p.path, err = d.resolveForWrite(edit.Path); err != nil || edit.After == nil {
		return p, err
	}
	var old fs.FileInfo
	err = d.retryWhileBusy(func() (err error) {
		old, err = statForWrite(p.path)
		return err
	})
	if err == nil && !edit.isAppend() {
		p.temporary, err = d.writeTemporary(filepath.Dir(p.path), edit.After, old)
	}
	return p, err
}

func (d *Dir) publishEdit(p *preparedEdit) error {
	if err := d.beforeStep("publish"); err != nil {
		return err
	}
	switch {
	case p.Before == nil:
		return p.create()
	case p.After == nil:
		return p.remove()
	case p.isAppend():
		return d.appendInPlace(p)
	}
	return d.replaceFile(p)
}

// create hard-links the temporary file to its path. Unlike a rename, that fails if another program has just created the file.
func (p *preparedEdit) create() error {
	if os.Link(p.temporary, p.path) == nil {
		return nil
	}
	if _, err := os.Lstat(p.path); err == nil {
		return record.ErrChanged
	}
	return os.Rename(p.temporary, p.path) // the file system has no hard links
}

func (p *preparedEdit) remove() error {
	if current, err := os.ReadFile(p.path); err != nil || !bytes.Equal(current, p.Before) {
		return record.ErrChanged
	}
	return os.Remove(p.path)
}

// open opens the file with flag, and returns the bytes appended to it since the edit was planned.
func (p *preparedEdit) open(flag int) (file *os.File, appended []byte, err error) {
	if file, err = os.OpenFile(p.path, flag, 0); errors.Is(err, fs.ErrNotExist) {
		return nil, nil, record.ErrChanged
	} else if err != nil {
		return nil, nil, err
	}
	current, err := io.ReadAll(file)
	appended, kept := bytes.CutPrefix(current, p.Before)
	if err == nil && (!kept || len(appended) > 0 && !bytes.HasSuffix(appended, []byte("\n"))) {
		err = record.ErrChanged
	}
	if err != nil {
		_ = file.Close()
		return nil, nil, err
	}
	return file, appended, nil
}

// appendInPlace appends with O_APPEND, so it overwrites no concurrent write. The journal completes a truncated append.
func (d *Dir) appendInPlace(p *preparedEdit) error {
	file, appended, err := p.open(os.O_RDWR | os.O_APPEND)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := d.beforeStep("append"); err != nil {
		return err
	}
	added := p.After[len(p.Before):]
	n, err := file.Write(added)
	if err == nil {
		err = file.Sync()
	}
	if err != nil {
		truncateIfUnchanged(p.path, slices.Concat(p.Before, appended, added[:n]), len(p.Before)+len(appended))
		return err
	}
	// An editor may have replaced the file concurrently.
	if current, err := os.ReadFile(p.path); err != nil || !bytes.Contains(current[min(len(current), len(p.Before)):], added) {
		return record.ErrChanged
	}
	return nil
}

// truncateIfUnchanged truncates the file at path to size if it contains exactly content. This works on a full disk.
func truncateIfUnchanged(path string, content []byte, size int) (done bool) {
	current, err := os.ReadFile(path)
	return err == nil && bytes.Equal(current, content) && os.Truncate(path, int64(size)) == nil
}

// replaceFile renames the temporary file over the old one, so that readers see the old content or the new.
func (d *Dir) replaceFile(p *preparedEdit) error {
	old, appended, err := p.open(os.O_RDONLY)
	if err != nil {
		return err
	}
	if runtime.GOOS == "windows" { // Windows refuses to replace an open file, so no appender can keep the old one
		_ = old.Close()
		old = nil
	}
	if err = appendToFile(p.temporary, appended); err == nil {
		p.Before = slices.Concat(p.Before, appended) // in case of a retry
		err = d.beforeStep("rename")
	}
	if err == nil {
		if link := p.temporary + "-old"; old != nil && record.IsWithin(p.Path, record.LogDir) && os.Link(p.path, link) == nil {
			p.backupLink = link
		}
		err = os.Rename(p.temporary, p.path)
	}
	if err != nil {
		_ = old.Close()
		return err
	}
	p.replaced = old
	return nil
}

// release deletes the temporary files, and preserves what an appender writes to the replaced file.
func (p preparedEdit) release() error {
	if p.temporary != "" {
		_ = os.Remove(p.temporary)
	}
	if p.backupLink != "" {
		defer os.Remove(p.backupLink)
	}
	if p.replaced == nil {
		return nil
	}
	defer p.replaced.Close()
	if !awaitWriters(p.replaced) && p.backupLink != "" {
		return wrapPathError(p.Path, p.restoreInode())
	}
	return wrapPathError(p.Path, copyUnreadBytes(p.replaced, p.path))
}

func appendToFile(path string, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// rollBackEdits reverts edits, which have been applied, in reverse order.
func (d *Dir) rollBackEdits(edits []Edit) error {
	for _, edit := range slices.Backward(edits) {
		if path, err := d.resolveForWrite(edit.Path); err == nil && edit.isAppend() && truncateIfUnchanged(path, edit.After, len(edit.Before)) {
			continue
		}
		if _, err := d.applyEdits([]Edit{{Path: edit.Path, Before: edit.After, After: edit.Before}}); err != nil {
			return err
		}
	}
	return nil
}
