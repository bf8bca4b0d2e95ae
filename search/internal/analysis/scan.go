// Package analysis turns text into words and terms. A word is folded to lower
// case without accents; its term is its stem. Documents and queries pass
// through the same code, so they agree by construction.
package analysis

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Span is a range of bytes.
type Span struct{ Start, End int }

// A Role classifies a word by its relation to the adjacent text.
type Role uint8

// "parseConfig.ts" gives the Compound parseconfigts, the Plain words
// parseconfig and ts, and the Parts parse and config.
const (
	Plain     Role = iota // a run of letters and digits
	Compound              // plain words joined by '-', '_' or '.'
	Part                  // a piece of a plain word, cut where case changes or digits begin
	Character             // one character of a script that is written without spaces
	Pair                  // two such characters
)

// OccupiesPosition reports whether a word of role r occupies its own position. Phrases consist of such words; the others share the
// position at which they start.
func (r Role) OccupiesPosition() bool { return r == Plain || r == Character }

// A Word is a folded token with its span and position.
type Word struct {
	Text []byte // valid only until the visitor returns
	Span
	Position int
	Role     Role
}

// Scan visits the words of text in order, and returns how many positions they take.
func Scan(text string, visit func(Word)) int {
	s := scanner{text: text, visit: visit, folded: make([]byte, 0, 2*maxWordBytes)}
	for i := 0; i < len(text); {
		switch class, size := classifyAt(text, i); class {
		case separator, mark:
			i += size
		case unspaced:
			i = s.emitCharacter(i)
		default:
			i = s.emitCompound(i)
		}
	}
	return s.position
}

type scanner struct {
	text     string
	visit    func(Word)
	folded   []byte
	position int
}

func (s *scanner) emit(start, end int, role Role) {
	s.folded = fold(s.folded[:0], s.text[start:end])
	if len(s.folded) > 0 {
		s.visit(Word{s.folded, Span{start, end}, s.position, role})
	}
}

// emitCharacter emits the character at start, and its pair with the next one.
func (s *scanner) emitCharacter(start int) int {
	end := s.findCharacterEnd(start)
	s.emit(start, end, Character)
	if class, _ := classifyAt(s.text, end); class == unspaced {
		s.emit(start, s.findCharacterEnd(end), Pair)
	}
	s.position++
	return end
}

func (s *scanner) findCharacterEnd(i int) int {
	_, size := classifyAt(s.text, i)
	for class := mark; class == mark; class, size = classifyAt(s.text, i) {
		i += size
	}
	return i
}

// emitCompound emits the joined words that begin at start, whole and one by one.
func (s *scanner) emitCompound(start int) int {
	end, mixed := s.findWordEnd(start)
	last := end
	for s.isJoinedAt(last) {
		last, _ = s.findWordEnd(last + 1)
	}
	if last > end && last-start <= maxWordBytes {
		s.emit(start, last, Compound)
	}
	for {
		s.emit(start, end, Plain)
		if mixed && end-start <= maxWordBytes {
			s.emitParts(start, end)
		}
		s.position++
		if end == last {
			return end
		}
		start = end + 1
		end, mixed = s.findWordEnd(start)
	}
}

func (s *scanner) isJoinedAt(i int) bool {
	if i >= len(s.text) || !isJoiner(s.text[i]) {
		return false
	}
	class, _ := classifyAt(s.text, i+1)
	return class >= lower
}

// findWordEnd returns the end offset of the plain word at start, and whether it mixes cases or digits.
func (s *scanner) findWordEnd(start int) (end int, mixed bool) {
	first, size := classifyAt(s.text, start)
	for end = start + size; ; end += size {
		var next class
		if next, size = classifyAt(s.text, end); next < mark {
			return end + s.measureSuffix(start, end), mixed
		}
		mixed = mixed || next > lower || first == digit
	}
}

// measureSuffix returns the length of the suffix of a name such as C++, C++20 or F#, or 0.
func (s *scanner) measureSuffix(start, end int) int {
	if end-start != 1 || s.text[start] <= '9' {
		return 0
	}
	for _, ending := range [...]string{"++", "#"} {
		if strings.HasPrefix(s.text[end:], ending) {
			return len(ending)
		}
	}
	return 0
}

// emitParts emits the parts of an identifier such as parseHTTPHeader2, except single letters.
func (s *scanner) emitParts(start, end int) {
	from := start
	previous, size := classifyAt(s.text, start)
	for i := start + size; i < end; i += size {
		var current class
		if current, size = classifyAt(s.text, i); current == mark {
			continue
		}
		if (current == digit) != (previous == digit) || current == upper && (previous == lower || s.startsPart(i+size, end)) {
			if i-from > 1 {
				s.emit(from, i, Part)
			}
			from = i
		}
		previous = current
	}
	if from > start && end-from > 1 {
		s.emit(from, end, Part)
	}
}

// startsPart reports whether the capital before i begins a word, as in
// HTTPServer, rather than ending an acronym, as in URLs.
func (s *scanner) startsPart(i, end int) bool {
	class, _ := classifyAt(s.text, i)
	return class == lower && s.text[i:end] != "s"
}

func isJoiner(b byte) bool { return b == '-' || b == '_' || b == '.' }

// A class is a kind of character. Those from mark on continue a word, and those from lower on start one.
type class uint8

const (
	separator class = iota
	unspaced
	mark
	lower
	upper
	digit
)

// classifyAt classifies the character at text[i]. The end of text is a separator.
func classifyAt(text string, i int) (class, int) {
	if i >= len(text) {
		return separator, 0
	}
	switch b := text[i]; {
	case 'a' <= b && b <= 'z':
		return lower, 1
	case 'A' <= b && b <= 'Z':
		return upper, 1
	case '0' <= b && b <= '9':
		return digit, 1
	case b < utf8.RuneSelf:
		return separator, 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	return classifyRune(r), size
}

func classifyRune(r rune) class {
	const firstUnspaced, longVowel = '\u0e00', 'ー'
	switch {
	case unicode.IsDigit(r):
		return digit
	case unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r):
		return mark
	case !unicode.IsLetter(r):
		return separator
	case r >= firstUnspaced && (r == longVowel || unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)):
		return unspaced
	case unicode.IsUpper(r):
		return upper
	}
	return lower
}
