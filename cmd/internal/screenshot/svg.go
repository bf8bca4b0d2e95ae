package main

import (
	"fmt"
	"html"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
)

// The cell width is 0.6 of the font size, as in common monospaced fonts.
const fontSize, cellWidth, cellHeight, margin = 15, 9, 20, 16

var (
	background = color.RGBA{0x18, 0x19, 0x21, 0xff}
	foreground = color.RGBA{0xdc, 0xde, 0xe6, 0xff}
)

// boxDrawingPaths maps box-drawing characters to SVG paths from the cell's top left corner, because glyphs leave gaps between cells.
var boxDrawingPaths = map[string]struct {
	path  string
	width int
}{
	"─": {"m0 10h9", 1}, "━": {"m0 10h9", 3},
	"│": {"m4.5 0v20", 1}, "┃": {"m4.5 0v20", 3},
	"┼": {"m0 10h9m-4.5 -10v20", 1},
	"╭": {"m9 10q-4.5 0 -4.5 5v5", 1}, "╮": {"m0 10q4.5 0 4.5 5v5", 1},
	"╰": {"m9 10q-4.5 0 -4.5 -5v-5", 1}, "╯": {"m0 10q4.5 0 4.5 -5v-5", 1},
}

// A svgLayers holds the layers of the SVG, from back to front.
type svgLayers struct{ fills, lines, text strings.Builder }

func renderSVG(cells [][]uv.Cell) string {
	var p svgLayers
	for y, row := range cells {
		for x := 0; x < len(row); {
			end := x + 1
			for end < len(row) && row[end].Style.Equal(&row[x].Style) && isText(row[end]) == isText(row[x]) {
				end++
			}
			p.drawRun(row[x:end], margin+x*cellWidth, margin+y*cellHeight)
			x = end
		}
	}
	width, height := 2*margin+len(cells[0])*cellWidth, 2*margin+len(cells)*cellHeight
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d">
<title>lore's terminal UI on the demo</title>
<rect width="%[1]d" height="%[2]d" rx="10" fill="%[3]s"/>
%[4]s<g fill="none">
%[5]s</g>
<g font-family="ui-monospace,SFMono-Regular,Menlo,Consolas,DejaVu Sans Mono,monospace" font-size="%[6]d">
%[7]s</g>
</svg>
`, width, height, formatHexColour(background), &p.fills, &p.lines, fontSize, &p.text)
}

// getBarEighths returns the height of a block element in eighths of cell, or 0 for any other character.
func getBarEighths(cell uv.Cell) int {
	if cell.Content < "▁" || cell.Content > "█" {
		return 0
	}
	return int([]rune(cell.Content)[0]-'▁') + 1
}

func isText(cell uv.Cell) bool {
	_, isStroke := boxDrawingPaths[cell.Content]
	return !isStroke && getBarEighths(cell) == 0
}

// drawRun renders run, cells of one style, at the pixel position x, y.
func (p *svgLayers) drawRun(run []uv.Cell, x, y int) {
	style := run[0].Style
	drawRectangle := func(x, y, width, height int, c color.Color) {
		fmt.Fprintf(&p.fills, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s" shape-rendering="crispEdges"/>`+"\n",
			x, y, width, height, formatHexColour(c))
	}
	if style.Bg != nil {
		drawRectangle(x, y, len(run)*cellWidth, cellHeight, style.Bg)
	}
	if isText(run[0]) {
		p.drawText(run, x, y)
		return
	}
	paths := map[int]string{}
	for i, cell := range run {
		if height := getBarEighths(cell) * (cellHeight - 4) / 8; height > 0 {
			drawRectangle(x+i*cellWidth, y+cellHeight-3-height, cellWidth-1, height, style.Fg)
		} else {
			stroke := boxDrawingPaths[cell.Content]
			paths[stroke.width] += fmt.Sprintf("M%d %d%s", x+i*cellWidth, y, stroke.path)
		}
	}
	for _, width := range []int{1, 3} {
		if paths[width] != "" {
			fmt.Fprintf(&p.lines, `<path d="%s" stroke="%s" stroke-width="%d"/>`+"\n", paths[width], formatHexColour(style.Fg), width)
		}
	}
}

// drawText renders each phrase of run as a text element with a fixed length, so that columns align in any font.
func (p *svgLayers) drawText(run []uv.Cell, x, y int) {
	style, attributes := run[0].Style, ""
	if style.Attrs&uv.AttrBold != 0 {
		attributes += ` font-weight="bold"`
	}
	if style.Underline != uv.UnderlineNone {
		attributes += ` text-decoration="underline"`
	}
	isBlank := func(i int) bool { return i >= len(run) || run[i].Content == " " }
	for start := 0; start < len(run); start++ {
		if isBlank(start) {
			continue
		}
		end, phrase := start, ""
		for ; !isBlank(end) || !isBlank(end+1); end++ {
			phrase += run[end].Content
		}
		fmt.Fprintf(&p.text, `<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`+"\n",
			x+start*cellWidth, y+fontSize, (end-start)*cellWidth, formatHexColour(style.Fg), attributes, html.EscapeString(phrase))
		start = end
	}
}

func formatHexColour(c color.Color) string {
	if c == nil {
		c = foreground
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
