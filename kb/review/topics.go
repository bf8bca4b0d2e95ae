package review

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/record"
)

// A Topic is a group of entries on one subject.
type Topic struct {
	Name    string        `json:"name"`
	Entries []record.Item `json:"entries"` // oldest first
}

const (
	// minTopicEntries is the number of entries that must have a keyword first for it to be a topic. Two often share one by coincidence.
	minTopicEntries = 3
	// maxTopics limits the topic count. The smallest topics are dropped.
	maxTopics = 40
	// otherTopic holds the entries that have no topic.
	otherTopic = "Other"
)

// groupByTopic assigns each entry to the first of its keywords that is a topic: the leading keyword of several entries.
// The largest topic comes first.
func groupByTopic(entries []record.Item) []Topic {
	keysByEntry, leadCounts := make([][]string, len(entries)), map[string]int{}
	for i, entry := range entries {
		for position, keyword := range entry.Keywords {
			key := strings.Join(language.ExtractTerms(keyword), " ")
			if keysByEntry[i] = append(keysByEntry[i], key); position == 0 {
				leadCounts[key]++
			}
		}
	}
	isTopic := func(key string) bool { return key != "" && leadCounts[key] >= minTopicEntries }
	var topics []Topic
	other, indexByKey := Topic{Name: otherTopic}, map[string]int{}
	for i, entry := range entries {
		position := slices.IndexFunc(keysByEntry[i], isTopic)
		if position < 0 {
			other.Entries = append(other.Entries, entry)
			continue
		}
		key := keysByEntry[i][position]
		if _, found := indexByKey[key]; !found {
			indexByKey[key], topics = len(topics), append(topics, Topic{Name: entry.Keywords[position]})
		}
		topics[indexByKey[key]].Entries = append(topics[indexByKey[key]].Entries, entry)
	}
	slices.SortFunc(topics, func(a, b Topic) int { return cmp.Or(len(b.Entries)-len(a.Entries), cmp.Compare(a.Name, b.Name)) })
	for i, topic := range topics {
		if topics[i].Name = topic.formatName(); i >= maxTopics {
			other.Entries = append(other.Entries, topic.Entries...)
		}
	}
	if topics = topics[:min(len(topics), maxTopics)]; len(other.Entries) > 0 {
		slices.SortStableFunc(other.Entries, compareByTime)
		topics = append(topics, other)
	}
	return topics
}

// formatName returns t.Name as its entries consistently spell it, such as "JSON" for "json", or else capitalised.
func (t Topic) formatName() string {
	name := language.Capitalise(t.Name)
	for _, entry := range t.Entries {
		for _, word := range strings.FieldsFunc(entry.Title+" "+entry.MainText(), func(r rune) bool { return !language.IsWordRune(r) }) {
			switch {
			case !strings.EqualFold(word, t.Name):
			case strings.ContainsFunc(word[1:], unicode.IsUpper):
				name = word
			default:
				return language.Capitalise(t.Name)
			}
		}
	}
	return name
}

// ListRemainingTopics returns r.Topics without the entries that a candidate or an ageing point already shows.
func (r Review) ListRemainingTopics() []Topic {
	shown := collectEntryIDs(slices.Concat(r.Candidates, r.Ageing))
	var topics []Topic
	for _, topic := range r.Topics {
		topic.Entries = slices.DeleteFunc(slices.Clone(topic.Entries), func(entry record.Item) bool { return shown[entry.ID] })
		if len(topic.Entries) > 0 {
			topics = append(topics, topic)
		}
	}
	return topics
}

// collectEntryIDs returns the ids of the items of points, except those of stale lines.
func collectEntryIDs(points []Point) map[string]bool {
	ids := map[string]bool{}
	for _, point := range points {
		for _, item := range point.Items {
			ids[item.ID] = ids[item.ID] || point.Line == nil
		}
	}
	return ids
}
