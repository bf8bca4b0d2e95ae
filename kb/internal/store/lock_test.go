package store

import (
	"context"
	"errors"
	"testing"
)

func TestCancelledWaiterReleasesTheLock(t *testing.T) {
	dir, err := Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	unlock, err := dir.Lock(t.Context())
	if err != nil || !dir.IsLocked() {
		t.Fatalf("the lock is not held: %v", err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := dir.Lock(cancelled); !errors.Is(err, context.Canceled) {
		t.Fatalf("the waiter got %v", err)
	}
	unlock()
	if unlock, err = dir.Lock(t.Context()); err != nil {
		t.Fatal(err)
	}
	unlock()
}

func TestLockSurvivesDeletionAndNotifiesWaiter(t *testing.T) {
	dir := openTestDir(t, nil)
	unlock, err := dir.Lock(t.Context())
	requireNoError(t, err)
	defer unlock()
	_ = dir.RemoveLocal(lockName) // Windows refuses, which is as good

	ctx, giveUp := context.WithCancel(t.Context())
	if _, err := dir.Lock(WithWaitNotice(ctx, giveUp)); !errors.Is(err, context.Canceled) {
		t.Errorf("the second writer got %v", err)
	}
}
