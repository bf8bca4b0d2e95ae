package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// parseItems parses the output of "list --json" into raw values by key, so that keys added by later releases can be ignored.
func parseItems(t *testing.T, list string) []map[string]json.RawMessage {
	t.Helper()
	var parsed struct{ Items []map[string]json.RawMessage }
	if err := json.Unmarshal([]byte(list), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed.Items
}

func TestFormat1BaseIsFullyReadable(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(repositoryRoot, "testdata", "format1"))); err != nil {
		t.Fatal(err)
	}
	expected, actual := parseItems(t, readFile(t, filepath.Join(dir, "items.json"))), parseItems(t, mustRun(t, dir, "list", "--json"))
	if len(actual) != len(expected) {
		t.Fatalf("got %d items, expected %d", len(actual), len(expected))
	}
	for i, item := range expected {
		for key, value := range item {
			if !bytes.Equal(actual[i][key], value) {
				t.Errorf("%s of item %s is %s, expected %s", key, item["id"], actual[i][key], value)
			}
		}
	}

	briefing := mustRun(t, dir, "handoff", "--name", "feat/x")
	for text, included := range map[string]bool{
		"Make retries safe": true, "git --version": true, "SQLite": true, "carries a key": true, // the last is guarded, but pinned
		"no natural key": false, // excluded
	} {
		if strings.Contains(briefing, text) != included {
			t.Errorf("%q: expected presence in the briefing to be %v\n%s", text, included, briefing)
		}
	}
	mustRun(t, dir, "correct", "61gv7vxb", "The limit is gone.")
	mustRun(t, dir, "check")
}
