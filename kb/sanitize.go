package kb

import (
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/internal/secret"
	"github.com/lore/lore/kb/markdown"
)

// SanitizeForModel is the filter for all text that is sent to a language model. It removes invisible characters and
// the content that rendered Markdown hides, makes tags inert, and redacts the secrets that lore.toml does not allow.
//
// It is idempotent. Call it before truncating text, since a fragment of a secret or of a comment is not recognised.
// Ids and authors are stored in HTML comments, which it removes, so the caller prints those from the item's fields.
func (b *Base) SanitizeForModel(text string) string {
	return sanitize(text, b.Config().Secrets.Allow)
}

// SanitizeForModel is [Base.SanitizeForModel] for text that belongs to no open project. It allows no secret.
func SanitizeForModel(text string) string { return sanitize(text, nil) }

func sanitize(text string, allowedHashes []string) string {
	// A removal can join its neighbours into a new comment, tag or secret, so the steps repeat until text is stable.
	const maxPasses = 16
	for range maxPasses {
		sanitized := markdown.Sanitize(markdown.ReplaceControls(plaintext.RemoveInvisible(text)))
		sanitized = secret.Redact(sanitized, secret.Scan(sanitized, allowedHashes))
		if sanitized == text {
			break
		}
		text = sanitized
	}
	return text
}

// SanitizeSnippet is SanitizeForModel for a snippet that was cut from text. If text has content to remove,
// the cut may have separated it from its delimiters, so the result is the start of the sanitized text instead.
func (b *Base) SanitizeSnippet(snippet, text string) string {
	text = markdown.StripIDs(text)
	if sanitized := b.SanitizeForModel(text); sanitized != text {
		snippet = language.TruncateAtBoundary(markdown.RenderPlainText(sanitized, len(snippet)), len(snippet))
	}
	return b.SanitizeForModel(snippet)
}

// RedactLineRange returns lines[start:end] with secrets redacted. It scans all of lines,
// so a range inside a multi-line secret, such as a private key, is redacted too.
func (b *Base) RedactLineRange(lines []string, start, end int) []string {
	return strings.Split(b.RedactSecrets(strings.Join(lines, "\n")), "\n")[start:end]
}
