package catalog

import (
	"context"
	"strings"

	"github.com/lore/lore/kb/record"
)

// tagSigned is followed by the date of an assistant's write, its key and the item's id, with tabs between.
const tagSigned = "signed:"

func listAuthorTags(item record.Item) []string {
	var tags []string
	for _, write := range item.ListSignedWrites() {
		tags = append(tags, tagSigned+write.Date+"\t"+write.Key+"\t"+item.ID)
	}
	return tags
}

// Signed maps the key of each write that an assistant made in a month, given as YYYY-MM, to its item's id.
// An empty month selects all. It reads no file.
func (s *Snapshot) Signed(ctx context.Context, month string) (map[string]string, error) {
	values, err := s.listTagValues(ctx, tagSigned, month)
	ids := map[string]string{}
	for _, value := range values {
		_, rest, _ := strings.Cut(value, "\t")
		key, id, _ := strings.Cut(rest, "\t")
		ids[key] = id
	}
	return ids, err
}
