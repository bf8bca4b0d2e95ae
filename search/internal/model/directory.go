package model

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrNotInstalled means that the directory contains no model file.
var ErrNotInstalled = errors.New("no models are installed")

// GetDefaultDirectory returns the model directory in the user's cache directory.
func GetDefaultDirectory() (string, error) {
	cacheDirectory, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(cacheDirectory, "lore", "models"), nil
}

// wrapLoadError wraps cause in the one-line warning that is shown to the user.
func wrapLoadError(cause error) error {
	return fmt.Errorf(`matching by words only, as a model cannot be used: %w; "lore models get" repairs it`, cause)
}

// isNotInstalled reports whether the file access error err means that the file was never installed. That includes an inaccessible
// directory, as for a service account without a home directory.
func (s Store) isNotInstalled(err error) bool {
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return err != nil
	}
	directory, err := os.Stat(string(s))
	return err != nil || !directory.IsDir()
}

// readVersion verifies the existence and size of the files of models, and returns a version string that changes with their metadata.
func (s Store) readVersion(models []spec) (version string, err error) {
	found := false
	for _, model := range models {
		for _, f := range model.files {
			path := s.path(model, f.name)
			info, statErr := os.Stat(path)
			switch {
			case s.isNotInstalled(statErr):
				err = cmp.Or(err, fmt.Errorf("%s is missing", path))
				continue
			case statErr != nil:
				err = cmp.Or(err, statErr)
			case info.Size() != f.size:
				err = cmp.Or(err, fmt.Errorf("%s is damaged (%d bytes, not %d)", path, info.Size(), f.size))
			default:
				version += fmt.Sprintln(f.sha256, info.ModTime().UnixNano())
			}
			found = true
		}
	}
	if !found {
		return "", ErrNotInstalled
	}
	return version, err
}

// verifyChecksum returns an error unless the file at path has f's SHA-256 checksum.
func (f pinnedFile) verifyChecksum(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return err
	}
	if hex.EncodeToString(sum.Sum(nil)) != f.sha256 {
		return fmt.Errorf("%s is damaged (wrong SHA-256 sum)", path)
	}
	return nil
}
