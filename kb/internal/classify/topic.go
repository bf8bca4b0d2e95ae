package classify

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/internal/similar"
	"github.com/lore/lore/kb/markdown"
)

const (
	// minTopicWords is the word count below which a clause is too short to be a topic.
	minTopicWords = 4
	// maxTopicWords is the word count above which a sentence is cut before its reason.
	maxTopicWords = 10
	// maxTopicBytes limits a topic that cannot be cut safely. An ellipsis marks the truncation.
	maxTopicBytes = 100
	// hanPerWord converts a count of Chinese characters to a word count.
	hanPerWord = 2.4
	// maxWordRunes limits a long token such as a hash.
	maxWordRunes = 48
	// maxTopicSourceBytes limits the prefix of a note that is searched for a topic.
	maxTopicSourceBytes = 2000
)

// fillerPrefixes introduce a statement, and are removed from its title.
var fillerPrefixes = cues("ok so|okay so|ok|okay|so|well|hmm|ugh|fyi|btw|heads up|til|note that|remember that|just|also|and|but|anyway|" +
	"basically|apparently|finally|today|yesterday|this morning|for now|from now on|going forward|in the end|it turns out that|" +
	"it turns out|turns out that|turns out|it looks like|looks like|i think that|i think|i guess|probably|maybe|i noticed that|" +
	"we noticed that|noticed that|i found that|we found that|found out that|found that|looked into|learned that|realised that|" +
	"realized that|we have decided to|we've decided to|we decided that|we decided to|i decided to|decided that|decided to|" +
	"we agreed that|we agreed to|agreed that|agreed to|we are going to|we're going to|we will|we'll|we should|let's|we have to|" +
	"we need to|we now|we're|we've|we|i've|i'm|i|the|a|an|我们决定|我们|今天|最终|最后|另外|目前|暂时")

// ExtractTopic returns a title for text: its first statement, without a long trailing reason. It never drops a contrast.
func ExtractTopic(text string) string {
	text = plaintext.TruncateBytes(text, maxTopicSourceBytes)
	topic := strings.Join(splitTitleWords(findFirstStatement(text)), " ")
	if countWords(topic) > maxTopicWords && !language.IsForeign(text) {
		topic = trimReason(topic)
	}
	topic = language.TruncateAtBoundary(topic, maxTopicBytes)
	if !strings.ContainsFunc(topic, func(r rune) bool { return !unicode.IsPunct(r) && r != ' ' }) {
		return "Note"
	}
	topic = strings.TrimRight(topic, " ,;:-—，：")
	if language.EndsSentence(topic, max(0, len(topic)-1)) {
		topic = strings.TrimRight(topic, ".")
	}
	return language.Capitalise(topic)
}

var (
	// contrastCues introduce a clause that may reverse or restrict the one before it.
	contrastCues = cues("but|however|although|though|whereas|yet|still|unless|except|但|不过|然而|除非")
	// subordinates start a clause that depends on another one.
	subordinates = set("when whenever if after before while since because although though once until unless as during for in on " +
		"with without")
)

// trimReason cuts sentence before its first reason or result clause that no contrast follows.
// Any other clause may qualify the statement, and so is kept.
func trimReason(sentence string) string {
	clauses := language.SplitClauses(sentence)
	for i := 1; i < len(clauses); i++ {
		head, next := sentence[:clauses[i-1].End], clauses[i].Slice(sentence)
		isReason := language.Reasons.MatchesPrefix(next) || language.Results.MatchesPrefix(next)
		if isReason && countWords(head) >= minTopicWords-1 && !contrastCues.OccursIn(sentence[len(head):]) {
			return head
		}
	}
	return sentence
}

func isSubordinate(clause string) bool {
	firstWord, _, _ := strings.Cut(clause, " ")
	return subordinates.Has(language.NormalizeWord(firstWord))
}

// countWords returns the length of text in words.
func countWords(text string) int {
	han := 0
	spaced := strings.Map(func(r rune) rune {
		if plaintext.IsHan(r) {
			han++
			return ' '
		}
		return r
	}, text)
	return len(strings.Fields(spaced)) + int(float64(han)/hanPerWord)
}

func isMostlyHan(text string) bool {
	return strings.ContainsFunc(text, plaintext.IsHan) && countWords(text) > len(strings.Fields(text))
}

// findFirstStatement returns the first sentence of text with two content words, without its opener.
// The next sentence is appended if it contains a contrast, because the first alone would mislead.
func findFirstStatement(text string) string {
	sentences := language.SplitSentences(trimAlert(text))
	fallback := ""
	for i, sentence := range sentences {
		if strings.HasPrefix(sentence, "```") && len(sentences) > 1 {
			continue
		}
		sentence = trimFillerPrefixes(trimBlockMarker(trimNarration(sentence)))
		if len(similar.Parse(sentence).ExtractWords()) < 2 || narrationCues.OccursIn(sentence) {
			fallback = cmp.Or(fallback, sentence)
			continue
		}
		if i+1 < len(sentences) && hasLeadingContrast(sentences[i+1]) {
			sentence += "; " + trimBlockMarker(sentences[i+1])
		}
		return sentence
	}
	return fallback
}

