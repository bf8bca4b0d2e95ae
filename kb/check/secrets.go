package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/internal/secret"
	"github.com/lore/lore/kb/markdown"
)

// redactSecrets returns text with a placeholder for each secret that the scan finds in it.
func (s *snapshot) redactSecrets(text string) string {
	return secret.Redact(text, secret.Scan(text, s.config.Secrets.Allow))
}

func extractSecretValues(text string, findings []secret.Finding) []string {
	var values []string
	for _, f := range findings {
		values = append(values, text[f.Start:f.End])
	}
	return values
}

// checkSecrets returns a finding for each secret in p, and the values of those secrets.
func checkSecrets(s *snapshot, p *page) (findings []Finding, values []string) {
	text := p.Text()
	secrets := secret.Scan(text, s.config.Secrets.Allow)
	for _, match := range secrets {
		subject, remove := "a secret", "remove it"
		if match.IsAddress {
			subject = "an internal address"
		}
		if item := p.findItemAtLine(match.Line); item != nil {
			remove = fmt.Sprintf(`run "lore redact %s"`, item.ID)
		}
		if !match.IsAddress {
			remove += " and revoke it"
		}
		findings = append(findings, leakedSecret.asWarningUnless(!match.IsAddress || !p.isExternal()).newFinding(p.path, match.Line,
			fmt.Sprintf("the line holds %s (%s)", subject, match.Rule),
			fmt.Sprintf(`%s, or if it is harmless add %q to secrets.allow in lore.toml`, remove, match.Hash)))
	}
	return findings, extractSecretValues(text, secrets)
}

// newRedactor returns a replacer that redacts every occurrence of values, including those that the scanner would not detect.
func newRedactor(values []string) *strings.Replacer {
	// Longest first, so that a value that has another as its prefix is redacted completely.
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var pairs []string
	for _, value := range slices.Compact(values) {
		pairs = append(pairs, value, secret.Placeholder)
	}
	return strings.NewReplacer(pairs...)
}

// maxQuoteLength is long enough to identify a title, and keeps a message to about one line.
const maxQuoteLength = 60

// quoteText returns text truncated, redacted and quoted. Every message must use it for user-written text.
func (s *snapshot) quoteText(text string) string {
	text = markdown.CollapseWhitespace(s.redactSecrets(s.redactor.Replace(text)))
	return `"` + plaintext.TruncateRunes(text, maxQuoteLength) + `"`
}
