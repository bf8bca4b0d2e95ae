// Package query parses a search query. No input is a syntax error: whatever is not an operator is a search term.
package query

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lore/lore/search/internal/segment"
)

// Only the straight quote delimits a phrase. Curly quotes come from pasted prose.
const quote = `"`

// A Query is the parts of a query's text.
type Query struct {
	Clauses       []Clause
	Excluded      []string   // words and phrases after not:
	Tags          [][]string // the kind: tags and the in: tags; one of each group must hold
	Without       []string   // tags after not:
	Since, Before segment.Date
}

// A Clause is a word or a quoted phrase of the query.
type Clause struct {
	Text   string
	Start  int // of Text in the query
	Phrase bool
}

// HasFilter reports whether the query has an operator that selects documents.
func (q Query) HasFilter() bool {
	return len(q.Excluded)+len(q.Tags)+len(q.Without) > 0 || q.Since != 0 || q.Before != 0
}

// Parse splits text into clauses and operators. A quote that is never closed runs to the end.
func Parse(text string) Query {
	var q Query
	for offset := 0; offset < len(text); {
		if r, size := utf8.DecodeRuneInString(text[offset:]); unicode.IsSpace(r) {
			offset += size
			continue
		}
		clause, end := readClause(text, offset)
		if name, value, found := strings.Cut(clause.Text, ":"); found && !clause.Phrase {
			if value == "" && isOperator(name) && strings.HasPrefix(text[end:], quote) {
				clause, end = readClause(text, end)
				value = clause.Text
			}
			if q.applyOperator(strings.ToLower(name), value) {
				offset = end
				continue
			}
		}
		q.Clauses = append(q.Clauses, clause)
		offset = end
	}
	return q
}

// readClause reads a quoted phrase, or text up to a space or a quote.
func readClause(text string, offset int) (clause Clause, end int) {
	if rest, quoted := strings.CutPrefix(text[offset:], quote); quoted {
		phrase, after, _ := strings.Cut(rest, quote)
		return Clause{phrase, offset + len(quote), true}, len(text) - len(after)
	}
	end = len(text)
	if i := strings.IndexFunc(text[offset:], func(r rune) bool { return unicode.IsSpace(r) || string(r) == quote }); i >= 0 {
		end = offset + i
	}
	return Clause{Text: text[offset:end], Start: offset}, end
}

func isOperator(name string) bool {
	switch strings.ToLower(name) {
	case "not", "kind", "in", "since", "before":
		return true
	}
	return false
}

// applyOperator applies the operator name with value, and reports whether name is an operator. An empty value has no effect.
func (q *Query) applyOperator(name, value string) bool {
	if !isOperator(name) || value == "" {
		return isOperator(name)
	}
	date := segment.ParseDate(value)
	switch name {
	case "not":
		if tag := strings.ToLower(value); strings.HasPrefix(tag, "kind:") || strings.HasPrefix(tag, "in:") {
			q.Without = append(q.Without, tag)
		} else {
			q.Excluded = append(q.Excluded, value)
		}
	case "since":
		q.Since = max(q.Since, date)
		return date != 0
	case "before":
		q.Before = SelectEarlier(q.Before, date)
		return date != 0
	default:
		q.addTag(name+":", strings.ToLower(value))
	}
	return true
}

// addTag adds a tag to the group that shares its prefix.
func (q *Query) addTag(prefix, value string) {
	for i, group := range q.Tags {
		if strings.HasPrefix(group[0], prefix) {
			q.Tags[i] = append(group, prefix+value)
			return
		}
	}
	q.Tags = append(q.Tags, []string{prefix + value})
}

// SelectEarlier returns the stricter of two upper bounds, where 0 is none.
func SelectEarlier(a, b segment.Date) segment.Date {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}

// Unquote returns text with its phrases turned into plain words, and the number of words that were plain already.
// Operators are unchanged.
func Unquote(text string) (unquoted string, wordCount int) {
	for _, clause := range slices.Backward(Parse(text).Clauses) {
		if !clause.Phrase {
			wordCount++
			continue
		}
		text = text[:clause.Start-len(quote)] + clause.Text + strings.TrimPrefix(text[clause.Start+len(clause.Text):], quote)
	}
	return text, wordCount
}
