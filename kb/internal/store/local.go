package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/lore/lore/kb/record"
)

// LocalDir holds the checkout's local state: the cache, lock, undo data, drafts and usage events. It is outside .git, which
// assistants' sandboxes make read-only, and has its own .gitignore.
//
// A commit can still add files and links there. Links in it are therefore never followed, and WriteLocal prefixes each file with
// a checkout token that a commit's author cannot know.
const LocalDir = ".lore"

// Subdirectories of LocalDir.
const (
	DraftsDir = "drafts" // unsaved form input
	MarksDir  = "marks"  // ids, times and counts, never user text; preserved by a redaction
	RecallDir = "recall" // unanswered questions and text cached for hooks; purged by a redaction
	cacheDir  = "cache"
)

// AttributionsFile records the unreviewed edits of assistants, in LocalDir. A redaction rewrites it before the purge.
const AttributionsFile = "attributions"

const (
	ignoreFileName = ".gitignore"
	tokenFileName  = "checkout" // an empty file; the checkout token derives from its modification time
	cacheOwnerFile = cacheDir + "/owner"
)

var errLocalLink = errors.New("is a link or a device, which lore never uses there; delete it")

// resolveLocalPath returns the absolute path of name in LocalDir, which need not exist. It fails if any component is a link.
func (d *Dir) resolveLocalPath(name string) (string, error) {
	name = path.Join(LocalDir, name)
	if !record.IsWithin(name, LocalDir) || !filepath.IsLocal(filepath.FromSlash(name)) {
		return "", wrapPathError(name, ErrOutside)
	}
	prefix := ""
	for part := range strings.SplitSeq(name, "/") {
		prefix = path.Join(prefix, part)
		if info, err := os.Lstat(filepath.Join(d.root, prefix)); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return "", wrapPathError(prefix, errLocalLink)
		}
	}
	return filepath.Join(d.root, name), nil
}

// makeLocalDirectory creates the subdirectory name of LocalDir, and LocalDir's .gitignore and token file.
func (d *Dir) makeLocalDirectory(name string) (string, error) {
	directory, err := d.resolveLocalPath(name)
	if err != nil {
		return "", err
	}
	ignore, err := d.resolveLocalPath(ignoreFileName)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(directory, directoryMode); err != nil {
		return "", wrapPathError(LocalDir, err)
	}
	const ignoreAll = "*\n"
	if rules, _ := os.ReadFile(ignore); string(rules) != ignoreAll {
		if err := os.WriteFile(ignore, []byte(ignoreAll), fileMode); err != nil {
			return "", wrapPathError(LocalDir, err)
		}
	}
	token, err := os.OpenFile(filepath.Join(d.root, LocalDir, tokenFileName), os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if err == nil {
		err = token.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return "", wrapPathError(LocalDir, err)
	}
	return directory, nil
}

// computeCheckoutToken returns the first line of each local file. Git does not set modification times, so a commit cannot forge
// it.
func (d *Dir) computeCheckoutToken() ([]byte, error) {
	info, err := os.Lstat(filepath.Join(d.root, LocalDir, tokenFileName))
	if err != nil {
		return nil, err
	}
	parts := []string{strconv.FormatInt(info.ModTime().UnixNano(), 10)}
	if info.ModTime().Nanosecond() == 0 {
		parts = append(parts, d.root) // git archive does set times, in whole seconds
	}
	return []byte(checkoutTokenPrefix + record.DeriveID(parts...) + "\n"), nil
}

// PrepareLocalPath returns the absolute path of name in LocalDir, and creates its parent directories. It is for databases and
// append-only files, which cannot start with a token. "cache/" has one token for the whole directory.
func (d *Dir) PrepareLocalPath(name string) (string, error) {
	if record.IsWithin(name, cacheDir) {
		if err := d.claimCache(); err != nil {
			return "", err
		}
	}
	if _, err := d.makeLocalDirectory(path.Dir(name)); err != nil {
		return "", err
	}
	return d.resolveLocalPath(name)
}

// claimCache empties the cache directory if another checkout populated it.
func (d *Dir) claimCache() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if owned, _ := d.ReadLocal(cacheOwnerFile); owned != nil {
		return nil
	}
	for _, name := range d.listLocal(cacheDir) {
		if !strings.HasPrefix(path.Base(name), temporaryPrefix) { // another process is claiming the directory concurrently
			if err := d.RemoveLocal(name); err != nil {
				return err
			}
		}
	}
	return d.writeWithToken(cacheOwnerFile, nil)
}

// ReadLocal reads name in LocalDir. It returns nil if the file is missing or this checkout did not write it.
func (d *Dir) ReadLocal(name string) ([]byte, error) {
	if record.IsWithin(name, DraftsDir) {
		d.openDraft(name)
	}
	local, err := d.resolveLocalPath(name)
	var stored []byte
	if err == nil {
		stored, err = os.ReadFile(local)
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errLocalLink) {
		return nil, nil
	}
	if err != nil {
		return nil, wrapPathError(path.Join(LocalDir, name), err)
	}
	if token, err := d.computeCheckoutToken(); err == nil && bytes.HasPrefix(stored, token) {
		return stored[len(token):], nil
	}
	// A draft is the user's text, so it is kept if an earlier release wrote it or the project was copied, unless a commit brought it.
	if record.IsWithin(name, DraftsDir) && d.callbacks.IsUntracked(path.Join(LocalDir, name)) {
		if bytes.HasPrefix(stored, []byte(checkoutTokenPrefix)) {
			_, stored, _ = bytes.Cut(stored, []byte("\n"))
		}
		return stored, nil
	}
	return nil, nil
}

// WriteLocal atomically replaces name in LocalDir with data. It needs no lock.
func (d *Dir) WriteLocal(name string, data []byte) error {
	switch {
	case record.IsWithin(name, DraftsDir):
		return d.writeDraft(name, data)
	case record.IsWithin(name, cacheDir):
		if err := d.claimCache(); err != nil {
			return err
		}
	}
	return d.writeWithToken(name, data)
}

func (d *Dir) writeWithToken(name string, data []byte) error {
	directory, err := d.makeLocalDirectory(path.Dir(name))
	if err != nil {
		return err
	}
	token, err := d.computeCheckoutToken()
	if err == nil {
		err = d.overwrite(filepath.Join(directory, path.Base(name)), append(token, data...))
	}
	return wrapPathError(path.Join(LocalDir, name), err)
}

// RemoveLocal deletes the file or directory name in LocalDir, if it exists. It deletes a link, not its target.
func (d *Dir) RemoveLocal(name string) error {
	directory, err := d.resolveLocalPath(path.Dir(name))
	if err != nil {
		return err
	}
	return wrapPathError(path.Join(LocalDir, name), os.RemoveAll(filepath.Join(directory, path.Base(name))))
}

// listLocal returns the sorted entries of directory, relative to LocalDir. An unreadable directory counts as empty.
func (d *Dir) listLocal(directory string) []string {
	local, err := d.resolveLocalPath(directory)
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(local)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = path.Join(directory, entry.Name())
	}
	return names
}

const checkoutTokenPrefix = "lore checkout "
