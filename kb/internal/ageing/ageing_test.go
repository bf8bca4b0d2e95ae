package ageing

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/record"
)

func TestLines(t *testing.T) {
	section := record.Item{Line: 10, Text: strings.Join([]string{
		"## Facts", "<!-- a prompt -->", "- A wrapped", "  item. ([2026-04-22](daily-log/2026-04-22.md#k3f9a2c1))",
		"2. See [the notes](notes.md)", "", "Prose that", "wraps.", "More prose.", "```", "- code", "```", "| a | b |", "|---|---|",
	}, "\n")}
	var actual []string
	for _, l := range ParseLines(section) {
		actual = append(actual, fmt.Sprintf("%d-%d %s %d", l.Line, l.EndLine, l.Text, len(l.Sources)))
	}
	expected := []string{
		"12-13 A wrapped item. 1", "14-14 See [the notes](notes.md) 0", "16-17 Prose that wraps. 0", "18-18 More prose. 0", "22-22 | a | b | 0",
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestStaleCause(t *testing.T) {
	for verbs, expected := range map[string]string{
		"Promoted":                    "",
		"Promoted Corrected":          "corrected",
		"Promoted Corrected Promoted": "",
		"Promoted Superseded":         "superseded",
		"Promoted Retracted":          "retracted",
		"Promoted Merged":             "",
		"Promoted Closed":             "",
	} {
		var item record.Item
		for verb := range strings.FieldsSeq(verbs) {
			item.Annotate([]record.Annotation{{Verb: record.Verb(verb)}})
		}
		if actual := GetStaleCause(item); actual != expected {
			t.Errorf("%s: got %q, expected %q", verbs, actual, expected)
		}
	}
}

func TestTreeDetectsMissingFiles(t *testing.T) {
	dir, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	kbtest.WriteFiles(t, dir.Root(), map[string]string{"a/former_test.go": "func TestRetry() {}"})
	kbtest.RunGit(t, dir.Root(), "init")
	kbtest.RunGit(t, dir.Root(), "add", ".")
	kbtest.RunGit(t, dir.Root(), "commit", "-m", "Start")
	kbtest.RunGit(t, dir.Root(), "mv", "a/former_test.go", "a/b_test.go")
	tree := NewTree(dir)
	for guard, expected := range map[string]bool{
		"a/b_test.go": false, "./a/b_test.go:12": false, "a/b_test.go:TestRetry/twice": false, "a/b_test.go::Suite::TestRetry": false,
		"a/": false, "a/*.go": false, "https://example.com/c.go": false, "../c.go": false,
		"a/former_test.go:TestRetry": false, "a/former_test.go:TestOther": true, "a/c_test.go": true, "a/b_test.go:TestOther": true,
	} {
		if actual := tree.IsGuardMissing(record.Item{Fields: record.Fields{Guard: guard}}); actual != expected {
			t.Errorf("%s: gone is %v", guard, actual)
		}
	}
	item := record.Item{Files: []string{"a/b_test.go:7", "old.go"}}
	if actual := tree.ListMissingFiles(item); !slices.Equal(actual, []string{"old.go"}) {
		t.Errorf("got %q", actual)
	}
	if item.Status = record.StatusClosed; tree.ListMissingFiles(item) != nil {
		t.Error("a closed entry is expected to outlive its files")
	}
}
