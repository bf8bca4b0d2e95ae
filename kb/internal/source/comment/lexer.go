package comment

import "strings"

// tokenKind is the kind of token that a rule matches.
type tokenKind uint8

const (
	literal tokenKind = iota
	lineComment
	blockComment
	docstring // follows the definition that it documents
)

// A rule matches one form of comment or literal.
type rule struct {
	kind        tokenKind
	open, close string
	// isMultiline allows line breaks. Without it, a token ends with its line, which limits the effect of a stray quote.
	isMultiline   bool
	hasEscapes    bool
	isNestable    bool
	interpolation string  // opens code inside the literal, and ends with a bracket
	embedded      *syntax // of the content, as in an HTML script element

	// applies, if set, reports whether open starts a token at offset.
	applies func(text string, offset int) bool
	// findEnd, if set, returns the end of the literal at offset, or 0 if none starts there. It replaces close.
	findEnd func(text string, offset int) int
}

// A token is a comment at text[start:end].
type token struct {
	kind       tokenKind
	start, end int
	content    string // without the delimiters
}

// maxInterpolationDepth limits the recursion into literals within literals.
const maxInterpolationDepth = 16

// A lexer separates comments from code in one pass.
type lexer struct {
	comments []token
	// code is the text with spaces in place of comments and of the continuation lines of literals.
	code  []byte
	depth int
}

// scanCode scans text from offset and returns the offset at which it stopped. That is the end of text or,
// if brackets holds an opening and a closing bracket, the offset after the first unmatched closing one.
func (l *lexer) scanCode(language *syntax, text string, offset int, brackets string) int {
	isTrigger := language.triggers
	for _, bracket := range []byte(brackets) {
		isTrigger[bracket] = true
	}
	for nesting := 0; offset < len(text); {
		switch char := text[offset]; {
		case !isTrigger[char]:
			offset++
		case brackets != "" && char == brackets[0]:
			nesting, offset = nesting+1, offset+1
		case brackets != "" && char == brackets[1]:
			if nesting, offset = nesting-1, offset+1; nesting < 0 {
				return offset
			}
		default:
			offset = l.scanToken(language, text, offset)
		}
	}
	return len(text)
}

// scanToken applies the first rule that matches at start, and returns the offset at which to continue.
func (l *lexer) scanToken(language *syntax, text string, start int) int {
	for i := range language.rules {
		r := &language.rules[i]
		if r.open[0] != text[start] || !strings.HasPrefix(text[start:], r.open) || r.applies != nil && !r.applies(text, start) {
			continue
		}
		contentEnd, end := l.findTokenEnd(language, r, text, start)
		switch {
		case end == 0:
			continue
		case r.embedded != nil:
			l.scanCode(r.embedded, text[:contentEnd], start+len(r.open), "")
		case r.kind == literal:
			l.eraseCode(findLineEnd(text[:end], start), end)
		default:
			l.comments = append(l.comments, token{r.kind, start, end, text[start+len(r.open) : contentEnd]})
			l.eraseCode(start, end)
		}
		return end
	}
	return start + 1
}

// findTokenEnd returns the offsets before and after the closing delimiter of the token that r opens at start.
func (l *lexer) findTokenEnd(language *syntax, r *rule, text string, start int) (contentEnd, end int) {
	switch {
	case r.findEnd != nil:
		end = r.findEnd(text, start)
		return end, end
	case r.close == "":
		end = findLineEnd(text, start)
		return end, end
	}
	for offset, nesting := start+len(r.open), 0; offset < len(text); {
		switch char := text[offset]; {
		case char == '\\' && r.hasEscapes:
			offset += 2
		case char == r.close[0] && strings.HasPrefix(text[offset:], r.close):
			if nesting--; nesting < 0 {
				return offset, offset + len(r.close)
			}
			offset += len(r.close)
		case char == '\n' && !r.isMultiline:
			return offset, offset
		case r.isNestable && char == r.open[0] && strings.HasPrefix(text[offset:], r.open):
			nesting, offset = nesting+1, offset+len(r.open)
		case r.interpolation != "" && strings.HasPrefix(text[offset:], r.interpolation) && l.depth < maxInterpolationDepth:
			offset += len(r.interpolation)
			l.depth++
			offset = l.scanCode(language, text, offset, getBracketPair(text[offset-1]))
			l.depth--
		default:
			offset++
		}
	}
	return len(text), len(text)
}

// eraseCode replaces code[start:end] with spaces, except for line breaks.
func (l *lexer) eraseCode(start, end int) {
	for i, char := range l.code[start:end] {
		if char != '\n' {
			l.code[start+i] = ' '
		}
	}
}
