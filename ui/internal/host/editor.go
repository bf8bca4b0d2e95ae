package host

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"
)

// Edit suspends the UI and runs $VISUAL or $EDITOR at line of path, which is absolute or relative to the project root.
func (t *Terminal) Edit(path string, line int, done func(error) tea.Msg) tea.Cmd {
	fallback := "vi"
	if runtime.GOOS == "windows" {
		fallback = "notepad"
	}
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), fallback)
	if path = filepath.FromSlash(path); !filepath.IsAbs(path) {
		path = filepath.Join(t.root, path)
	}
	cmd := buildEditorCommand(editor, path, line)
	cmd.Stdin, cmd.Stdout = os.Stdin, os.Stdout // os/exec connects anything but an *os.File through a pipe
	return tea.ExecProcess(cmd, func(err error) tea.Msg {
		if err != nil {
			err = fmt.Errorf("the editor %s failed: %w; set VISUAL or EDITOR to one that works", editor, err)
		}
		return done(err)
	})
}

// buildEditorCommand returns a command that runs editor through the shell, as git does. file is passed as a positional argument,
// so the shell never interprets it.
func buildEditorCommand(editor, file string, line int) *exec.Cmd {
	argv := splitCommandLine(editor)
	locationArguments := buildLocationArguments(argv[0], file, line)
	if runtime.GOOS == "windows" {
		return exec.Command(argv[0], append(argv[1:], locationArguments...)...)
	}
	return exec.Command("/bin/sh", append([]string{"-c", editor + ` "$@"`, argv[0]}, locationArguments...)...)
}

// buildLocationArguments returns the arguments that open file at line in program. file is absolute, so it cannot be parsed as a
// flag.
func buildLocationArguments(program, file string, line int) []string {
	number := strconv.Itoa(line)
	switch strings.TrimSuffix(strings.ToLower(filepath.Base(program)), strings.ToLower(filepath.Ext(program))) {
	case "code", "code-insiders", "codium", "cursor", "windsurf":
		return []string{"--goto", file + ":" + number}
	case "subl", "zed", "hx", "helix":
		return []string{file + ":" + number}
	case "idea", "goland", "pycharm", "webstorm", "kate", "mate":
		return []string{"--line", number, file}
	case "notepad", "open", "ed":
		return []string{file}
	}
	return []string{"+" + number, file}
}

// splitCommandLine splits command at unquoted spaces, and removes the quotes. A backslash escapes only a space, because it is the
// path separator on Windows.
func splitCommandLine(command string) []string {
	var (
		arguments       []string
		quote, previous rune
		inWord          bool
	)
	for _, r := range command {
		if quote == 0 && unicode.IsSpace(r) && previous != '\\' {
			inWord = false
			continue
		}
		if !inWord {
			arguments, inWord = append(arguments, ""), true
		}
		word := &arguments[len(arguments)-1]
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote == 0 && unicode.IsSpace(r):
			*word = strings.TrimSuffix(*word, `\`) + string(r)
		default:
			*word += string(r)
		}
		previous = r
	}
	return arguments
}
