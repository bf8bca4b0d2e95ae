package app

import (
	"context"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/ui/internal/screen"
)

// Progress is first displayed after firstTickDelay, so that short jobs display none. Each later tick causes a render.
const firstTickDelay, tickInterval = 150 * time.Millisecond, 400 * time.Millisecond

// A job is background work whose progress is displayed in the footer. It is shared with the worker goroutine.
type job struct {
	latest        atomic.Pointer[progress]
	done          chan struct{}
	isLongRunning bool // the job has run for at least one tick
}

type progress struct {
	step        string
	done, total int64
}

func (p progress) percent() int { return int(100 * p.done / max(p.total, 1)) }

func (j *job) reportProgress(step string, done, total int64) {
	j.latest.Store(&progress{step, done, total})
}

func (j *job) loadProgress() progress { return *j.latest.Load() }

// startJob runs work in the background, and stores its job in slot until it completes.
func startJob[T any](m *Model, slot **job, work func(context.Context, *job) (T, error), done func(T, error) tea.Cmd) tea.Cmd {
	j := &job{done: make(chan struct{})}
	j.reportProgress("", 0, 0)
	*slot = j
	runWork := func(ctx context.Context) (T, error) {
		defer close(j.done)
		return work(ctx, j)
	}
	return tea.Batch(screen.RunAsync(m.env, runWork, func(value T, err error) tea.Cmd {
		*slot = nil
		return done(value, err)
	}), j.scheduleTick(firstTickDelay))
}

// scheduleTick triggers a render after delay, and then periodically until the job completes.
func (j *job) scheduleTick(delay time.Duration) tea.Cmd {
	return func() tea.Msg {
		select {
		case <-j.done:
			return nil
		case <-time.After(delay):
		}
		return screen.Callback(func() tea.Cmd {
			j.isLongRunning = true
			return j.scheduleTick(tickInterval)
		})
	}
}
