// Package themes names the colours of the terminal UI by role, and reads them
// from built-in and personal TOML files.
//
// A theme file has a [dark] table, a [light] table or both, each mapping roles
// to colours. A role that is left out keeps the default theme's colour.
package themes

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Default names the theme that is used when none is chosen.
const Default = "lore"

// A Palette maps each role to a colour. Text and background use the terminal's defaults.
type Palette struct {
	Accent    Color `toml:"accent"`    // focus, keys and the cursor
	Heading   Color `toml:"heading"`   // headings and labels
	Muted     Color `toml:"muted"`     // dates, counts and hints
	Border    Color `toml:"border"`    // unfocused panes
	Selection Color `toml:"selection"` // background of the selected row; empty means reverse video
	Match     Color `toml:"match"`     // search matches
	Link      Color `toml:"link"`
	Code      Color `toml:"code"`
	Good      Color `toml:"good"`
	Warning   Color `toml:"warning"`
	Bad       Color `toml:"bad"`
}

// A Theme has a palette for dark terminals and one for light ones.
type Theme struct {
	Name        string
	Dark, Light Palette
}

//go:embed palettes/*.toml
var builtInFiles embed.FS

// ListNames returns the names of the built-in themes and those in dir, which need not exist. Default is first.
func ListNames(dir string) []string {
	files, _ := builtInFiles.ReadDir("palettes")
	userFiles, _ := os.ReadDir(dir)
	var names []string
	for _, file := range append(files, userFiles...) {
		if name, ok := strings.CutSuffix(file.Name(), ".toml"); ok && name != Default {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return append([]string{Default}, slices.Compact(names)...)
}

// Load returns the theme in dir/name.toml, or else the built-in theme called name. If dir is "", only built-in themes are
// searched.
func Load(dir, name string) (Theme, error) {
	names := ListNames(dir)
	if !slices.Contains(names, name) {
		return Theme{}, fmt.Errorf("unknown theme %q: expected one of %s", name, strings.Join(names, ", "))
	}
	theme := Theme{Name: name}
	if err := theme.mergeFile("", Default); err != nil {
		return Theme{}, err
	}
	if err := theme.mergeFile(dir, name); err != nil {
		return Theme{}, err
	}
	return theme, nil
}

// mergeFile overrides the colours of t with those of a theme file. A file with one table applies it to both palettes.
func (t *Theme) mergeFile(dir, name string) error {
	path, data, err := readThemeFile(dir, name)
	if err != nil {
		return err
	}
	var file struct {
		Dark  *Palette `toml:"dark"`
		Light *Palette `toml:"light"`
	}
	decode := func() error {
		return toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&file)
	}
	if err := decode(); err != nil {
		return formatDecodeError(path, data, err)
	}
	hasDark, hasLight := file.Dark != nil, file.Light != nil

	file.Dark, file.Light = &t.Dark, &t.Light
	err = decode()
	switch {
	case hasDark && !hasLight:
		t.Light = t.Dark
	case hasLight && !hasDark:
		t.Dark = t.Light
	}
	return err
}

func readThemeFile(dir, name string) (path string, data []byte, err error) {
	if dir != "" {
		path = filepath.Join(dir, name+".toml")
		if data, err = os.ReadFile(path); !errors.Is(err, fs.ErrNotExist) {
			return path, data, err
		}
	}
	path = "palettes/" + name + ".toml"
	data, err = builtInFiles.ReadFile(path)
	return path, data, err
}

// formatDecodeError adds path, and the line and key in data, to the TOML error err.
func formatDecodeError(path string, data []byte, err error) error {
	var decodeErr *toml.DecodeError
	message := strings.TrimPrefix(err.Error(), "toml: ")
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		decodeErr = &unknown.Errors[0]
		message = "unknown key; [dark] and [light] take accent, heading, muted, border, selection, match, link, code, good, warning and bad"
	} else if !errors.As(err, &decodeErr) {
		return fmt.Errorf("%s: %w", path, err)
	}
	line, _ := decodeErr.Position()
	lines := strings.Split(string(data), "\n")
	key, _, _ := strings.Cut(lines[min(line, len(lines))-1], "=")
	return fmt.Errorf("%s:%d: %s: %s", path, line, strings.TrimSpace(key), message)
}
