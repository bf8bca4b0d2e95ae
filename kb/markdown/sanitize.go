package markdown

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lore/lore/kb/internal/lazy"
)

var (
	// linkComment matches a link reference definition without a destination, which is Markdown's idiom for a comment.
	linkComment = lazy.Regexp(`^\s*\[[^\]]*\]:\s*(?:#|<>)\s`)
	emptyAnchor = lazy.Regexp(`^<a (?:id|name)="[^"<>]*"></a>`)
	// closingTag matches the start of a closing tag. It excludes a shell redirection such as "</dev/null".
	closingTag = lazy.Regexp(`<(\s*/\s*[\pL_][^\s<>/]*(?:\s*>|\s|$))`)
	// nonTag matches an autolink or an email address in angle brackets.
	nonTag = lazy.Regexp(`^<(?:[a-z]+://[^\s<>]*|[^\s<>@]+@[^\s<>@]+)>`)
	// typeArgument matches the start of a type argument list, or the right operand of a comparison.
	typeArgument = lazy.Regexp(`^<(?:[a-z]+_t|[\pL\d]+)(?:[^\pL\d_:-]|::|$)`)
)

// Sanitize returns text without the content that rendering hides, and with its tags inert.
//
// Outside code, it removes HTML comments, link reference comments and empty anchors, and it replaces the "<" of an
// opening tag with "&lt;". A "<" that follows an identifier, as in Vec<T>, opens no tag. A closing tag is
// written as <\/name> in code too, since it could end an element that encloses text.
func Sanitize(text string) string {
	if !strings.Contains(text, "<") && !strings.Contains(text, "]:") {
		return text
	}
	s := sanitizer{lines: strings.Split(text, "\n")}
	contents := make([]string, len(s.lines))
	for i, line := range s.lines {
		contents[i] = TrimListMarker(strings.TrimLeft(line, " \t>")) // a block may start inside a quote or a list item
	}
	s.blocks = ScanBlocks(contents)
	var output []string
	for ; s.index < len(s.lines); s.index++ {
		line := s.lines[s.index]
		if s.blocks[s.index] == Code {
			output = append(output, line)
		} else if visible := s.sanitizeLine(); visible == line || !IsBlank(visible) {
			output = append(output, visible)
		}
	}
	return closingTag().ReplaceAllStringFunc(strings.Join(output, "\n"), func(tag string) string {
		return strings.Replace(tag, "/", `\/`, 1)
	})
}

type sanitizer struct {
	lines       []string
	blocks      []Block
	index       int // of the current line
	unclosedEnd int // no comment closes between the current offset and this line index
}

// sanitizeLine returns the visible text of the current line. It advances s.index past a multi-line comment.
func (s *sanitizer) sanitizeLine() string {
	line := s.lines[s.index]
	if strings.Contains(line, "]:") && linkComment().MatchString(line) {
		return ""
	}
	var output []byte
	lastRuns := indexLastBacktickRuns(line)
	for i := 0; i < len(line); {
		rest, length := line[i:], 1
		switch {
		case strings.HasPrefix(rest, `\<`) && opensTag(rest[2:]): // the escape hides nothing, but a model still sees a tag
			output, i = appendTagStart(output, rest[1:]), i+2
			continue
		case rest[0] == '\\':
			length = min(2, len(rest))
		case rest[0] == '`':
			if length = countLeadingBackticks(rest); lastRuns[length] > i {
				length = measureCodeSpan(rest, length)
			}
		case rest[0] == '<':
			startIndex := s.index
			remainder, isHidden := s.skipHidden(rest)
			if !isHidden {
				output, i = appendTagStart(output, rest), i+1
				continue
			}
			if n := len(output); n > 0 && output[n-1] == ' ' && (remainder == "" || remainder[0] == ' ') {
				output = output[:n-1]
			}
			if s.index > startIndex {
				line = s.lines[s.index]
				lastRuns = indexLastBacktickRuns(line)
			}
			i = len(line) - len(remainder)
			continue
		}
		output, i = append(output, rest[:length]...), i+length
	}
	return string(output)
}

// skipHidden returns the remainder of the line on which the comment or empty anchor at the start of text ends.
// An unclosed comment is text, and so is an inline comment that is not closed within its paragraph.
func (s *sanitizer) skipHidden(text string) (remainder string, isHidden bool) {
	if !strings.HasPrefix(text, "<!--") {
		anchor := emptyAnchor().FindString(text)
		return text[len(anchor):], anchor != ""
	}
	if s.index < s.unclosedEnd {
		return "", false
	}
	text = text[len("<!"):] // "<!-->" is a complete comment
	for index := s.index; ; {
		if _, remainder, isClosed := strings.Cut(text, "-->"); isClosed {
			s.index = index
			return remainder, true
		}
		index++
		if index == len(s.lines) || s.blocks[index] != Comment && IsBlank(s.lines[index]) {
			s.unclosedEnd = index
			return "", false
		}
		text = s.lines[index]
	}
}

// measureCodeSpan returns the length of the code span at the start of text, whose delimiter has runLength backticks.
func measureCodeSpan(text string, runLength int) int {
	for i := runLength; i < len(text); i++ {
		run := countLeadingBackticks(text[i:])
		if i += run; run == runLength {
			return i
		}
	}
	return runLength
}

// appendTagStart appends the "<" at the start of text to output, as "&lt;" if it starts an opening tag or a comment.
func appendTagStart(output []byte, text string) []byte {
	previous, _ := utf8.DecodeLastRune(output)
	followsIdentifier := unicode.IsLetter(previous) || unicode.IsDigit(previous) || bytes.HasSuffix(output, []byte("::"))
	if !opensTag(text[1:]) || text[1] == '/' || nonTag().MatchString(text) || followsIdentifier && typeArgument().MatchString(text) {
		return append(output, '<')
	}
	return append(output, "&lt;"...)
}
