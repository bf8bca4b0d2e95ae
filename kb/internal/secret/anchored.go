package secret

import (
	"slices"
	"strings"
	"sync"

	"github.com/lore/lore/kb/internal/lazy"
)

const (
	ruleConnection = "connection-string-password"
	ruleCurl       = "curl-auth-user"
	rulePassword   = "password"
	rulePrivateKey = "private-key"
)

const (
	lineWindowBytes = 300      // a name, a few words and a value
	keyWindowBytes  = 16 << 10 // a PEM block of an RSA key of 16,384 bits
)

// assignmentPhrase matches the operator or verb that assigns a value to a name:
// "is", "for the admin is", "was changed to", a colon, or their Chinese forms.
const assignmentPhrase = `[*"'\x60]{0,2}(?: \([\w ]{1,30}\))?` +
	`(?:` + shortQualifier + `?` + assignmentOperator + `|` + qualifier + `?` + assignmentVerb + `|` + chineseAssignment + `)[ \t]*`

const (
	// qualifier matches a phrase that identifies the credential: "for the admin", "we use on staging".
	qualifier          = `(?: (?:for|of|on|to|in|at|we|i|they|that|used)(?: [\w.@'-]{1,40}){1,10}?)`
	shortQualifier     = `(?: (?:for|of|on|to|in)(?: [\w.@-]{1,40}){1,4}?)`
	assignmentOperator = `[ \t]*(?:=>|->|→|:=|[:=])\*{0,2}`
	assignmentVerb     = `(?:'s| (?:is|was|now|still|has been|(?:should|will|must) be|` +
		`(?:set|reset|changed|rotated|updated|defaults) to|ist|est?))+:? `
	chineseAssignment = `[ \t]*(?:(?:是|[为為]|(?:改|设|设置|重置|修改)[为成]了?|は)[:：]?|：)`
)

// anchoredRules indexes the rules whose values may be ordinary words. They run at every occurrence of their keywords.
var anchoredRules = sync.OnceValue(func() *keywordIndex {
	return indexRules(slices.Concat(newFormatRules(), newPasswordRules(), newCommandRules()))
})

// newFormatRules returns the rules for secrets with fixed delimiters.
func newFormatRules() []*rule {
	return []*rule{
		{
			id: ruleConnection, keywords: []string{"://"}, windowBytes: lineWindowBytes,
			pattern: lazy.Regexp(`://[^\s:/@]*:([^\s/]+|\d*[^\s\d/]\S*?)@[\w\[$<{]`), // not a port and a path
		},
		{
			id: ruleConnection, keywords: []string{"@tcp(", "@unix("}, windowBytes: lineWindowBytes, startsBeforeKeyword: true,
			pattern: lazy.Regexp(`\w:([^\s:/]+)@(?:tcp|unix)\(`),
		},
		{
			// Unlike gitleaks' rule, this one requires key material and does not require the END line.
			id: rulePrivateKey, keywords: []string{"-----begin"}, windowBytes: keyWindowBytes,
			pattern: lazy.Regexp(`-----BEGIN[ A-Z0-9_-]{0,100}PRIVATE KEY(?: BLOCK)?-----(?:[\s>]*[\w-]+: .*)*` +
				`(?:[\s>]|\\[nr])*[A-Za-z0-9+/]{20,}=*(?:(?:(?:[\s>]|\\[nr]?)*[A-Za-z0-9+/=]+)*(?:[\s>]|\\[nr]?)*` +
				`-----END[ A-Z0-9_-]*?KEY(?: BLOCK)?-----|(?:(?:[\s>]|\\[nr]?)+[A-Za-z0-9+/=]{20,})*)`),
		},
	}
}

func (s *scanner) findAnchored() {
	windows := map[*rule][]span{}
	anchoredRules().forEachMatch(s.lower, func(k ruleKeyword, offset int) {
		windows[k.rule] = appendSpan(windows[k.rule], s.computeWindow(k.rule, offset))
	})
	s.applyAll(windows)
}

// computeWindow returns the span in which r can match, given its keyword at offset.
func (s *scanner) computeWindow(r *rule, offset int) span {
	window := span{offset, min(offset+r.windowBytes, len(s.text))}
	if r.startsBeforeKeyword {
		window.start -= len(getTextBefore(s.text, offset))
	}
	if end := strings.IndexByte(s.text[offset:window.end], '\n'); end >= 0 && r.windowBytes == lineWindowBytes {
		window.end = offset + end
	}
	return window
}
