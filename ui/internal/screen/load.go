package screen

import (
	"context"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb"
)

// A Callback is the completion handler of background work. The frame calls it on the UI goroutine.
type Callback func() tea.Cmd

// RunAsync runs work in the background, and then done on the UI goroutine, where it may modify the screen. work must not access
// the screen: copy its inputs first.
func RunAsync[T any](env *Env, work func(context.Context) (T, error), done func(T, error) tea.Cmd) tea.Cmd {
	return newAsyncCommand(env.Context, work, done)
}

// Await is RunAsync for work that the next key depends on, such as a write: key events are queued until done has run. If work
// blocks on the write lock, the footer displays a warning.
func Await[T any](env *Env, work func(context.Context) (T, error), done func(T, error) tea.Cmd) tea.Cmd {
	release := env.BlockInput()
	waitContext, cancelWait := context.WithCancel(env.Context)
	var waiting atomic.Bool
	observedWork := func(ctx context.Context) (T, error) {
		defer cancelWait()
		return work(kb.WithWaitNotice(ctx, func() { waiting.Store(true); cancelWait() }))
	}
	return tea.Batch(RunAsync(env, observedWork, func(value T, err error) tea.Cmd {
		release()
		waiting.Store(false)
		return done(value, err)
	}), func() tea.Msg {
		<-waitContext.Done()
		return Callback(func() tea.Cmd {
			if !waiting.Load() {
				return nil
			}
			return env.Warn("Waiting for another lore to finish its write…")
		})
	})
}

// AwaitSuccess is Await with default error handling: it displays an error in the footer, and calls done only on success.
func AwaitSuccess[T any](env *Env, work func(context.Context) (T, error), done func(T) tea.Cmd) tea.Cmd {
	return Await(env, work, func(value T, err error) tea.Cmd {
		if err != nil {
			return env.ShowError(err)
		}
		return done(value)
	})
}

// BlockInput queues key events until release is called on the UI goroutine.
func (e *Env) BlockInput() (release func()) {
	e.blockCount++
	return func() { e.blockCount-- }
}

// IsInputBlocked reports whether key events must be queued.
func (e *Env) IsInputBlocked() bool { return e.blockCount > 0 }

// Load is RunAsync for reads in which only the latest result matters. It cancels the previous load on loader, whose done is then
// never called.
func Load[T any](env *Env, loader *Loader, work func(context.Context) (T, error), done func(T, error) tea.Cmd) tea.Cmd {
	loader.Cancel()
	ctx, cancel := context.WithCancel(env.Context)
	loader.cancel = cancel
	return newAsyncCommand(ctx, work, func(value T, err error) tea.Cmd {
		if ctx.Err() != nil {
			return nil
		}
		loader.Cancel()
		return done(value, err)
	})
}

// Bind binds base and argument to read, for [Load] or [Await].
func Bind[A, T any](read func(context.Context, *kb.Base, A) (T, error), base *kb.Base, argument A) func(context.Context) (T, error) {
	return func(ctx context.Context) (T, error) { return read(ctx, base, argument) }
}

// BindBase binds base to read, which takes no other argument.
func BindBase[T any](read func(context.Context, *kb.Base) (T, error), base *kb.Base) func(context.Context) (T, error) {
	return func(ctx context.Context) (T, error) { return read(ctx, base) }
}

// Debounce postpones work by delay, so that it never starts if the next key cancels the Load.
func Debounce[T any](delay time.Duration, work func(context.Context) (T, error)) func(context.Context) (T, error) {
	return func(ctx context.Context) (zero T, _ error) {
		select {
		case <-ctx.Done():
			return zero, ctx.Err()
		case <-time.After(delay):
			return work(ctx)
		}
	}
}

func newAsyncCommand[T any](ctx context.Context, work func(context.Context) (T, error), done func(T, error) tea.Cmd) tea.Cmd {
	return func() tea.Msg {
		value, err := work(ctx)
		return Callback(func() tea.Cmd { return done(value, err) })
	}
}

// A Loader tracks the latest of a series of loads. The zero value is idle.
type Loader struct{ cancel context.CancelFunc }

// IsBusy reports whether a load is in progress.
func (l *Loader) IsBusy() bool { return l.cancel != nil }

// Cancel cancels the load in progress, if any.
func (l *Loader) Cancel() {
	if l.cancel != nil {
		l.cancel()
		l.cancel = nil
	}
}
