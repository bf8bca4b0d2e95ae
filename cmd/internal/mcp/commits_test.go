package mcp

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestCommitsAreReadableWithoutBase(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "export.go"), []byte("package export\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "-m", "Stream exports\n\nThey outgrew memory."}} {
		git := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
		git.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	s := connectSession(t, dir, "")
	requireMatch(t, s.callTool("search", `{"query": "exports"}`), `^error: no knowledge base.*in:commits`)
	id := requireMatch(t, s.callTool("search", `{"query": "exports in:commits"}`), `^(\w+) \S+ Stream exports`)
	requireMatch(t, s.callTool("show", `{"id": %q}`, id), `commit by test\n\nStream exports\n\nThey outgrew memory.\n\nFiles:\nexport.go$`)
	requireMatch(t, s.callTool("why", `{"query": "export.go"}`), `They outgrew memory`)
	requireMatch(t, s.callTool("log", `{"text": "Too early"}`), `^error: no knowledge base.*lore init`)

	initBase(t, dir)
	requireMatch(t, s.callTool("log", `{"text": "Imports are keyed, because retries doubled rows"}`), `^Written`)
	requireMatch(t, s.callTool("search", `{"query": "retries"}`), `Imports are keyed`)
}
