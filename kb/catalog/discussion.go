package catalog

import (
	"context"
	"slices"

	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// LoadDiscussion returns the items whose Commits include commitID, oldest first.
func (s *Snapshot) LoadDiscussion(ctx context.Context, commitID string) ([]record.Item, error) {
	refs, err := s.index().List(ctx, search.Filter{Tags: [][]string{{tagCommit + commitID}}}, 0, 0)
	if err != nil {
		return nil, err
	}
	slices.Reverse(refs)
	return s.LoadItems(ctx, refs)
}
