package host

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

func TestEditorCommandUsesShellQuoting(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in editors are shell scripts")
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("PATH", filepath.Join(home, "My Apps"))
	if err := os.Mkdir(filepath.Join(home, "My Apps"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"vim", "code", "hx"} {
		if err := os.WriteFile(filepath.Join(home, "My Apps", name), []byte("#!/bin/sh\nprintf '%s|' \"$@\"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	const file = "/a $(b) 'c'.md"
	for editor, expected := range map[string]string{
		"vim":                          "+7|" + file,
		`vim -a '' --title="My notes"`: "-a||--title=My notes|+7|" + file,
		`"$HOME/My Apps/code" --wait`:  "--wait|--goto|" + file + ":7",
		`~/My\ Apps/hx`:                file + ":7",
	} {
		if actual, err := buildEditorCommand(editor, file, 7).Output(); err != nil || string(actual) != expected+"|" {
			t.Errorf("%s gets %q (%v), expected %q", editor, actual, err, expected)
		}
	}
}

func TestSplitCommandLinePreservesBackslashes(t *testing.T) {
	actual := splitCommandLine(`"C:\Program Files\Vim\vim.exe" -a "" --title="My notes"`)
	if expected := []string{`C:\Program Files\Vim\vim.exe`, "-a", "", "--title=My notes"}; !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestResponsesAreFilteredAcrossReadBoundaries(t *testing.T) {
	for response, expected := range map[string]bool{"\x1b]11;rgb:fdfd/f6f6/e3e3\x1b\\": true, "\x1b]11;rgb:1c/1c/1c\a": false} {
		stream := "j" + response + "\x1b[A"
		for splitIndex := range len(stream) {
			if splitIndex == len("j\x1b") { // a lone ESC is the Esc key
				continue
			}
			var actual []bool
			in := Input{OnBackground: func(light bool) { actual = append(actual, light) }}
			keys := string(in.filterResponses([]byte(stream[:splitIndex])))
			keys += string(in.filterResponses(append(in.pending, stream[splitIndex:]...)))
			if keys != "j\x1b[A" || !slices.Equal(actual, []bool{expected}) {
				t.Errorf("%q cut at %d gives keys %q and answers %v", stream, splitIndex, keys, actual)
			}
		}
	}
}

func TestIsASCIILocale(t *testing.T) {
	for locale, expected := range map[string]bool{
		"": false, "C": true, "POSIX": true, "de_DE.ISO-8859-1": true, "C.UTF-8": false, "zh_CN.utf8": false,
	} {
		t.Setenv("LC_ALL", "")
		t.Setenv("LC_CTYPE", "")
		t.Setenv("LANG", locale)
		if actual := isASCIILocale(); actual != expected {
			t.Errorf("LANG=%s is ASCII: %v", locale, actual)
		}
	}
}
