package themes_test

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/lore/lore/themes"
)

func loadUserTheme(t *testing.T, text string) (themes.Theme, error) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "mine.toml"), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return themes.Load(dir, "mine")
}

func TestUserThemeInheritsDefaults(t *testing.T) {
	defaultTheme, _ := themes.Load("", themes.Default)
	theme, err := loadUserTheme(t, "[light]\naccent = \"#123456\"\n")
	if err != nil {
		t.Fatal(err)
	}
	if theme.Light.Accent.String() != "#123456" || theme.Light.Bad != defaultTheme.Light.Bad || theme.Dark != theme.Light {
		t.Errorf("got %v", theme)
	}
}

func TestErrorsIncludeFileLineAndKey(t *testing.T) {
	for text, expected := range map[string]string{
		"[dark]\n\naccent = \"mauve\"\n": `mine.toml:3: accent: invalid colour "mauve"`,
		"[dark]\nbad = \"256\"\n":        `mine.toml:2: bad: invalid colour "256"`,
		"[dark]\nacent = \"1\"\n":        "mine.toml:2: acent: unknown key",
		"[drak]\n":                       "mine.toml:1: [drak]: unknown key",
		"[dark]\nlink = #ffffff\n":       "mine.toml:2: link: ",
	} {
		if _, err := loadUserTheme(t, text); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q returned %v, expected %s", text, err, expected)
		}
	}
	if _, err := themes.Load("", "../x"); err == nil || !strings.Contains(err.Error(), "high-contrast") {
		t.Errorf("an unknown name returned %v, expected the names", err)
	}
}

// The ratios are those of WCAG 2: 4.5 is its minimum for text, and 7 its enhanced level.
func TestBuiltInThemesMeetContrastRatio(t *testing.T) {
	for _, name := range themes.ListNames("") {
		theme, err := themes.Load("", name)
		if err != nil {
			t.Fatal(err)
		}
		minContrast, backgrounds := 4.5, map[string]themes.Palette{"#1c1c1c": theme.Dark, "#ffffff": theme.Light}
		switch name {
		case "terminal", "dark", "light": // these use the terminal's colours, or one palette of the default theme
			continue
		case "high-contrast":
			minContrast = 7
		}
		for background, p := range backgrounds {
			for _, c := range []themes.Color{p.Accent, p.Heading, p.Muted, p.Match, p.Link, p.Code, p.Good, p.Warning, p.Bad} {
				a, b := computeLuminance(c.String())+0.05, computeLuminance(background)+0.05
				if ratio := max(a/b, b/a); ratio < minContrast {
					t.Errorf("%s: %s on %s has a contrast of %.1f, expected %.1f", name, c, background, ratio, minContrast)
				}
			}
		}
	}
}

func computeLuminance(hex string) (sum float64) {
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		n, _ := strconv.ParseUint(hex[1+2*i:3+2*i], 16, 8)
		if c := float64(n) / 255; c <= 0.04045 {
			sum += weight * c / 12.92
		} else {
			sum += weight * math.Pow((c+0.055)/1.055, 2.4)
		}
	}
	return sum
}
