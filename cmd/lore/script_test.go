package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the golden files of scripts and references")

const fixedNow = "2026-04-22T14:37:00Z"

// TestMain installs the test binary as the command "lore", with its clock set by $NOW. Models are disabled unless a test sets
// LORE_MODELS.
func TestMain(m *testing.M) {
	if filepath.Base(strings.TrimSuffix(os.Args[0], ".exe")) != "lore" {
		_ = os.Setenv("LORE_MODELS", "off")
		_ = os.Setenv("XDG_DATA_HOME", filepath.Join(os.Args[0], "data")) // below a file, so it cannot be read or created
		_ = os.Setenv("LORE_AUTHOR", "")                                  // the tests may be run by an assistant
	}
	testscript.Main(m, map[string]func(){"lore": func() {
		now, err := time.Parse(time.RFC3339, os.Getenv("NOW"))
		if err != nil {
			main()
		}
		os.Exit(run(func() time.Time { return now }))
	}})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "../../testdata/script",
		RequireExplicitExec: true,
		UpdateScripts:       *update,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": assertExitCode, "capture": captureSubmatch},
		Condition:           evaluateCondition,
		Setup: func(env *testscript.Env) error {
			for name, value := range map[string]string{
				"NOW": fixedNow, "TZ": "UTC", "GORACE": "atexit_sleep_ms=0",
				"LORE_MODELS": "off", "LORE_TEST_MODELS": os.Getenv("LORE_TEST_MODELS"),
				"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
				"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com", "GIT_AUTHOR_DATE": "2026-04-22T12:00:00Z",
				"GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.com", "GIT_COMMITTER_DATE": "2026-04-22T12:00:00Z",
			} {
				env.Setenv(name, value)
			}
			return nil
		},
	})
}

// evaluateCondition implements the "models" condition, for scripts that start with: [!models] skip
func evaluateCondition(name string) (bool, error) {
	if name != "models" {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	return os.Getenv("LORE_TEST_MODELS") != "", nil
}

// assertExitCode implements the script command that asserts an exact exit code: exits 3 lore log 'text'
func assertExitCode(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM [ARG...]")
	}
	actual := "exit status 0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		actual = err.Error()
	}
	if expected := fmt.Sprintf("exit status %s", args[0]); actual != expected {
		ts.Fatalf("got %s, expected %s", actual, expected)
	}
}

// captureSubmatch implements the script command that stores the first submatch in stdout in a variable: capture ID '"id": "(\w+)"'
func captureSubmatch(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: capture NAME PATTERN")
	}
	match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if len(match) < 2 {
		ts.Fatalf("no match for %q in stdout", args[1])
	}
	ts.Setenv(args[0], match[1])
}
