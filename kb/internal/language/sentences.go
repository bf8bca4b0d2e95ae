package language

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lore/lore/kb/internal/plaintext"
)

// SplitSentences splits text at full stops, semicolons and line breaks, outside code and brackets.
// It removes terminal punctuation other than a question mark.
func SplitSentences(text string) []string {
	var sentences []string
	start := 0
	clauses := SplitClauses(text)
	for i, c := range clauses {
		if c.After == FullStop {
			start = c.Start
		}
		if i+1 == len(clauses) || clauses[i+1].After == FullStop {
			if strings.HasPrefix(text[c.End:], "?") {
				c.End++
			}
			sentences = append(sentences, text[start:c.End])
		}
	}
	return sentences
}

// maxWordBytes limits the backward scan from a punctuation mark, which keeps the time linear for text without spaces.
const maxWordBytes = 64

// EndsSentence reports whether the character at text[offset] is sentence-ending punctuation.
// The dots of "./...", "git add .", "St. Mary", "e.g." and a list's "1." are not.
func EndsSentence(text string, offset int) bool {
	mark, size := utf8.DecodeRuneInString(text[offset:])
	if mark != '.' && mark != '!' && mark != '?' || !isSpaceAt(text, offset+size) {
		return mark == '。' || mark == '！' || mark == '？'
	}
	start := max(0, offset-maxWordBytes)
	start += strings.LastIndexAny(text[start:offset], " \n") + 1
	word := text[start:offset]
	if stem := strings.TrimRight(word, ".!?"); stem == "" || strings.ContainsAny(stem[len(stem)-1:], `/\$`) {
		return false
	}
	if mark != '.' {
		return true
	}
	if startsLine := start == 0 || text[start-1] == '\n'; startsLine && len(word) <= 2 && strings.Trim(word, "0123456789") == "" {
		return false
	}
	next, _ := utf8.DecodeRuneInString(text[min(offset+2, len(text)):])
	return offset+1 == len(text) || !isAbbreviation(strings.TrimLeft(word, `("'*_`), next)
}

// isAbbreviation reports whether a dot after word marks an abbreviation. next is the first character of the following word.
func isAbbreviation(word string, next rune) bool {
	const (
		nonFinalAbbreviations  WordList = "e.g i.e vs cf approx incl excl esp prof z.b bzw"
		ambiguousAbbreviations WordList = "etc inc corp co dept ave al resp misc"
		numericAbbreviations   WordList = "no nr fig sec ch vol ver rev p pp ca min max jan feb mar apr jun jul aug sep sept oct nov dec"
	)
	lower := strings.ToLower(word)
	isDotted := len(word) >= 3 && word[1] == '.' && word[len(word)-2] == '.' && !strings.ContainsAny(word, "0123456789") // U.S, a.m
	switch {
	case nonFinalAbbreviations.Has(lower):
		return true
	case ambiguousAbbreviations.Has(lower), isDotted && word == lower, strings.HasSuffix(word, "."):
		return !unicode.IsUpper(next)
	case numericAbbreviations.Has(lower):
		return unicode.IsDigit(next)
	}
	// A short capitalised word without a vowel is an abbreviation such as St, Mrs or Ltd.
	return isDotted || len(word) >= 2 && len(word) <= 4 && 'A' <= word[0] && word[0] <= 'Z' &&
		!strings.ContainsAny(word[:1], "AEIOU") && strings.Trim(word[1:], "bcdfghjklmnpqrstvwxz") == ""
}

// TakeLeadingSentences returns the longest prefix of text that consists of complete sentences and has at most limit bytes. It may be empty.
func TakeLeadingSentences(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := 0
	for offset := 0; offset < limit; {
		_, size := utf8.DecodeRuneInString(text[offset:])
		if EndsSentence(text, offset) && offset+size <= limit {
			end = offset + size
		}
		offset += max(size, MeasureDelimitedSpan(text[offset:]))
	}
	return text[:end]
}

// TruncateAtBoundary truncates line to limit bytes and appends an ellipsis. It prefers a sentence boundary, then a word
// boundary, if that is beyond limit/2.
func TruncateAtBoundary(line string, limit int) string {
	if len(line) <= limit {
		return line
	}
	if sentences := TakeLeadingSentences(line, limit); len(sentences) > limit/2 {
		return sentences + " …"
	}
	if space := strings.LastIndexByte(line[:limit+1], ' '); space > limit/2 {
		return line[:space] + " …"
	}
	return plaintext.TruncateBytes(line, limit) + "…"
}

const lowerCaseNames WordList = "npm pnpm npx pip uv nginx etcd systemd kubectl curl grep sed ssh git gcc ffmpeg pytest mypy " +
	"webpack esbuild gofmt rsync tmux cgo lore"

// Capitalise converts the first letter of text to uppercase, unless the first word is an identifier or a known tool name.
func Capitalise(text string) string {
	word, _, _ := strings.Cut(text, " ")
	word = strings.TrimRight(word, ",:")
	if strings.HasSuffix(word, "ing") || strings.HasSuffix(word, "ed") { // customer-facing, unlike cert-manager
		word = strings.ReplaceAll(word, "-", "")
	}
	isPlain := !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) && r != '\'' && r != '’' })
	if word == "" || !isPlain || lowerCaseNames.Has(word) {
		return text
	}
	r, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(r)) + text[size:]
}

// FormatSentence formats clause as a sentence, with a capital and a full stop. It appends no full stop to code, a URL or multi-line text.
func FormatSentence(clause string) string {
	text := strings.TrimRight(Capitalise(clause), ",;:，； ")
	last, _ := utf8.DecodeLastRuneInString(text)
	lastWord := text[strings.LastIndexByte(text, ' ')+1:]
	switch {
	case strings.Contains(clause, "\n"):
		return Capitalise(clause)
	case text == "", strings.ContainsRune(".!?…。！？", last), strings.HasSuffix(text, "```"):
		return text
	case strings.Contains(lastWord, "://") && last != ')':
		return text
	case strings.ContainsFunc(text, plaintext.IsHan):
		return text + "。"
	}
	return text + "."
}
