package amend

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/secret"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A secretValue is one line of a secret.
type secretValue struct {
	text string // in lower case
	// pattern matches text case-insensitively, because keywords are lower-cased, and allows Markdown escapes.
	pattern *regexp.Regexp
	// isDistinctive is false for a possible ordinary word, such as the password "postgres". Such a value is redacted only in the
	// target item, because a redaction cannot be undone.
	isDistinctive bool
	isLong        bool
}

const (
	minLongValueBytes   = 16 // in bytes: a value this long also matches inside a word
	minDistinctiveBytes = 6  // in bytes: a shorter value matches by coincidence
)

func parseSecretValues(text string) []secretValue {
	var values []secretValue
	for _, line := range markdown.Lines(text) {
		if line = strings.TrimLeft(strings.TrimSpace(line), `\`); line == "" {
			continue
		}
		var pattern strings.Builder
		for i, r := range line {
			if i > 0 && (unicode.IsPunct(r) || unicode.IsSymbol(r)) {
				pattern.WriteString(`\\*`)
			}
			pattern.WriteString(regexp.QuoteMeta(string(r)))
		}
		isAlphanumeric := strings.ContainsFunc(line, unicode.IsDigit) &&
			strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsDigit(r) })
		values = append(values, secretValue{
			text:          strings.ToLower(line),
			pattern:       regexp.MustCompile("(?i)" + pattern.String()),
			isLong:        len(line) >= minLongValueBytes,
			isDistinctive: len(line) >= minLongValueBytes || isAlphanumeric && len(line) >= minDistinctiveBytes,
		})
	}
	return values
}

func filterDistinctive(values []secretValue) []secretValue {
	return slices.DeleteFunc(slices.Clone(values), func(v secretValue) bool { return !v.isDistinctive })
}

// minFragmentBytes is the minimum length of a fragment to redact. A shorter one does not disclose the secret.
const minFragmentBytes = 3

// findFragments returns the words of item's topic and keywords that were extracted from one of values: they are substrings of it, and
// occur nowhere else in item.
func findFragments(item record.Item, values []secretValue) []secretValue {
	topic, keywords := splitWords(redactValues(item.Title, values)), splitWords(strings.Join(item.Keywords, " "))
	rest := splitWords(item.Date + " " + item.Time + " keywords retitled retagged " + secret.Placeholder)
	for i, line := range strings.Split(markdown.StripIDs(item.Text), "\n") {
		a, _ := markdown.ParseAnnotation(line, i)
		switch lineWords := splitWords(redactValues(line, values)); {
		case i == 0 || a.Verb == record.Retitled:
			topic = append(topic, lineWords...)
		case daylog.IsKeywordLine(line) || a.Verb == record.Retagged:
			keywords = append(keywords, lineWords...)
		case a.Link.Title == "": // a link may quote the topic
			rest = append(rest, lineWords...)
		}
	}
	var fragments []secretValue
	for _, word := range slices.Concat(topic, keywords) {
		// A short topic word may be a substring by coincidence, so it must also be a whole word of the value.
		isFragmentOf := func(v secretValue) bool {
			return strings.Contains(v.text, word) &&
				(len(word) >= minDistinctiveBytes || !slices.Contains(topic, word) || slices.Contains(splitWords(v.text), word))
		}
		if len(word) >= minFragmentBytes && !slices.Contains(rest, word) && slices.ContainsFunc(values, isFragmentOf) {
			fragments = append(fragments, parseSecretValues(word)...)
		}
	}
	return fragments
}

func splitWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func redactValues(text string, values []secretValue) string {
	for _, v := range values {
		text = v.replaceMatches(text, secret.Placeholder)
	}
	return text
}

func (v secretValue) replaceMatches(text, replacement string) string {
	var out strings.Builder
	offset := 0
	for _, match := range v.pattern.FindAllStringIndex(text, -1) {
		if v.isLong || !isInsideWord(text, match[0]) && !isInsideWord(text, match[1]) {
			out.WriteString(text[offset:match[0]] + replacement)
			offset = match[1]
		}
	}
	return out.String() + text[offset:]
}

// isInsideWord reports whether text has an ASCII letter or digit on both sides of offset.
func isInsideWord(text string, index int) bool {
	isWordByte := func(b byte) bool {
		return b <= unicode.MaxASCII && (unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b)))
	}
	return index > 0 && index < len(text) && isWordByte(text[index-1]) && isWordByte(text[index])
}
