package layout

import "strings"

// A Rect is an area of the screen, in cells.
type Rect struct{ X, Y, Width, Height int }

// NewRect returns a rectangle of width and height at the origin.
func NewRect(width, height int) Rect { return Rect{Width: width, Height: height} }

// Contains reports whether the cell at x, y is inside r.
func (r Rect) Contains(x, y int) bool {
	return x >= r.X && x < r.X+r.Width && y >= r.Y && y < r.Y+r.Height
}

// CutLeft splits r into its first width columns and the remainder.
func (r Rect) CutLeft(width int) (left, right Rect) {
	width = max(min(width, r.Width), 0)
	return Rect{r.X, r.Y, width, r.Height}, Rect{r.X + width, r.Y, r.Width - width, r.Height}
}

// CutTop splits r into its first height rows and the remainder.
func (r Rect) CutTop(height int) (top, bottom Rect) {
	height = max(min(height, r.Height), 0)
	return Rect{r.X, r.Y, r.Width, height}, Rect{r.X, r.Y + height, r.Width, r.Height - height}
}

// IsNarrow reports whether r is too narrow for two panes side by side.
func (r Rect) IsNarrow() bool { return r.Width < 72 }

// SplitPanes splits r into two panes, the first of which takes percent of it: side by side, or stacked if r is narrow.
func (r Rect) SplitPanes(percent int) (first, second Rect) {
	if r.IsNarrow() {
		return r.CutTop(r.Height * percent / 100)
	}
	return r.CutLeft(r.Width * percent / 100)
}

// JoinPanes joins first and second in the direction in which r is split into panes.
func (r Rect) JoinPanes(first, second string) string {
	if r.IsNarrow() {
		return JoinVertical(first, second)
	}
	return JoinHorizontal(first, second)
}

// SplitLines splits block into lines. An empty block has none.
func SplitLines(block string) []string {
	if block == "" {
		return nil
	}
	return strings.Split(block, "\n")
}

// Clip truncates and pads block to exactly width and height.
func Clip(block string, width, height int) string {
	lines := make([]string, max(height, 0))
	copy(lines, SplitLines(block))
	for i, line := range lines {
		lines[i] = Fit(line, width)
	}
	return strings.Join(lines, "\n")
}

// JoinVertical joins blocks from top to bottom, omitting empty ones.
func JoinVertical(blocks ...string) string {
	var lines []string
	for _, block := range blocks {
		lines = append(lines, SplitLines(block)...)
	}
	return strings.Join(lines, "\n")
}

// JoinHorizontal joins blocks from left to right, aligned at the top. The lipgloss function of this name measures lines too slowly to run
// on every keystroke.
func JoinHorizontal(blocks ...string) string {
	var rows []string
	x := 0
	for _, block := range blocks {
		lines := SplitLines(block)
		for len(rows) < len(lines) {
			rows = append(rows, RepeatSpace(x))
		}
		width := measureMaxWidth(lines)
		for i := range rows {
			line := ""
			if i < len(lines) {
				line = lines[i]
			}
			rows[i] += Fit(line, width)
		}
		x += width
	}
	return strings.Join(rows, "\n")
}

func measureMaxWidth(lines []string) (width int) {
	for _, line := range lines {
		width = max(width, Width(line))
	}
	return width
}

// OverlayCentered draws foreground over the centre of background, and returns the result and the bounds of foreground.
func OverlayCentered(background, foreground string) (string, Rect) {
	rows, lines := SplitLines(background), SplitLines(foreground)
	totalWidth := measureMaxWidth(rows)
	bounds := Rect{Width: min(measureMaxWidth(lines), totalWidth), Height: min(len(lines), len(rows))}
	bounds.X, bounds.Y = (totalWidth-bounds.Width)/2, (len(rows)-bounds.Height)/2
	for i, line := range lines[:bounds.Height] {
		row := rows[bounds.Y+i]
		left, right := Fit(truncateWithTail(row, bounds.X, ""), bounds.X), TakeSuffix(row, totalWidth-bounds.X-bounds.Width)
		rows[bounds.Y+i] = left + Fit(line, bounds.Width) + right
	}
	return strings.Join(rows, "\n"), bounds
}

// TakeSuffix returns the last width cells of line. Half of a wide character is replaced by a space.
func TakeSuffix(line string, width int) string {
	plain := StripCodes(line)
	skipWidth := Width(plain) - width
	size, usedWidth := measurePrefix(plain, skipWidth)
	if usedWidth < skipWidth {
		size, _ = measurePrefix(plain, skipWidth+1)
	}
	return AlignRight(Split(line, size)[1], width)
}
