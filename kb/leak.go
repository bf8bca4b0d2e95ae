package kb

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// minSentenceBytes is the minimum normalised length of a guarded sentence, about five words. A shorter one recurs by coincidence.
const minSentenceBytes = 24

// AllowPersonalText sets whether w may copy the text of personal items, but not their ids, into the project. An assistant never may.
func (w *Write[R]) AllowPersonalText(isAllowed bool) *Write[R] {
	w.allowsPersonalText = isAllowed
	return w
}

// checkPersonalLeaks returns an error if a write to the project adds the id or a sentence of a personal item, unless the
// base contains it already. Every write passes here, whichever operation or frontend supplied the text.
func (tx *Tx) checkPersonalLeaks(ctx context.Context) error {
	if tx.scope.IsPersonal() || len(tx.change.Edits) == 0 || tx.change.Undoes != "" || tx.change.Purges {
		return nil
	}
	items, err := tx.Project.Catalog.ListPersonal(ctx)
	if err != nil || len(items) == 0 {
		return err
	}
	var lines []string
	for _, edit := range tx.change.Edits {
		added, _ := findAddedLines(markdown.Parse(edit.Before).Lines, markdown.Parse(edit.After).Lines)
		lines = append(lines, added...)
	}
	addedText := normalizeText(strings.Join(lines, "\n"))
	for _, item := range items {
		for _, fragment := range tx.listGuardedFragments(item) {
			if strings.Contains(addedText, fragment) && !tx.containsFragment(fragment) {
				remedy := "leave that out"
				if tx.author == "" && fragment != item.ID {
					remedy += `, publish the sentence and keep the note with --new (on "lore log", "decide" or "state set|add")`
				}
				return fmt.Errorf(`not written: it would copy the id or text of the %s note %s into the project's files; `+
					`%s, or move the note into the project with "lore share %[2]s"`, item.Scope, item.ID, remedy)
			}
		}
	}
	return nil
}

// listGuardedFragments returns the id and the normalised sentences of item.
func (tx *Tx) listGuardedFragments(item record.Item) []string {
	fragments := []string{item.ID}
	if tx.allowsPersonalText {
		return fragments
	}
	f := item.Fields
	texts := []string{item.Title, f.Background, f.Conclusion, f.Evidence, f.NextSteps, f.Impact, f.Prose}
	for _, annotation := range item.Annotations {
		texts = append(texts, annotation.Text)
	}
	for _, text := range texts {
		for _, sentence := range language.SplitSentences(text) {
			if normalized := normalizeText(sentence); len(normalized) >= minSentenceBytes {
				fragments = append(fragments, normalized)
			}
		}
	}
	return fragments
}

// containsFragment reports whether a file of the base contains the normalised text fragment before the write.
func (tx *Tx) containsFragment(fragment string) bool {
	for _, file := range slices.Backward(tx.Catalog.Files()) {
		data, _ := tx.Dir.ReadFile(file.Path) // an unreadable file exempts nothing
		if strings.Contains(normalizeText(markdown.DecodeText(data)), fragment) {
			return true
		}
	}
	return false
}

// normalizeText returns the letters and digits of text in lower case, so that markup and line wrapping do not affect a comparison.
func normalizeText(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
