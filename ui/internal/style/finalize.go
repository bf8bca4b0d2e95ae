package style

import (
	"strings"
	"unicode/utf8"

	"github.com/lore/lore/ui/internal/layout"
)

// asciiFallbacks maps the UI's glyphs to ASCII characters.
var asciiFallbacks = []struct {
	glyphs string
	ascii  rune
}{
	{"╭╮╰╯┌┐└┘├┤┬┴┼✓✔⊕", '+'},
	{"─–—−·", '-'},
	{"━═≡", '='},
	{"│▏▎▌", '|'},
	{"┃█▇▉▊▋■", '#'},
	{"▆▅●•◆★", '*'},
	{"▄▃", ':'},
	{"▂▁░", '.'},
	{"▓", '='},
	{"▸▶›→»↳≥", '>'},
	{"◂◀‹←«≤", '<'},
	{"▾▼↓", 'v'},
	{"▴▲↑", '^'},
	{"✗✘×⊘", 'x'},
	{"○◇◌□", 'o'},
	{"…≈↻", '~'},
	{"⚠", '!'},
	{"“”", '"'},
	{"‘’", '\''},
}

// FinalizeScreen clips and pads screen to exactly width and height, and removes all control sequences except SGR.
func (l *Styles) FinalizeScreen(screen string, width, height int) string {
	lines := layout.SplitLines(screen)
	for i, line := range lines {
		lines[i] = layout.MapText(line, SanitizeLine)
	}
	screen = layout.Clip(strings.ReplaceAll(strings.Join(lines, "\n"), "\u00a0", " "), width, height)
	if l.Terminal.ASCII {
		return layout.MapText(screen, convertToASCII)
	}
	return screen
}

// convertToASCII replaces each non-ASCII grapheme of text with its fallback, or "?", repeated to the same width.
func convertToASCII(text string) string {
	var out strings.Builder
	for cluster, width := range layout.Graphemes(text) {
		first, _ := utf8.DecodeRuneInString(cluster)
		if first < utf8.RuneSelf {
			out.WriteString(string(first) + layout.RepeatSpace(width-1))
			continue
		}
		out.WriteString(strings.Repeat(string(findASCIIFallback(first)), width))
	}
	return out.String()
}

func findASCIIFallback(glyph rune) rune {
	for _, s := range asciiFallbacks {
		if strings.ContainsRune(s.glyphs, glyph) {
			return s.ascii
		}
	}
	return '?'
}
