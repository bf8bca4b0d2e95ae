package secret

import (
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
)

// The length range of a user-chosen password.
const minPasswordBytes, maxPasswordBytes = 8, 32

var (
	// loginContext matches words about passwords and logins, and common password options of programs.
	loginContext = lazy.Regexp(passwordName + `|\b(?:pw|creds|credentials|log(?:s|ged)? ?in|sign(?:s|ed)? in|unlock|pre-shared)\b|` +
		`(?:protect|encrypt|lock)ed with|wi-?fi.*\bkey\b|securestring|add[_-]?user|useradd|\s(?:-[pawn] ?|/p:)["']?\x00`)
	// accountContext is weaker evidence, since ids and identifiers often occur near these words.
	accountContext = lazy.Regexp(`\b(?:user(?:name)?|admin|root|account|auth|secret|pass|wi-?fi)\b`)

	// digitForLetter matches a digit substituted for a letter, as in "s3cret" but not in "Log4j" or "OAuth2Client".
	digitForLetter = lazy.Regexp(`[A-Za-z][013457]{1,2}[a-z]|\d[a-z][A-Za-z]*\d[A-Za-z]`)
	// notation matches technical notations that mix letters, digits and symbols.
	notation = lazy.Regexp(`^[#$@%&*!]|@[\w-]+\.\w|@v?\d{1,2}$|%[0-9A-F]{2}|\$\{|\$\d[a-z]?\$|^[A-Za-z-]*[a-z]#\d{3,}$|` +
		`^(?:PR|GH|C|F)#|\*\*|[a-z]\$[A-Z][a-z]+\d?[A-Z]|\$\d$|&#\w+$|\d[*^]\d|` +
		`[a-z]4(?:j|net|cpp|cxx)|S3[an]|[Vv]\d(?:alpha|beta)|[a-z]@[0-9a-f]{6,8}$`)
)

// findPasswordLikeWords finds words with the character mix of a user-chosen password on a line about logins. It depends on no sentence
// pattern, so it covers phrasings and programs that have no rule.
func (s *scanner) findPasswordLikeWords() {
	for end := findNextDigit(s.text, 0); end < len(s.text); end = findNextDigit(s.text, end) {
		start := end
		for start > 0 && isPasswordByte(s.text[start-1]) {
			start--
		}
		for end < len(s.text) && isPasswordByte(s.text[end]) {
			end++
		}
		if s.isPasswordLike(start, end) {
			s.findings = append(s.findings, Finding{Rule: rulePassword, Start: start, End: end})
		}
	}
}

func findNextDigit(text string, i int) int {
	for i < len(text) && !isDigit(text[i]) {
		i++
	}
	return i
}

func isPasswordByte(c byte) bool {
	return isAlnum(c) || c < '_' && strings.IndexByte(passwordSymbols, c) >= 0
}

func (s *scanner) isPasswordLike(start, end int) bool {
	word := s.text[start:end]
	if len(word) < minPasswordBytes || len(word) > maxPasswordBytes || word == s.lower[start:end] || word == strings.ToUpper(word) {
		return false
	}
	hasSymbol := strings.ContainsAny(word, passwordSymbols)
	if !hasSymbol && (consistsOfWords(word) || !digitForLetter().MatchString(word)) || s.isPartOfName(start, end) {
		return false
	}
	context := getTextBefore(s.lower, start) + "\x00" + getTextAfter(s.lower, end)
	return (loginContext().MatchString(context) || hasSymbol && accountContext().MatchString(context)) &&
		!notation().MatchString(word) && !isPlaceholder(word) && !technicalTerm().MatchString(strings.TrimRight(word, "!"))
}

// isPartOfName reports whether text[start:end] is a component of a path, a URL, a call or a longer identifier.
func (s *scanner) isPartOfName(start, end int) bool {
	before, after := s.text[:start], s.text[end:]
	return before != "" && strings.ContainsAny(before[len(before)-1:], `./\_-+`) || strings.HasSuffix(before, "://") ||
		after != "" && strings.ContainsAny(after[:1], `/\_(+=-`) || len(after) > 1 && after[0] == '.' && isAlnum(after[1])
}
