// Package comment extracts the comments and docstrings of source, build and configuration files,
// each with the symbol and the code that it describes.
package comment

import (
	"cmp"
	"strings"

	"github.com/lore/lore/kb/internal/plaintext"
)

// A Block is one block comment or docstring, or a run of adjacent line comments.
type Block struct {
	Line, EndLine int    // from 1, inclusive
	Text          string // without comment markers; one line for each source line
	Symbol        string // the definition that the block documents, else the enclosing one, else ""
	IsDefinition  bool   // the block documents the definition of Symbol
	// Code is the next two lines of code. For a trailing comment it is the code on its own line,
	// and for a docstring the first line of its definition.
	Code string
}

// Supports reports whether Parse has a syntax for file, by its name or extension.
func Supports(file string) bool { return findSyntax(file) != nil }

// Parse returns the comments of text, the UTF-8 content of file, in source order. It omits licence headers, directives,
// separators and commented-out code, and returns nil for an unsupported, generated, minified or binary file.
func Parse(file, text string) []Block {
	language := findSyntax(file)
	if language == nil || isMinifiedOrBinary(text) {
		return nil
	}
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	scanner := lexer{code: []byte(text)}
	scanner.scanCode(language, text, 0, "")
	if len(scanner.comments) == 0 {
		return nil
	}

	code := splitCodeLines(string(scanner.code))
	scopes := scopeStack{style: language.declarations}
	var blocks []Block
	next := 0 // the index in code of the first line that is not above the current group
	for _, g := range groupComments(text, scanner.comments) {
		for ; next < len(code) && code[next].number < g.line; next++ {
			scopes.pushLine(code[next])
		}
		if next <= maxCodeLinesAboveHeader {
			if isGeneratedNotice(g.lines) {
				return nil
			}
			eraseLicence(g.lines)
		}
		block, ok := newBlock(g)
		if !ok {
			continue
		}
		if g.kind != docstring {
			block.attachToFollowing(g, code[next:], &scopes)
		} else if next > 0 {
			block.attachToPreceding(g, code[next-1], &scopes)
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// A codeLine is a line that is not blank without its comments.
type codeLine struct {
	number, indent int
	text           string // trimmed, and at most maxCodeBytes long
}

const maxCodeBytes = 200

func splitCodeLines(code string) []codeLine {
	lines := make([]codeLine, 0, strings.Count(code, "\n")+1)
	number := 0
	for line := range strings.Lines(code) {
		number++
		text := strings.TrimSpace(line)
		if len(text) > maxCodeBytes {
			text = plaintext.TruncateBytes(text, maxCodeBytes)
		}
		if text != "" {
			lines = append(lines, codeLine{number, len(plaintext.GetIndent(line)), text})
		}
	}
	return lines
}

// A group is the comments that form one block, before noise is removed.
type group struct {
	kind         tokenKind
	line, column int
	isTrailing   bool // code precedes it on its line
	lines        []string
}

// groupComments strips the markers of the comments in text, and joins adjacent one-line comments.
// A trailing comment is continued only by one that is aligned with it.
func groupComments(text string, comments []token) []group {
	var groups []group
	line, lineStart, offset := 1, 0, 0
	canContinue := false
	for _, t := range comments {
		if skipped := text[offset:t.start]; strings.Contains(skipped, "\n") {
			line, lineStart = line+strings.Count(skipped, "\n"), offset+strings.LastIndexByte(skipped, '\n')+1
		}
		offset = t.start
		current := group{kind: t.kind, line: line, column: t.start - lineStart, isTrailing: !isFirstOnLine(text, t.start)}
		isOneLine := t.kind != docstring && !strings.Contains(t.content, "\n")
		if !canContinue || !isOneLine || !groups[len(groups)-1].isContinuedBy(current) {
			groups = append(groups, current)
		}
		last := &groups[len(groups)-1]
		last.lines, canContinue = appendContent(last.lines, t, text[t.start], text[lineStart:t.start]), isOneLine
	}
	return groups
}

func (g *group) isContinuedBy(next group) bool {
	return !next.isTrailing && next.line == g.line+len(g.lines) && (!g.isTrailing || next.column == g.column)
}

// appendContent appends the lines of t without their decoration. marker is the first byte of t, and indent precedes it.
func appendContent(lines []string, t token, marker byte, indent string) []string {
	if t.kind == lineComment {
		content := strings.TrimLeft(t.content, string(rune(marker)))
		if marker == '/' { // "//!" and "///<" are documentation markers
			content = strings.TrimPrefix(strings.TrimPrefix(content, "!"), "<")
		}
		return append(lines, strings.TrimRight(strings.TrimPrefix(content, " "), " \t"))
	}
	for line := range strings.SplitSeq(strings.TrimPrefix(t.content, "!"), "\n") {
		line = strings.TrimPrefix(line, indent)
		if trimmed := strings.TrimSpace(line); (marker == '/' || marker == '(') && strings.HasPrefix(trimmed, "*") {
			line = strings.TrimLeft(trimmed, "*")
		}
		lines = append(lines, strings.TrimRight(strings.TrimPrefix(line, " "), " \t"))
	}
	return lines
}

// newBlock returns the block for g without directives and separators. It reports false if no prose remains.
func newBlock(g group) (Block, bool) {
	first, last := -1, -1
	for i, line := range g.lines {
		if g.lines[i] = stripDirective(line); isSeparator(g.lines[i]) {
			g.lines[i] = ""
		} else if last = i; first < 0 {
			first = i
		}
	}
	if first < 0 || g.kind != docstring && isCommentedOutCode(g.lines[first:last+1]) {
		return Block{}, false
	}
	text := strings.TrimSpace(strings.Join(g.lines[first:last+1], "\n"))
	return Block{Line: g.line + first, EndLine: g.line + last, Text: text}, isInformative(text)
}

// maxAttributeLines limits the lines of decorators and attributes between a comment and its definition.
const maxAttributeLines = 8

// attachToPreceding sets the symbol and the code of the block for the docstring g, which comes after the line previous.
func (b *Block) attachToPreceding(g group, previous codeLine, scopes *scopeStack) {
	owner := scopes.findEnclosing(g.column)
	if previous.indent == g.column && !strings.HasSuffix(previous.text, ":") { // It documents an assignment.
		owner = scopes.findEnclosing(g.column + 1)
	}
	b.Symbol, b.IsDefinition, b.Code = owner.symbol, owner.name != "", owner.text
}

// attachToFollowing sets the symbol and the code of the block for the comment g. following starts at the first line of g.
func (b *Block) attachToFollowing(g group, following []codeLine, scopes *scopeStack) {
	indent, targets := g.column, following[:min(2, len(following))]
	if len(following) > 0 && following[0].number == g.line {
		indent, targets = following[0].indent, following[:1]
	}
	for _, line := range targets {
		b.Code = plaintext.JoinNonEmpty("\n", b.Code, line.text)
	}
	enclosing := scopes.findEnclosing(indent)
	name := ""
	if len(following) > 0 && following[0].number <= g.line+len(g.lines) {
		name = parseDeclaration(skipAttributes(following).text, scopes.style, enclosing.hasMembers).name
	}
	b.Symbol, b.IsDefinition = cmp.Or(name, enclosing.symbol), name != ""
}

// skipAttributes returns the first of lines that is not part of a decorator, an attribute or a template header.
func skipAttributes(lines []codeLine) codeLine {
	for _, line := range lines[:min(maxAttributeLines, len(lines))] {
		isAttribute := line.text[0] == '@' || line.text[0] == '[' || strings.HasPrefix(line.text, "#[") || readName(line.text) == "template"
		isContinuation := line.indent > lines[0].indent || line.number > lines[0].number && strings.ContainsAny(line.text[:1], ")}")
		if !isAttribute && !isContinuation {
			return line
		}
	}
	return lines[0]
}
