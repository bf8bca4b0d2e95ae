package importer

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/classify"
	"github.com/lore/lore/kb/record"
)

// addEntries writes pieces to the log in date order, and returns the entries. A piece without a time gets 00:00.
func (run *importRun) addEntries(ctx context.Context, pieces []piece) ([]record.Item, error) {
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(a.date, b.date) })
	var parts []piece
	var entries []kb.DatedEntry
	for _, whole := range pieces {
		when, err := time.Parse(time.DateOnly+timeLayout, whole.date+cmp.Or(whole.timeOfDay, "00:00"))
		if err != nil {
			return nil, err
		}
		whole.destination = Log
		for _, p := range whole.splitParts() {
			text := run.tx.RedactSecrets(p.text())
			parts = append(parts, p)
			entries = append(entries, kb.DatedEntry{When: when, Entry: record.Entry{
				Topic: p.title, Kind: p.kind, Keywords: extractKeywords(p.title, text),
				Fields: record.Fields{Origin: run.tx.RedactSecrets(p.origin()), Prose: text},
			}})
		}
	}
	items, err := run.tx.AddDatedEntries(ctx, entries)
	for i, item := range items {
		run.reportPiece(parts[i], item.Path)
	}
	return items, err
}

// maxKeywords is the number of keywords that fit on an index line.
const maxKeywords = 3

func extractKeywords(title, text string) []string {
	var words []string
	for _, candidate := range classify.ExtractKeywords(title, text) {
		if len(words) < maxKeywords && candidate.Word != "redacted" && !isPart(candidate.Word) {
			words = append(words, candidate.Word)
		}
	}
	return words
}
