package model

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// A Store is the path of a model directory. It has a subdirectory for each model, which contains the published files.
type Store string

// A Status describes one model in a Store.
type Status struct {
	Name          string `json:"name"`
	Task          string `json:"job"`
	Licence       string `json:"licence"`
	State         string `json:"state"` // "installed", "missing" or "damaged"
	Bytes         int64  `json:"bytes"`
	DownloadBytes int64  `json:"download_bytes"` // the bytes that remain to be downloaded
	// Files are the URLs of the model's files, for a manual download.
	Files []string `json:"files"`
}

// Status returns the status of each model. It verifies the checksums of existing files, which takes about a second.
func (s Store) Status() []Status {
	var all []Status
	for _, model := range specs {
		all = append(all, s.getStatus(model))
	}
	return all
}

func (s Store) getStatus(model spec) Status {
	status := Status{Name: model.name, Task: model.task, Licence: model.licence, State: "installed"}
	for _, f := range model.files {
		status.Bytes, status.Files = status.Bytes+f.size, append(status.Files, model.formatURL(defaultEndpoint, f))
		path := s.path(model, f.name)
		err := f.verifyChecksum(path)
		if err == nil {
			continue
		}
		status.DownloadBytes += f.size - f.getPartialSize(path)
		if !s.isNotInstalled(err) {
			status.State = "damaged"
		} else if status.State == "installed" {
			status.State = "missing"
		}
	}
	return status
}

func (s Store) path(model spec, file string) string {
	return filepath.Join(string(s), model.name, file)
}

// Download downloads missing or corrupt files and builds the prepared caches. It resumes an interrupted download and waits for a
// concurrent one. progress receives byte counts of the files to download, and may be nil.
func (s Store) Download(ctx context.Context, progress func(done, total int64)) error {
	if progress == nil {
		progress = func(int64, int64) {}
	}
	if err := s.download(ctx, specs, readHubEnvironment(), progress); err != nil {
		return err
	}
	for _, model := range specs {
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := s.loadPrepared(model); err != nil {
			return err
		}
	}
	return nil
}

// Remove deletes the model files and no others. It returns the number of bytes freed.
func (s Store) Remove(dryRun bool) (freed int64, err error) {
	files := s.listModelFiles()
	if len(files) > 0 && !dryRun {
		lock := s.newLock()
		if isAcquired, err := lock.TryLock(); err != nil {
			return 0, err
		} else if !isAcquired {
			return 0, errors.New("the models are being downloaded; stop that first")
		}
		defer s.cleanUp(lock)
	}
	for _, path := range files {
		if info, err := os.Stat(path); err == nil {
			freed += info.Size()
		}
		if !dryRun {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return freed, err
}

// listModelFiles returns the files that any release of lore has created in the model directories.
func (s Store) listModelFiles() (paths []string) {
	patterns := []string{weightsFile, weightsFile + partialSuffix, tokenizerFile, tokenizerFile + partialSuffix, preparedPrefix + "*"}
	for _, model := range specs {
		for _, pattern := range patterns {
			names, _ := fs.Glob(os.DirFS(s.path(model, "")), pattern) // fails only on a bad pattern
			for _, name := range names {
				paths = append(paths, s.path(model, name))
			}
		}
	}
	return paths
}

// cleanUp removes lock and the empty model directories.
func (s Store) cleanUp(lock *flock.Flock) {
	for _, model := range specs {
		if info, err := os.Lstat(s.path(model, "")); err == nil && info.IsDir() {
			_ = os.Remove(s.path(model, ""))
		}
	}
	_ = lock.Unlock()
	_ = os.Remove(lock.Path())
}

func (s Store) newLock() *flock.Flock { return flock.New(filepath.Join(string(s), ".download.lock")) }

// waitForLock acquires the download lock. It calls onWait periodically while another process holds it.
func (s Store) waitForLock(ctx context.Context, onWait func()) (*flock.Flock, error) {
	if err := os.MkdirAll(string(s), 0o777); err != nil {
		return nil, err
	}
	for lock := s.newLock(); ; {
		if isAcquired, err := lock.TryLock(); isAcquired || err != nil {
			return lock, err
		}
		onWait()
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
}
