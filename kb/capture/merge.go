package capture

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/record"
)

// mergeNote annotates target with the content that n adds to it.
func (r Result) mergeNote(ctx context.Context, tx *kb.Tx, target record.Item, n Note, e record.Entry) (Result, error) {
	if !slices.Contains(searchedLayers, target.Layer) {
		return Result{}, fmt.Errorf("cannot merge into %s in the %s layer: expected a log entry, a decision or a static section",
			target.ID, target.Layer)
	}
	target, err := tx.ReloadItem(ctx, target)
	if err != nil {
		return Result{}, err
	}
	a := record.Annotation{Verb: record.SeenAgain, Text: formatAdditions(target, n, e)}
	if isToday(tx, target) {
		a.Verb = record.Added
	}
	seenToday := slices.ContainsFunc(target.Annotations, func(old record.Annotation) bool {
		return old.Verb == record.SeenAgain && old.Date == tx.Today()
	})
	r.Outcome, r.Reason = Unchanged, ReasonRepeat
	if a.Text != "" || a.Verb == record.SeenAgain && !seenToday {
		if target, err = tx.Annotate(ctx, target, a); err != nil {
			return Result{}, err
		}
		r.Outcome = Merged
		tx.SetSummary(fmt.Sprintf("merge into %q", target.Title))
	}
	target, _ = redactItem(tx, tx.QualifyItem(target))
	r.Item = &target
	return r, nil
}

// formatAdditions returns the content of n that target lacks, or "".
func formatAdditions(target record.Item, n Note, e record.Entry) string {
	existing := collectExistingContent(target)
	var parts []string
	add := func(label, text string) {
		if text != "" {
			parts = append(parts, label+text)
		}
	}
	add("", existing.filterNewSentences(n.Topic))
	add("", existing.filterNewSentences(plaintext.JoinNonEmpty("\n", e.Fields.Conclusion, e.Fields.Prose)))
	add("Background: ", existing.filterNewSentences(e.Fields.Background))
	add("Evidence: ", existing.filterNewSentences(e.Fields.Evidence))
	add("Next steps: ", existing.filterNewSentences(e.Fields.NextSteps))
	// For the remaining fields only explicit values count, since inferred ones derive from the text.
	add("Until: ", existing.joinMissingValues(n.Until))
	add("Guard: ", existing.joinMissingValues(n.Guard))
	add("Keywords: ", existing.joinMissingValues(n.Keywords...))
	if len(n.Files) > 0 {
		add("Files: ", existing.joinMissingValues(e.Files...))
	}
	if n.Kind != "" && n.Kind != record.KindNote && n.Kind != target.Kind {
		add("Kind: ", existing.joinMissingValues(string(n.Kind)))
	}
	return strings.Join(parts, " ")
}

// existingContent is the text that an item already contains.
type existingContent struct {
	text      string // in lower case
	sentences []string
}

func collectExistingContent(item record.Item) existingContent {
	text := plaintext.JoinNonEmpty("\n", match.JoinFields(item.Fields), item.Title)
	for _, a := range item.Annotations {
		text = plaintext.JoinNonEmpty("\n", text, a.Text)
	}
	return existingContent{strings.ToLower(item.Text + "\n" + text), language.SplitSentences(addedLabel().ReplaceAllString(text, "\n"))}
}

// addedLabel matches the labels that formatAdditions writes in an annotation.
var addedLabel = lazy.Regexp(`\b(?:Background|Evidence|Next steps): `)

func (k existingContent) joinMissingValues(values ...string) string {
	has := func(value string) bool { return strings.Contains(k.text, strings.ToLower(value)) }
	return plaintext.JoinNonEmpty(", ", slices.DeleteFunc(slices.Clone(values), has)...)
}

// filterNewSentences returns text without the sentences that the item contains verbatim. A multi-line text is not split.
func (k existingContent) filterNewSentences(text string) string {
	newSentences := slices.DeleteFunc(language.SplitSentences(text), func(s string) bool {
		return slices.ContainsFunc(k.sentences, func(old string) bool { return language.AreEquivalent(old, s) })
	})
	if len(newSentences) > 0 && strings.Contains(text, "\n") {
		return text
	}
	for i, s := range newSentences {
		newSentences[i] = language.FormatSentence(s)
	}
	return strings.Join(newSentences, " ")
}
