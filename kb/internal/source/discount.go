package source

import (
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/record"
)

const (
	// maxDiscount is the percentage of its score that an item loses if it only names something.
	// Without it, the one-line commit that names a thing would beat the one that explains it.
	maxDiscount = 70
	// undiscountedWordCount is the length of a short paragraph, which loses nothing.
	undiscountedWordCount = 30
)

// ComputeDiscount returns the percentage of its score that item loses for explaining little.
// A word such as "because" only halves it, since most reasons are given without one.
func ComputeDiscount(item record.Item) uint8 {
	missing := undiscountedWordCount
	for range strings.FieldsSeq(item.Fields.Prose) {
		if missing--; missing == 0 {
			return 0
		}
	}
	if language.Reasons.OccursIn(item.Text) {
		missing /= 2
	}
	return uint8(maxDiscount * missing / undiscountedWordCount)
}
