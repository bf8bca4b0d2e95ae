package browse_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
)

// testToken is split so that the source file holds no secret.
const testToken = "ghp_" + "x7Kq2Lm9Vb4Nc8Rt1Yw6Hz3Jd5Fs0Gp7Ae2U"

func openRepository(t *testing.T, files map[string]string) *kb.Base {
	t.Helper()
	root := t.TempDir()
	kbtest.RunGit(t, root, "init")
	commitFiles(t, root, files)
	base, err := kb.Open(root, kb.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { base.Close() })
	return base
}

func commitFiles(t *testing.T, root string, files map[string]string) {
	t.Helper()
	kbtest.WriteFiles(t, root, files)
	kbtest.RunGit(t, root, "add", ".")
	kbtest.RunGit(t, root, "commit", "-m", "Change")
}

func loadHeadDiff(t *testing.T, base *kb.Base) browse.Diff {
	t.Helper()
	diff, err := browse.LoadDiff(t.Context(), base, base.Git.ResolveHead(t.Context()))
	if err != nil {
		t.Fatal(err)
	}
	return diff
}

func TestDiffDescribesEachKindOfFile(t *testing.T) {
	base := openRepository(t, map[string]string{"edited.go": "a\nb\n", "removed.go": "x\n", "old name.go": "one\ntwo\nthree\n"})
	root := base.Root()
	kbtest.RunGit(t, root, "config", "diff.noprefix", "true")
	kbtest.RunGit(t, root, "config", "diff.suppressBlankEmpty", "true")
	kbtest.RunGit(t, root, "rm", "removed.go")
	kbtest.RunGit(t, root, "mv", "old name.go", "né w.go")
	kbtest.WriteFiles(t, root, map[string]string{
		"edited.go": "a\ntoken = " + testToken + "\n", "image.png": "\x00\x01", "huge.txt": strings.Repeat("line\n", 300_000),
		"long.txt": strings.Repeat("line\n", 1000),
	})
	kbtest.RunGit(t, root, "add", ".")
	kbtest.RunGit(t, root, "update-index", "--add", "--cacheinfo", "160000,"+base.Git.ResolveHead(t.Context())+",module")
	kbtest.RunGit(t, root, "commit", "-m", "Change")

	files := map[string]browse.FileDiff{}
	for _, file := range loadHeadDiff(t, base).Files {
		files[file.Path] = file
	}
	for name, expected := range map[string]string{
		"edited.go": "", "removed.go": "deleted", "né w.go": "renamed from old name.go", "module": "new, submodule",
		"image.png": "new, binary or over 1 MiB", "huge.txt": "new, binary or over 1 MiB", "long.txt": "new",
	} {
		if file, ok := files[name]; !ok || file.Status != expected {
			t.Errorf("%s: listed = %t, status = %q; expected %q", name, ok, file.Status, expected)
		}
	}
	if long := files["long.txt"]; long.AddedCount != 1000 || long.OmittedCount == 0 || long.LineCount+long.OmittedCount != 1000 {
		t.Errorf("long.txt: %d added, %d shown, %d omitted", long.AddedCount, long.LineCount, long.OmittedCount)
	}
	text := strings.Join(files["edited.go"].Hunks[0].Lines, "\n")
	if !strings.HasPrefix(text, " a\n-b\n+token") || strings.Contains(text, testToken) {
		t.Errorf("edited.go:\n%s", text)
	}
}

func TestOversizedDiffIsTruncated(t *testing.T) {
	files := map[string]string{}
	for _, name := range strings.Fields("a b c d e f") {
		files[name] = strings.Repeat(strings.Repeat(name+" ", 500)+"\n", 900)
	}
	if diff := loadHeadDiff(t, openRepository(t, files)); !diff.IsTruncated || len(diff.Files) == 0 || len(diff.Files) == len(files) {
		t.Errorf("truncated = %t with %d of %d files", diff.IsTruncated, len(diff.Files), len(files))
	}
}

func TestExcerptIsRedactedAndReportsAMissingFile(t *testing.T) {
	base := openRepository(t, map[string]string{"a.go": "// The key.\nconst key = \"" + testToken + "\"\n"})
	item := record.Item{Path: "a.go", Line: 1, EndLine: 1, Traits: record.Traits{ReadOnly: true, PlainText: true}}
	excerpt, err := browse.LoadExcerpt(base, item)
	if text := strings.Join(excerpt.Lines, "\n"); err != nil || !strings.Contains(text, "const key") || strings.Contains(text, testToken) {
		t.Errorf("excerpt = %q, %v", text, err)
	}
	item.Path = "deleted.go"
	if _, err := browse.LoadExcerpt(base, item); err == nil || !strings.Contains(err.Error(), "deleted.go") {
		t.Errorf("error = %v; expected it to name the file", err)
	}
}

func TestReferencesLinkToTheRemote(t *testing.T) {
	base := openRepository(t, map[string]string{"a": ""})
	kbtest.RunGit(t, base.Root(), "remote", "add", "origin", "placeholder")
	const text = "Fix (#235), see 1a2b3c4d. Not other/repo#9, 12345678, defaced, #fff or 550e8400-e29b."
	for address, expected := range map[string][]string{
		"https://user:password@example.com/a/b.git?x=1": {"https://example.com/a/b/issues/235", "https://example.com/a/b/commit/1a2b3c4d"},
		"git@example.com:a/b.git":                       {"https://example.com/a/b/issues/235", "https://example.com/a/b/commit/1a2b3c4d"},
		"ssh://git@gitlab.example:22/a/b/c/": {
			"https://gitlab.example/a/b/c/-/issues/235", "https://gitlab.example/a/b/c/-/commit/1a2b3c4d",
		},
		"https://user:12/34@example.com/a/b": nil,
		"/srv/git/b.git":                     nil,
		"file:///srv/git/b.git":              nil,
		`C:\git\b`:                           nil,
	} {
		kbtest.RunGit(t, base.Root(), "remote", "set-url", "origin", address)
		remote, _ := base.Git.FindRemote(t.Context())
		var urls []string
		for _, reference := range browse.FindReferences(remote, text) {
			urls = append(urls, reference.URL)
		}
		if !slices.Equal(urls, expected) {
			t.Errorf("%s: links = %q; expected %q", address, urls, expected)
		}
	}
}

func TestQuestionHistoryHasNoDuplicatesOrSecrets(t *testing.T) {
	base := openRepository(t, map[string]string{"a": ""})
	for _, question := range []string{"first", "why " + testToken, "first"} {
		if err := browse.AddToQuestionHistory(base, question); err != nil {
			t.Fatal(err)
		}
	}
	if history := browse.LoadQuestionHistory(base); len(history) != 2 || history[0] != "first" || strings.Contains(history[1], testToken) {
		t.Errorf("history = %q", history)
	}
	if status := kbtest.RunGit(t, base.Root(), "status", "--porcelain"); status != "" {
		t.Errorf("git status = %q", status)
	}
}
