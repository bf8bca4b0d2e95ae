package judge

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// ErrNotConfigured reports that a Config selects no assistant.
var ErrNotConfigured = errors.New("no assistant is configured")

// Config selects the assistant. It is part of the user's settings; a project's files never supply it.
type Config struct {
	Assistant string   `toml:"assistant"`         // the name of a preset
	Command   []string `toml:"assistant_command"` // any program and its arguments; takes precedence over Assistant
}

// A preset runs an assistant non-interactively, with the prompt on stdin and with tools and hooks disabled.
type preset struct {
	command []string
	env     []string
	// files hold the settings that have no flag, by path. They are the only content of the working directory.
	files map[string]string
}

var presets = []preset{
	{command: strings.Fields("claude --print --safe-mode --tools= --strict-mcp-config --no-session-persistence")},
	{command: strings.Fields("codex exec --ephemeral --skip-git-repo-check --sandbox read-only --web-search disabled --no-subagents " +
		"--disable hooks --disable shell_tool --disable view_image --disable plugins --disable apps -")},
	{
		command: strings.Fields("gemini --extensions none --allowed-mcp-server-names none --policy .gemini/deny.toml"),
		env:     []string{"GEMINI_CLI_TRUST_WORKSPACE=true"}, // --skip-trust applies only after the settings are loaded
		files: map[string]string{
			".gemini/deny.toml":     "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n",
			".gemini/settings.json": `{"hooksConfig": {"enabled": false}}`,
		},
	},
	{
		command: strings.Fields("copilot --silent --trust-folder --available-tools=none --no-custom-instructions --disable-builtin-mcps"),
		files:   map[string]string{".github/copilot/settings.json": `{"disableAllHooks": true}`},
	},
}

// ListInstalled returns the names of the presets whose program is on the PATH.
func ListInstalled() []string {
	return slices.DeleteFunc(ListPresets(), func(name string) bool {
		_, err := exec.LookPath(name)
		return err != nil
	})
}

// ListPresets returns the valid values of Config.Assistant.
func ListPresets() []string {
	var names []string
	for _, p := range presets {
		names = append(names, p.command[0])
	}
	return names
}

func (c Config) resolvePreset() (preset, error) {
	if len(c.Command) > 0 {
		return preset{command: c.Command}, nil
	}
	if c.Assistant == "" {
		return preset{}, ErrNotConfigured
	}
	index := slices.Index(ListPresets(), c.Assistant)
	if index < 0 {
		return preset{}, fmt.Errorf("unknown assistant %q: expected one of %s", c.Assistant, strings.Join(ListPresets(), ", "))
	}
	return presets[index], nil
}
