package catalog

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

func parseStatus(name string) (record.Status, error) {
	status := record.Status(strings.ToLower(strings.TrimSpace(name)))
	if !slices.Contains([]record.Status{
		record.StatusProposed, record.StatusAccepted, record.StatusRejected, record.StatusDeprecated,
		record.StatusSuperseded, record.StatusOpen, record.StatusClosed, record.StatusRetracted,
	}, status) {
		return "", fmt.Errorf("%q is no status; use proposed, accepted, rejected, deprecated, superseded, open, closed or retracted", name)
	}
	return status, nil
}

// listByStatus returns a page of a selection with one status. The index has the status from an item's own file, but another file
// can supersede the item.
func (s *Snapshot) listByStatus(ctx context.Context, selection Selection, f Filter) ([]search.Ref, error) {
	graph, err := s.loadGraph(ctx)
	if err != nil {
		return nil, err
	}
	isSuperseded := func(ref search.Ref) bool { return len(graph.ListSuccessors(record.Item{ID: ref.ID})) > 0 }
	refs, err := s.ListNewest(ctx, selection, 0)
	if err != nil {
		return nil, err
	}
	switch selection.Statuses[0] {
	case record.StatusRetracted: // no other file changes that
	case record.StatusSuperseded:
		inOwnFile := map[string]bool{}
		for _, ref := range refs {
			inOwnFile[ref.ID] = true
		}
		selection.Statuses = nil
		if refs, err = s.ListNewest(ctx, selection, 0); err != nil {
			return nil, err
		}
		refs = slices.DeleteFunc(refs, func(ref search.Ref) bool {
			if inOwnFile[ref.ID] || !isSuperseded(ref) {
				return !inOwnFile[ref.ID]
			}
			item, _, _ := s.LoadItem(ctx, ref) // it may be retracted, or a static section
			return item.Status != record.StatusSuperseded
		})
	default:
		refs = slices.DeleteFunc(refs, isSuperseded)
	}
	return paginate(refs, f), nil
}
