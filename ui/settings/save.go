package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// SaveTheme sets the theme to name in the settings file in dir, preserving all other bytes, and returns the file's path.
func SaveTheme(dir, name string) (string, error) { return saveString(dir, "theme", name) }

// SaveAssistant is SaveTheme for the assistant.
func SaveAssistant(dir, name string) (string, error) { return saveString(dir, "assistant", name) }

func saveString(dir, key, value string) (string, error) {
	if dir == "" {
		return "", fmt.Errorf("cannot save the %s: no configuration directory; set XDG_CONFIG_HOME", key)
	}
	path := filepath.Join(dir, fileName)
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	return path, writeFileAtomically(path, setValue(string(data), key, strconv.Quote(value)))
}

func setValue(config, key, value string) string {
	rootTable := config // [keys] may have an action with the same name
	if table := regexp.MustCompile(`(?m)^[ \t]*\[`).FindStringIndex(config); table != nil {
		rootTable = config[:table[0]]
	}
	setting := regexp.MustCompile(`(?m)^\x{feff}?[ \t]*["']?` + key + `["']?[ \t]*=[ \t]*("[^"]*"|'[^']*')`)
	if match := setting.FindStringSubmatchIndex(rootTable); match != nil {
		return config[:match[2]] + value + config[match[3]:]
	}
	rest := strings.TrimPrefix(config, "\ufeff")
	return config[:len(config)-len(rest)] + key + " = " + value + "\n" + rest
}

// writeFileAtomically replaces the content of path with text. If path is a symbolic link, it writes to the target.
func writeFileAtomically(path, text string) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	temporaryPath := path + "." + strconv.Itoa(os.Getpid())
	defer os.Remove(temporaryPath)
	if err := os.WriteFile(temporaryPath, []byte(text), 0o644); err != nil {
		return err
	}
	return os.Rename(temporaryPath, path)
}
