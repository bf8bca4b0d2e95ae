package model

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func expectCorruptionError(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), `"lore models get"`) {
		t.Errorf("expected %q and the remedy, got %v", cause, err)
	}
}

func TestOpenReportsCorruption(t *testing.T) {
	directory := t.TempDir()
	for _, empty := range []string{directory, filepath.Join(os.DevNull, "models")} {
		if _, err := Open(empty); !errors.Is(err, ErrNotInstalled) {
			t.Errorf("%s gives %v", empty, err)
		}
	}
	store := Store(directory)
	for _, model := range specs {
		requireNoError(t, os.Mkdir(store.path(model, ""), 0o777))
		for _, f := range model.files {
			requireNoError(t, os.WriteFile(store.path(model, f.name), nil, 0o666))
			_, err := Open(directory)
			expectCorruptionError(t, err, f.name+" is damaged (0 bytes")
			requireNoError(t, os.Truncate(store.path(model, f.name), f.size))
		}
	}

	// If the sizes match, corruption is detected on first use and the error is cached.
	m, err := Open(directory)
	requireNoError(t, err)
	_, err = m.Embed(t.Context(), []string{"retry"})
	expectCorruptionError(t, err, "SHA-256")
	_, err = Open(directory)
	expectCorruptionError(t, err, "SHA-256")

	requireNoError(t, os.Remove(store.path(entailer, weightsFile)))
	_, err = Open(directory)
	expectCorruptionError(t, err, "model.safetensors is missing")
}

// copyEmbedder copies the embedder's published files to a new Store, and returns a function that reloads them and embeds a word.
func copyEmbedder(t *testing.T) (Store, func() ([]float32, error)) {
	from, to := openRealModels(t).embedder.store, Store(t.TempDir())
	for _, f := range embedder.files {
		file, err := os.Open(from.path(embedder, f.name))
		requireNoError(t, err)
		requireNoError(t, replaceFile(to.path(embedder, f.name), func(w io.Writer) error { _, err := io.Copy(w, file); return err }))
		requireNoError(t, file.Close())
	}
	return to, func() ([]float32, error) {
		vectors, err := (&Models{embedder: newLoader(to, embedder)}).Embed(t.Context(), []string{"retry"})
		return slices.Concat(vectors...), err
	}
}

func corruptFile(t *testing.T, path string) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	requireNoError(t, err)
	_, err = file.WriteAt(make([]byte, 1<<20), 5<<20)
	requireNoError(t, errors.Join(err, file.Close(), os.Chtimes(path, time.Time{}, time.Now().Add(time.Hour))))
}

func TestModifiedFilesAreReverifiedWithModels(t *testing.T) {
	store, embed := copyEmbedder(t)
	expected, err := embed()
	requireNoError(t, err)

	requireNoError(t, os.Chtimes(store.path(embedder, weightsFile), time.Time{}, time.Now().Add(time.Minute)))
	if actual, err := embed(); err != nil || !slices.Equal(actual, expected) {
		t.Errorf("a file with only a new time gave another vector: %v", err)
	}

	corruptFile(t, store.path(embedder, preparedFile))
	if actual, err := embed(); err != nil || !slices.Equal(actual, expected) {
		t.Errorf("a damaged prepared file was not made again: %v", err)
	}

	corruptFile(t, store.path(embedder, weightsFile))
	_, err = embed()
	expectCorruptionError(t, err, "model.safetensors is damaged (wrong SHA-256")
}

func TestTruncatedMappedFileReturnsErrorWithModels(t *testing.T) {
	store, _ := copyEmbedder(t)
	m := &Models{embedder: newLoader(store, embedder)}
	_, err := m.Embed(t.Context(), []string{"retry"})
	requireNoError(t, err)
	if os.Truncate(store.path(embedder, weightsFile), 0) != nil {
		t.Skip("this system protects a mapped file")
	}
	_, err = m.Embed(t.Context(), []string{"retry"})
	expectCorruptionError(t, err, "changed while it was in use")
}
