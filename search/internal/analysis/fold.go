package analysis

import (
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// maxWordBytes is the length of a SHA-256 in hex. Longer words are truncated.
const maxWordBytes = 64

// fold appends word to dst in lower case and without accents. It removes joiners, so that parse_config equals parseConfig, except
// between digits, so that 1.10 differs from 11.0.
func fold(dst []byte, word string) []byte {
	for i := 0; i < len(word) && len(dst) < maxWordBytes; i++ {
		switch b := word[i]; {
		case b >= utf8.RuneSelf:
			return foldUnicode(dst, word[i:])
		case 'A' <= b && b <= 'Z':
			dst = append(dst, b+'a'-'A')
		case !isJoiner(b) || isDigit(word[i-1]) && isDigit(word[i+1]):
			dst = append(dst, b)
		}
	}
	return dst
}

func foldUnicode(dst []byte, rest string) []byte {
	rest = norm.NFKD.String(rest)
	for i, r := range rest {
		if len(dst) >= maxWordBytes {
			break
		}
		isAccent := '\u0300' <= r && r <= '\u036f'
		inNumber := i > 0 && i+1 < len(rest) && isDigit(rest[i-1]) && isDigit(rest[i+1])
		if isAccent || r == ' ' || r < utf8.RuneSelf && isJoiner(byte(r)) && !inNumber {
			continue
		}
		r = unicode.ToLower(r)
		if plain := transliterate(r); plain != "" {
			dst = append(dst, plain...)
		} else {
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

// transliterate returns the replacement for a letter r that Unicode does not decompose, or "".
func transliterate(r rune) string {
	switch r {
	case 'ß':
		return "ss"
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'ø':
		return "o"
	case 'ł':
		return "l"
	case 'đ':
		return "d"
	case 'ı':
		return "i"
	case 'ς':
		return "σ"
	}
	return ""
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// Stem returns the term of a folded word. Only English is stemmed: a note is
// too short to tell its language, and ranking matches other languages'
// inflections by their common beginning.
func Stem(word string) string {
	for i := range len(word) {
		if word[i] < 'a' || word[i] > 'z' {
			return word
		}
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	stem := env.Current()
	if len(stem) == 2 && len(word) > 3 && word[1] == word[2] && (word[0] == 'a' || word[0] == 'e' || word[0] == 'o') {
		return word[:3] // the stemmer takes "added" and "erring" for forms of "ad" and "er"
	}
	return stem
}

// IsCorrectable reports whether the folded word is eligible for typo correction: it has three or more alphabetic letters and no
// digit.
func IsCorrectable(word string) bool {
	letters := 0
	for i := 0; i < len(word); letters++ {
		class, size := classifyAt(word, i)
		if class != lower && class != mark {
			return false
		}
		i += size
	}
	return letters >= 3
}
