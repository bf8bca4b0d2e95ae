package browse

import (
	"context"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/source/commits"
)

// UpdateIndex syncs the lexical index of every source and, with models, computes the missing vectors. No read requires it. Work
// that is finished when ctx ends is kept.
func UpdateIndex(ctx context.Context, base *kb.Base, o catalog.IndexOptions) (catalog.IndexStats, error) {
	snapshot, err := base.SnapshotWithSources(ctx, catalog.Scope{Layers: kb.ListLayers(), Progress: o.Progress})
	if err != nil {
		return catalog.IndexStats{}, err
	}
	indexed, err := snapshot.Catalog.UpdateVectors(ctx, o)
	indexed.Commits = indexed.Sources[commits.Definition.Layer]
	return indexed, err
}
