package secret

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lore/lore/kb/internal/lazy"
)

// A key of unknown format is recognised by two signals: the value looks random, and its context marks it as a credential.

const (
	ruleStatedKey   = "stated-key"
	rulePrefixedKey = "prefixed-key"
	ruleURLKey      = "url-credential"
	ruleTableCell   = "credential-column"
)

const (
	minKeyLength         = 12 // of a value that is not part of a URL
	minPrefixedKeyLength = 30 // exceeds the random part of prefixed object ids, such as those of payment APIs
	minWebhookKeyLength  = 7  // the shortest value of any kind
	maxContextWords      = 6  // before or after a value
	maxURLLength         = 512
)

var credentialWords = strings.Fields(`key token secret password passwd passphrase pwd credential credentials creds
	auth authorization bearer cookie hmac seed 密码 密钥 令牌`)

var (
	// sessionParameter matches the end of the name of a cookie or a URL parameter that grants access.
	sessionParameter = lazy.Regexp(`(?:sess(?:ion)?(?:[_-]?id)?|\bsid|[?&_-](?:sig|signature|code))=$`)
	// identifierWord matches a word that introduces a public value.
	identifierWord = lazy.Regexp(`^(?:[ug]?u?id|commit|rev(?:ision)?|hash|sha\d*|md5|checksum|digest|fingerprint|trace|address|arn|name)s?$`)
	// introducer matches the end of the text before a value that no other noun claims, as "order" does in "order VALUE".
	introducer = lazy.Regexp(`(?:^|[^\w\s"'\x60*]|\b(?:is|was|are|be|became|reads|to|now|with|use[sd]?|using|paste|send|set))[\s"'\x60*]*$`)
	// apiKeyName matches the names after which even a UUID is a credential. A bare "key" is not one, since records have keys too.
	apiKeyName = lazy.Regexp(`(?:api[ _-]?key|secret|bearer|token|authorization: \w+)(?:` + assignmentPhrase + `| )["'\x60]?$`)
	fileName   = lazy.Regexp(`\.[a-z]{2,4}$`)
	keyPrefix  = lazy.Regexp(`^[a-z]{2,8}(?:[_-][a-z]{1,8}\d{0,2}){0,2}[_-]`)
)

// findRandomValues checks each value in token, which is a run of token bytes that does not consist of words.
func (s *scanner) findRandomValues(token span) {
	urlStart, isInURL := s.findURLStart(token)
	for start := token.start; start < token.end; {
		separators, urlPrefix := "=:", ""
		if isInURL && start > urlStart {
			if urlPrefix = s.lower[max(urlStart, start-maxURLLength):start]; !strings.ContainsAny(urlPrefix, "?#") {
				separators = "=:/"
			}
		}
		end := token.end
		if index := strings.IndexAny(s.text[start:end], separators); index >= 0 {
			end = start + index
		}
		value := span{start, start + len(strings.TrimRight(s.text[start:end], "."))}
		if rest := s.text[end:token.end]; len(rest) <= len("==.") && strings.Trim(rest, "=.") == "" { // base64 padding
			value.end += strings.Count(rest, "=")
		}
		if rule := s.classifyValue(value, urlPrefix); rule != "" && !isPlaceholder(s.text[start:value.end]) {
			s.findings = append(s.findings, Finding{Rule: rule, Start: start, End: value.end})
		}
		start = end + 1
	}
}

// findURLStart returns the offset of the "://" of the URL that token is part of.
func (s *scanner) findURLStart(token span) (offset int, found bool) {
	start := max(0, token.start-maxURLLength)
	start += strings.LastIndexAny(s.text[start:token.start], " \t\n\"'`<>()") + 1
	index := strings.Index(s.text[start:token.end], "://")
	return start + max(index, 0), index >= 0
}

// classifyValue returns the id of the rule by which value is a credential, or "".
// urlPrefix is the text from "://" up to value, or "" if value is not part of a URL.
func (s *scanner) classifyValue(value span, urlPrefix string) string {
	text := s.text[value.start:value.end]
	switch {
	case len(text) < minWebhookKeyLength || consistsOfWords(text):
		return ""
	case urlPrefix != "" && isURLCredential(match{before: urlPrefix, value: text, after: getTextAfter(s.text, value.end)}):
		return ruleURLKey
	case urlPrefix != "" || len(text) < minKeyLength:
		return ""
	case hasKeyPrefix(text):
		return rulePrefixedKey
	case s.isStatedKey(value):
		return ruleStatedKey
	}
	return ""
}

// hasKeyPrefix reports whether value has the format in which most services issue keys: a short lowercase prefix and a long random part.
func hasKeyPrefix(value string) bool {
	if !strings.ContainsAny(value, "_-") || strings.ContainsAny(value, "/.") {
		return false
	}
	prefix := keyPrefix().FindString(value)
	body := value[len(prefix):]
	if strings.HasPrefix(prefix, "sk") || isCredentialWord(strings.TrimRight(prefix, "_-")) {
		firstPart, _, _ := strings.Cut(body, "-")
		isSlug := len(firstPart) > minCamelWordLength && isName(firstPart) // such as the name of a pod
		return len(body) >= minKeyLength && isRandom(body) && !isSlug
	}
	isHashOrSlug := body == strings.ToLower(body) && (strings.Trim(body, hexDigits) == "" || strings.ContainsAny(body, "_-"))
	return prefix != "" && len(body) >= minPrefixedKeyLength && !isHashOrSlug && isRandom(body)
}

