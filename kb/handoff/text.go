package handoff

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

const (
	// maxSummaryBytes limits each text in a candidate's summary line.
	maxSummaryBytes = 200
	// minStatementBytes is the minimum length of a duplicate statement; it excludes single words.
	minStatementBytes = 8
)

// sanitizeText sanitizes text, which is part of candidate c, and adds a warning if it contains a secret.
func (d *draft) sanitizeText(c *candidate, text string) string {
	if text == "" {
		return ""
	}
	sanitized := d.base.SanitizeForModel(text)
	if sanitized == text {
		return text
	}
	if secrets := d.base.FindSecrets(text); len(secrets) > 0 {
		d.addWarning("secret", c.path, c.line, "a secret ("+secrets[0].Rule+") is blanked in the briefing",
			`take it out of the file with "lore redact `+c.id+`"`)
	}
	return strings.TrimSpace(sanitized)
}

// FormatUnreviewedTag returns the prefix for text that the assistant author wrote
// and that no person has reviewed. It returns "" if author is empty.
func FormatUnreviewedTag(author string) string {
	if author == "" {
		return ""
	}
	return "[unreviewed, by " + author + "] "
}

// toPlainText converts the Markdown text to one sanitized line without markup.
func (d *draft) toPlainText(text string) string {
	text = d.base.SanitizeForModel(text)
	return cmp.Or(markdown.RenderPlainText(text, maxSummaryBytes), markdown.CollapseWhitespace(text))
}

func (d *draft) addWarning(rule, path string, line int, message, remedy string) {
	problem := record.Problem{Rule: rule, Severity: record.Warning, Path: path, Line: line, Message: message, Remedy: remedy}
	if !slices.Contains(d.problems, problem) {
		d.problems = append(d.problems, problem)
	}
}

// unwrapLines joins the lines of text, unless it contains code, a list or a table.
func unwrapLines(text string) string {
	if !strings.Contains(text, "\n") {
		return strings.TrimSpace(text)
	}
	for _, structure := range []string{"```", "~~~", "\n- ", "\n* ", "\n|", "\n1. "} {
		if strings.Contains(text, structure) {
			return strings.Join(markdown.NestBlocks(text), "\n")
		}
	}
	return markdown.CollapseWhitespace(text)
}

// indentListItem indents the continuation lines of text, which starts with a list marker.
func indentListItem(text string) string {
	lines := slices.DeleteFunc(markdown.Lines(text), markdown.IsBlank)
	return strings.Join(lines, "\n  ") + "\n"
}

func prependLabel(label, text string) string {
	if markdown.IsBlank(text) {
		return ""
	}
	return label + ": " + unwrapLines(text)
}

// joinSentences joins the non-empty parts, adding a period to each that has no terminal punctuation.
func joinSentences(parts ...string) string {
	var text strings.Builder
	for _, part := range parts {
		last, _ := utf8.DecodeLastRuneInString(part)
		switch {
		case part == "":
		case strings.HasSuffix(part, "```") || strings.HasSuffix(part, "~~~"):
			text.WriteString(part + "\n")
		case strings.ContainsRune(".!?:…。！？\n", last):
			text.WriteString(part + " ")
		default:
			text.WriteString(part + ". ")
		}
	}
	return strings.TrimSuffix(text.String(), " ")
}

// takeLeadingSentences returns the longest prefix of whole sentences of text within maxSummaryBytes, which may be empty.
func takeLeadingSentences(text string) string {
	text, _, _ = strings.Cut(text, "```")
	start := language.TakeLeadingSentences(text, maxSummaryBytes)
	if len(text) > maxSummaryBytes {
		for _, blockStart := range []string{"\n- ", "\n* ", "\n\n"} { // a list item or a paragraph may end without a full stop
			if end := strings.LastIndex(text[:maxSummaryBytes], blockStart); end > len(start) {
				start = text[:end]
			}
		}
	}
	return markdown.CollapseWhitespace(start)
}
