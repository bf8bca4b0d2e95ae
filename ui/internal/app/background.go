package app

import (
	"context"
	"errors"
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/dustin/go-humanize"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
	"github.com/lore/lore/ui/internal/widget"
)

// backgroundJobs holds the jobs that no screen waits for. They continue after the screen that started them closes.
type backgroundJobs struct {
	indexing       *job
	reindexPending bool // the base changed during indexing
	indexError     string
	download       *job
}

// Sources implements screen.Frame.
func (m *Model) Sources() screen.Sources {
	sources := m.sources
	if m.background.download != nil {
		sources.DownloadBytes = 0
	}
	return sources
}

// startIndexing indexes the commit history, to reduce the latency of the first query, and computes missing vectors.
func (m *Model) startIndexing() tea.Cmd {
	b := &m.background
	if b.reindexPending = b.indexing != nil; b.reindexPending || !m.sources.HasCommits && !m.sources.HasModels {
		return nil
	}
	base := m.env.Base
	work := func(ctx context.Context, j *job) (didWork bool, err error) {
		report := func(step string, done, total int) { j.reportProgress(step, int64(done), int64(total)) }
		_, err = browse.UpdateIndex(ctx, base, catalog.IndexOptions{Background: true, Progress: report})
		return j.loadProgress().total > 0, err
	}
	return startJob(m, &b.indexing, work, func(didWork bool, err error) tea.Cmd {
		var cmds []tea.Cmd
		if didWork {
			cmds = append(cmds, m.broadcast(screen.IndexedMsg{}))
		}
		if err != nil && !errors.Is(err, kb.ErrNoBase) && err.Error() != b.indexError {
			b.indexError = err.Error()
			cmds = append(cmds, m.ShowError(err))
		}
		if b.reindexPending {
			cmds = append(cmds, m.startIndexing())
		}
		return tea.Batch(cmds...)
	})
}

// OfferModels implements screen.Frame.
func (m *Model) OfferModels() tea.Cmd {
	description := widget.NewTextBody("With three small models, lore finds a record from a question in other words. " +
		"They come from Hugging Face, once for all your projects, and run on this machine: no text leaves it.\n\n" +
		`You can go on working meanwhile. "lore models remove" deletes them.`)
	title := "Download " + humanize.Bytes(uint64(m.sources.DownloadBytes)) + "?"
	return m.Open(widget.NewConfirmDialog(m.env, title, description, "download", m.downloadModels))
}

func (m *Model) downloadModels() tea.Cmd {
	base := m.env.Base
	work := func(ctx context.Context, j *job) (struct{}, error) {
		return struct{}{}, base.DownloadModels(ctx, func(done, total int64) { j.reportProgress("", done, total) })
	}
	return startJob(m, &m.background.download, work, func(_ struct{}, err error) tea.Cmd {
		if err != nil {
			return m.ShowError(err)
		}
		m.sources.DownloadBytes = 0
		return tea.Batch(m.Notify("The models are ready: lore now matches by meaning"), m.Refresh())
	})
}

func (b backgroundJobs) renderStatus(styles *style.Styles) string {
	if b.download != nil {
		p := b.download.loadProgress()
		if p.total > 0 && p.done >= p.total {
			return styles.Accent.Render("preparing the models…")
		}
		return styles.Accent.Render(fmt.Sprintf("downloading %2d%% ", p.percent())) + styles.RenderBar(p.percent(), 100, downloadBarWidth)
	}
	if b.indexing == nil || !b.indexing.isLongRunning {
		return ""
	}
	switch p := b.indexing.loadProgress(); {
	case p.total == 0:
		return ""
	case strings.HasPrefix(p.step, "vectors"):
		return styles.Muted.Render(fmt.Sprintf("indexing meaning %2d%%", p.percent()))
	default:
		return styles.Accent.Render(fmt.Sprintf("reading %s %2d%%", p.step, p.percent()))
	}
}

const downloadBarWidth = 10
