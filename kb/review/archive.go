package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/internal/classify"
	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// Archived is the result of archiving a quarter.
type Archived struct {
	Outcome capture.Outcome `json:"outcome"` // written, or unchanged if it was archived before
	Quarter string          `json:"quarter"`
	Path    string          `json:"path"`
	Entries int             `json:"entries"`
}

// maxSummaryEntries is divided among the topics, which limits the summary's length. The monthly indexes list every entry.
const maxSummaryEntries = 200

// Archive writes the summary of a finished quarter, which marks it as reviewed. No daily file changes.
func Archive(base *kb.Base, quarter string) *kb.Write[Archived] {
	return kb.NewWrite(base, kb.NeedsBase, func(ctx context.Context, tx *kb.Tx) (Archived, error) {
		return stageArchive(ctx, tx, quarter)
	})
}

// stageArchive stages the summary of the quarter name, whose existence marks it as reviewed. It never overwrites a summary.
func stageArchive(ctx context.Context, tx *kb.Tx, name string) (Archived, error) {
	q, err := ParseQuarter(name)
	if err != nil {
		return Archived{}, err
	}
	entries, err := loadStagedItems(ctx, tx, q, record.Log)
	r := Archived{Outcome: capture.Unchanged, Quarter: q.String(), Path: q.getSummaryPath(tx.Snapshot), Entries: len(entries)}
	switch {
	case err != nil || q.isArchived(tx.Snapshot):
		return r, err
	case q >= QuarterOf(tx.Now()):
		return r, fmt.Errorf("%s is not over; archive it from %s on, so that no later entry misses its review", q, (q + 1).formatFirstDay())
	case len(entries) == 0:
		return r, fmt.Errorf(`%s has no entries; "lore review" shows the quarter that is due`, q)
	}
	decisions, err := loadStagedItems(ctx, tx, q, record.Decision)
	if err != nil {
		return r, err
	}
	topics := groupByTopic(entries)
	text := fmt.Sprintf("# %s\n\n%s, archived on %s. The [daily log](../daily-log/) keeps them whole.\n",
		q, plaintext.FormatCount(len(entries), "entry", "entries"), tx.Today())
	if len(decisions) > 0 {
		text += formatTopicSummary(r.Path, Topic{Name: "Decision records", Entries: decisions}, len(decisions))
	}
	entriesPerTopic := maxSummaryEntries
	if len(entries) > maxSummaryEntries {
		entriesPerTopic /= len(topics)
	}
	for _, topic := range topics {
		text += formatTopicSummary(r.Path, topic, entriesPerTopic)
	}
	r.Outcome = capture.Written
	tx.SetSummary("archive " + q.String())
	// Redact a secret in a manually edited entry, so that it neither leaks nor blocks the archive.
	return r, tx.Write(r.Path, []byte(tx.RedactSecrets(text)))
}

// loadStagedItems returns the items of q in layer, including the annotations staged in tx.
func loadStagedItems(ctx context.Context, tx *kb.Tx, q Quarter, layer record.Layer) ([]record.Item, error) {
	items, err := q.listItems(ctx, tx.Snapshot, layer)
	edited := map[string]bool{}
	for _, edit := range tx.Edits() {
		edited[edit.Path] = true
	}
	for i := 0; i < len(items) && err == nil; i++ {
		if edited[items[i].Path] {
			items[i], err = tx.ReloadItem(ctx, items[i])
		}
	}
	return items, err
}

func formatTopicSummary(from string, topic Topic, maxEntries int) string {
	lines := []string{"", "## " + markdown.FormatInline(topic.Name), ""}
	shown := slices.Clone(topic.Entries)
	slices.SortStableFunc(shown, func(a, b record.Item) int { return cmp.Compare(scoreForSummary(b), scoreForSummary(a)) })
	shown = shown[:min(len(shown), maxEntries)]
	slices.SortStableFunc(shown, compareByTime)
	for _, item := range shown {
		lines = append(lines, formatSummaryLine(from, item))
	}
	if more := len(topic.Entries) - len(shown); more > 0 {
		lines = append(lines, fmt.Sprintf("- and %d more", more))
	}
	return strings.Join(lines, "\n") + "\n"
}

// scoreForSummary returns the priority of item for inclusion in the summary.
func scoreForSummary(item record.Item) float64 {
	if !item.IsActive() {
		return -1
	}
	score, _ := (&cluster{entries: []record.Item{item}}).scoreStability()
	if len(item.PromotedTo) > 0 || item.Kind != record.KindNote {
		score++
	}
	return score
}

func formatSummaryLine(from string, item record.Item) string {
	link := record.NewLink(from, item)
	if item.Layer == record.Log && !item.IDWritten {
		link.ID = "" // a derived id changes when its entry is edited, and archiving writes to no daily file
	}
	link.Unanchored = link.Unanchored || !daylog.HasAnchor(item)
	line := "- " + item.Date + " " + markdown.FormatLink(link)
	switch {
	case !item.IsActive():
		return line + " (" + string(item.Status) + ")"
	case len(item.PromotedTo) > 0:
		line += " (promoted)"
	case item.Layer == record.Log && item.Kind != record.KindNote:
		line += " (" + string(item.Kind) + ")"
	}
	statement := classify.ExtractStatement(item).Format(maxLinePartBytes)
	if gist := strings.TrimPrefix(statement, item.Title+": "); gist != language.FormatSentence(item.Title) {
		line += ": " + markdown.EscapeInline(gist)
	}
	return line
}
