package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/internal/similar"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A Claim is a new note or decision, parsed for comparison.
type Claim struct {
	full       *similar.Statement
	forms      []*similar.Statement // the full statement, and the conclusion alone
	topic      *similar.Statement   // for topical similarity: the lead with the title, or else the full statement
	lead       string               // the part of the full statement that is displayed
	modelInput string               // the conclusion with its reason, truncated
	stems      []string             // an assertion that contains none of these is not parsed

	getIDF func(word string) float64

	mayRepeatLog bool // a decision record may restate a log entry
}

// NewNoteClaim returns the claim of a log entry with the fields f. title must be "" unless the writer supplied it.
func NewNoteClaim(title string, f record.Fields, rejection bool) Claim {
	parse := selectParser(rejection)
	whole, lead := formatFullText(title, f)
	c := Claim{full: parse(whole), lead: lead, modelInput: buildModelInput(title, f)}
	c.forms, c.topic = []*similar.Statement{c.full}, c.full
	if HasDistinctTitle(JoinFields(f), title) {
		c.topic = parse(plaintext.JoinNonEmpty("\n", lead, title))
	}
	if f.Conclusion != c.full.Text() {
		if conclusion := parse(f.Conclusion); isSelfContained(conclusion) {
			c.forms = append(c.forms, conclusion)
		}
	}
	for _, w := range c.full.ExtractWords() {
		const stemBytes, maxStems = 3, 64 // 3 bytes are also one Chinese character
		if stem := strings.ToLower(w.Text[:min(len(w.Text), stemBytes)]); len(c.stems) < maxStems && !slices.Contains(c.stems, stem) {
			c.stems = append(c.stems, stem)
		}
	}
	return c
}

// NewDecisionClaim returns the claim of a decision record. It may repeat a log entry, since records are often derived from notes.
func NewDecisionClaim(title string, f record.Fields) Claim {
	c := NewNoteClaim(title, f, false)
	if title := similar.Parse(title); isSelfContained(title) && title.HasVerb() {
		c.forms = append(c.forms, title)
	}
	c.mayRepeatLog = true
	return c
}

// JoinFields joins the text of all fields in f, starting with the conclusion.
func JoinFields(f record.Fields) string { return plaintext.JoinNonEmpty("\n", listFieldTexts(f)...) }

func listFieldTexts(f record.Fields) []string {
	return []string{f.Conclusion, f.Prose, f.Background, f.Evidence, f.NextSteps, f.Impact}
}

// formatFullText formats an entry as one statement, with every field but the first in parentheses. lead is that first field.
func formatFullText(title string, f record.Fields) (whole, lead string) {
	parts := listFieldTexts(f)
	if HasDistinctTitle(JoinFields(f), title) {
		parts = append(parts, title)
	}
	parts = slices.DeleteFunc(parts, func(text string) bool { return text == "" })
	if len(parts) < 2 {
		lead = strings.Join(parts, "")
		return lead, lead
	}
	return parts[0] + " (" + strings.Join(parts[1:], " ") + ")", parts[0]
}

// buildModelInput formats an entry for the models, which are most accurate on one sentence. It adds title only if the conclusion
// has few terms, and the background only if the result is short.
func buildModelInput(title string, f record.Fields) string {
	const minTermCount, maxSentenceBytes = 4, 200
	text := truncateModelInput(cmp.Or(f.Conclusion, f.Prose, JoinFields(f)))
	if len(language.ExtractTerms(text)) < minTermCount && HasDistinctTitle(text, title) {
		text = plaintext.JoinNonEmpty(": ", title, text)
	}
	if len(text)+len(f.Background) <= maxSentenceBytes && !strings.Contains(text, f.Background) {
		text = plaintext.JoinNonEmpty(" ", text, f.Background)
	}
	return truncateModelInput(text)
}

func truncateModelInput(text string) string {
	return plaintext.TruncateBytes(markdown.CollapseWhitespace(plaintext.TruncateBytes(text, maxFieldBytes)), maxModelInputBytes)
}

// HasDistinctTitle reports whether title contains a word that text lacks.
func HasDistinctTitle(text, title string) bool {
	text = strings.ToLower(markdown.CollapseWhitespace(plaintext.TruncateBytes(text, maxFieldBytes)))
	words := strings.Fields(strings.ToLower(strings.TrimSuffix(title, "…")))
	return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// isSelfContained reports whether s is meaningful outside its entry, unlike "It works".
func isSelfContained(s *similar.Statement) bool {
	words := s.ExtractWords()
	return len(words) > 1 || len(words) == 1 && (words[0].Name || !words[0].Verb && s.HasQuantity())
}

func selectParser(rejection bool) func(string) *similar.Statement {
	if rejection {
		return similar.ParseRejected
	}
	return similar.Parse
}
