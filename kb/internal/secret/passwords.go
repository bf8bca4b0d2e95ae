package secret

import (
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
)

// A password has no fixed format, so these rules combine context and value: the more explicitly the context names a password, the
// fewer constraints apply to the value.

const (
	passwordName = `(?:passw(?:or)?d|passwort|passphrase|passcode|pwd|_pass|_pw|sshpass|requirepass|` +
		`contraseña|mot de passe|密[码碼]|口令|パスワード)`
	// quotedValue and bareValue capture the value in their only groups.
	quotedValue = `"([^"\n]{4,100})"|'([^'\n]{4,100})'|\x60([^\x60\s]{4,100})\x60`
	bareValue   = `([^\s"'\x60,;()\\[:^ascii:]]{4,100})`
	anyValue    = `(?:` + quotedValue + `|` + bareValue + `)`
)

var passwordKeywords = []string{"passw", "passphrase", "passcode", "pwd", "_pass", "_pw", "sshpass", "requirepass",
	"contraseña", "mot de passe", "密码", "密碼", "口令", "パスワード"}

// newPasswordRules returns the rules for a password that is assigned in a sentence or a setting.
func newPasswordRules() []*rule {
	words := []string{"password", "passphrase", "passcode"}
	rules := []*rule{
		{ // the password is VALUE, DB_PASS=VALUE
			keywords: passwordKeywords, pattern: lazy.Regexp(`(?i)` + passwordName + `(?:` + assignmentPhrase + `| )` + anyValue),
			exemptions: []func(match) bool{describesPassword},
		},
		{ // changed the admin password to VALUE
			keywords: words, requiredSubstrings: []string{"chang", "set", "rotat", "updat"}, startsBeforeKeyword: true,
			pattern: lazy.Regexp(`(?i)\b(?:chang|set|reset|rotat|updat)\w*(?: [\w.@'-]{1,40}){0,5}? ` + passwordName + qualifier +
				`?(?: from \S+)?(?: back)? to:? ` + anyValue),
			exemptions: []func(match) bool{func(m match) bool { return describesPassword(m) && !isLastWord(m) }},
		},
		{ // VALUE is the admin password
			keywords: words, requiredSubstrings: []string{" is ", " as "}, startsBeforeKeyword: true,
			pattern: lazy.Regexp(`(?i)(?:^|\s)` + anyValue + ` (?:is|as) (?:the|our|my|its|a)(?: [\w-]{1,40}){0,3}? ` + passwordName +
				`(?:$|[.,;)]| (?:for|of|on|to|in|at|and|now)\b)`),
			exemptions: []func(match) bool{isOrdinaryValue},
		},
		{ // pass: VALUE, where the word may also mean something else
			keywords: []string{"pass:", "pass=", `pass"`, "pass is", "pw:", "pw=", "pw ", "secret is", "secret for"}, startsBeforeKeyword: true,
			pattern:    lazy.Regexp(`(?i)\b(?:pass|pw|secret)` + assignmentPhrase + anyValue),
			exemptions: []func(match) bool{isOrdinaryValue, isShortOrName},
		},
		{ // log in as admin / VALUE
			keywords:           []string{"login", "log in", "logs in", "sign in", "creds", "credentials ", "credentials:"},
			requiredSubstrings: []string{"admin", "root", "@"},
			pattern:            lazy.Regexp(`(?i)\b(?:admin|administrator|root|[\w.+-]+@[\w-]+\.[\w.]+)\x60?(?: / |[/:])` + anyValue),
			exemptions:         []func(match) bool{isOrdinaryValue, isShortOrName},
		},
		{ // the PIN is 123456
			keywords: []string{"pin is", "pin:", "pin for", "pin code"}, startsBeforeKeyword: true,
			pattern: lazy.Regexp(`\bPIN(?i:(?: code)?` + assignmentPhrase + `)["'\x60]?(\d{4,12})\b["'\x60]?(?:$|[,;)]|\.(?:$|\s))`),
		},
		{
			keywords: []string{"<password>"}, pattern: lazy.Regexp(`(?i)<password>([^<\s]{4,100})</`),
		},
	}
	for _, r := range rules {
		r.id, r.windowBytes = rulePassword, lineWindowBytes
	}
	return rules
}

