// Package passage splits a document into the passages that are embedded, ranked and quoted.
package passage

import (
	"strings"
	"unicode/utf8"

	"github.com/lore/lore/search/internal/analysis"
)

// Format identifies the splitting algorithm. Stored vectors are valid for one Format only.
const Format = "1"

// A passage has 40 to 100 words: enough for a reason, and few enough for a single subject.
const (
	minBytes = 250
	maxBytes = 640
)

// Break is a line that always ends a passage, and belongs to none.
const Break = "---"

// Split returns the spans of the passages of body, in order. An empty body has one, so that its title is still ranked.
func Split(body string) []analysis.Span {
	var spans []analysis.Span
	for start := skipSpace(body, 0); start < len(body) || spans == nil; {
		end, breakLength := len(body), 0
		if offset := strings.Index(body[start:min(start+maxBytes, end)], "\n\n"+Break+"\n"); offset >= 0 {
			end, breakLength = start+offset, len("\n\n"+Break)
		} else if end-start > maxBytes {
			end = start + findBestBoundary(body[start:])
		}
		spans = append(spans, analysis.Span{Start: start, End: start + len(strings.TrimRight(body[start:end], " \t\n"))})
		start = skipSpace(body, end+breakLength)
	}
	return spans
}

func skipSpace(body string, offset int) int {
	return len(body) - len(strings.TrimLeft(body[offset:], " \t\n"))
}

// findBestBoundary returns the offset of the last of the strongest boundaries between minBytes and maxBytes.
func findBestBoundary(text string) int {
	best, strongest := minBytes, inWord
	for offset := minBytes; offset <= maxBytes; offset++ {
		if s := rateBoundary(text, offset); s >= strongest && utf8.RuneStart(text[offset]) {
			best, strongest = offset, s
		}
	}
	return best
}

// The strengths of a boundary, weakest first.
const (
	inWord = iota
	afterWord
	afterLine
	afterSentence
	afterParagraph
	beforeHeading
)

func rateBoundary(text string, offset int) int {
	before := strings.TrimRight(text[:offset], " \n")
	endsSentence := strings.HasSuffix(before, ".") || strings.HasSuffix(before, "。")
	switch {
	case text[offset] == '\n', text[offset-1] != '\n' && text[offset-1] != ' ' && !strings.HasSuffix(before, "。"):
		return inWord
	case strings.HasSuffix(before, ":"): // a heading or a lead-in belongs to what follows
		return afterWord
	case text[offset-2:offset] == "\n\n" && startsWithHeading(text[offset:]):
		return beforeHeading
	case text[offset-2:offset] == "\n\n":
		return afterParagraph
	case endsSentence:
		return afterSentence
	case text[offset-1] == '\n':
		return afterLine
	}
	return afterWord
}

// startsWithHeading reports whether text starts with a plain-text heading: a short line that ends in a colon.
func startsWithHeading(text string) bool {
	const longestHeading = 80
	line, _, _ := strings.Cut(text[:min(len(text), longestHeading)], "\n")
	return strings.HasSuffix(line, ":")
}

// FormatModelInput returns the model input for passage: one line, prefixed with title, and without URLs, which cost many tokens.
func FormatModelInput(title, passage string) string {
	var text strings.Builder
	text.WriteString(strings.TrimRight(title, ".") + ".")
	for word := range strings.FieldsSeq(passage) {
		if !strings.Contains(word, "://") {
			text.WriteString(" " + word)
		}
	}
	return text.String()
}
