package mcp

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestWhyListsPassagesAndChecksChange(t *testing.T) {
	dir := t.TempDir()
	if out, err := exec.Command("git", "init", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	var document strings.Builder
	for i := range 15 {
		fmt.Fprintf(&document, "## Topic %d\n\nBackoff applies here.", i)
		for j := range 150 {
			fmt.Fprintf(&document, " w%dx%d", i, j)
		}
		document.WriteString("\n\n")
	}
	if err := os.WriteFile(filepath.Join(dir, "design.md"), []byte(document.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	s := connectSession(t, initBase(t, dir), "")
	requireMatch(t, s.callTool("why", `{"query": "why sleep"}`), `^Nothing is recorded`)
	passages := s.callTool("why", `{"query": "why sleep", "expansions": ["backoff"]}`)
	if requireMatch(t, passages, `\n10\. Topic .*design\.md:\d+`); strings.Contains(passages, "cursor") {
		t.Errorf("got more than one page: %s", passages)
	}

	requireMatch(t, s.callTool("why", `{}`), `^error: expected either query or diff`)
	requireMatch(t, s.callTool("why", `{"diff": "HEAD"}`), `^Nothing recorded applies`)
	s.callTool("log", `{"text": "Legal approves each edit", "kind": "constraint", "files": ["design.md"]}`)
	requireMatch(t, s.callTool("why", `{"diff": "HEAD"}`), `constraint.*design\.md.*Legal approves each edit`)
}
