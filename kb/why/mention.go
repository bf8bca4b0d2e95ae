package why

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/source/commits"
	"github.com/lore/lore/kb/record"
)

// framingWords are the words around a name in a question about the named thing itself, as in "why does batch.go exist".
const framingWords = "exist like way here there need say mean explain tell decide commit file folder"

// A mention is a part of a question that may identify an item, a symbol or a path.
type mention struct {
	name           string
	isWholeSubject bool // the rest of the question has no subject of its own
}

// findMentions returns the words of question that contain a digit or look like a path, an id or an identifier. A number is first
// returned with the preceding word, as in "ADR 7".
func findMentions(question string) (mentions []mention) {
	words := strings.Fields(question)
	for i, word := range words {
		words[i] = strings.TrimRight(strings.TrimLeft(word, "`\"'(“‘"), "`\"')”’?!,;.")
	}
	subject, frame := language.ExtractTerms(question), language.ExtractTerms(framingWords)
	add := func(name string) {
		known := language.ExtractTerms(name)
		isOther := func(term string) bool { return !known.Has(term) && !frame.Has(term) }
		mentions = append(mentions, mention{name, !slices.ContainsFunc(subject, isOther)})
	}
	for i, word := range words {
		if i > 0 && isNumber(word) {
			add(words[i-1] + " " + word)
		}
		if strings.ContainsFunc(word, unicode.IsDigit) || looksLikePath(word) || record.IsID(word) || isIdentifier(word) {
			add(word)
		}
	}
	return mentions
}

func isNumber(word string) bool { return word != "" && strings.Trim(word, "#0123456789") == "" }

// findNamedItems returns the item with an id or a hash, or the records with a number.
func (b *answerBuilder) findNamedItems(ctx context.Context, name string) ([]record.Item, error) {
	if record.IsID(name) || commits.IsHash(name) {
		if item, err := b.sources.Show(ctx, name); !errors.Is(err, catalog.ErrNotFound) {
			return []record.Item{item}, err
		}
	}
	return b.sources.FindByNumber(ctx, name)
}

// answerMention answers a question that is only a reference to an item, a symbol, a file or lines, and reports whether it did.
// The items that a longer question names are kept for answerQuestion.
func (b *answerBuilder) answerMention(ctx context.Context, m mention) (bool, error) {
	items, err := b.findNamedItems(ctx, m.name)
	switch {
	case err != nil:
		return false, err
	case m.isWholeSubject && len(items) == 1:
		return true, b.answerItem(ctx, items[0])
	case m.isWholeSubject || !isNumber(m.name): // in a sentence, a bare number is seldom a record's
		b.mentionedItems = append(b.mentionedItems, items...)
	}
	if m.isWholeSubject && isIdentifier(m.name) {
		if answered, err := b.answerSymbol(ctx, m.name); answered || err != nil {
			return answered, err
		}
	}
	if _, lines := language.CutLineRange(m.name); m.name == b.answer.Question || !looksLikePath(m.name) || !m.isWholeSubject && lines.To == 0 {
		return false, nil
	}
	query, err := b.parsePathQuery(ctx, m.name)
	if err != nil || !query.isCertain {
		return false, err
	}
	return true, b.answerPath(ctx, query)
}

// isIdentifier reports whether word is in camel case or snake case, such as maxPartSize or max_part_size.
func isIdentifier(word string) bool {
	return len(word) > 1 && (strings.Contains(word, "_") || strings.ContainsFunc(word[1:], unicode.IsUpper) && word != strings.ToUpper(word))
}
