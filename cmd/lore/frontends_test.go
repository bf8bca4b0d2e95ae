//go:build unix

package main

import (
	"image/color"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A frontendDriver performs the steps of a scenario through one frontend.
type frontendDriver struct {
	log     func(text string, expectRefusal bool)
	replace func(text, id string) // after log was refused
	correct func(id, text string)
	decide  func(title, conclusion, rejected string)
}

func newCLIDriver(t *testing.T, dir string) frontendDriver {
	return frontendDriver{
		log: func(text string, expectRefusal bool) {
			if err := newLoreCommand(dir, "log", text).Run(); (err != nil) != expectRefusal {
				t.Fatalf("log %q: error = %v, expected refusal: %t", text, err, expectRefusal)
			}
		},
		replace: func(text, id string) { mustRun(t, dir, "log", text, "--supersedes", id) },
		correct: func(id, text string) { mustRun(t, dir, "correct", id, text) },
		decide: func(title, conclusion, rejected string) {
			mustRun(t, dir, "decide", title, "--conclusion", conclusion, "--rejected", rejected)
		},
	}
}

func newMCPDriver(t *testing.T, dir string) frontendDriver {
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: newLoreCommand(dir, "mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	callTool := func(tool string, expectRefusal bool, arguments map[string]any) {
		if result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments}); err != nil || result.IsError != expectRefusal {
			t.Fatalf("%s %v returned %+v, %v", tool, arguments, result, err)
		}
	}
	return frontendDriver{
		log: func(text string, expectRefusal bool) { callTool("log", expectRefusal, map[string]any{"text": text}) },
		replace: func(text, id string) {
			callTool("log", false, map[string]any{"text": text, "supersedes": []string{id}})
		},
		correct: func(id, text string) { callTool("correct", false, map[string]any{"id": id, "text": text}) },
		decide: func(title, conclusion, rejected string) {
			callTool("decide", false, map[string]any{"title": title, "conclusion": conclusion, "rejected": []string{rejected}})
		},
	}
}

func newTerminalDriver(t *testing.T, dir string) frontendDriver {
	s := startTerminalSession(t, exec.Command("lore"), dir, color.Black, "NOW="+fixedNow)
	s.requireNoError(s.WaitForText("Nothing logged yet"))
	wrapPaste := func(text string) string { return "\x1b[200~" + text + "\x1b[201~" }
	return frontendDriver{
		log: func(text string, expectRefusal bool) {
			s.sendKeysAndWait("n", "New entry")
			s.sendKeysAndWait(wrapPaste(text)+"\r", map[bool]string{false: "Logged “", true: "Not written"}[expectRefusal])
		},
		replace: func(string, string) {
			s.sendKeysAndWait("\x12", "Logged “")
			s.requireNoError(s.WaitForText("Replaces"))
		},
		correct: func(_, text string) { // the entry that was just written is selected
			s.sendKeysAndWait("c", "What is true instead?")
			s.sendKeysAndWait(wrapPaste(text)+"\r", "Corrected “")
		},
		decide: func(title, conclusion, rejected string) {
			s.sendKeysAndWait("N", "New decision")
			s.sendKeysAndWait(wrapPaste(title)+"\t\t"+wrapPaste(rejected)+"\t"+wrapPaste(conclusion)+"\x13", "Recorded “")
		},
	}
}

func TestFrontendsWriteIdenticalFiles(t *testing.T) {
	runScenario := func(newDriver func(*testing.T, string) frontendDriver) map[string]string {
		dir := initBase(t)
		driver := newDriver(t, dir)
		driver.log("Access tokens expire after 15 minutes, because a stolen one cannot be revoked.", false)
		driver.log("Access tokens expire after 60 minutes.", true)
		driver.replace("Access tokens expire after 60 minutes.", findNewestID(t, dir))
		driver.correct(findNewestID(t, dir), "Only for staff accounts.")
		driver.decide("Sign releases", "Every archive is signed.", "Checksums alone: they prove no origin")
		return readBaseFiles(t, dir)
	}
	// The MCP server records its client's name as the author, and the terminal UI records none.
	for author, newDriver := range map[string]func(*testing.T, string) frontendDriver{"test": newMCPDriver, "": newTerminalDriver} {
		t.Setenv("LORE_AUTHOR", "somebody else")
		files := runScenario(newDriver)
		t.Setenv("LORE_AUTHOR", author)
		if expected := runScenario(newCLIDriver); !maps.Equal(files, expected) {
			t.Errorf("the frontend wrote\n%v\nexpected the same as the CLI\n%v", files, expected)
		}
	}
}

func findNewestID(t *testing.T, dir string) string {
	t.Helper()
	return regexp.MustCompile(`^\w+`).FindString(mustRun(t, dir, "list", "--layer", "log", "--limit", "1"))
}

func readBaseFiles(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), "knowledge-base", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = readFile(t, filepath.Join(dir, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
