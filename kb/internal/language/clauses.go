package language

import (
	"strings"
	"unicode/utf8"
)

// A Break is the kind of boundary between a clause and its predecessor.
type Break int

// The kinds of Break, in increasing strength.
const (
	NoBreak  Break = iota // a conjunction without punctuation: "X because Y"
	Pause                 // a comma or a dash
	FullStop              // the end of a sentence, a semicolon or a line break
)

// A Clause is a range of bytes in a text, without the punctuation around it.
type Clause struct {
	Start, End int
	After      Break
}

// Slice returns the substring of text that c spans.
func (c Clause) Slice(text string) string { return text[c.Start:c.End] }

// clauseConjunctions are the conjunctions that start a clause without preceding punctuation.
const clauseConjunctions = Causes + "|so that|所以|因此"

// SplitClauses splits text at punctuation and before causal conjunctions, except inside code, brackets or quotes.
func SplitClauses(text string) []Clause {
	var clauses []Clause
	current := Clause{After: FullStop}
	endClause := func(end, next int, b Break) {
		part := text[current.Start:end]
		if trimmed := strings.TrimSpace(part); trimmed != "" {
			current.Start += strings.Index(part, trimmed)
			current.End = current.Start + len(trimmed)
			clauses = append(clauses, current)
			current.After = b
		}
		current = Clause{Start: next, After: max(b, current.After)}
	}
	for offset := 0; offset < len(text); {
		if n := MeasureDelimitedSpan(text[offset:]); n > 0 {
			offset += n
			continue
		}
		if b, n := findBreak(text, offset); n > 0 {
			endClause(offset, offset+n, b)
			offset += n
			continue
		}
		if offset > current.Start && isWordStart(text, offset) && clauseConjunctions.MatchesPrefix(text[offset:]) &&
			!endsInQualifier(text[current.Start:offset]) {
			endClause(offset, offset, NoBreak)
		}
		_, size := utf8.DecodeRuneInString(text[offset:])
		offset += size
	}
	endClause(len(text), len(text), FullStop)
	return clauses
}

// endsInQualifier reports whether text ends in a word that modifies a following "because", as in "not because" or "this is because".
func endsInQualifier(text string) bool {
	const qualifiers WordList = "not just only partly mostly mainly is was it's that's simply ever"
	text = strings.TrimSpace(text)
	last := NormalizeWord(text[strings.LastIndexByte(text, ' ')+1:])
	return qualifiers.Has(last) || strings.HasSuffix(text, "是") || strings.HasSuffix(text, "之")
}

// maxEnclosedBytes limits the search for a closing delimiter, which keeps the time linear for unclosed ones.
const maxEnclosedBytes = 400

var delimiterPairs = [...][2]string{
	{"`", "`"}, {"(", ")"}, {"[", "]"}, {"{", "}"}, {`"`, `"`}, {"“", "”"}, {"（", "）"}, {"「", "」"},
}

// MeasureDelimitedSpan returns the length of the code span, bracketed or quoted span at the start of text, or 0.
func MeasureDelimitedSpan(text string) int {
	if strings.HasPrefix(text, "```") {
		if n := strings.Index(text[3:], "```"); n >= 0 {
			return n + 6
		}
		return len(text)
	}
	for _, pair := range delimiterPairs {
		if rest, ok := strings.CutPrefix(text, pair[0]); ok {
			if n := strings.Index(rest[:min(len(rest), maxEnclosedBytes)], pair[1]); n >= 0 {
				return len(pair[0]) + n + len(pair[1])
			}
		}
	}
	return 0
}

// findBreak returns the Break that starts at text[offset], and its length in bytes.
func findBreak(text string, offset int) (Break, int) {
	rest := text[offset:]
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case r == '\n', r == '；', r == ';' && isSpaceAt(rest, size), EndsSentence(text, offset):
		return FullStop, size
	case r == '，', r == '—', r == ',' && isSpaceAt(rest, size):
		return Pause, size
	case strings.HasPrefix(rest, " - "), strings.HasPrefix(rest, " -- "), strings.HasPrefix(rest, " – "):
		if offset > 0 && text[offset-1] != '\n' && text[offset-1] != ' ' {
			return Pause, strings.IndexByte(rest[1:], ' ') + 2
		}
	}
	return NoBreak, 0
}

// isSpaceAt reports whether text[offset] is a space or a line feed, or offset is the end of text.
func isSpaceAt(text string, offset int) bool {
	return offset == len(text) || text[offset] == ' ' || text[offset] == '\n'
}
