package secret

import (
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
)

var (
	placeholder = lazy.Regexp(`(?i)^(?:\\*<|\$[{(]|\{|%[(a-z_]+[%)]|%[sv]$|\$(?-i:[A-Z_][A-Z0-9_]*|[a-z_]+|\d)$|\[.*\]$|` +
		`[*x.•_-]+$|(?:my|the|a|db|user)?[_-]?(?:pass(?:w(?:or)?d)?|pwd?)$|your[_-]?(?:[a-z]+[_-]?)?(?:pass|key|token|secret)|` +
		`example(?:$|[_-])|change[_-]?(?:me|it)$|todo$|port/)|redacted|placeholder|(?-i:EXAMPLE)|xxxxx|\*\*\*|\.\.\.|…`)
	uuid = lazy.Regexp(`^(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	// credentialName matches a credential's name and its assignment operator or verb, at the end of the text before a value.
	credentialName = lazy.Regexp(`(?i)(?:pass|authorization\W+basic|` + strings.Join(credentialWords, "|") + `)` +
		`(?:` + assignmentPhrase + `|,? )["'\x60]?$|://[^\s/]*:$`)
	// recordKey matches the end of the text before a lookup key, a public key or a fingerprint, none of which grants access.
	recordKey = lazy.Regexp(`(?i)(?:cache|idempotency|partition|sort|dedupe?|routing|object|row|lookup|` +
		`primary|foreign|public|pub|host|gpg|pgp)` +
		`[ _-]?(?:key|token)\W*(?:is\W*)?$|sha\d+:$|\bssh-\w+ $`)
	reference = lazy.Regexp(`^(?:[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$|[A-Za-z_]+(?:\.[A-Za-z_]+)+(?:$|[\[(])|` +
		`\w+[\[(]|[~.]{0,2}/|\w+://|#\d+$|\(|\[)`)
	// nameParts matches names in camel case and with versions, such as "refreshOAuth2Token" and "v2-rollout".
	nameParts = lazy.Regexp(`^(?:[A-Z]{0,5}[a-z]{3,15}\d{0,4}|[A-Z][a-z]|[A-Z]{2,5}\d{0,3}$|[vV]\d+|` +
		`[_./-]+(?:[A-Za-z]{1,15}\d{0,4}|\d{1,8}[a-z]{0,2})\b|[_./-]+)+$`)
)

// isPlaceholder reports whether value is a placeholder such as <token>, ${DB_PASSWORD}, xxxx or your-key-here.
func isPlaceholder(value string) bool { return placeholder().MatchString(value) }

// isReference reports whether value refers to a secret's location: a variable, a call, a path or a URL.
func isReference(value string) bool { return reference().MatchString(value) }

// isCommit reports whether m.value has the format of a commit hash or a digest and does not follow a credential's name.
func isCommit(m match) bool {
	n := len(m.value)
	return (7 <= n && n <= 12 || n == 40 || n == 64) && strings.Trim(m.value, hexDigits) == "" &&
		!credentialName().MatchString(m.before)
}

// isIdentifier reports whether m.value is a UUID, a slug, an identifier from code or a lookup key.
func isIdentifier(m match) bool {
	return consistsOfWords(m.value) || isCamelCaseName(m) || uuid().MatchString(m.value) || nameParts().MatchString(m.value) ||
		recordKey().MatchString(m.before)
}

// isCamelCaseName matches an identifier from code that contains acronyms or numbers, such as "ParsePKCS1PublicKey".
func isCamelCaseName(m match) bool {
	return m.value != strings.ToLower(m.value) && isPronounceable(m.value)
}
