package analysis

// A Token is an analysed word and its span in the text.
type Token struct {
	Term string
	Span
	Stop bool // a function or question word
}

// A Lexeme is a Token with its unstemmed form and role.
type Lexeme struct {
	Token
	Word string // folded, but not stemmed
	Role Role
}

// Tokens returns the terms of text in order.
func Tokens(text string) []Token {
	lexemes := ExtractLexemes(text)
	tokens := make([]Token, len(lexemes))
	for i, l := range lexemes {
		tokens[i] = l.Token
	}
	return tokens
}

// ExtractLexemes returns the words of text in order.
func ExtractLexemes(text string) []Lexeme {
	var lexemes []Lexeme
	Scan(text, func(w Word) {
		word := string(w.Text)
		lexemes = append(lexemes, Lexeme{Token{Term: Stem(word), Span: w.Span}, word, w.Role})
	})
	markStopWords(lexemes)
	return lexemes
}

// ExtractPhrase returns the words of text that occupy a position, which are those that form phrases.
func ExtractPhrase(text string) []Lexeme {
	var sequence []Lexeme
	for _, l := range ExtractLexemes(text) {
		if l.Role.OccupiesPosition() {
			sequence = append(sequence, l)
		}
	}
	return sequence
}