// hasLeadingContrast reports whether sentence contrasts with the previous one. A "but" further in contrasts its own clauses.
func hasLeadingContrast(sentence string) bool {
	return contrastCues.MatchesPrefix(sentence) || cues("still|however|though").OccursIn(sentence) && !nextCues.MatchesPrefix(sentence)
}

var (
	findingCues = cues("turns out|turned out|found that|found out|realised|realized")
	// narrationCues mark a sentence about the writer's activity instead of the project.
	narrationCues = cues("spent all|spent the|spent most|spent hours|wasted|long day|all morning|all afternoon|quick note|quick update|" +
		"talked to|talked with|spoke to|spoke with|met with|had a call|had a chat")
)

// trimNarration removes the narration that precedes a finding in sentence.
func trimNarration(sentence string) string {
	if offset, _ := findingCues.Find(sentence); offset > 0 && narrationCues.OccursIn(sentence[:offset]) {
		return sentence[offset:]
	}
	return sentence
}

var refusals = cues("we decided not to|i decided not to|decided not to|we agreed not to|agreed not to|we will not|we won't")

var (
	// alerts are attention markers. They match only before punctuation, unlike in "Watch out for nulls".
	alerts = cues("watch out|look out|be careful|take care|be aware|be warned|careful|beware|heads up|heads-up|keep in mind|" +
		"remember|注意|小心|当心")
	// alertLabels are also nouns, so they do not match before a comma, which may belong to a list.
	alertLabels = cues("warning|caution|attention|danger|important|gotcha|pitfall|caveat|footgun|trap|reminder|pro tip|tip|psa|nb|" +
		"lesson learned|lessons learned|lesson|警告|提醒|踩坑|坑")
	alertMarks = []string{":", "：", "!", "！", "—", "– ", "- ", "-- "}
)

// trimAlert removes a leading alert such as "Watch out:" from text.
func trimAlert(text string) string {
	plain := strings.TrimLeft(text, "*")
	cue, marks := alertLabels.MatchPrefix(plain), alertMarks
	if cue == "" {
		cue, marks = alerts.MatchPrefix(plain), slices.Concat(marks, []string{",", "，"})
	}
	for _, mark := range marks {
		rest, found := strings.CutPrefix(strings.TrimLeft(plain[len(cue):], "* "), mark)
		if rest = strings.TrimLeft(rest, "* "); found && cue != "" && rest != "" {
			return rest
		}
	}
	return text
}

func trimFillerPrefixes(text string) string {
	for {
		text = trimAlert(text)
		if cue := refusals.MatchPrefix(text); cue != "" && len(cue) < len(text) {
			return "Do not" + text[len(cue):]
		}
		cue := fillerPrefixes.MatchPrefix(text)
		rest := strings.TrimLeft(text[len(cue):], " ,:，")
		next, _, _ := strings.Cut(rest, " ")
		isLetter := len(cue) == 1 && !strings.HasPrefix(text[1:], " ") // "A/B", "I/O"
		if cue == "" || countWords(rest) < 2 || isLetter || needsSubject.Has(language.NormalizeWord(next)) || boundResults.MatchesPrefix(text) {
			return text
		}
		text = rest
	}
}

// needsSubject lists the words that cannot start a title, so the word before them is kept.
var needsSubject = set("are am is was were have had has can could must may might would not be of and or few lot")

// splitTitleWords splits statement into words. It removes parentheses and Markdown syntax, and reduces each URL to its host.
func splitTitleWords(statement string) []string {
	if strings.Contains(statement, "`") || strings.Contains(statement, "**") || strings.Contains(statement, "](") {
		statement = markdown.Plain(statement) // otherwise an asterisk or a backslash is literal
	}
	var plain []byte
	for offset := 0; offset < len(statement); offset++ {
		rest := statement[offset:]
		if n := language.MeasureDelimitedSpan(rest); n > 0 && offset > 0 &&
			(rest[0] == '(' && statement[offset-1] == ' ' || strings.HasPrefix(rest, "（")) {
			plain = bytes.TrimRight(plain, " ")
			offset += n - 1
		} else {
			plain = append(plain, rest[0])
		}
	}
	words := strings.FieldsFunc(string(plain), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	for i, word := range words {
		if _, address, ok := strings.Cut(word, "://"); ok && strings.HasPrefix(word, "http") {
			word, _, _ = strings.Cut(address, "/")
		}
		if utf8.RuneCountInString(word) > maxWordRunes && !strings.ContainsFunc(word, plaintext.IsHan) {
			word = word[strings.LastIndexByte(strings.TrimRight(word, "/"), '/')+1:]
			word = truncateRunes(word, maxWordRunes)
		}
		words[i] = word
	}
	return words
}

func truncateRunes(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

// trimBlockMarker removes the marker of a heading, a block quote or a list item from line.
func trimBlockMarker(line string) string {
	if mark, rest, ok := strings.Cut(line, " "); ok && (strings.Trim(mark, "#>*-+") == "" || markdown.ParseListMarker(line) != "") {
		return rest
	}
	return line
}
