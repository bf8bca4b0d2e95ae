package layout

import (
	"iter"
	"strings"
)

// tokenize splits line into text runs and CSI sequences. The second value is true for a sequence.
func tokenize(line string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for rest := line; rest != ""; {
			size := measureSequence(rest)
			isSequence := size > 0
			if !isSequence {
				if size = 1 + strings.IndexByte(rest[1:], '\x1b'); size == 0 {
					size = len(rest)
				}
			}
			if !yield(rest[:size], isSequence) {
				return
			}
			rest = rest[size:]
		}
	}
}

func measureSequence(s string) int {
	if !strings.HasPrefix(s, "\x1b[") {
		return 0
	}
	end := len("\x1b[")
	for end < len(s) && s[end] >= '0' && s[end] <= ';' {
		end++
	}
	if end == len(s) || s[end] < '@' || s[end] > '~' {
		return 0
	}
	return end + 1
}

// An sgrState is the concatenation of the SGR sequences in effect at a position in a line.
type sgrState string

func (p *sgrState) update(code string) {
	switch {
	case code == Reset || code == "\x1b[m":
		*p = ""
	case strings.HasSuffix(code, "m"):
		*p += sgrState(code)
	}
}

// MapText applies transform to the text of line. SGR sequences are preserved; any other sequence is treated as text.
func MapText(line string, transform func(string) string) string {
	var out strings.Builder
	out.Grow(len(line))
	for token, isSequence := range tokenize(line) {
		if !isSequence || !strings.HasSuffix(token, "m") {
			token = transform(token)
		}
		out.WriteString(token)
	}
	return out.String()
}

// KeepCode removes every SGR sequence from line except resets and code, which it replaces with replacement.
func KeepCode(line, code, replacement string) string {
	var out strings.Builder
	for token, isSequence := range tokenize(line) {
		switch {
		case token == code:
			out.WriteString(replacement)
		case !isSequence || token == Reset:
			out.WriteString(token)
		}
	}
	return out.String()
}

// Split splits line at ascending byte offsets into its plain text. Each part retains its styles.
func Split(line string, offsets ...int) []string {
	var (
		parts  []string
		part   strings.Builder
		state  sgrState
		offset int
	)
	endPart := func() {
		if state != "" {
			part.WriteString(Reset)
		}
		parts = append(parts, part.String())
		part.Reset()
		part.WriteString(string(state))
		offsets = offsets[1:]
	}
	for token, isSequence := range tokenize(line) {
		if isSequence {
			state.update(token)
			part.WriteString(token)
			continue
		}
		for len(offsets) > 0 && offsets[0] < offset+len(token) {
			size := max(offsets[0]-offset, 0)
			part.WriteString(token[:size])
			token, offset = token[size:], offset+size
			endPart()
		}
		part.WriteString(token)
		offset += len(token)
	}
	for len(offsets) > 0 {
		endPart()
	}
	if state != "" {
		part.WriteString(Reset)
	}
	return append(parts, part.String())
}

// omitRanges returns the parts of line outside the ranges in offsets, which holds ascending start and end pairs.
func omitRanges(line string, offsets ...int) []string {
	var kept []string
	for i, part := range Split(line, offsets...) {
		if i%2 == 0 {
			kept = append(kept, part)
		}
	}
	return kept
}

// ApplyCode applies the SGR sequence code to all of line, on top of its existing styles.
func ApplyCode(line, code string) string {
	if code == "" || line == "" {
		return line
	}
	var out strings.Builder
	for token, isSequence := range tokenize(line) {
		if !isSequence {
			out.WriteString(code)
		}
		out.WriteString(token)
	}
	return out.String() + Reset
}
