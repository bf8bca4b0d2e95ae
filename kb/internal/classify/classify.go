// Package classify parses a short note into the parts of a log entry: topic, fields, kind, keywords and file paths. It also
// extracts the statement of an existing item.
//
// It uses English and Chinese cue words, and moves only whole clauses, so no content word is lost or changed. Text in other
// languages is not split.
package classify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/similar"
	"github.com/lore/lore/kb/record"
)

type (
	cues = language.Phrases
	set  = language.WordList
)

// A ParsedNote is a note split into a topic and fields.
type ParsedNote struct {
	Text   string // the note without a leading "Log this:"
	Topic  string
	Fields record.Fields // Background, Conclusion, Evidence and NextSteps
}

// ParseNote assigns the clauses of note to fields, and derives a topic.
func ParseNote(note string) ParsedNote { return parseNote(note, false) }

// ParseRejection is Read for a note of kind rejected. In "X failed, so we use Y" it keeps X in the conclusion, because a briefing
// lists the conclusion as the rejected option.
func ParseRejection(note string) ParsedNote { return parseNote(note, true) }

func parseNote(note string, isRejection bool) ParsedNote {
	text := trimRequestPrefix(strings.TrimSpace(strings.ReplaceAll(note, "\r\n", "\n")))
	r := ParsedNote{Text: text, Fields: record.Fields{Conclusion: text}}
	if !language.IsForeign(text) {
		r.Fields = assignFields(text, isRejection)
	}
	r.Topic = ExtractTopic(cmp.Or(r.Fields.Conclusion, r.Fields.NextSteps, text))
	switch {
	case r.Fields.Background != "" && needsContext(r.Topic):
		r.Topic = ExtractTopic(r.Fields.Background)
	case countWords(r.Topic) < minTopicWords && !isMostlyHan(r.Topic): // "Use pnpm" says less than "Use pnpm because it is faster"
		if whole := ExtractTopic(text); strings.Contains(strings.ToLower(whole), strings.ToLower(r.Topic)) {
			r.Topic = whole
		}
	}
	return r
}

// needsContext reports whether topic contains an unresolved reference: "Run it at night", "Upgrade before then".
func needsContext(topic string) bool {
	words := strings.Fields(topic)
	if strings.HasSuffix(topic, " there") || strings.HasSuffix(topic, " then") {
		return true
	}
	return slices.ContainsFunc(words[:min(len(words), 3)], isPronoun) ||
		len(similar.Parse(topic).ExtractWords()) == 0 || strings.HasSuffix(topic, " instead") && len(words) < minTopicWords
}

func isPronoun(word string) bool {
	return set("it it's its they them their this that those these").Has(language.NormalizeWord(word))
}

var requestPrefixes = cues("please log this|log this|log that|log it|log|note this|note to self|note|remember this|record this|" +
	"for the log|for the record|记录一下|记一下|记下来|请记录|记录|记下|备注")

// trimRequestPrefix removes a leading request such as "Log this:" from text.
func trimRequestPrefix(text string) string {
	cue := requestPrefixes.MatchPrefix(text)
	rest := strings.TrimLeft(text[len(cue):], " ")
	for _, mark := range []string{":", "：", "—", "- ", ",", "，"} {
		isPause := mark == "," || mark == "，"
		if after, ok := strings.CutPrefix(rest, mark); ok && cue != "" && (!isPause || len(cue) > len("记录")) {
			return strings.TrimSpace(after)
		}
	}
	return text
}
