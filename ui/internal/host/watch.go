package host

import (
	"context"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// debounceInterval coalesces the events of one save or one git pull.
	debounceInterval = 80 * time.Millisecond
	// pollInterval is the fallback where no events arrive: network drives, or an exhausted watch limit.
	pollInterval = 5 * time.Second
)

// Watch calls onChange whenever files in the directories from listDirectories may have changed, until ctx is cancelled. fromEvent
// is false for a poll. The list is reloaded after each change, so that new directories are watched too.
func Watch(ctx context.Context, listDirectories func() []string, onChange func(fromEvent bool)) {
	var events <-chan fsnotify.Event
	var watchErrors <-chan error
	addWatches := func() {}
	if watcher, err := fsnotify.NewWatcher(); err == nil {
		defer watcher.Close()
		events, watchErrors = watcher.Events, watcher.Errors
		addWatches = func() {
			for _, dir := range listDirectories() {
				_ = watcher.Add(dir) // polling covers a directory that cannot be watched
			}
		}
	}
	addWatches()

	timer, isDebouncing := time.NewTimer(pollInterval), false
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-events:
		case <-watchErrors: //nolint:errcheck // events were lost, so assume a change
		case <-timer.C:
			addWatches()
			onChange(isDebouncing)
			timer.Reset(pollInterval)
			isDebouncing = false
			continue
		}
		if !isDebouncing {
			timer.Reset(debounceInterval)
			isDebouncing = true
		}
	}
}
