package catalog

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/decision"
	"github.com/lore/lore/kb/internal/discover"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// FindByNumber returns the decision records whose number is name, such as "ADR-7", "0007" or "7". If several directories have the
// number, it returns those nearest to where lore was started.
func (s *Snapshot) FindByNumber(ctx context.Context, name string) ([]record.Item, error) {
	prefix, number, ok := decision.ParseNumber(name)
	if !ok {
		return nil, nil
	}
	refs, err := s.index().List(ctx, search.Filter{Tags: [][]string{{tagNumber + number}}}, 0, 0)
	if err != nil {
		return nil, err
	}
	items, err := s.LoadItems(ctx, refs)
	items = slices.DeleteFunc(items, func(it record.Item) bool { return prefix != "" && !decision.HasPrefix(it, prefix) })
	proximity := func(it record.Item) int {
		return discover.RankProximity(s.Records().ResolveRecordDirectory(it.Path), s.catalog.start)
	}
	nearest := 0
	for _, it := range items {
		nearest = max(nearest, proximity(it))
	}
	return slices.DeleteFunc(items, func(it record.Item) bool { return proximity(it) < nearest }), err
}

// findByNumber returns the id of the only record whose number is name, or "". The ids in rivals, which begin with name, make it
// ambiguous.
func (s *Snapshot) findByNumber(ctx context.Context, name string, prefixMatches []string) (string, error) {
	items, err := s.FindByNumber(ctx, name)
	if err != nil || len(items) == 0 {
		return "", err
	}
	var candidates []string
	for _, it := range items {
		candidates = append(candidates, fmt.Sprintf("%s (%s)", it.ID, it.Path))
		prefixMatches = slices.DeleteFunc(prefixMatches, func(id string) bool { return id == it.ID })
	}
	slices.Sort(candidates)
	if candidates = append(candidates, prefixMatches...); len(candidates) > 1 {
		return "", fmt.Errorf("%q can mean %s; give the id", name, strings.Join(candidates[:min(len(candidates), maxListedCandidates)], " or "))
	}
	return items[0].ID, nil
}
