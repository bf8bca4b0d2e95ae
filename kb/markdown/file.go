// Package markdown parses and edits Markdown files line by line, so that an edit preserves all other bytes.
//
// It scans block structure itself because it differs from CommonMark in one rule: an unclosed fence or comment is text, so that a
// typo cannot hide the rest of a file.
package markdown

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A File is a text file as decoded lines, together with the original bytes of each line.
type File struct {
	// Lines are UTF-8 without line endings. Modify them only through File's methods.
	Lines []string

	raw        []string // the encoded bytes of each line, including its line ending
	bom        string
	encoding   encoding
	newline    string // encoded
	cachedText string // the file content if it equals Text, which avoids a copy; otherwise ""
}

// Parse decodes data with any line endings. It is UTF-16 if a byte-order mark says so. Otherwise each line is UTF-8, or
// Windows-1252 if it is invalid UTF-8.
func Parse(data []byte) *File {
	f := &File{}
	text := string(data)
	f.encoding, f.bom = detectEncoding(text)
	text = text[len(f.bom):]
	if f.encoding == utf8Text && strings.HasSuffix(text, "\n") && !strings.Contains(text, "\r") && utf8.ValidString(text) {
		f.cachedText = text
	}

	lf, cr := f.encoding.encode("\n"), f.encoding.encode("\r")
	separator := lf
	if indexAligned(text+f.getPadding(text), lf) < 0 && indexAligned(text, cr) >= 0 {
		separator = cr
	}
	count := strings.Count(text, separator) + 1
	f.raw, f.Lines = make([]string, 0, count), make([]string, 0, count)
	terminatedCount, crlfCount := 0, 0
	for text != "" {
		line, content := text, text
		if end := indexAligned(text, separator); end >= 0 {
			line, content = text[:end+len(separator)], strings.TrimSuffix(text[:end], cr)
			terminatedCount++
			if len(content) < end {
				crlfCount++
			}
		}
		f.raw = append(f.raw, line)
		if f.cachedText == "" {
			content = f.encoding.decode(content)
		}
		f.Lines = append(f.Lines, content)
		text = text[len(line):]
	}
	f.newline = separator
	if crlfCount*2 > terminatedCount {
		f.newline = cr + lf
	}
	return f
}

// getPadding returns the NUL byte that completes the last code unit of truncated UTF-16, or "".
func (f *File) getPadding(encoded string) string {
	return strings.Repeat("\x00", len(encoded)%len(f.encoding.encode("\n")))
}

// indexAligned returns the first offset of unit in s that is a multiple of len(unit), or -1.
func indexAligned(s, unit string) int {
	for from := 0; ; {
		i := strings.Index(s[from:], unit)
		if i < 0 {
			return -1
		}
		if from += i; from%len(unit) == 0 {
			return from
		}
		from++
	}
}

// Splice replaces Lines[from:to] with lines, using the file's encoding and line ending.
func (f *File) Splice(from, to int, lines ...string) {
	if from == len(f.raw) && len(lines) > 0 && f.lacksFinalLineEnding() {
		f.raw[from-1] += f.getPadding(f.raw[from-1]) + f.newline
	}
	raw := make([]string, len(lines))
	for i, line := range lines {
		raw[i] = f.encoding.encode(line) + f.newline
	}
	f.raw = slices.Replace(f.raw, from, to, raw...)
	f.Lines, f.cachedText = slices.Replace(f.Lines, from, to, lines...), ""
}

// Cut removes Lines[from:to], and the preceding blank line if it only separated them.
func (f *File) Cut(from, to int) {
	if from > 0 && IsBlank(f.Lines[from-1]) && (to == len(f.Lines) || IsBlank(f.Lines[to])) {
		from--
	}
	f.Splice(from, to)
}

// SetLine replaces Lines[i] with line and preserves its line ending.
func (f *File) SetLine(i int, line string) {
	f.raw[i], f.Lines[i], f.cachedText = f.encoding.encode(line)+f.getLineEnding(i), line, ""
}

// Append adds lines at the end.
func (f *File) Append(lines ...string) { f.Splice(len(f.Lines), len(f.Lines), lines...) }

// AppendBlock appends lines, preceded by a blank line unless the file ends in one.
func (f *File) AppendBlock(lines ...string) {
	if n := len(f.Lines); n > 0 && !IsBlank(f.Lines[n-1]) {
		f.Append("")
	}
	f.Append(lines...)
}

// lacksFinalLineEnding reports whether the last line has no line ending.
func (f *File) lacksFinalLineEnding() bool {
	return len(f.raw) > 0 && f.getLineEnding(len(f.raw)-1) == ""
}

func (f *File) getLineEnding(i int) string {
	ends := []string{"\r\n", "\n"}
	if f.newline == f.encoding.encode("\r") {
		ends = []string{"\r"}
	}
	for _, end := range ends {
		if encoded := f.encoding.encode(end); strings.HasSuffix(f.raw[i], encoded) && len(f.raw[i])%(len(encoded)/len(end)) == 0 {
			return encoded
		}
	}
	return ""
}

// Bytes returns the encoded file content. It is never nil.
func (f *File) Bytes() []byte {
	return append([]byte{}, f.bom+strings.Join(f.raw, "")...)
}

// Text returns the whole file as UTF-8 with LF line ends.
func (f *File) Text() string {
	if f.cachedText != "" || len(f.Lines) == 0 {
		return f.cachedText
	}
	return strings.Join(append(slices.Clip(f.Lines), ""), "\n")
}

// IsBlank reports whether line contains only whitespace.
func IsBlank(line string) bool { return strings.TrimSpace(line) == "" }

// TrimBlank returns lines without leading and trailing blank lines.
func TrimBlank(lines []string) []string {
	for len(lines) > 0 && IsBlank(lines[0]) {
		lines = lines[1:]
	}
	return lines[:FindContentEnd(lines, 0, len(lines))]
}

// FindContentEnd returns the index after the last non-blank line of lines[from:to], or from.
func FindContentEnd(lines []string, from, to int) int {
	for to > from && IsBlank(lines[to-1]) {
		to--
	}
	return to
}

// DecodeText converts data in any supported encoding to UTF-8 with LF line endings.
func DecodeText(data []byte) string { return Parse(data).Text() }
