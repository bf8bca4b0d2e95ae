package model

import (
	"context"
	"errors"
	"os"
	"runtime/debug"
	"sync"

	"github.com/edsrzf/mmap-go"
)

// A loader loads one model, once.
type loader struct {
	store Store
	spec  spec

	start   sync.Once
	done    chan struct{} // closed when the two fields below are set
	encoder *encoder
	err     error
}

func newLoader(store Store, s spec) *loader {
	return &loader{store: store, spec: s, done: make(chan struct{})}
}

// getEncoder returns the loaded model. If ctx is cancelled first, loading continues for the next caller.
func (l *loader) getEncoder(ctx context.Context) (*encoder, error) {
	l.start.Do(func() {
		go func() {
			defer close(l.done)
			l.encoder, l.err = loadEncoder(l.store, l.spec)
		}()
	})
	select {
	case <-l.done:
		return l.encoder, l.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// getLoadError returns the load error, or nil if loading succeeded or has not finished.
func (l *loader) getLoadError() error {
	select {
	case <-l.done:
		return l.err
	default:
		return nil
	}
}

// run returns the model's output for each of count inputs.
func (l *loader) run(ctx context.Context, count int, tokenize func(*encoder, int) []int32) (_ [][]float32, err error) {
	if count == 0 {
		return nil, nil
	}
	e, err := l.getEncoder(ctx)
	if err != nil {
		return nil, err
	}
	defer recoverMemoryFault(&err)()
	sequences := make([][]int32, count)
	for i := range sequences {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		sequences[i] = tokenize(e, i)
	}
	return e.run(ctx, sequences)
}

func loadEncoder(store Store, s spec) (_ *encoder, err error) {
	defer recoverMemoryFault(&err)()
	preparedModel, err := store.loadPrepared(s)
	if err != nil {
		return nil, wrapLoadError(err)
	}
	weights, err := openPublished(store.path(s, weightsFile), s.architecture)
	if err != nil {
		return nil, wrapLoadError(err)
	}
	return &encoder{s.architecture, preparedModel, weights.words}, nil
}

func mapFile(path string) (mmap.MMap, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return mmap.Map(file, mmap.RDONLY, 0)
}

// recoverMemoryFault returns a function to defer, which converts a memory fault in a mapped file into *err. Such a fault occurs when a
// model file is overwritten while in use.
func recoverMemoryFault(err *error) func() {
	old := debug.SetPanicOnFault(true)
	return func() {
		debug.SetPanicOnFault(old)
		switch cause := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			*err = wrapLoadError(errors.New("a file changed while it was in use"))
		default:
			panic(cause)
		}
	}
}
