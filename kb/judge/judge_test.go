//go:build unix

package judge

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lore/lore/kb/internal/kbtest"
)

type choiceReply struct{ Passage int }

var choicePrompt = Prompt{Task: "Choose.", Format: `{"passage": NUMBER}`, Passages: []Passage{{Text: "first"}, {Text: "second"}}}

func askChoice(ctx context.Context, j *Judge) (int, error) {
	reply, err := Ask(ctx, j, choicePrompt, func(reply choiceReply) error { return choicePrompt.CheckNumbers(reply.Passage) })
	return reply.Passage, err
}

// newScriptedJudge returns a judge that runs a shell script, and the directory that the script has as $0.
func newScriptedJudge(t *testing.T, script string) (_ *Judge, outputDirectory string) {
	t.Helper()
	outputDirectory = t.TempDir()
	j, err := New(openEmptyBase(t), Config{Command: []string{"sh", "-c", script, outputDirectory}})
	if err != nil {
		t.Fatal(err)
	}
	return j, outputDirectory
}

func TestAskValidatesReply(t *testing.T) {
	for script, expectedError := range map[string]string{
		`echo '{"passage": 2}'`: "",
		"echo 'Not {\"passage\": 1}, {but}:\n```json\n{\"passage\": 2}\n```'": "",
		`echo '{"passage": 3}'`:                                 "invalid reply from sh: passage 3 was not offered: expected 1 to 2",
		`echo '{"error": "quota"}'`:                             `unknown field "error"`,
		`echo '{"passage": "two"}'`:                             "invalid reply from sh",
		`echo 'Please log in'; cat >/dev/null`:                  `expected a JSON object, got "Please log in"`,
		`printf 'banner\n\033[31mNot logged\nin\n' >&2; exit 1`: "sh failed (exit status 1): Not logged in",
		`echo '{"passage": 2}'; exit 3`:                         "sh failed (exit status 3)",
		`read password </dev/tty || exit 1`:                     "sh failed (exit status 1)",
		`yes`:                                                   "its output is over the limit of 256 KiB",
		`yes >&2`:                                               "its output is over the limit of 256 KiB",
	} {
		j, _ := newScriptedJudge(t, script)
		number, err := askChoice(t.Context(), j)
		if expectedError == "" && (err != nil || number != 2) {
			t.Errorf("%s: got %d and %v, expected 2", script, number, err)
		}
		if message := fmt.Sprint(err); !strings.Contains(message, expectedError) || strings.ContainsAny(message, "\n\x1b") {
			t.Errorf("%s: got %q, expected one line with %q", script, message, expectedError)
		}
	}
}

func TestNewRejectsInvalidConfigAndRecursion(t *testing.T) {
	base := openEmptyBase(t)
	if _, err := New(base, Config{}); !errors.Is(err, ErrNotConfigured) {
		t.Errorf("got %v, expected ErrNotConfigured", err)
	}
	if _, err := New(base, Config{Assistant: "other"}); !strings.Contains(fmt.Sprint(err), "claude, codex, gemini, copilot") {
		t.Errorf("got %v, expected the list of presets", err)
	}
	t.Setenv(nestedVariable, "1")
	if _, err := New(base, Config{Assistant: "claude"}); !strings.Contains(fmt.Sprint(err), "recursive") {
		t.Errorf("got %v, expected a recursion error", err)
	}
}

func TestPresetsDisableToolsAndHooks(t *testing.T) {
	for name, expected := range map[string][]string{
		"claude":  {"--safe-mode", "--tools= ", "--strict-mcp-config"},
		"codex":   {"--disable hooks", "--disable shell_tool", "--sandbox read-only"},
		"gemini":  {"--policy .gemini/deny.toml", `./.gemini/deny.toml:decision = "deny"`, `{"hooksConfig": {"enabled": false}`},
		"copilot": {"--available-tools=none", `./.github/copilot/settings.json:{"disableAllHooks": true`},
	} {
		t.Run(name, func(t *testing.T) {
			directory := t.TempDir()
			t.Setenv("PATH", directory)
			t.Setenv("HOME", t.TempDir())
			t.Setenv("XDG_CACHE_HOME", "")
			j, err := New(openEmptyBase(t), Config{Assistant: name})
			if err != nil {
				t.Fatal(err)
			}
			if _, err := askChoice(t.Context(), j); !strings.Contains(fmt.Sprint(err), "not found") || len(ListInstalled()) > 0 {
				t.Errorf("got %v and installed presets %q, expected a missing program", err, ListInstalled())
			}
			stub := "#!/bin/sh\nPATH=/usr/bin:/bin\n" + `{ echo "$* $LORE_JUDGE"; grep -r . .; cat; } >"$0.log"; echo '{"passage": 1}'`
			if err := os.WriteFile(filepath.Join(directory, name), []byte(stub), 0o700); err != nil {
				t.Fatal(err)
			}
			if _, err := askChoice(t.Context(), j); err != nil || !slices.Equal(ListInstalled(), []string{name}) {
				t.Fatalf("got %v and installed presets %q", err, ListInstalled())
			}
			log := kbtest.ReadFiles(t, directory)[name+".log"]
			for _, text := range append(expected, " 1\n", "second\n</data>") {
				if !strings.Contains(log, text) {
					t.Errorf("expected %q in the arguments, files and stdin:\n%s", text, log)
				}
			}
		})
	}
}

