package comment

import (
	"cmp"
	"sort"
	"strings"
	"unicode"
)

// declarationStyle is the position of the name in a declaration that has no keyword.
type declarationStyle uint8

const (
	noDeclarations declarationStyle = iota
	keywordFirst                    // "name = 1", "name: Type", "name() {"
	typeFirst                       // "int name;", "int name(void)"
	nameFirst                       // "name int"
)

// wordClass classifies the keywords that can start a line, across all languages.
type wordClass uint8

const (
	identifier wordClass = iota
	statementKeyword
	variableKeyword
	functionKeyword
	typeKeyword
)

func classifyWord(word string) wordClass {
	switch word {
	case "if", "elif", "else", "for", "while", "do", "switch", "case", "try", "catch", "except", "finally", "with", "return", "throw",
		"raise", "assert", "await", "new", "import", "from", "use", "using", "package", "echo":
		return statementKeyword
	case "const", "var", "let", "val":
		return variableKeyword
	case "func", "fn", "fun", "function", "def", "defp", "defmacro", "sub", "macro_rules":
		return functionKeyword
	case "class", "struct", "enum", "union", "interface", "trait", "protocol", "type", "record", "object", "impl", "extension",
		"module", "mod", "defmodule", "namespace", "message", "service":
		return typeKeyword
	}
	return identifier
}

// A declaration is what one line of code declares.
type declaration struct {
	name       string // "" if the line is a statement, or opens an anonymous group
	hasMembers bool   // the lines indented beneath it are declarations, not statements
}

// readName returns the identifier at the start of text, with any inner hyphens, as in a YAML key or a make target.
func readName(text string) string {
	end := len(readIdentifier(text))
	for end > 0 && end+1 < len(text) && text[end] == '-' && isIdentifierByte(text[end+1]) {
		end += 1 + len(readIdentifier(text[end+1:]))
	}
	return text[:end]
}

// splitWords returns the leading words of line, and the rest from the first delimiter.
// It reduces a qualified name to its last part, and skips type parameters, pointer marks and a Go receiver.
func splitWords(line string) (words []string, rest string) {
	words = make([]string, 0, 8)
	for previous := ""; line != ""; {
		switch word, member := readName(line), strings.TrimLeft(line, ".:"); {
		case word != "":
			words, previous, line = append(words, word), word, line[len(word):]
		case previous == "":
			return nil, line
		case (line[0] == '.' || strings.HasPrefix(line, "::")) && readName(member) != "":
			words, line = words[:max(len(words)-1, 0)], member
		case previous == "func" && strings.HasPrefix(line, " ("):
			line = line[skipBrackets(line, 1):]
		case line[0] == '<' && !strings.HasPrefix(line, "<-"), line[0] == '[', line[0] == '(' && previous == "pub":
			line = line[skipBrackets(line, 0):]
		case strings.IndexByte(" \t*&?!", line[0]) >= 0:
			line = line[1:]
		default:
			return words, line
		}
	}
	return words, ""
}

// parseDeclaration returns what line declares. isMember says that the line is at the top level or in the body of a type;
// elsewhere only functions and types count, so that a local variable does not hide the enclosing function.
func parseDeclaration(line string, style declarationStyle, isMember bool) declaration {
	if macro, found := strings.CutPrefix(line, "#define "); found {
		return declaration{name: readIdentifier(macro)}
	}
	words, rest := splitWords(line)
	if style == noDeclarations || len(words) == 0 || classifyWord(words[0]) == statementKeyword {
		return declaration{}
	}
	delimiter := cmp.Or(rest, "\n")[0]
	isFunctionValue := delimiter == '=' && (strings.Contains(rest, "=>") || strings.Contains(rest, "function"))
	if style != typeFirst || !strings.ContainsRune("(=;", rune(delimiter)) {
		for i, word := range words[:len(words)-1] {
			class := classifyWord(word)
			if class < variableKeyword || classifyWord(words[i+1]) >= variableKeyword && i+2 < len(words) {
				continue
			}
			if class == variableKeyword && !isMember {
				return declaration{}
			}
			return declaration{words[i+1], class != functionKeyword && !isFunctionValue}
		}
	}
	name := words[len(words)-1]
	switch {
	case !isMember:
	case len(words) == 1 && classifyWord(name) >= variableKeyword && (rest == "(" || rest == "{"): // "const (", "namespace {"
		return declaration{hasMembers: name != "func"}
	case style == nameFirst:
		return declaration{words[0], delimiter != '('}
	case delimiter == '(':
		opensBody := strings.HasSuffix(rest, "{") && !strings.Contains(rest, "=>") && !strings.Contains(rest, "function")
		isVariant := len(words) == 1 && strings.HasSuffix(rest, "),") && unicode.IsUpper(rune(name[0]))
		if opensBody || isVariant || style == typeFirst && (len(words) > 1 || !strings.HasSuffix(rest, ";")) {
			return declaration{name: name}
		}
	case strings.ContainsRune("=:,", rune(delimiter)), strings.HasPrefix(rest, "<-"), len(words) == 1 && rest == "{",
		style == typeFirst && delimiter != '\n':
		return declaration{name, !isFunctionValue && !strings.Contains(rest, "(")}
	}
	return declaration{}
}

// A scope is a line of code that contains the lines indented beneath it.
type scope struct {
	codeLine
	declaration
	symbol   string // its name, or else that of the nearest enclosing declaration
	isParsed bool
}

// A scopeStack tracks nesting by indentation, which needs no grammar. It parses a line only if a comment is in its scope.
type scopeStack struct {
	style  declarationStyle
	scopes []scope
}

// countEnclosing returns the number of scopes that contain a line at indent.
func (s *scopeStack) countEnclosing(indent int) int {
	return sort.Search(len(s.scopes), func(i int) bool { return s.scopes[i].indent >= indent })
}

// pushLine opens the scope of line, unless it only continues a statement or is a label, whose indentation means nothing.
func (s *scopeStack) pushLine(line codeLine) {
	isLabel := s.style >= typeFirst && line.text[len(readIdentifier(line.text)):] == ":"
	if strings.IndexByte("{}()],.#", line.text[0]) < 0 && !isLabel && line.text != "where" {
		s.scopes = append(s.scopes[:s.countEnclosing(line.indent)], scope{codeLine: line})
	}
}

// findEnclosing returns the innermost scope that contains a line at indent.
func (s *scopeStack) findEnclosing(indent int) scope {
	count := s.countEnclosing(indent)
	if count == 0 {
		return scope{declaration: declaration{hasMembers: true}} // the file
	}
	current := &s.scopes[count-1]
	if !current.isParsed {
		parent := s.findEnclosing(current.indent)
		current.declaration = parseDeclaration(current.text, s.style, parent.hasMembers)
		current.symbol, current.isParsed = cmp.Or(current.name, parent.symbol), true
	}
	return *current
}
