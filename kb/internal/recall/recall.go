// Package recall selects the few items that are relevant to a prompt, or that cite a file,
// and formats them for an assistant. The usual result is empty. No prompt is stored.
package recall

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/handoff"
	"github.com/lore/lore/kb/internal/ageing"
	"github.com/lore/lore/kb/internal/classify"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/internal/tokens"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A Fact is an item formatted as one line, and sanitized for a model.
type Fact struct {
	ID         string
	Text       string
	TokenCount int  // stored, so that a cached Fact does not need the tokenizer
	IsPromoted bool // to a static file, so the briefing contains it without its id
}

// messageHeading is declarative, because a host may treat an imperative from a hook as a prompt injection.
const (
	messageHeading   = "Recorded in this project's memory (`lore show ID` gives the whole item):\n"
	headingTokens    = 20
	maxMessageTokens = 300
)

// FormatMessage returns one message with those of facts that fit in maxMessageTokens and for which
// claim returns true, or "" if there are none. It calls claim once for each fact that would fit.
func FormatMessage(facts []Fact, claim func(Fact) bool) string {
	var lines strings.Builder
	tokenCount := headingTokens
	for _, fact := range facts {
		if (lines.Len() == 0 || tokenCount+fact.TokenCount <= maxMessageTokens) && claim(fact) {
			lines.WriteString(fact.Text + "\n")
			tokenCount += fact.TokenCount
		}
	}
	if lines.Len() == 0 {
		return ""
	}
	return messageHeading + lines.String()
}

// The maximum sizes of the parts of a Fact.
const (
	maxTitleBytes     = 100
	maxStatementBytes = 280
	maxRemarkBytes    = 160
)

// isRecallable reports whether item is active and is not a proposal.
func isRecallable(item record.Item) bool {
	return item.IsActive() && item.Status != record.StatusProposed
}

// newFact formats item or, if option is not nil, that rejected option of item.
func newFact(base *kb.Base, unreviewed kb.Unreviewed, item record.Item, option *record.Option) Fact {
	// Text is sanitized before it is truncated, because the scan does not recognize part of a secret.
	toPlainText := func(text string) string {
		text = base.SanitizeForModel(text)
		return cmp.Or(markdown.RenderPlainText(text, len(text)), markdown.CollapseWhitespace(text))
	}
	quote := func(text string, maxBytes int) string {
		return language.FormatSentence(language.TruncateAtBoundary(toPlainText(text), maxBytes))
	}

	uncorrected := item
	uncorrected.Annotations = nil // the correction is appended below, with its date
	statement := classify.ExtractStatement(uncorrected)
	statement.Text, statement.Reason = toPlainText(statement.Text), toPlainText(statement.Reason)
	label, title := string(cmp.Or(item.Kind, record.KindNote)), quote(item.Title, maxTitleBytes)
	parts := []string{title, statement.Format(maxStatementBytes)}
	if titleTerms := language.ExtractTerms(title); titleTerms.CountShared(language.ExtractTerms(parts[1])) == len(titleTerms) {
		parts = parts[1:]
	}
	if option != nil {
		parts = []string{quote(plaintext.JoinNonEmpty(": ", option.Name, option.Reason), maxStatementBytes), "Decided instead:", title}
	}
	if option != nil || item.IsRejection() {
		label = string(record.KindRejected)
	}
	if item.Scope.IsPersonal() {
		label = item.Scope.String() + " " + label
	}
	if item.Fields.Until != "" {
		parts = append(parts, "Until:", quote(item.Fields.Until, maxRemarkBytes))
	}
	for _, annotation := range slices.Backward(item.Annotations) {
		if annotation.Verb == record.Corrected {
			parts = append(parts, "Corrected on "+annotation.Date+":",
				quote(cmp.Or(annotation.Text, annotation.Link.Title), maxRemarkBytes))
			break
		}
	}
	id := item.ID
	if item.Traits.HasTrailers { // each trailer of a message is recalled separately
		id, parts = record.DeriveID(item.ID, item.Title), append(parts, "In the "+item.Traits.Label+":", quote(item.Section, maxTitleBytes))
	}
	tag := handoff.FormatUnreviewedTag(unreviewed.FindItemAuthor(item))
	text := fmt.Sprintf("- [%s] %s%s (%s)", label, tag, strings.Join(parts, " "), plaintext.JoinNonEmpty(", ", item.ID, item.Date))
	// Conversion to plain text removes escapes, so the result is sanitized again.
	text = base.SanitizeForModel(text)
	return Fact{ID: id, Text: text, TokenCount: tokens.Count(text) + 1, IsPromoted: ageing.IsPromotionCurrent(item)}
}
