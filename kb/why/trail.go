package why

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/record"
)

// An Event is one step of a trail.
type Event struct {
	Date string `json:"date"` // YYYY-MM-DD or ""
	Time string `json:"time"` // HH:MM or ""
	// What is "recorded", "decided", "proposed", "rejected" or "commit", or an annotation's verb in lower case.
	What       string   `json:"what"`
	Title      string   `json:"title"`
	Text       string   `json:"text"`        // one line
	ID         string   `json:"id"`          // of the item that records it; "" for a commit
	ReplacedBy []string `json:"replaced_by"` // the items that supersede it
	Commit     string   `json:"commit"`      // the short hash, for a commit
}

// compareEventTimes orders undated events first, and an event without a time at the end of its day.
func compareEventTimes(a, b Event) int {
	const endOfDay = "24:00"
	return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(cmp.Or(a.Time, endOfDay), cmp.Or(b.Time, endOfDay)))
}

// maxSupersessionChain bounds the number of linked items in a trail.
const maxSupersessionChain = 30

// traceSupersession adds to the trail item, its successors and their predecessors. It returns the current ones, of which there is
// at least one.
func (b *answerBuilder) traceSupersession(ctx context.Context, item record.Item) (current []record.Item, err error) {
	later, err := b.followLinks(ctx, []record.Item{item}, func(it record.Item) []string { return it.SupersededBy })
	if err != nil {
		return nil, err
	}
	all, err := b.followLinks(ctx, later, func(it record.Item) []string { return it.Supersedes })
	if err != nil {
		return nil, err
	}
	// Predecessors were found last, and must come first if the dates are equal.
	for _, it := range slices.Backward(all[len(later):]) {
		b.appendTrailEvents(it)
	}
	for _, it := range later {
		b.appendTrailEvents(it)
	}
	return selectActive(later), nil
}

// selectActive returns the active items of later, an item and its successors, or else the last one.
func selectActive(later []record.Item) []record.Item {
	if current := slices.DeleteFunc(slices.Clone(later), func(it record.Item) bool { return !it.IsActive() }); len(current) > 0 {
		return current
	}
	return later[len(later)-1:]
}

// followLinks returns items and all that links reaches from them, breadth first. Links may be dangling or cyclic.
func (b *answerBuilder) followLinks(ctx context.Context, items []record.Item, links func(record.Item) []string) ([]record.Item, error) {
	items = slices.Clone(items)
	for i := 0; i < len(items); i++ {
		for _, id := range links(items[i]) {
			if len(items) >= maxSupersessionChain || slices.ContainsFunc(items, func(it record.Item) bool { return it.ID == id }) {
				continue
			}
			if item, err := b.sources.Show(ctx, id); err == nil {
				items = append(items, item)
			} else if !errors.Is(err, catalog.ErrNotFound) {
				return nil, err
			}
		}
	}
	return items, nil
}

// appendTrailEvents adds item to the trail, once, with its rejected options and its annotations.
func (b *answerBuilder) appendTrailEvents(item record.Item) {
	if b.tracedIDs[item.ID] {
		return
	}
	b.tracedIDs[item.ID] = true
	if item.Hash != "" {
		b.answer.Trail = append(b.answer.Trail, Event{
			Date: item.Date, Time: item.Time, What: "commit", Commit: item.ID, Title: item.Title,
			Text: extractExcerpt(item.Fields.Prose, maxEventBytes), ReplacedBy: item.SupersededBy,
		})
		return
	}
	add := func(e Event) {
		e.ID, e.Text = item.ID, extractExcerpt(e.Text, maxEventBytes)
		b.answer.Trail = append(b.answer.Trail, e)
	}
	for _, option := range item.Options {
		add(Event{Date: item.Date, Time: item.Time, What: "rejected", Title: extractExcerpt(option.Name, maxEventBytes), Text: option.Reason})
	}
	event := Event{
		Date: item.Date, Time: item.Time, What: classifyEvent(item), Title: item.Title, Text: item.MainText(), ReplacedBy: item.SupersededBy,
	}
	if item.Layer == record.Log && item.Fields.Background != event.Text {
		if repeatsTitle(event.Text, event.Title) {
			event.Text = item.Fields.Background
		} else if item.IsRejection() && !isBackgroundContext(item) {
			event.Text = item.Fields.Background + " " + event.Text
		}
	}
	add(event)
	for _, a := range item.Annotations {
		if a.Verb != record.Superseded && a.Verb != record.Merged { // ReplacedBy says so
			add(Event{Date: a.Date, What: strings.ToLower(string(a.Verb)), Title: item.Title, Text: cmp.Or(a.Text, a.Link.Title)})
		}
	}
}

func classifyEvent(item record.Item) string {
	switch {
	case item.IsRejection():
		return "rejected"
	case item.Status == record.StatusProposed:
		return "proposed"
	case item.Layer == record.Decision || item.Kind == record.KindDecision:
		return "decided"
	}
	return "recorded"
}
