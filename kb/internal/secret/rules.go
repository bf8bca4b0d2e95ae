package secret

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"

	"github.com/lore/lore/kb/internal/lazy"
)

const (
	ruleGeneric = "generic-api-key"
	ruleVault   = "vault-service-token" // its prefix "s." is also that of a method call
)

// Fragments of gitleaks' patterns, and their replacements.
const (
	// namePrefix matches the start of a variable name. It dominates matching time and affects no captured value.
	namePrefix = `[\w.-]{0,50}?`
	// assignment is in every pattern of the form NAME = VALUE.
	assignment = `(?:=|>|:{1,3}=|\|\||:|=>|\?=|,)`
	// codeEnd matches a value's terminator in code; proseEnd adds the punctuation of any script.
	codeEnd  = `(?:[\x60'"\s;]|\\[nr]|$)`
	proseEnd = `(?:[\x60'"\s;,)\]}<>*&|!?@]|[.:](?:\s|$)|[^\x00-\x7f]|\\[nr]|$)`
)

// A rule is a pattern that captures a secret in its first non-empty group, or else in its whole match.
type rule struct {
	id                  string
	keywords            []string // in lower case; the rule runs only near one of them
	requiredSubstrings  []string // in lower case; if set, the slow pattern runs only on text that has one of these too
	pattern             func() *regexp.Regexp
	group               int     // the capture group of the value, if it is not the first
	minEntropy          float64 // in bits per byte; a value at or below it is not a secret
	isAssignment        bool    // the pattern has the form NAME = VALUE
	windowBytes         int     // for an anchored rule: how many bytes past its keyword a match may end
	startsBeforeKeyword bool    // for an anchored rule: a match may begin before its keyword
	exemptions          []func(match) bool
}

// A match is a candidate value with its context.
type match struct {
	before    string // the text before the value on its line
	fullMatch string // the whole match, extended to the start of its first word
	value     string
	after     string // the text after the value on its line
}

func (s *scanner) applyAll(windows map[*rule][]span) {
	for r, spans := range windows {
		for _, window := range spans {
			s.apply(r, window.start, window.end)
		}
	}
}

// apply appends the findings of r in text[from:to] to s.findings.
func (s *scanner) apply(r *rule, from, to int) {
	isInWindow := func(part string) bool { return strings.Contains(s.lower[from:to], part) }
	if r.requiredSubstrings != nil && !slices.ContainsFunc(r.requiredSubstrings, isInWindow) {
		return
	}
	window := s.text[from:to]
	for _, groups := range r.pattern().FindAllStringSubmatchIndex(window, -1) {
		start, end := r.locateValue(groups)
		end = start + len(trimValueSuffix(window[start:end]))
		first := groups[0]
		for first > 0 && isNameByte(window[first-1]) {
			first--
		}
		m := match{
			before: getTextBefore(s.text, from+start), fullMatch: window[first:groups[1]],
			value: window[start:end], after: getTextAfter(s.text, from+end),
		}
		if r.isSecret(m) {
			s.findings = append(s.findings, Finding{Rule: r.id, Start: from + start, End: from + end})
		}
	}
}

var nextParameter = lazy.Regexp(`&\w+=`)

// trimValueSuffix removes from value a trailing full stop, further URL parameters, or an unmatched closing bracket.
func trimValueSuffix(value string) string {
	if strings.Contains(value, "&") {
		value = nextParameter().Split(value, 2)[0]
	}
	if !strings.ContainsAny(value, "[{") {
		return strings.TrimRight(value, ".]}")
	}
	return strings.TrimRight(value, ".")
}

func (r *rule) locateValue(groups []int) (start, end int) {
	for i := 2 * max(r.group, 1); i < len(groups); i += 2 {
		if groups[i] < groups[i+1] {
			return groups[i], groups[i+1]
		}
	}
	return groups[0], groups[1]
}

func (r *rule) isSecret(m match) bool {
	return computeEntropy(m.value) > r.minEntropy && !isPlaceholder(m.value) && !isCommit(m) &&
		!slices.ContainsFunc(r.exemptions, func(isExempt func(match) bool) bool { return isExempt(m) })
}

// getTextBefore returns up to lookBehind bytes before text[i] on the same line.
func getTextBefore(text string, i int) string {
	before := text[max(0, i-lookBehind):i]
	return before[strings.LastIndexByte(before, '\n')+1:]
}

// getTextAfter returns up to lookBehind bytes from text[i] on the same line.
func getTextAfter(text string, i int) string {
	after, _, _ := strings.Cut(text[i:min(len(text), i+lookBehind)], "\n")
	return after
}

func computeEntropy(value string) float64 {
	var counts [256]int
	for _, c := range []byte(value) {
		counts[c]++
	}
	bits := 0.0
	for _, n := range counts {
		if n > 0 {
			probability := float64(n) / float64(len(value))
			bits -= probability * math.Log2(probability)
		}
	}
	return bits
}

// gitleaksConfig is the part of gitleaks' configuration that does not depend on a file's path.
type gitleaksConfig struct {
	Allowlist allowlist
	Rules     []struct {
		ID, Regex, Path string
		SecretGroup     int
		Entropy         float64
		Keywords        []string
		Allowlists      []allowlist
	}
}

type allowlist struct {
	Condition, RegexTarget string
	Regexes, Stopwords     []string
}

// gitleaksRules are parsed on first use; each pattern is compiled when its rule first runs.
var gitleaksRules = sync.OnceValue(func() []*rule {
	var config gitleaksConfig
	if err := toml.Unmarshal([]byte(gitleaks.DefaultConfig), &config); err != nil {
		panic("secret: gitleaks' built-in rules do not parse: " + err.Error())
	}
	// The global stop words are omitted, so that a key such as "abcdef…" is still detected.
	shared := allowlist{Regexes: config.Allowlist.Regexes}.buildPredicate()
	patternReplacer := strings.NewReplacer(namePrefix, "", codeEnd, proseEnd)
	var rules []*rule
	for _, source := range config.Rules {
		if source.Path != "" || source.ID == rulePrivateKey || source.ID == ruleCurl { // replaced by rules that also match in prose
			continue
		}
		r := &rule{
			id: source.ID, keywords: source.Keywords, pattern: lazy.Regexp(patternReplacer.Replace(source.Regex)),
			group: source.SecretGroup, minEntropy: source.Entropy, isAssignment: strings.Contains(source.Regex, assignment),
		}
		if r.id == ruleGeneric || r.id == ruleVault {
			r.exemptions = append(r.exemptions, isIdentifier)
		}
		r.exemptions = append(r.exemptions, shared)
		for _, list := range source.Allowlists {
			if list.Condition == "" { // a list with a condition also needs a file's path
				r.exemptions = append(r.exemptions, list.buildPredicate())
			}
		}
		rules = append(rules, r)
	}
	return rules
})

func (a allowlist) buildPredicate() func(match) bool {
	pattern := lazy.Regexp("(?:" + strings.Join(a.Regexes, ")|(?:") + ")")
	return func(m match) bool {
		lower := strings.ToLower(m.value)
		if slices.ContainsFunc(a.Stopwords, func(word string) bool { return strings.Contains(lower, word) }) {
			return true
		}
		target := m.value
		switch a.RegexTarget {
		case "match":
			target = m.fullMatch
		case "line":
			target = m.before + m.value
		}
		return len(a.Regexes) > 0 && pattern().MatchString(target)
	}
}