// describesPassword reports whether m.value describes a password ("the password is hashed") instead of being one.
func describesPassword(m match) bool {
	value := strings.Trim(m.value, "!?:*")
	if len(value) < 4 || technicalTerm().MatchString(value) || isReference(value) && (!m.isQuoted() || !mixesCharacterClasses(value)) {
		return true
	}
	prefix := strings.TrimRight(m.before, "\"'`")
	switch {
	case m.isQuoted() && (strings.HasSuffix(prefix, "PASSWORD ") || strings.HasSuffix(prefix, "passphrase ")): // as in SQL
		return false
	case passwordNameSuffix().MatchString(prefix): // "password hunter2", and not "password reset"
		return !mixesCharacterClasses(value)
	case m.isQuoted(), strings.HasSuffix(strings.TrimSpace(prefix), "="), strings.HasSuffix(prefix, ": ") && strings.Count(value, "-") > 1:
		return false
	case allBytes(value, isDigit):
		return len(value) < 6
	}
	return !mixesCharacterClasses(value) && !isPassphrase(m)
}

var passwordNameSuffix = lazy.Regexp(`(?i)` + passwordName + ` $`)

func (m match) isQuoted() bool {
	return strings.HasSuffix(m.before, `"`) || strings.HasSuffix(m.before, "'")
}

// isOrdinaryValue reports whether m.value lacks the character mix of a password, or is a technical term or a reference.
func isOrdinaryValue(m match) bool {
	value := strings.Trim(m.value, "!?:*")
	return !mixesCharacterClasses(value) || technicalTerm().MatchString(value) || isReference(value)
}

// isShortOrName reports whether m.value is probably a name or a version. Rules with weak context use it.
func isShortOrName(m match) bool {
	const minLength = 7
	return len(m.value) < minLength || strings.ContainsAny(m.value, "/_.-") && consistsOfWords(m.value)
}

var (
	clauseEnd = lazy.Regexp(`^\x60?(?:\s*$|[.,;)]| (?:on|for|until|today|yesterday)\b)`)
	// plainWord matches an alphabetic word; adjective matches the suffixes of words that describe a password.
	plainWord = lazy.Regexp(`^[A-Za-z-]{6,}$`)
	adjective = lazy.Regexp(`(?:ed|ing|[ai]ble|ive|less|ly|ic|al|ory|ary|er)$`)
)

// isLastWord reports whether m.value is a noun that ends its clause: "set the password to marmalade.", but not "to something
// longer".
func isLastWord(m match) bool {
	return plainWord().MatchString(m.value) && !adjective().MatchString(m.value) && !technicalTerm().MatchString(m.value) &&
		clauseEnd().MatchString(m.after)
}

// isPassphrase reports whether m.value consists of concatenated or hyphenated words and ends its clause.
func isPassphrase(m match) bool {
	const minPartLength = 4 // excludes "out-of-date" and "end-to-end"
	parts := strings.Split(m.value, "-")
	for _, part := range parts {
		if len(part) < minPartLength || !allBytes(part, isLower) {
			return false
		}
	}
	return (len(parts) > 2 || len(parts) == 1 && len(m.value) > maxWordLength) && clauseEnd().MatchString(m.after)
}

// mixesCharacterClasses reports whether value combines letters with digits or symbols.
func mixesCharacterClasses(value string) bool {
	hasLetter := strings.ToLower(value) != strings.ToUpper(value)
	return hasLetter && (strings.ContainsAny(value, passwordSymbols) ||
		strings.ContainsAny(value, digits) && !numericCompound().MatchString(value))
}

const (
	passwordSymbols = "!@#$%^&*"
	digits          = "0123456789"
	hexDigits       = digits + "abcdef"
)

// numericCompound matches words with a number in them, such as "12-character", "RFC-8018", "300ms" and "k8s-managed".
var numericCompound = lazy.Regexp(`^(?:\d+\+?-[a-z]*|[A-Z]+-\d*|[\d.]+[A-Za-z]{1,5}|\w+-(?:[a-z]+ed|only|specific|compatible))$`)

// technicalTerm matches technical terms and literals that commonly follow the word "password".
var technicalTerm = lazy.Regexp(`(?i)^(?:(?:sha|md|argon|pbkdf|base|utf|aes|oauth|rfc|scram-sha|fido|ipv|pkcs|v)` +
	`-?\d+(?:id|[id])?(?:[-./].*)?|` +
	`2fa.*|[a-z]\d{1,2}[a-z]|1password|[bs]crypt|true|false|null|none|empty|blank|string|required|optional|` +
	`hashed|wrong|invalid|incorrect|defaults?|random|expire|plaintext|(?:upper|lower)case)$`)
