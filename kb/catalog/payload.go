package catalog

import (
	"path"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/internal/source"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// An item of a read-only source is stored whole in its search document, so that reading it starts no process and
// repeats no secret scan. The fields that a document lacks are its payload, separated by fieldSeparator.
const fieldSeparator = "\x00"

func listPayloadFields(item *record.Item) []*string {
	return []*string{
		(*string)(&item.Layer), (*string)(&item.Status), &item.Path, &item.Hash, &item.Author, &item.URL, &item.Symbol,
		&item.Code, &item.Section, &item.StatusText,
	}
}

// encodeItem returns the search document of a read-only item.
func encodeItem(item record.Item) search.Document {
	var fields []string
	for _, field := range listPayloadFields(&item) {
		fields = append(fields, strings.ReplaceAll(*field, fieldSeparator, ""))
	}
	fields = append(fields, strings.Join(item.Commits, " "))
	return search.Document{
		ID: item.ID, Line: item.Line, Date: item.Date, Time: item.Time, Title: item.Title, Body: item.Fields.Prose,
		Context: plaintext.JoinNonEmpty("\n", strings.TrimSuffix(item.Path, path.Ext(item.Path)), item.Section, item.Code),
		Payload: strings.Join(append(fields, item.Supersedes...), fieldSeparator),
		Tags:    listTags(item), Discount: source.ComputeDiscount(item),
	}
}

// decodeItem is the inverse of encodeItem, for a ref with a payload.
func (s *Snapshot) decodeItem(ref search.Ref) record.Item {
	item := record.Item{ID: ref.ID, Date: ref.Date, Time: ref.Time, Title: ref.Title, Fields: record.Fields{Prose: ref.Body}}
	values := strings.Split(ref.Payload, fieldSeparator)
	for _, field := range listPayloadFields(&item) {
		*field, values = values[0], values[1:]
	}
	item.Commits = slices.Collect(strings.FieldsSeq(values[0]))
	if item.Supersedes = values[1:]; item.Path != "" {
		item.Line = ref.Line
	}
	shard := s.catalog.findSource(item.Layer)
	return shard.markIfReverted(shard.Label(item))
}
