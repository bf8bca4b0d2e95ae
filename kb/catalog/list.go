package catalog

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// A Filter selects items. Its zero value selects all.
type Filter struct {
	Layer         record.Layer
	Scope         string // as record.ParseScope accepts it; "" selects every scope
	Kind          record.Kind
	Status        record.Status // a search uses only the status in the item's own file
	Since, Before string        // a year, a month or a day; Since is inclusive, Before is not
	IDPrefix      string        // only items whose id has this prefix; for lists, not for searches
	Offset, Limit int           // a Limit of 0 is unlimited
	Directory     string        // only items that are in this directory or cite a file in it
}

// parseFilter validates a filter as a user gave it, and returns what it selects.
func (s *Snapshot) parseFilter(f Filter) (Selection, error) {
	selection := Selection{Since: f.Since, Before: f.Before, Directory: f.Directory}
	for _, date := range []string{f.Since, f.Before} {
		_, err := time.Parse(time.DateOnly[:min(len(date), len(time.DateOnly))], date)
		if err != nil || !slices.Contains([]int{0, 4, 7, 10}, len(date)) {
			return selection, fmt.Errorf("%q is no date; write 2026, 2026-04 or 2026-04-22", date)
		}
	}
	if f.Limit < 0 || f.Offset < 0 {
		return selection, fmt.Errorf("a limit or offset cannot be negative; 0 gives all")
	}
	if f.Layer != "" {
		layer, err := s.parseLayer(string(f.Layer))
		if err != nil {
			return selection, err
		}
		selection.Layers = []record.Layer{layer}
	}
	if f.Scope != "" {
		scope, err := record.ParseScope(f.Scope)
		if err != nil {
			return selection, err
		}
		selection.Scopes = []record.Scope{scope}
	}
	if f.Kind != "" {
		kind, err := record.ParseKind(string(f.Kind))
		if err != nil {
			return selection, err
		}
		selection.Kinds = []record.Kind{kind}
	}
	if f.Status != "" {
		status, err := parseStatus(string(f.Status))
		if err != nil {
			return selection, err
		}
		selection.Statuses = []record.Status{status}
	}
	return selection, nil
}

// ListRefs returns the locations of the items that f selects, newest first and undated last, without reading a file.
func (s *Snapshot) ListRefs(ctx context.Context, f Filter) ([]search.Ref, error) {
	selection, err := s.Select(f)
	if err == nil && f.IDPrefix != "" {
		selection.IDs, err = s.ListIDs(ctx, f.IDPrefix)
	}
	if err != nil {
		return nil, err
	}
	if f.Status != "" {
		return s.listByStatus(ctx, selection, f)
	}
	return s.index().List(ctx, selection.toFilter(), f.Offset, f.Limit)
}

// List returns the items that f selects, in the order of Refs.
func (s *Snapshot) List(ctx context.Context, f Filter) ([]record.Item, error) {
	refs, err := s.ListRefs(ctx, f)
	if err != nil {
		return nil, err
	}
	return s.LoadItems(ctx, refs)
}

func (s *Snapshot) parseLayer(name string) (record.Layer, error) {
	var names []string
	for _, layer := range append(record.Layers(), s.listSourceLayers()...) {
		if slices.Contains(listLayerNames(layer), strings.ToLower(name)) {
			return layer, nil
		}
		names = append(names, string(layer))
	}
	return "", fmt.Errorf("invalid layer %q: expected one of %s", name, strings.Join(names, ", "))
}

// paginate returns the part of a list that the offset and limit of f select.
func paginate[T any](list []T, f Filter) []T {
	list = list[min(f.Offset, len(list)):]
	if f.Limit > 0 {
		list = list[:min(f.Limit, len(list))]
	}
	return list
}
