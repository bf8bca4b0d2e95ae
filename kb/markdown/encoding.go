package markdown

import (
	"fmt"
	"html"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/lore/lore/kb/internal/lazy"
)

// An encoding is the character encoding in which lines are written to a file.
type encoding int

const (
	utf8Text encoding = iota
	utf16LE
	utf16BE
	windows1252
)

// byteOrderMarks maps each byte-order mark to the encoding that it declares.
var byteOrderMarks = map[string]encoding{"\xef\xbb\xbf": utf8Text, "\xff\xfe": utf16LE, "\xfe\xff": utf16BE}

// detectEncoding returns the encoding that text's byte-order mark declares.
// Without one, it returns Windows-1252 if every line that is not ASCII is invalid UTF-8, and otherwise UTF-8.
func detectEncoding(text string) (_ encoding, bom string) {
	for bom, declared := range byteOrderMarks {
		if strings.HasPrefix(text, bom) {
			return declared, bom
		}
	}
	if !utf8.ValidString(text) && !hasUTF8Line(text) {
		return windows1252, ""
	}
	return utf8Text, ""
}

// hasUTF8Line reports whether text has a valid UTF-8 line with a multi-byte character.
func hasUTF8Line(text string) bool {
	for line := range strings.Lines(text) {
		if utf8.ValidString(line) && utf8.RuneCountInString(line) < len(line) {
			return true
		}
	}
	return false
}

// FindUndecodableLine returns the index of the first line for which IsUndecodable is true, or -1.
func (f *File) FindUndecodableLine() int {
	for index := range f.raw {
		if f.IsUndecodable(index) {
			return index
		}
	}
	return -1
}

func (e encoding) byteOrder() unicode.Endianness {
	if e == utf16BE {
		return unicode.BigEndian
	}
	return unicode.LittleEndian
}

// characterReference matches a numeric character reference above the range of control characters.
var characterReference = lazy.Regexp(`&#x[1-9A-F][0-9A-F]{2,5};`)

// The decoders and encoders below replace invalid input with U+FFFD, so they return no error.

func (e encoding) decode(line string) string {
	switch {
	case e == utf16LE || e == utf16BE:
		line, _ = unicode.UTF16(e.byteOrder(), unicode.IgnoreBOM).NewDecoder().String(line)
	case e == windows1252:
		line, _ = charmap.Windows1252.NewDecoder().String(line)
		line = characterReference().ReplaceAllStringFunc(line, html.UnescapeString)
	case !utf8.ValidString(line):
		line, _ = charmap.Windows1252.NewDecoder().String(line)
	}
	return line
}

func (e encoding) encode(line string) string {
	switch e {
	case utf16LE, utf16BE:
		line, _ = unicode.UTF16(e.byteOrder(), unicode.IgnoreBOM).NewEncoder().String(line)
	case windows1252:
		// A character outside the encoding is written as a character reference, which Markdown renders as that character.
		var out strings.Builder
		for _, r := range line {
			if b, ok := charmap.Windows1252.EncodeRune(r); ok {
				out.WriteByte(b)
			} else {
				fmt.Fprintf(&out, "&#x%X;", r)
			}
		}
		line = out.String()
	}
	return line
}

// IsUndecodable reports whether the line at index is not valid UTF-8 or contains a NUL byte, in a file that is not UTF-16.
// Lines then holds its Windows-1252 reading, which may be garbled and must not be copied to another file.
func (f *File) IsUndecodable(index int) bool {
	isUTF16 := f.encoding == utf16LE || f.encoding == utf16BE
	return !isUTF16 && (!utf8.ValidString(f.raw[index]) || strings.Contains(f.raw[index], "\x00"))
}
