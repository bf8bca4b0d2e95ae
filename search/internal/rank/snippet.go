package rank

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lore/lore/search/internal/analysis"
)

const (
	snippetBytes = 220 // two or three lines of a pane
	leadBytes    = 60  // so that the first match shows even where a snippet is cut to one line
	ellipsis     = "…"
)

// formatSnippet returns one line of plain text from body, beginning shortly before the byte offset at.
func formatSnippet(body string, offset int) string {
	start, prefix := findSnippetStart(body, offset)
	text := body[start:]
	if end := strings.Index(text[offset-start:], "\n\n"); end >= 0 && offset-start+end > leadBytes {
		text = text[:offset-start+end] // the next paragraph is about something else
	}
	suffix := ""
	if len(text) > snippetBytes {
		end := findRuneStart(text, snippetBytes)
		if space := strings.LastIndexAny(text[:end], " \n"); space > snippetBytes/2 {
			end = space
		}
		text, suffix = text[:end], ellipsis
	}
	return prefix + strings.ToValidUTF8(joinLines(text), "\uFFFD") + suffix
}

// joinLines joins the lines of text, and replaces list bullets and table bars by a middle dot.
func joinLines(text string) string {
	var words []string
	needsSeparator := false
	for line := range strings.Lines(text) {
		inTable := strings.HasPrefix(line, "|")
		for i, word := range strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
			if (i == 0 || inTable) && strings.Trim(word, "-*+>|:") == "" {
				needsSeparator = len(words) > 0
				continue
			}
			if needsSeparator {
				words, needsSeparator = append(words, "·"), false
			}
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// findSnippetStart returns where the snippet for offset at begins: at the start of a line or sentence if possible, or else of a word.
func findSnippetStart(body string, offset int) (start int, prefix string) {
	from := findRuneStart(body, max(offset-leadBytes, 0))
	lead := body[from:offset]
	start = -1
	for _, end := range [...]string{"\n", ". ", "? ", "! ", "。"} {
		if i := strings.LastIndex(lead, end); i >= 0 {
			start = max(start, from+i+len(end))
		}
	}
	switch {
	case start >= 0:
		return start, ""
	case from == 0:
		return 0, ""
	}
	return from + strings.IndexByte(lead, ' ') + 1, ellipsis
}

func findRuneStart(text string, i int) int {
	for back := 0; back < utf8.UTFMax-1 && i > 0 && !utf8.RuneStart(text[i]); back++ {
		i--
	}
	return i
}

// findHighlights returns the spans of text that match a term that admits documents.
func (m *matcher) findHighlights(text string) (spans []analysis.Span) {
	for _, found := range m.findMatches(text) {
		if m.terms[found.termIndex].admitsDocument {
			spans = appendSpan(spans, found.Span)
		}
	}
	return spans
}

// appendSpan appends next, which starts no earlier than any of spans, and merges it with an adjacent span.
func appendSpan(spans []analysis.Span, next analysis.Span) []analysis.Span {
	if last := len(spans) - 1; last >= 0 && next.Start <= spans[last].End {
		spans[last].End = max(spans[last].End, next.End)
		return spans
	}
	return append(spans, next)
}

// Mark returns where the words of a query match text, in order and without
// overlaps. It needs no index, so it repairs no typos. The last word may be unfinished.
func Mark(text, query string) (spans []analysis.Span) {
	q := analyzeQuery(query, true)
	byInitial := map[byte][]*term{}
	for _, c := range q.terms {
		if c.admitsDocument {
			byInitial[c.Word[0]] = append(byInitial[c.Word[0]], c)
		}
	}
	analysis.Scan(text, func(w analysis.Word) {
		terms := byInitial[w.Text[0]]
		if len(terms) == 0 {
			return
		}
		word := string(w.Text)
		stem := analysis.Stem(word)
		for _, c := range terms {
			if stem == c.Term || q.isBeingTyped(c.Lexeme) && strings.HasPrefix(word, c.Word) || c.isExpandable() && sharesPrefix(c.Lexeme, word) {
				spans = appendSpan(spans, w.Span)
			}
		}
	})
	return spans
}
