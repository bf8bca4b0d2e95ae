package classify

import (
	"cmp"
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A Statement is the conclusion of an item together with its reason. Briefings, hooks and promotions
// quote a Statement instead of a single field, so that the reason is never omitted.
type Statement struct {
	Text   string // the latest correction or else the gist, as one line of Markdown
	Reason string // one line of Markdown; "" if the item has no reason outside Text
	Code   string // the fenced code blocks removed from Text
}

// anaphoricPrefix matches the start of a conclusion that refers back to its title.
var anaphoricPrefix = lazy.Regexp(`(?i)^(it|its|this|that|these|those|they|both|yes)\b|^(它|这)`)

// ExtractStatement returns the statement of a log entry or a decision record. Text is prefixed with
// the title if it depends on it. A corrected item has no Reason, because the correction may refute it.
func ExtractStatement(item record.Item) Statement {
	conclusion, reason, isCorrected := item.MainText(), extractReason(item), false
	for _, annotation := range item.Annotations {
		if annotation.Verb == record.Corrected && annotation.Text != "" {
			conclusion, reason, isCorrected = annotation.Text, "", true
		}
	}
	prose, code := SplitCode(conclusion)
	text := cmp.Or(markdown.FormatPortableLine(prose), item.Title)
	if text != item.Title && (isCorrected || anaphoricPrefix().MatchString(text)) {
		text = item.Title + ": " + text
	}
	if strings.Contains(language.Fold(text), language.Fold(reason)) {
		reason = ""
	}
	return Statement{Text: text, Reason: reason, Code: code}
}

// extractReason returns the background of item, or else its evidence. The background of a
// decision record is skipped if the conclusion has a reason, because it only describes the context.
func extractReason(item record.Item) string {
	if item.Layer != record.Log && language.Reasons.OccursIn(item.MainText()) {
		return ""
	}
	for _, field := range []string{item.Fields.Background, item.Fields.Evidence} {
		prose, _ := SplitCode(field)
		if reason := markdown.FormatPortableLine(prose); reason != "" && field != item.MainText() {
			return reason
		}
	}
	return ""
}

// Format returns the statement as one line of Markdown: "TEXT. Why: REASON." The text and the reason are each
// truncated to about maxPartBytes, so that a long text never displaces the reason.
func (s Statement) Format(maxPartBytes int) string {
	text := language.TruncateAtBoundary(s.Text, maxPartBytes)
	if s.Reason != "" {
		return language.FormatSentence(text) + " Why: " + language.FormatSentence(language.TruncateAtBoundary(s.Reason, maxPartBytes))
	}
	if cueOffset, _ := language.Reasons.Find(s.Text); cueOffset > 0 && len(s.Text) > maxPartBytes {
		// Split before the sentence that contains the cue, or at the cue if that is the first sentence.
		offset := cmp.Or(len(language.TakeLeadingSentences(s.Text, cueOffset)), cueOffset)
		head, tail := strings.TrimSpace(s.Text[:offset]), strings.TrimSpace(s.Text[offset:])
		text = language.TruncateAtBoundary(head, maxPartBytes) + " " + language.TruncateAtBoundary(tail, maxPartBytes)
	}
	return language.FormatSentence(text)
}

// SplitCode separates the fenced code blocks of text from its prose, and removes their indentation.
func SplitCode(text string) (prose, code string) {
	var proseLines, codeLines []string
	lines, indent := markdown.Lines(text), ""
	blocks := markdown.ScanBlocks(lines)
	for i, line := range lines {
		if blocks[i] != markdown.Code {
			proseLines = append(proseLines, line)
			continue
		}
		if i == 0 || blocks[i-1] != markdown.Code {
			indent = plaintext.GetIndent(line)
		}
		codeLines = append(codeLines, strings.TrimPrefix(line, indent))
	}
	return strings.Join(proseLines, "\n"), strings.Join(codeLines, "\n")
}
