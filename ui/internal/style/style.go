// Package style derives styles by role from a theme, and renders the shared elements: boxes, highlights, bars, diffs and badges.
//
// Colour must not be the only indicator, so pair a style with a word or a glyph. Use Unicode glyphs directly (✓ ✗ · → ▸ …): on an
// ASCII terminal the frame replaces each with a fallback of the same width.
package style

import (
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/themes"
	"github.com/lore/lore/ui/internal/layout"
)

// A Terminal describes the display capabilities of a terminal.
type Terminal struct {
	Colors termenv.Profile // termenv.Ascii is no colour; bold and reverse video remain
	Light  bool
	ASCII  bool
}

// Styles holds the styles of a theme for one terminal.
type Styles struct {
	Theme    themes.Theme
	Terminal Terminal
	Palette  themes.Palette // the colours in use

	Text, Strong, Muted, Accent, Heading, Key lipgloss.Style
	Good, Warning, Bad                        lipgloss.Style
	Link, Code, Match, Border                 lipgloss.Style
	Selected, Reverse                         lipgloss.Style
}

// New returns the styles of a theme on a terminal.
func New(theme themes.Theme, terminal Terminal) *Styles {
	p := selectPalette(theme, terminal)
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(min(terminal.Colors, termenv.ANSI))
	plain := renderer.NewStyle()
	color := func(c themes.Color) lipgloss.Style { return plain.Foreground(lipgloss.Color(c.String())) }

	l := &Styles{
		Theme: theme, Terminal: terminal, Palette: p,
		Text: plain, Strong: plain.Bold(true), Reverse: plain.Reverse(true),
		Muted: color(p.Muted), Border: color(p.Border), Code: color(p.Code),
		Accent: color(p.Accent), Key: color(p.Accent).Bold(true), Heading: color(p.Heading).Bold(true),
		Good: color(p.Good), Warning: color(p.Warning), Bad: color(p.Bad),
		Link: color(p.Link).Underline(true), Match: color(p.Match).Bold(true).Underline(true),
		Selected: plain.Background(lipgloss.Color(p.Selection.String())),
	}
	if p.Muted.String() == "" {
		l.Muted = plain.Faint(true)
	}
	if p.Border.String() == "" {
		l.Border = plain.Faint(true)
	}
	return l
}

func selectPalette(theme themes.Theme, terminal Terminal) themes.Palette {
	switch terminal.Colors {
	case termenv.Ascii:
		return themes.Palette{}
	case termenv.ANSI: // quantising to 16 colours is often unreadable
		if terminalTheme, err := themes.Load("", "terminal"); err == nil {
			theme = terminalTheme
		}
	}
	if terminal.Light {
		return theme.Light
	}
	return theme.Dark
}

// Apply applies style to line, on top of its existing styles.
func Apply(line string, style lipgloss.Style) string {
	return layout.ApplyCode(line, GetStartCode(style))
}

// ApplyDefault applies style to line only if line is unstyled.
func ApplyDefault(line string, style lipgloss.Style) string {
	if strings.Contains(line, "\x1b") {
		return line
	}
	return Apply(line, style)
}

// GetStartCode returns the SGR sequence that starts style.
func GetStartCode(style lipgloss.Style) string {
	code, _, _ := strings.Cut(style.Render("\x00"), "\x00")
	return code
}

// RenderSelected renders line as the selected row.
func (l *Styles) RenderSelected(line string) string {
	if l.Palette.Selection.String() == "" {
		// Reverse video would turn each foreground colour into a background, so only search highlights are kept.
		return Apply(layout.KeepCode(line, GetStartCode(l.Match), GetStartCode(l.Strong.Underline(true))), l.Reverse)
	}
	// The muted colour has too little contrast with the selection's background.
	return Apply(strings.ReplaceAll(line, GetStartCode(l.Muted), ""), l.Selected)
}

const normalIntensityCode = "\x1b[22m"

// HighlightSpans applies style to ascending byte spans of the plain text of line. Invalid spans are skipped.
func HighlightSpans[S ~struct{ Start, End int }](line string, spans []S, style lipgloss.Style) string {
	if len(spans) == 0 {
		return line
	}
	plain := layout.StripCodes(line)
	var offsets []int
	last := 0
	for _, s := range spans {
		span := struct{ Start, End int }(s)
		start := max(span.Start, last)
		if start < span.End && isRuneBoundary(plain, start) && isRuneBoundary(plain, span.End) {
			offsets, last = append(offsets, start, span.End), span.End
		}
	}
	parts, code := layout.Split(line, offsets...), GetStartCode(style)
	if style.GetBold() {
		code = normalIntensityCode + code
	}
	for i := 1; i < len(parts); i += 2 {
		parts[i] = layout.ApplyCode(parts[i], code)
	}
	return strings.Join(parts, "")
}

func isRuneBoundary(s string, i int) bool {
	return i == len(s) || i < len(s) && s[i]&0xC0 != 0x80
}

// Sanitize removes control characters from text, and expands tabs to spaces.
func Sanitize(text string) string {
	return strings.ReplaceAll(markdown.ReplaceControls(text), "\t", "    ")
}

// SanitizeLine removes control characters from text, and replaces line breaks and tabs with spaces.
func SanitizeLine(text string) string {
	return markdown.ReplaceControls(strings.Map(func(r rune) rune {
		if r == '\n' || r == '\r' || r == '\t' {
			return ' '
		}
		return r
	}, text))
}

// PreventWrap replaces the spaces in text with non-breaking spaces.
func PreventWrap(text string) string { return strings.ReplaceAll(text, " ", "\u00a0") }

// Quote returns text sanitised to one line, in quotation marks.
func Quote(text string) string { return "“" + SanitizeLine(text) + "”" }

// FormatSentence sanitises text to one line and capitalises it, unless its first word is a path or an identifier.
func FormatSentence(text string) string {
	text = SanitizeLine(text)
	word, _, _ := strings.Cut(text, " ")
	if word == "" || word == "lore" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") != "" {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// RenderError renders err as a replacement for content that failed to load.
func (l *Styles) RenderError(err error) string {
	return l.Bad.Render("✗ ") + FormatSentence(err.Error())
}
