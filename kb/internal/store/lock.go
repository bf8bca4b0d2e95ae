package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

const lockName = "lock"

const (
	// lockTimeout is far longer than any write. After it, the lock holder is probably suspended.
	lockTimeout = 2 * time.Minute
	// waitNoticeDelay is how long a writer waits before it notifies the user.
	waitNoticeDelay = time.Second
)

type waitNoticeKey struct{}

// WithWaitNotice returns a context under which Lock calls notify after waiting for one second.
func WithWaitNotice(ctx context.Context, notify func()) context.Context {
	return context.WithValue(ctx, waitNoticeKey{}, notify)
}

// Lock acquires the write lock, then completes any interrupted change. The operating system releases the lock when its process
// exits, so it never goes stale.
func (d *Dir) Lock(ctx context.Context) (func(), error) {
	unlock, err := d.waitForLock(ctx)
	if err != nil {
		return nil, err
	}
	if err := d.finishJournal(ctx); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

func (d *Dir) waitForLock(ctx context.Context) (func(), error) {
	ctx, cancel := context.WithTimeoutCause(ctx, lockTimeout,
		fmt.Errorf("nothing was written: another lore has held %s/%s for %v; resume or end that process", LocalDir, lockName, lockTimeout))
	defer cancel()
	type result struct {
		unlock func()
		err    error
	}
	// A blocking lock, unlike polling, serves waiters in order. It cannot be cancelled, so a lock acquired after cancellation is
	// released.
	results := make(chan result)
	go func() {
		unlock, err := d.acquireLocks(ctx, (*flock.Flock).Lock)
		select {
		case results <- result{unlock, err}:
		case <-ctx.Done():
			unlock()
		}
	}()
	for noticeTimer := time.After(waitNoticeDelay); ; {
		select {
		case r := <-results:
			return r.unlock, WrapWriteError(r.err)
		case <-noticeTimer:
			if notify, ok := ctx.Value(waitNoticeKey{}).(func()); ok {
				notify()
			}
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// IsLocked reports whether a write is in progress. It never blocks, and creates no file.
func (d *Dir) IsLocked() bool {
	local, err := d.resolveLocalPath(lockName)
	if err != nil {
		return false
	}
	lock := flock.New(local, flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Close() // the lock is released on process exit in any case
	return err == nil && !free
}

var errLocked = errors.New("another process is writing")

func tryLock(lock *flock.Flock) error {
	locked, err := lock.TryLock()
	if err == nil && !locked {
		return errLocked
	}
	return err
}

// acquireLocks takes two locks. The lock on the project directory survives the deletion of LocalDir. The file lock works where
// directories cannot be locked, and is the one that earlier releases take.
func (d *Dir) acquireLocks(ctx context.Context, lockFunc func(*flock.Flock) error) (unlock func(), err error) {
	directory := flock.New(d.root, flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS != "windows" { // Windows cannot delete an open file
		if err := lockFunc(directory); errors.Is(err, errLocked) {
			return func() {}, err
		}
	}
	var file *flock.Flock
	err = retryOnDeletion(func() error {
		if ctx.Err() != nil {
			return context.Cause(ctx) // a cancelled waiter must create no file
		}
		local, err := d.PrepareLocalPath(lockName)
		if err != nil {
			return err
		}
		file = flock.New(local, flock.SetPermissions(fileMode))
		return wrapPathError(path.Join(LocalDir, lockName), lockFunc(file))
	})
	if err != nil {
		_ = directory.Unlock()
		return func() {}, err
	}
	return func() { _, _ = file.Unlock(), directory.Unlock() }, nil
}

// retryOnDeletion retries operation if it failed because LocalDir was deleted concurrently.
func retryOnDeletion(operation func() error) (err error) {
	const attempts = 3
	for range attempts {
		if err = operation(); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return err
}
