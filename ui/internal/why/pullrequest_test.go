package why_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// mockGHScript answers every query with one response that holds the results of both queries of a fetch.
const mockGHScript = `#!/bin/sh
cat >/dev/null
printf 'HTTP/2.0 200 OK\r\nContent-Type: application/json\r\n\r\n'
echo '{"data": {"repository": {"object": {"associatedPullRequests": {"nodes": [{"id": "P", "state": "MERGED"}]}}},
"nodes": [{"id": "P", "number": 235, "title": "Retry uploads", "state": "MERGED", "url": "https://example.com/pull/235",
"createdAt": "2026-03-02T12:00:00Z", "author": {"__typename": "User", "login": "contributor"},
"body": "A circuit breaker was rejected because it drops uploads during deployments."}]}}'
`

func TestOneKeyFetchesThePullRequestOfACommit(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the mock gh is a shell script")
	}
	binDirectory := t.TempDir()
	if err := os.WriteFile(filepath.Join(binDirectory, "gh"), []byte(mockGHScript), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", binDirectory+string(os.PathListSeparator)+os.Getenv("PATH"))
	dir := createRepository(t)
	ui := askQuestion(t, dir, "why is the backoff jittered")
	ui.Press("p")
	ui.Expect("no GitHub remote", "▌ The backoff is jittered")

	if err := exec.Command("git", "-C", dir, "remote", "add", "origin", "git@github.com:a/b.git").Run(); err != nil {
		t.Fatal(err)
	}
	ui.Press("p")
	ui.Expect("Pull request · Mon 02 Mar 2026", "Retry uploads", "contributor", "https://example.com/pull/235", "A circuit breaker")
	ui.Press("esc")
	ui.Resize(160, 48)
	ui.Expect("Discussion", "contributor: A circuit breaker")
	ui.Type("wwhy no circuit breaker\n")
	ui.Resize(80, 24)
	ui.Expect("02 Mar 2026 · contributor", "https://example.com/pull/235", "▌ A circuit breaker")
}