// isStatedKey reports whether the words around value describe it as a credential.
// A value that could be a hash, a path or a name has to follow the credential word directly.
func (s *scanner) isStatedKey(value span) bool {
	m := match{before: getTextBefore(s.lower, value.start), value: s.text[value.start:value.end], after: getTextAfter(s.lower, value.end)}
	switch {
	case strings.HasSuffix(m.before, "=") && sessionParameter().MatchString(m.before):
		return isRandom(m.value) && !uuid().MatchString(m.value)
	case !isNearCredentialWord(m) || isInKeywordList(m):
		return false
	case uuid().MatchString(m.value):
		return apiKeyName().MatchString(m.before) && !recordKey().MatchString(m.before)
	case isIdentifier(m) || isCommit(m) || technicalTerm().MatchString(m.value) || fileName().MatchString(m.value):
		return false
	case credentialName().MatchString(m.before):
		const minEntropy = 3.5 // as in gitleaks' generic rule
		return computeEntropy(m.value) > minEntropy || isRandom(m.value)
	}
	return isRandom(m.value) && !strings.Contains(m.value, ".") && introducer().MatchString(m.before)
}

// isInKeywordList reports whether m.value is one of several keywords of an entry or an index line. Its neighbours there are
// not its context; the text that it was taken from is scanned instead.
func isInKeywordList(m match) bool {
	isInList := strings.HasSuffix(m.before, " / ") || strings.HasPrefix(m.after, " / ")
	return isInList && isKeyword(m.before, m.after) && (strings.Contains(m.before, " | ") || strings.Contains(m.before, "keywords"))
}

// isNearCredentialWord reports whether a credential word precedes the value in its sentence, with no identifier word in between,
// or follows it as in "VALUE is the key".
func isNearCredentialWord(m match) bool {
	sentence := m.before[strings.LastIndex(m.before, ". ")+1:]
	words := splitWords(sentence)
	for _, word := range slices.Backward(words[max(0, len(words)-maxContextWords):]) {
		if isCredentialWord(word) || strings.ContainsAny(word, "密令") {
			return true
		} else if identifierWord().MatchString(word) {
			return false
		}
	}
	words = splitWords(m.after)
	return len(words) > 0 && (words[0] == "is" || words[0] == "as") &&
		slices.ContainsFunc(words[:min(len(words), maxContextWords)], isCredentialWord)
}

// isCredentialWord reports whether a lowercase word or name ends in one of credentialWords.
func isCredentialWord(word string) bool {
	return slices.ContainsFunc(credentialWords, func(suffix string) bool { return strings.HasSuffix(word, suffix) })
}

func splitWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r < utf8.RuneSelf && !isAlnum(byte(r)) })
}

// isRandom reports whether value has a long alphanumeric part that is not a name, and is not pronounceable.
func isRandom(value string) bool {
	const minPartLength, minEntropy = 8, 2.8
	isRandomPart := func(part string) bool { return len(part) >= minPartLength && !isName(part) && !allBytes(part, isDigit) }
	return slices.ContainsFunc(splitWords(value), isRandomPart) && !isPronounceable(value) && computeEntropy(value) > minEntropy
}

// isPronounceable reports whether at least 60% of value's bytes are in lowercase or capitalised words with a natural ratio of vowels.
func isPronounceable(value string) bool {
	const minLowercaseCount = 2
	wordBytes := 0
	for start, end := 0, 1; start < len(value); start, end = end, end+1 {
		for end < len(value) && isLower(value[end]) {
			end++
		}
		word, vowelCount := value[start:end], 0
		for _, c := range []byte(word) {
			if strings.IndexByte("aeiouyAEIOU", c) >= 0 {
				vowelCount++
			}
		}
		isHexadecimal := strings.Trim(word, hexDigits) == ""
		if len(word) > minLowercaseCount && 5*vowelCount >= len(word) && !isHexadecimal && !isDigit(word[0]) {
			wordBytes += len(word)
		}
	}
	return 5*wordBytes >= 3*len(value)
}

// findTableCredentials checks the cells of each Markdown table column whose header ends in a credential word.
func (s *scanner) findTableCredentials() {
	var headers []string
	previous, offset := "", 0
	for line := range strings.Lines(s.text) {
		switch {
		case !strings.Contains(line, "|"):
			headers = nil
		case strings.Trim(line, "|-: \t\r\n") == "":
			headers = strings.Split(strings.ToLower(previous), "|")
		case headers != nil:
			s.checkTableRow(line, offset, headers)
		}
		previous, offset = line, offset+len(line)
	}
}

func (s *scanner) checkTableRow(row string, offset int, headers []string) {
	const padding, minPasswordLength = " \t\r\n*`", 6
	cells := strings.Split(row, "|")
	for column, cell := range cells[:min(len(cells), len(headers))] {
		m := match{before: strings.Trim(headers[column], padding), value: strings.Trim(cell, padding)}
		if len(m.value) >= minPasswordLength && !strings.Contains(m.value, " ") && isCredentialWord(m.before) {
			isPassword := strings.Contains(m.before, "pass") && !isOrdinaryValue(m)
			if (isPassword || isRandom(m.value) && !isReference(m.value) && !recordKey().MatchString(m.before)) && !isPlaceholder(m.value) {
				start := offset + strings.Index(cell, m.value)
				s.findings = append(s.findings, Finding{Rule: ruleTableCell, Start: start, End: start + len(m.value)})
			}
		}
		offset += len(cell) + len("|")
	}
}
