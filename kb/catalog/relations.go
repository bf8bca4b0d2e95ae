package catalog

import (
	"context"
	"strings"

	"github.com/lore/lore/kb/record"
)

// Relate returns item with its supersession and revert status resolved, and its references converted to ids.
func (s *Snapshot) Relate(ctx context.Context, item record.Item) (record.Item, error) {
	if shard := s.catalog.findSource(item.Layer); shard != nil {
		return shard.markIfReverted(item), nil
	}
	if mount := s.findMount(item.Path); mount != nil {
		return mount.Snapshot().Relate(ctx, item)
	}
	graph, err := s.loadGraph(ctx)
	if err != nil {
		return item, err
	}
	return graph.ResolveRelations(s.catalog.memo.Load().reverted().Apply(item)), nil
}

// loadGraph returns the supersession graph, which it builds from the index's tags once for each state of the files.
func (s *Snapshot) loadGraph(ctx context.Context) (*record.Graph, error) {
	m := s.catalog.memo.Load()
	if cached := m.graph.Load(); cached != nil {
		return cached, nil
	}
	named := map[string][]string{}
	var claims []record.Claim
	for _, prefix := range []string{tagRef, tagReplaces, tagReplacedBy} {
		values, err := s.ExcludePersonal().listTagValues(ctx, prefix, "")
		if err != nil {
			return nil, err
		}
		for _, value := range values {
			reference, id, _ := strings.Cut(value, "\t")
			if prefix == tagRef {
				named[reference] = append(named[reference], id)
			} else if m.reverted()[id] == "" {
				claims = append(claims, record.Claim{By: id, Other: reference, Replaces: prefix == tagReplaces})
			}
		}
	}
	graph := record.NewGraph(named, claims)
	m.graph.Store(&graph)
	return &graph, nil
}

func formatClaimTag(claim record.Claim) string {
	prefix := tagReplacedBy
	if claim.Replaces {
		prefix = tagReplaces
	}
	return prefix + claim.Other + "\t" + claim.By
}
