package secret

import (
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
)

// A random path segment is either the id of a resource or a credential. An id follows the name of its collection, as in
// /files/ID, and needs at most 128 bits to be unique. A credential has no collection, or is longer.

const (
	minEndpointKeyLength = 20 // in the URL of an API, or directly after the host
	minPathKeyLength     = 28 // in any URL; 128 bits take 22 letters and digits
	minHexKeyLength      = 32 // exceeds a database's object id
)

var (
	// webhookURL matches the URL of a webhook up to any of its segments.
	webhookURL = lazy.Regexp(`://(?:[^/]*hooks?\b|.*/\w*hooks?\w*/)`)
	// keyParent matches a URL up to a segment that follows a credential word, the name of a one-time link or an API version.
	keyParent = lazy.Regexp(`(?:` + strings.Join(credentialWords, "|") + `|reset|invite|/v\d)/$`)
	apiURL    = lazy.Regexp(`\b(?:api|v\d)\b`)
)

// isURLCredential reports whether m.value is a URL's user name, a credential parameter or a path segment that grants access.
// m.before starts at "://".
func isURLCredential(m match) bool {
	isRandomValue := len(m.value) >= minTokenLength && isRandom(m.value)
	if name, isParameter := strings.CutSuffix(m.before, "="); isParameter {
		return isRandomValue && (isCredentialWord(name) || sessionParameter().MatchString(m.before))
	}
	switch {
	case m.before == "://":
		return isRandomValue && strings.HasPrefix(m.after, "@")
	case strings.ContainsAny(m.before, "?#") || isCommit(m):
		return false
	case webhookURL().MatchString(m.before):
		return isRandomValue || allBytes(m.value, isAlnum) && mixesCharacterClasses(m.value) && m.value != strings.ToUpper(m.value)
	}
	return isRandomValue && (keyParent().MatchString(m.before) || isPathKey(m))
}

// isPathKey reports whether m.value, a random path segment, cannot be the id of a resource.
func isPathKey(m match) bool {
	segments := strings.Split(strings.TrimPrefix(m.before, "://"), "/")
	if len(segments) < 2 || strings.ContainsAny(m.value, ".%") { // a part of the host, or a file name
		return false
	}
	isMixedCase := m.value != strings.ToLower(m.value) && m.value != strings.ToUpper(m.value)
	if strings.HasSuffix(m.before, ":") { // ACCOUNT:KEY, unless it is a digest
		return isMixedCase && len(m.value) >= minEndpointKeyLength
	}
	const maxAbbreviationLength = 2 // as in /d/ID
	switch parent := segments[len(segments)-2]; {
	case len(segments) == 2: // the parent is the host; a UUID with a path below it names a tenant
		return isMixedCase && len(m.value) >= minEndpointKeyLength || uuid().MatchString(m.value) && !strings.HasPrefix(m.after, "/")
	case strings.HasSuffix(parent, "s"), len(parent) <= maxAbbreviationLength, identifierWord().MatchString(parent):
		return false
	case apiURL().MatchString(m.before):
		return isMixedCase && len(m.value) >= minEndpointKeyLength || len(m.value) >= minHexKeyLength && allBytes(m.value, isAlnum)
	}
	return isMixedCase && len(m.value) >= minPathKeyLength && allBytes(m.value, isAlnum)
}
