// Package blobs is a transactional map from numbers to bytes, in a SQLite file
// that processes share, or in memory.
package blobs

import (
	"context"
	"errors"
	"maps"
	"sync"
	"sync/atomic"
)

var (
	// ErrMissing reports that a key has no value.
	ErrMissing = errors.New("cache blob is missing")
	// ErrBusy reports that another process kept the store locked for too long.
	ErrBusy = errors.New("cache is locked")
)

// A Key names a blob.
type Key int64

// A Reader reads a consistent snapshot of the store.
type Reader interface {
	Get(Key) (string, error)
}

// A Writer modifies the store and reads its own writes. It is not safe for concurrent use.
type Writer interface {
	Reader
	Put(Key, []byte) error
	Delete(first, last Key) error
}

// A Store runs transactions. Readers never wait for the writer.
type Store interface {
	View(context.Context, func(Reader) error) error
	// Update keeps all of the changes, or none if the function fails.
	Update(context.Context, func(Writer) error) error
}

// Memory is a Store that lasts as long as the process. The zero value is empty.
type Memory struct {
	writing sync.Mutex
	current atomic.Pointer[table]
}

func (m *Memory) load() table {
	if t := m.current.Load(); t != nil {
		return *t
	}
	return table{}
}

// View implements Store.
func (m *Memory) View(_ context.Context, read func(Reader) error) error { return read(m.load()) }

// Update implements Store.
func (m *Memory) Update(_ context.Context, write func(Writer) error) error {
	m.writing.Lock()
	defer m.writing.Unlock()
	next := maps.Clone(m.load())
	if err := write(next); err != nil {
		return err
	}
	m.current.Store(&next)
	return nil
}

type table map[Key]string

func (t table) Get(key Key) (string, error) {
	data, ok := t[key]
	if !ok {
		return "", ErrMissing
	}
	return data, nil
}

func (t table) Put(key Key, data []byte) error {
	t[key] = string(data)
	return nil
}

func (t table) Delete(first, last Key) error {
	maps.DeleteFunc(t, func(key Key, _ string) bool { return first <= key && key <= last })
	return nil
}
