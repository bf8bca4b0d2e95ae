// Package caret places the terminal's cursor in the focused text field, where input methods draw their candidates.
//
// Bubbletea v1 has no cursor API, and ends every frame by moving the cursor to the last line. The position therefore travels
// inside the frame: a field applies [Mark] to one cell, [Encode] converts the marker to a position once the layout is final,
// and [Output] moves the cursor there after bubbletea has written the frame.
package caret

import (
	"fmt"
	"image"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/lore/lore/ui/internal/layout"
)

const (
	// marker is an SGR sequence that no style uses, so layout functions keep it with its cell as they do a colour.
	marker = "\x1b[51m"
	// The position is encoded as an APC sequence, which has no width. Its payload is "x,y", or empty for a hidden cursor.
	positionPrefix, positionSuffix = "\x1b_caret=", "\x1b\\"
	positionFormat                 = "%d,%d"
)

// Mark returns cell, a single grapheme, marked as the position of the cursor.
func Mark(cell string) string { return marker + cell + layout.Reset }

// FindLine returns the index of the line that contains the marked cell, or -1.
// It searches backwards, because wrapping before the cell leaves an empty marker on the previous line.
func FindLine(lines []string) int {
	for i, line := range slices.Backward(lines) {
		if strings.Contains(line, marker) {
			return i
		}
	}
	return -1
}

// Encode removes the marker from frame and appends its position. A frame without a marker hides the cursor.
func Encode(frame string) string {
	lines, payload := layout.SplitLines(frame), ""
	if y := FindLine(lines); y >= 0 {
		payload = fmt.Sprintf(positionFormat, layout.Width(lines[y][:strings.LastIndex(lines[y], marker)]), y)
	}
	return strings.ReplaceAll(frame, marker, "") + positionPrefix + payload + positionSuffix
}

// A State is the position of the cursor, in cells from 0, and its visibility.
type State struct {
	image.Point
	Visible bool
}

// Decode returns frame without the position that Encode appended, and updates s. If frame has no position, s is unchanged.
func (s *State) Decode(frame string) string {
	before, encoded, found := strings.Cut(frame, positionPrefix)
	if !found {
		return frame
	}
	payload, after, _ := strings.Cut(encoded, positionSuffix)
	_, err := fmt.Sscanf(payload, positionFormat, &s.X, &s.Y)
	s.Visible = err == nil
	return before + after
}

// An Output is the terminal that bubbletea writes to. It embeds the file so that bubbletea can query the window size.
type Output struct {
	*os.File
	state State // persists between frames, because bubbletea omits unchanged lines
}

// Write writes data. If data is a frame, the cursor is hidden while it is drawn, and then shown at the encoded position.
func (o *Output) Write(data []byte) (int, error) {
	text := string(data)
	if content, ok := strings.CutPrefix(text, ansi.CursorHomePosition); !ok || content == "" {
		return o.File.Write(data)
	}
	text = ansi.HideCursor + o.state.Decode(text)
	if o.state.Visible {
		text += ansi.CursorPosition(o.state.X+1, o.state.Y+1) + ansi.ShowCursor
	}
	if _, err := o.WriteString(text); err != nil {
		return 0, err
	}
	return len(data), nil
}
