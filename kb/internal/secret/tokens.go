package secret

import (
	"strings"
	"sync"
)

const (
	minTokenLength     = 10  // the shortest value that gitleaks' generic rule takes
	maxWordLength      = 15  // few words are longer, and few keys are shorter
	minCamelWordLength = 3   // random letters change case more often
	maxSuffixDigits    = 2   // base64, md5
	maxNumberDigits    = 8   // a date without dashes
	lookBehind         = 80  // covers a keyword, 20 more bytes of name, quotes and an operator
	lookAhead          = 128 // covers the rest of a key or a webhook URL that contains other symbols
)

// findTokens checks each token, which is a run of token bytes that does not consist of words, and runs the rules with a keyword
// near it.
func (s *scanner) findTokens() {
	windows := map[*rule][]span{}
	for start, end := findNextLongRun(s.text, 0); start < end; start, end = findNextLongRun(s.text, end) {
		if consistsOfWords(s.text[start:end]) {
			continue
		}
		s.findRandomValues(span{start, end})
		window := s.expandToContext(start, end)
		tokenRules().forEachMatch(s.lower[window.start:window.end], func(k ruleKeyword, offset int) {
			if s.couldMatch(k, window.start+offset, span{start, end}) {
				windows[k.rule] = appendSpan(windows[k.rule], window)
			}
		})
	}
	s.applyAll(windows)
}

// findNextLongRun returns the next run of at least minTokenLength token bytes, or an empty range. It scans backwards from each candidate
// end, which skips most bytes of short words.
func findNextLongRun(text string, from int) (start, end int) {
	for start = from; start+minTokenLength <= len(text); {
		end = start + minTokenLength
		before := end - 1
		for before >= start && tokenBytes[text[before]] {
			before--
		}
		if before >= start {
			start = before + 1
			continue
		}
		for end < len(text) && tokenBytes[text[end]] {
			end++
		}
		return start, end
	}
	return 0, 0
}

var tokenRules = sync.OnceValue(func() *keywordIndex { return indexRules(gitleaksRules()) })

type span struct{ start, end int }

// appendSpan appends next to spans, merging it with the last span if they overlap, so that no rule scans a byte twice.
func appendSpan(spans []span, next span) []span {
	if n := len(spans); n > 0 && next.start <= spans[n-1].end {
		spans[n-1].end = max(spans[n-1].end, next.end)
		return spans
	}
	return append(spans, next)
}

// expandToContext returns the span of the token text[start:end], extended by the preceding words and any non-space suffix.
func (s *scanner) expandToContext(start, end int) span {
	from, to := max(0, start-lookBehind), end
	for from > 0 && from < start && isAlnum(s.text[from-1]) {
		from++
	}
	for to < len(s.text) && s.text[to] > ' ' && to < end+lookAhead {
		to++
	}
	return span{from, to}
}

// couldMatch reports whether the keyword k at offset can belong to token. It is a fast filter before the rule's pattern.
func (s *scanner) couldMatch(k ruleKeyword, offset int, token span) bool {
	const maxPrefixLength = 2 // "ey" and "sk" are significant only at the start of a key
	const padding = " \t\r\n`'\""
	after := offset + len(k.keyword)
	prefix := strings.TrimRight(s.text[max(0, token.start-lookBehind):token.start], padding)
	sameLine := !strings.Contains(strings.TrimRight(s.text[min(after, token.start):token.start], padding), "\n")
	switch {
	case k.rule.id == ruleGeneric && !startsWithOperator(s.text[after:]):
		return false
	case k.rule.isAssignment:
		hasOperator := prefix != "" && strings.ContainsAny(prefix[len(prefix)-1:], "=>:|,")
		return sameLine && (hasOperator || strings.ContainsAny(s.text[token.start:token.end], "=:"))
	case len(k.keyword) <= maxPrefixLength:
		return offset >= token.start && (offset == 0 || !isLower(s.lower[offset-1]))
	}
	return true
}

// startsWithOperator reports whether text starts with the rest of a short name followed by an assignment operator.
func startsWithOperator(text string) bool {
	const maxOffset = 24 // gitleaks allows 20 bytes of name, and 3 of quotes or space
	for _, c := range []byte(text[:min(len(text), maxOffset)]) {
		if !isNameByte(c) && c > ' ' && c != '"' && c != '\'' {
			return strings.IndexByte("=>:|?,", c) >= 0
		}
	}
	return false
}

func isNameByte(c byte) bool { return isAlnum(c) || c == '_' || c == '-' || c == '.' }

// tokenBytes is a lookup table of the bytes that a token can contain.
var tokenBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = isNameByte(byte(c)) || strings.IndexByte("/+=~:%", byte(c)) >= 0
	}
	return table
}()

// consistsOfWords reports whether text consists of words and short numbers separated by symbols, like a date, a path or a slug.
func consistsOfWords(text string) bool {
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && isAlnum(text[end]) {
			end++
		}
		if part := text[start:end]; !isName(part) && (len(part) > maxNumberDigits || !allBytes(part, isDigit)) {
			return false
		}
		start = end
	}
	return true
}

// isName reports whether part is a word or a camel-case identifier with an optional short number: "TTL", "oauth2", "refreshToken".
func isName(part string) bool {
	letters := strings.TrimRight(part, "0123456789")
	if len(part)-len(letters) > maxSuffixDigits || len(part) > 2*maxWordLength {
		return false
	}
	if allBytes(letters, isUpper) {
		return len(letters) <= maxWordLength
	}
	for start := 0; start < len(letters); {
		end := start + 1
		for end < len(letters) && isLower(letters[end]) {
			end++
		}
		if isDigit(letters[start]) || end-start > maxWordLength || end-start < minCamelWordLength && end-start < len(letters) {
			return false
		}
		start = end
	}
	return true
}

func allBytes(text string, predicate func(byte) bool) bool {
	for _, c := range []byte(text) {
		if !predicate(c) {
			return false
		}
	}
	return true
}
