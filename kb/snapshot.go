package kb

import (
	"context"
	"errors"
	"fmt"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/discover"
	"github.com/lore/lore/kb/record"
)

// A Snapshot is a Base whose index is up to date. It is the only way to query the index, so no reader can forget to refresh.
type Snapshot struct {
	*Base
	Catalog *catalog.Snapshot
}

// Snapshot returns a snapshot of the base, the decision records and the personal notes. It reads no history and scans no other files.
// It refreshes the index only if nothing has yet, or this process has written since.
func (b *Base) Snapshot(ctx context.Context) (*Snapshot, error) {
	if b.refreshedWriteCount.Load() != b.writeCount.Load() {
		if err := b.recoverAndRefresh(ctx); err != nil {
			return nil, err
		}
	}
	return b.newSnapshot().IncludePersonal(), nil
}

// ProjectSnapshot is Snapshot without personal notes, for an operation whose result is committed or describes the project.
func (b *Base) ProjectSnapshot(ctx context.Context) (*Snapshot, error) {
	if _, err := b.Snapshot(ctx); err != nil {
		return nil, err
	}
	if len(b.listMounted()) > 0 && !b.HasMemory() {
		return nil, b.newNoBaseError()
	}
	return b.newSnapshot(), nil
}

func (b *Base) newSnapshot() *Snapshot { return &Snapshot{b, b.catalog.Snapshot()} }

// SnapshotWithSources returns a snapshot that also includes the read-only sources in scope.
func (b *Base) SnapshotWithSources(ctx context.Context, scope catalog.Scope) (*Snapshot, error) {
	if err := b.refreshForSources(ctx, scope.IsBaseOptional || len(scope.Layers) > 0); err != nil {
		return nil, err
	}
	included, err := b.newSnapshot().IncludePersonal().Catalog.Include(ctx, scope)
	return &Snapshot{b, included}, err
}

// refreshForSources refreshes the base's shard. If isBaseOptional, a repository that has commits and no base gets an
// empty shard instead of ErrNoBase, since the cache may hold the base of another branch.
func (b *Base) refreshForSources(ctx context.Context, isBaseOptional bool) error {
	_, noBaseErr := b.Snapshot(ctx)
	if !isBaseOptional || !errors.Is(noBaseErr, ErrNoBase) {
		return noBaseErr
	}
	if tip, err := b.Git.Tip(ctx); err != nil {
		return fmt.Errorf("%w; the history cannot be read either: %w", noBaseErr, err)
	} else if tip.Head == "" {
		return noBaseErr
	}
	b.refreshing.Lock()
	defer b.refreshing.Unlock()
	_, err := b.catalog.Refresh(ctx, &discover.Records{}, nil)
	return err
}

// FindRequestedLayers returns the read-only layers that filter, or an "in:" operator in query, names.
func (b *Base) FindRequestedLayers(filter catalog.Filter, query string) []record.Layer {
	return b.catalog.Snapshot().FindRequestedLayers(filter, query)
}
