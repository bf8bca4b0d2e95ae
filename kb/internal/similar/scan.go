package similar

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/search"
)

// A token is a word, a number or a punctuation mark.
type token struct {
	Span
	text     string // in lower case
	stem     string
	mark     role // set for punctuation
	number   bool
	isName   bool // spelled as a name or an identifier
	capital  bool
	joined   bool // part of a compound, such as "check-in" or "user_id"
	isBigram bool // a bigram of Chinese text that is not in the lexicon
}

type scanner struct {
	text   string
	tokens []token
	inCode bool // between backticks
}

func scanTokens(text string) []token {
	s := scanner{text: text, tokens: make([]token, 0, len(text)/4+1)}
	for offset := 0; offset < len(text); {
		r, size := utf8.DecodeRuneInString(text[offset:])
		switch {
		case plaintext.IsHan(r):
			offset = s.scanChinese(offset)
		case r == 'h' && (strings.HasPrefix(text[offset:], "https://") || strings.HasPrefix(text[offset:], "http://")):
			offset = s.scanURL(offset)
		case language.IsWordRune(r):
			offset = s.scanCompound(offset)
		default:
			s.scanPunctuation(r, Span{Start: offset, End: offset + size})
			offset += size
		}
	}
	return s.tokens
}

func startsWithHan(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return plaintext.IsHan(r)
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func (s *scanner) scanPunctuation(r rune, span Span) {
	var mark role
	if rest := s.text[span.Start:]; strings.HasPrefix(rest, "!=") || strings.HasPrefix(rest, "==") {
		s.tokens = append(s.tokens, token{Span: Span{Start: span.Start, End: span.Start + 2}, text: rest[:2]})
		return
	}
	switch r {
	case '`':
		s.inCode = !s.inCode
	case '%', '<', '>', '≤', '≥', '≠', '$', '€', '£', '¥':
		s.tokens = append(s.tokens, token{Span: span, text: string(r), stem: string(r)})
	case ',', '，', '—', '–':
		mark = rolePause
	case ':', '：':
		mark = roleColon
	case '.', '!', '?', '。', '！', '？':
		if language.EndsSentence(s.text, span.Start) {
			mark = roleStop
		}
	case ';', '\n', '；':
		mark = roleStop
	case '(', '（':
		mark = roleOpen
	case ')', '）':
		mark = roleClose
	default:
		if r != utf8.RuneError && unicode.Is(unicode.So, r) && r != '°' { // ✅ against ❌
			s.tokens = append(s.tokens, token{Span: span, text: string(r), stem: string(r)})
		}
	}
	if mark != "" {
		s.tokens = append(s.tokens, token{Span: span, mark: mark})
	}
}

// scanURL scans a URL as a single name, so that two links to one host share no term.
func (s *scanner) scanURL(start int) int {
	url := s.text[start:]
	ends := func(r rune) bool { return r <= ' ' || r >= utf8.RuneSelf || strings.ContainsRune(")>`\"", r) }
	if n := strings.IndexFunc(url, ends); n >= 0 {
		url = url[:n]
	}
	url = strings.TrimRight(url, ".,;!?")
	s.tokens = append(s.tokens, token{Span: Span{Start: start, End: start + len(url)}, text: url, stem: url, isName: true})
	return start + len(url)
}

// scanCompound scans a word and the parts joined to it, and returns the end offset.
func (s *scanner) scanCompound(start int) int {
	first, offset, identifier := len(s.tokens), start, s.inCode
	for {
		offset = s.scanPart(offset, len(s.tokens) == first || !identifier)
		separator, size := utf8.DecodeRuneInString(s.text[offset:])
		next, _ := utf8.DecodeRuneInString(s.text[offset+size:])
		if !strings.ContainsRune("-_./", separator) || !language.IsWordRune(next) {
			break
		}
		identifier = identifier || separator != '-'
		offset += size
	}
	identifier = identifier || start > 0 && strings.IndexByte("/.$@_", s.text[start-1]) >= 0
	compound := strings.ContainsAny(s.text[start:offset], "-_./")
	for i := first; i < len(s.tokens); i++ {
		t := &s.tokens[i]
		t.joined = compound
		t.isName = t.isName || identifier && !t.number
	}
	return offset
}

// scanPart scans one word or number, and returns the end offset.
func (s *scanner) scanPart(start int, allowNumber bool) int {
	end := start
	if allowNumber && isDigit(s.text[start]) {
		end = findNumberEnd(s.text, start)
		suffix := s.text[end:language.FindWordEnd(s.text, end)]
		if _, unit := getLexicon().measures[strings.ToLower(suffix)]; unit || suffix == "" {
			s.appendNumber(start, end)
			if unit {
				s.appendUnit(end, end+len(suffix))
			}
			return end + len(suffix)
		}
	}
	return s.appendWord(start, language.FindWordEnd(s.text, end))
}

func (s *scanner) appendNumber(start, end int) {
	if start > 0 && s.text[start-1] == '-' && (start == 1 || s.text[start-2] == ' ') {
		start--
	}
	text := s.text[start:end]
	s.tokens = append(s.tokens, token{Span: Span{Start: start, End: end}, text: text, stem: text, number: true})
}

// appendUnit appends a unit that directly follows its number. There, "m" means minutes.
func (s *scanner) appendUnit(start, end int) {
	text := strings.ToLower(s.text[start:end])
	switch s.text[start:end] {
	case "m":
		text = "min"
	case "M":
		text = "million"
	}
	s.tokens = append(s.tokens, token{Span: Span{Start: start, End: end}, text: text, stem: text})
}

// appendWord appends text[start:end], expands a contraction that follows it, and returns the end offset.
func (s *scanner) appendWord(start, end int) int {
	raw := s.text[start:end]
	text, ending := strings.ToLower(raw), ""
	if r, size := utf8.DecodeRuneInString(s.text[end:]); r == '\'' || r == '’' {
		if stop := language.FindWordEnd(s.text, end+size); stop > end+size {
			ending, end = strings.ToLower(s.text[end+size:stop]), stop
		}
	}
	if ending == "" && strings.HasSuffix(text, "nt") && bareContractions.Has(text) {
		text, ending = text[:len(text)-1], "t"
	}
	span := Span{Start: start, End: end}
	if ending == "t" {
		s.tokens = append(s.tokens, token{Span: span, text: expandAuxiliary(text)}, token{Span: span, text: "not"})
		return end
	}
	if text == "let" && ending == "s" {
		text = "lets"
	}
	initial, size := utf8.DecodeRuneInString(raw)
	s.tokens = append(s.tokens, token{
		Span: span, text: text, stem: search.Stem(text),
		capital: unicode.IsUpper(initial),
		isName:  strings.ContainsFunc(raw[size:], unicode.IsUpper) || strings.ContainsAny(raw, "0123456789+#"),
	})
	return end
}

const bareContractions language.WordList = "dont doesnt didnt isnt arent wasnt cant wont shouldnt"

// expandAuxiliary returns the auxiliary of a contraction, given the head before "'t".
func expandAuxiliary(head string) string {
	switch head {
	case "can":
		return head
	case "won":
		return "will"
	}
	return strings.TrimSuffix(head, "n")
}

// findNumberEnd returns the end offset of a number such as 12, 1,000, 3.8.2, 02:30, 2026-04-22 or 3e-4.
func findNumberEnd(text string, offset int) int {
	for offset < len(text) {
		rest := text[offset:]
		switch {
		case isDigit(rest[0]):
			offset++
		case len(rest) > 1 && strings.IndexByte(".,:/-e", rest[0]) >= 0 && isDigit(rest[1]):
			offset += 2
		case len(rest) > 2 && rest[:2] == "e-" && isDigit(rest[2]):
			offset += 3
		default:
			return offset
		}
	}
	return offset
}

// scanChinese scans a run of Chinese characters: lexicon words as whole tokens, and the remainder as overlapping bigrams.
func (s *scanner) scanChinese(start int) int {
	var offsets []int
	end := start
	for end < len(s.text) && startsWithHan(s.text[end:]) {
		offsets = append(offsets, end)
		_, size := utf8.DecodeRuneInString(s.text[end:])
		end += size
	}
	offsets = append(offsets, end)

	unknown := 0
	for i := 0; i < len(offsets)-1; {
		t, n := s.matchChineseWord(offsets[i:])
		if n == 0 {
			i++
			continue
		}
		s.appendBigrams(offsets[unknown : i+1])
		s.tokens = append(s.tokens, t)
		i += n
		unknown = i
	}
	s.appendBigrams(offsets[unknown:])
	return end
}

// matchChineseWord returns the lexicon word or number that starts at offsets[0], and its length in characters.
func (s *scanner) matchChineseWord(offsets []int) (token, int) {
	for n := min(maxPhrase, len(offsets)-1); n > 0; n-- {
		if text := s.text[offsets[0]:offsets[n]]; getLexicon().han[text] {
			return token{Span: Span{Start: offsets[0], End: offsets[n]}, text: text, stem: text}, n
		}
	}
	if text, n := parseChineseNumber(s.text[offsets[0]:offsets[len(offsets)-1]]); n > 0 {
		return token{Span: Span{Start: offsets[0], End: offsets[n]}, text: text, stem: text, number: true}, n
	}
	return token{}, 0
}

func (s *scanner) appendBigrams(offsets []int) {
	width := min(2, len(offsets)-1)
	for i := 0; width > 0 && i+width < len(offsets); i++ {
		text := s.text[offsets[i]:offsets[i+width]]
		s.tokens = append(s.tokens, token{Span: Span{Start: offsets[i], End: offsets[i+width]}, text: text, stem: text, isBigram: true})
	}
}
