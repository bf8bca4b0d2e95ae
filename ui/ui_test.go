package ui_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/ui"
	"github.com/lore/lore/ui/internal/app"
	"github.com/lore/lore/ui/internal/uitest"
)

func TestKeyReferenceIsCurrent(t *testing.T) {
	uitest.ExpectGoldenFile(t, "docs/keys.md", app.GenerateReference())
}

// runWithConfig starts the UI with config as its settings. There is no terminal, so valid settings yield ErrNoTerminal.
func runWithConfig(t *testing.T, config string) error {
	home := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", home)
	uitest.WriteFile(t, home, "lore/config.toml", config)
	base, err := kb.Open(t.TempDir(), kb.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer base.Close()
	stdin := os.Stdin
	defer func() { os.Stdin = stdin }()
	if os.Stdin, err = os.Open(os.DevNull); err != nil {
		t.Fatal(err)
	}
	defer os.Stdin.Close()
	return ui.Run(t.Context(), base, ui.Options{})
}

func TestSettingsErrorsIncludeFileLineAndKey(t *testing.T) {
	for config, expected := range map[string]string{
		"\nmose = true":                                  "config.toml:2: mose: unknown key",
		`mouse = "yes"`:                                  "config.toml:1: mouse: wrong type",
		"\n\ntheme = \"neon\"":                           `config.toml:3: theme: unknown theme "neon"`,
		`background = "grey"`:                            `config.toml:1: background: invalid value "grey"`,
		"theme = ember":                                  "config.toml:1: theme: ",
		"[keys]\nserch = [\"f\"]":                        "config.toml:2: serch: unknown action",
		"[keys]\nsearch = \"f\"":                         "config.toml:2: search: wrong type",
		"[keys]\nsearch = [\"control-f\"]":               `config.toml:2: search: invalid key "control-f"`,
		"theme = \"lore\"\n[keys]\ntheme = [\"ctrl+c\"]": "config.toml:3: theme: ctrl+c always quits",
	} {
		if err := runWithConfig(t, config); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q returned %v, expected %s", config, err, expected)
		}
	}
}

func TestDocumentedSettingsAreValid(t *testing.T) {
	examples := strings.Split(uitest.ReadFile(t, "..", "docs/ui.md"), "```toml\n# config.toml\n")[1:]
	if len(examples) == 0 {
		t.Fatal("docs/ui.md has no example of config.toml")
	}
	for _, example := range examples {
		config, _, _ := strings.Cut(example, "```")
		if err := runWithConfig(t, config); !errors.Is(err, ui.ErrNoTerminal) {
			t.Errorf("%s\ngives %v", config, err)
		}
	}
}
