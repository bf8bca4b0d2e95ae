package app

import (
	"context"
	"errors"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
)

// refreshState tracks cache refreshes, of which at most one runs at a time.
type refreshState struct {
	activeJob      *job
	rerunPending   bool   // another refresh was requested during the current one
	forceBroadcast bool   // the next refresh broadcasts a ChangedMsg even if it detects no change
	hasLoaded      bool   // the first refresh has completed
	lastWarning    string // the last warning displayed, which is not repeated
}

// refreshResult is the outcome of one refresh.
type refreshResult struct {
	changed bool
	sources screen.Sources
}

// Refresh implements screen.Frame.
func (m *Model) Refresh() tea.Cmd { return m.startRefresh(true) }

// startRefresh synchronises the cache with the files. If forceBroadcast is true, it broadcasts a ChangedMsg even if it detects no
// change, because a write or a preview may already have updated the cache.
func (m *Model) startRefresh(forceBroadcast bool) tea.Cmd {
	r := &m.refresh
	r.forceBroadcast = r.forceBroadcast || forceBroadcast
	if r.activeJob != nil {
		r.rerunPending = true
		return nil
	}
	shouldBroadcast, base, previousSources := r.forceBroadcast, m.env.Base, m.sources
	r.rerunPending, r.forceBroadcast = false, false

	work := func(ctx context.Context, j *job) (refreshResult, error) {
		changed, err := base.Refresh(ctx, func(done, total int) { j.reportProgress("", int64(done), int64(total)) })
		sources := screen.Sources{
			HasCommits: previousSources.HasCommits || base.HasCommits(ctx), HasModels: base.HasModels(), DownloadBytes: base.GetModelDownloadSize(),
			IsBaseMissing: errors.Is(err, kb.ErrNoBase),
		}
		if err == nil || sources.IsBaseMissing { // the browser offers to create a base
			err = base.ModelsWarning()
		}
		return refreshResult{changed, sources}, err
	}
	return startJob(m, &r.activeJob, work, func(result refreshResult, err error) tea.Cmd {
		sourcesChanged := result.sources.HasCommits != previousSources.HasCommits || result.sources.HasModels != previousSources.HasModels
		r.hasLoaded, m.sources = true, result.sources
		cmds := []tea.Cmd{m.reportRefreshWarning(err)}
		if shouldBroadcast || result.changed || sourcesChanged {
			cmds = append(cmds, m.broadcast(screen.ChangedMsg{}), m.startIndexing())
		}
		if r.rerunPending {
			cmds = append(cmds, m.startRefresh(false))
		}
		return tea.Batch(cmds...)
	})
}

// reportRefreshWarning displays err, or else the files that the refresh skipped, unless the message equals the previous one.
func (m *Model) reportRefreshWarning(err error) tea.Cmd {
	warning := ""
	switch skipped := m.env.Base.Warnings(); {
	case err != nil:
		warning = err.Error()
	case len(skipped) == 1:
		warning = skipped[0].Error()
	case len(skipped) > 1:
		warning = fmt.Sprintf(`%v (and %d more, which "lore check" lists)`, skipped[0], len(skipped)-1)
	}
	isRepeated := warning == m.refresh.lastWarning
	if m.refresh.lastWarning = warning; isRepeated || warning == "" {
		return nil
	}
	return m.Warn(warning)
}

func (r refreshState) renderStatus(styles *style.Styles) string {
	if r.activeJob == nil || !r.activeJob.isLongRunning || r.hasLoaded && r.activeJob.loadProgress().total == 0 {
		return ""
	}
	return styles.Accent.Render(fmt.Sprintf("indexing %2d%%", r.activeJob.loadProgress().percent()))
}