func TestCommandRunsInEmptyTemporaryDirectory(t *testing.T) {
	j, outputDirectory := newScriptedJudge(t, `{ pwd; ls -A; } >"$0/listing"; echo '{"passage": 1}'`)
	if _, err := askChoice(t.Context(), j); err != nil {
		t.Fatal(err)
	}
	directory, entries, _ := strings.Cut(kbtest.ReadFiles(t, outputDirectory)["listing"], "\n")
	if _, err := os.Stat(directory); directory == "" || entries != "" || !errors.Is(err, os.ErrNotExist) {
		t.Errorf("directory %q had entries %q and Stat returned %v, expected it to be empty and removed", directory, entries, err)
	}
}

func TestDescendantsAreKilled(t *testing.T) {
	for name, c := range map[string]struct {
		lastCommand string
		expected    error
	}{"cancellation": {"wait", context.Canceled}, "exit": {`echo '{"passage": 1}'`, nil}} {
		t.Run(name, func(t *testing.T) {
			j, outputDirectory := newScriptedJudge(t, `exec 3>"$0/fifo"; sleep 3600 & echo >&3; `+c.lastCommand)
			fifoPath := filepath.Join(outputDirectory, "fifo")
			if err := syscall.Mkfifo(fifoPath, 0o600); err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			result := make(chan error, 1)
			go func() {
				_, err := askChoice(ctx, j)
				result <- err
			}()
			fifo, err := os.Open(fifoPath)
			if err != nil {
				t.Fatal(err)
			}
			defer fifo.Close()
			if _, err := fifo.Read(make([]byte, 1)); err != nil {
				t.Fatal(err)
			}
			if c.expected != nil {
				cancel()
			}
			if _, err := io.ReadAll(fifo); err != nil { // returns when no descendant has the FIFO open
				t.Fatal(err)
			}
			if err := <-result; !errors.Is(err, c.expected) {
				t.Errorf("got %v, expected %v", err, c.expected)
			}
		})
	}
}

func TestTimeoutStopsCommand(t *testing.T) {
	j, _ := newScriptedJudge(t, "sleep 3600")
	j.timeout = time.Millisecond
	if _, err := askChoice(t.Context(), j); fmt.Sprint(err) != "sh was stopped: no reply within 1ms" {
		t.Errorf("got %v, expected a timeout", err)
	}
}

func TestCacheHoldsValidRepliesByCommand(t *testing.T) {
	const countCall = `echo >>"$0/calls"; `
	for script, expectedCalls := range map[string]int{
		`echo '{"passage": 1}'`:                                 1,
		`echo '{"passage": 9}'`:                                 2,
		`rm -r "$PROJECT/.lore/replies"; echo '{"passage": 1}'`: 2, // a redaction during the call
	} {
		j, outputDirectory := newScriptedJudge(t, countCall+script)
		t.Setenv("PROJECT", j.base.Root())
		_, firstErr := askChoice(t.Context(), j)
		_, secondErr := askChoice(t.Context(), j)
		if calls := len(kbtest.ReadFiles(t, outputDirectory)["calls"]); calls != expectedCalls || (firstErr == nil) != (secondErr == nil) {
			t.Errorf("%s: got %d calls with errors %v and %v, expected %d", script, calls, firstErr, secondErr, expectedCalls)
		}
		other, _ := New(j.base, Config{Command: []string{"echo", `{"passage": 2}`}})
		if number, err := askChoice(t.Context(), other); number != 2 {
			t.Errorf("another command got %d and %v, expected its own reply", number, err)
		}
	}
}
