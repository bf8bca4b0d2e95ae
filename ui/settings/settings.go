// Package settings reads the user's settings, which are stored outside any base.
package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/lore/lore/kb/judge"
	"github.com/lore/lore/themes"
)

const fileName = "config.toml"

// Settings are the contents of config.toml.
type Settings struct {
	Theme      string              `toml:"theme"`
	Background string              `toml:"background"` // auto, light or dark
	Mouse      bool                `toml:"mouse"`
	ASCII      *bool               `toml:"ascii"` // if nil, derived from the locale
	Keys       map[string][]string `toml:"keys"`  // by action name

	judge.Config
	AssistAutomatically bool `toml:"assist_automatically"` // the UI asks the assistant without a key press

	path  string
	lines []string
}

// ResolveDirectory returns the directory of config.toml, or "" if the system has no configuration directory.
func ResolveDirectory() string {
	parent := os.Getenv("XDG_CONFIG_HOME") // os.UserConfigDir honours it only on Linux
	if parent == "" {
		if parent, _ = os.UserConfigDir(); parent == "" {
			return ""
		}
	}
	return filepath.Join(parent, "lore")
}

// ResolveThemeDirectory returns the directory of the user's themes under dir, or "" if dir is "".
func ResolveThemeDirectory(dir string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, "themes")
}

// Load reads the settings in dir. If there is no file, it returns the defaults.
func Load(dir string) (Settings, error) {
	s := Settings{Theme: themes.Default, Background: "auto", Mouse: true, path: filepath.Join(dir, fileName)}
	if dir == "" {
		return s, nil
	}
	data, err := os.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	s.lines = strings.Split(string(data), "\n")
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&s); err != nil {
		return s, s.formatDecodeError(err)
	}
	if !slices.Contains([]string{"auto", "light", "dark"}, s.Background) {
		return s, s.wrapWithLocation(0, "background", fmt.Errorf("invalid value %q: expected auto, light or dark", s.Background))
	}
	if names := themes.ListNames(ResolveThemeDirectory(dir)); !slices.Contains(names, s.Theme) {
		return s, s.wrapWithLocation(0, "theme", fmt.Errorf("unknown theme %q: expected one of %s", s.Theme, strings.Join(names, ", ")))
	}
	return s, nil
}

// Path returns the path of config.toml, which need not exist.
func (s Settings) Path() string { return s.path }

// ValidateKeys calls validate for each remapped action, and returns the first error with its location.
func (s Settings) ValidateKeys(validate func(action string, keys []string) error) error {
	for _, action := range slices.Sorted(maps.Keys(s.Keys)) {
		if err := validate(action, s.Keys[action]); err != nil {
			return s.wrapWithLocation(s.findKeyLine("[keys]", 0), action, err)
		}
	}
	return nil
}

// wrapWithLocation prefixes err with the file path and the first line from start that sets key.
func (s Settings) wrapWithLocation(start int, key string, err error) error {
	return fmt.Errorf("%s:%d: %s: %w", s.path, s.findKeyLine(key, start)+1, key, err)
}

// findKeyLine returns the index of the first line from start that sets key, or start if there is none.
func (s Settings) findKeyLine(key string, start int) int {
	return start + max(slices.IndexFunc(s.lines[start:], func(line string) bool { return parseKey(line) == key }), 0)
}

func (s Settings) formatDecodeError(err error) error {
	var decodeErr *toml.DecodeError
	message := strings.TrimPrefix(err.Error(), "toml: ")
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		decodeErr = &unknown.Errors[0]
		message = "unknown key: expected theme, background, mouse, ascii, assistant, assistant_command, assist_automatically or a [keys] table"
	} else if !errors.As(err, &decodeErr) {
		return fmt.Errorf("%s: %w", s.path, err)
	}
	if strings.Contains(message, "cannot") && strings.Contains(message, "TOML") { // the original message names Go types
		message = `wrong type; theme, background and assistant take "text", mouse, ascii and assist_automatically true or false, ` +
			`and assistant_command and an action ["text", "text"]`
	}
	line, _ := decodeErr.Position()
	return fmt.Errorf("%s:%d: %s: %s", s.path, line, parseKey(s.lines[min(line, len(s.lines))-1]), message)
}

func parseKey(line string) string {
	key, _, _ := strings.Cut(line, "=")
	return strings.Trim(key, " \t\r\"'")
}
