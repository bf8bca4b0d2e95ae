package mcp

import (
	"context"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
)

// An indexer updates the caches that hooks only read, in the background: the vectors, and the sources that have trailers.
type indexer chan *kb.Base

// startIndexer starts an indexer. stop cancels it and waits for it to exit.
func startIndexer(ctx context.Context) (_ indexer, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	x, done := make(indexer, 1), make(chan struct{})
	go func() {
		defer close(done)
		isSynced := map[*kb.Base]bool{}
		for {
			select {
			case base := <-x:
				if base.HasModels() {
					_, _ = browse.UpdateIndex(ctx, base, catalog.IndexOptions{Background: true}) // matching is lexical until it succeeds
				} else if !isSynced[base] {
					_, err := base.SnapshotWithSources(ctx, catalog.Scope{Layers: kb.ListTrailerLayers()})
					isSynced[base] = err == nil
				}
			case <-ctx.Done():
				return
			}
		}
	}()
	return x, func() {
		cancel()
		<-done
	}
}

// scheduleUpdate schedules an update of base, unless one is already queued.
func (x indexer) scheduleUpdate(base *kb.Base) {
	select {
	case x <- base:
	default:
	}
}
