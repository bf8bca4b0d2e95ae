package blobs

import (
	"context"
	"errors"
)

// A Disposable is a Store for recomputable data. It replaces a corrupt file, and falls back to memory if the file is not
// writable. It is not safe for concurrent use.
type Disposable struct {
	path   string
	file   *File
	memory *Memory // set after the fallback to memory
}

// NewDisposable returns a store at path, or in memory if path is "". It does no I/O.
func NewDisposable(path string) *Disposable { return &Disposable{path: path} }

// Run runs work on the file. If that fails it retries on a new file, and then in memory.
func (d *Disposable) Run(ctx context.Context, work func(Store) error) error {
	for attempt := 0; attempt < 2 && d.memory == nil && d.path != ""; attempt++ {
		err := d.open(ctx)
		if err == nil {
			err = work(d.file)
		}
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if errors.Is(err, ErrBusy) {
			break
		}
		_ = d.file.Discard() // if the file remains, the next attempt fails too
		d.file = nil
	}
	if d.memory == nil {
		_ = d.Close()
		d.memory = &Memory{}
	}
	return work(d.memory)
}

func (d *Disposable) open(ctx context.Context) (err error) {
	if d.file != nil && !d.file.IsReplaced() {
		return nil
	}
	_ = d.Close() // the file was deleted, so no data is lost
	if d.file, err = Open(ctx, d.path); err != nil && ctx.Err() != nil {
		_ = d.Close()
	}
	return err
}

// Close releases the file. Using the store afterwards opens it again.
func (d *Disposable) Close() error {
	file := d.file
	if d.file = nil; file == nil {
		return nil
	}
	return file.Close()
}

// Erase erases the store's content from disk and from memory.
func (d *Disposable) Erase(ctx context.Context) error {
	if d.memory = nil; d.path == "" {
		return nil
	}
	// In place if possible: Windows cannot delete a file that another process has open.
	if d.open(ctx) == nil && d.file.Erase(ctx) == nil {
		return nil
	}
	_ = d.Close()
	return Remove(d.path)
}
