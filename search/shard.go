package search

import (
	"context"
	"errors"

	"github.com/lore/lore/search/internal/cache"
	"github.com/lore/lore/search/internal/vectors"
)

// A Shard is the stored index of one set of files, as they were at its last Sync.
// It is safe for concurrent use, and processes may share its file.
type Shard struct {
	*cache.Cache
	vectors *vectors.Store
}

// OpenShard returns the Shard that is cached at path, whose directory must exist. It never fails: if path is "" or
// not writable the shard is kept in memory, and one that is damaged or of another version is rebuilt.
// Vectors are kept in a second file beside it.
func OpenShard(path string, options ShardOptions) *Shard {
	vectorPath := ""
	if path != "" {
		vectorPath = path + ".vectors"
	}
	return &Shard{cache.New(path, options), vectors.New(vectorPath)}
}

// Close releases the shard's files.
func (x *Shard) Close() error { return errors.Join(x.Cache.Close(), x.vectors.Close()) }

// Purge erases all indexed text and all vectors. The next Sync rebuilds the shard.
func (x *Shard) Purge(ctx context.Context) error {
	return errors.Join(x.Cache.Purge(ctx), x.vectors.Purge(ctx))
}
