package catalog

import (
	"context"
	"strings"

	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// A Selection selects items by their indexed attributes. An item must match one value of every list that is not nil, so an empty
// list selects nothing. The zero value selects all.
type Selection struct {
	Layers        []record.Layer
	Scopes        []record.Scope
	Kinds         []record.Kind
	NotKinds      []record.Kind
	Statuses      []record.Status
	IDs           []string
	Paths         []string // of read-only items
	Symbols       []string
	Files         []string // as ListCitedFiles returns them
	Directory     string   // from the root: contains the item, or a file that the item cites
	ActiveOnly    bool     // according to the item's own file
	Since, Before string   // a date or a prefix of one; Since is inclusive, Before is not
}

// SelectLayers returns the Selection of the items in layers.
func SelectLayers(layers ...record.Layer) Selection { return Selection{Layers: layers} }

func (s Selection) toFilter() search.Filter {
	f := search.Filter{Since: s.Since, Before: s.Before, Without: formatTags(tagKind, s.NotKinds)}
	for _, group := range [][]string{
		formatTags(tagLayer, s.Layers), formatTags(tagKind, s.Kinds), formatTags(tagStatus, s.Statuses),
		formatTags(tagID, s.IDs), formatTags(tagFile, s.Files), formatTags(tagSymbol, s.Symbols), formatTags(tagPath, s.Paths),
	} {
		if group != nil {
			f.Tags = append(f.Tags, group)
		}
	}
	if s.Directory != "" && s.Directory != "." {
		f.Tags = append(f.Tags, append(formatTags(tagLayer, layersByDirectory[s.Directory]), tagDirectory+s.Directory))
	}
	if s.Scopes != nil {
		restrictScopes(&f, s.Scopes)
	}
	if s.ActiveOnly {
		f.Without = append(f.Without, tagInactive)
	}
	return f
}

func formatTags[V ~string](prefix string, values []V) []string {
	if values == nil {
		return nil
	}
	tags := make([]string, len(values))
	for i, value := range values {
		tags[i] = prefix + string(value)
	}
	return tags
}

// ListNewest returns the locations of the selected items, newest first and undated last, without reading a file. A limit of 0 is
// unlimited.
func (s *Snapshot) ListNewest(ctx context.Context, selection Selection, limit int) ([]search.Ref, error) {
	return s.index().List(ctx, selection.toFilter(), 0, limit)
}

// CountByDay counts the selected items by date, newest first and undated last.
func (s *Snapshot) CountByDay(ctx context.Context, selection Selection) ([]search.Count, error) {
	return s.index().Days(ctx, selection.toFilter())
}

// CountDocumentFrequencies returns the number of items, and how many of them hold each term from search.Tokens.
func (s *Snapshot) CountDocumentFrequencies(ctx context.Context, terms []string) (items int, counts []int, err error) {
	return s.index().Frequencies(ctx, terms)
}

// ListKeywords returns the keywords in use that begin with prefix, sorted and in lower case.
func (s *Snapshot) ListKeywords(ctx context.Context, prefix string) ([]search.Count, error) {
	keywords, err := s.index().Tags(ctx, tagKeyword+strings.ToLower(prefix))
	for i := range keywords {
		keywords[i].Key = strings.TrimPrefix(keywords[i].Key, tagKeyword)
	}
	return keywords, err
}

// ListCitedFiles returns what items list under Files, sorted.
func (s *Snapshot) ListCitedFiles(ctx context.Context) ([]string, error) {
	return s.listTagValues(ctx, tagFile, "")
}

// ListSymbols returns the documented symbols that begin with prefix, sorted.
func (s *Snapshot) ListSymbols(ctx context.Context, prefix string) ([]string, error) {
	return s.listTagValues(ctx, tagSymbol, prefix)
}

func (s *Snapshot) listTagValues(ctx context.Context, tag, prefix string) ([]string, error) {
	tags, err := s.index().Tags(ctx, tag+prefix)
	values := make([]string, len(tags))
	for i, t := range tags {
		values[i] = strings.TrimPrefix(t.Key, tag)
	}
	return values, err
}
