package check_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/check"
	"github.com/lore/lore/kb/internal/kbtest"
)

func TestAgainst(t *testing.T) {
	const typed, closed = "## 11:00 | Typed\nOne.\nTwo.\n", "- **Closed** 2026-04-21 (aaaaaaa1)\n"
	const corrected = "<!-- id: aaaaaaa3 -->\n- **Corrected** 2026-04-21 (aaaaaaa3): The key is a hash.\n"
	key := "-----BEGIN RSA " + "PRIVATE KEY-----\n" + strings.Repeat("MIIEowIBAAKCAQEAx7Zq81Kq0VbN4tYw7LmR2sDf9HjC5uPe3AoG6i\n", 3) + "-----END RSA " + "PRIVATE KEY-----\n"
	start := dayText + "\n" + typed
	edit := func(from, to string) string { return strings.Replace(start, from, to, 1) }
	for _, c := range []struct{ name, before, after, expected string }{
		{"added lines", start, edit("One.\n", "One.\nAnd a half.\n"), ""},
		{"an id written down", start, edit("One.", "<!-- id: aaaaaaa3 -->\nOne."), ""},
		{"line ends", start, strings.ReplaceAll(start, "\n", "  \r\n"), ""},
		{"entries reordered", start, strings.Replace(dayText, "## 09", typed+"\n## 09", 1), ""},
		{"an annotation moved home", start + closed, edit("retry\n", "retry\n"+closed), ""},
		{"markers removed", edit("One.\nTwo.\n", "<<<<<<< HEAD\nOne.\n||||||| base\nNone.\n=======\nTwo.\n>>>>>>> b\n"), start, ""},
		{"lines joined", start, edit("One.\nTwo.", "One. Two."), ""},
		{"a line wrapped", start, edit("carries an", "carries\n  an"), ""},
		{"wrapped, and a line added", start, edit("One.\nTwo.\n", "One. Two.\n\nThree.\n"), ""},
		{"other signs", edit("Two.", "* *Two* a_b\n***\n|a|b|\n|-|-|"), edit("Two.", "- _Two_ a\\_b\n\n---\n\n| a | b |\n| --- | --- |"), ""},
		{"code formatted", edit("Two.", "~~~js\nf({a:'b'})\n~~~"), edit("Two.", "```js\nf({\n  a: \"b\",\n});\n```"), ""},
		{"an annotation wrapped", start + corrected, start + strings.Replace(corrected, "key is", "key\n  is", 1), ""},
		{"a wrapped annotation cut short", start + strings.Replace(corrected, "key is", "key\n  is", 1),
			start + strings.Replace(corrected, " is a hash.", "", 1), "error log-rewritten 2026-04-20.md:17"},
		{"wrapped, and a word changed", start, edit("carries an", "carries\n  no"), "error log-rewritten 2026-04-20.md:5"},
		{"words added to a line", start, edit("Two.", "Two. Or not."), "error log-rewritten 2026-04-20.md:15"},
		{"text struck out", start, edit("Two.", "~~Two.~~"), "error log-rewritten 2026-04-20.md:15"},
		{"redacted and wrapped", edit("Two.", "Use "+token+" here."), edit("Two.", "Use [redacted]\nhere."), "warning log-redacted 2026-04-20.md:15"},
		{"a line rewritten", start, edit("Two.", "Three."), "error log-rewritten 2026-04-20.md:15"},
		{"a topic reworded", start, edit("Typed", "typed"), "error log-rewritten 2026-04-20.md:13"},
		{"a line deleted", start, edit("Two.\n", ""), "error log-rewritten 2026-04-20.md:13"},
		{"a line moved to another entry", start, strings.Replace(edit("Two.\n", ""), "retry\n", "retry\nTwo.\n", 1), "error log-rewritten 2026-04-20.md:14"},
		{"an annotation deleted", start + closed, start, "error log-rewritten 2026-04-20.md:3"},
		{"an entry deleted", start, dayText, "error log-rewritten 2026-04-20.md:11, error index-extra 2026-04.md:5"},
		{"a redaction", edit("Two.", "Use "+token+" here."), edit("Two.", "Use [redacted] here."), "warning log-redacted 2026-04-20.md:15"},
		{"a redaction over lines", start + key, start + "[redacted]\n\n\n\n\n", "warning log-redacted 2026-04-20.md:16"},
		{"a rewrite that poses as one", edit("Two.", "Use "+token+" here."), edit("Two.", "Never use [redacted] here."), "error log-rewritten 2026-04-20.md:13"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			b := createRepository(t, buildValidFiles(files{day: c.before, month: monthText + "- 2026-04-20 | Typed\n"}))
			kbtest.WriteFiles(t, b.Root(), files{day: c.after})
			assertProblems(t, b, check.Options{Against: "HEAD"}, c.expected)
		})
	}
}

func TestAgainstReportsDeletedFile(t *testing.T) {
	b := createRepository(t, buildValidFiles(nil))
	kbtest.RunGit(t, b.Root(), "rm", "-q", day)
	applyWrite(t, check.Fix(b))
	assertProblems(t, b, check.Options{Against: "HEAD"},
		"error log-rewritten 2026-04-20.md:1, warning entry-missing 2026-04.md:3, warning entry-missing 2026-04.md:4")
}

func TestAgainstAcceptsRenamedDayFile(t *testing.T) {
	b := createRepository(t, buildValidFiles(files{day: "", log + "monday.md": dayText}))
	kbtest.RunGit(t, b.Root(), "mv", log+"monday.md", day)
	assertProblems(t, b, check.Options{Against: "HEAD"}, "")
}

func TestAgainstTakesOnlyCommits(t *testing.T) {
	b := createRepository(t, buildValidFiles(nil))
	for _, revision := range []string{"nowhere", "--all", "^HEAD", "HEAD..HEAD", "HEAD:" + static} {
		if _, err := check.Run(t.Context(), b, check.Options{Against: revision}); err == nil || !strings.Contains(err.Error(), "no commit") {
			t.Errorf("%s: got %v", revision, err)
		}
	}
}

func TestStagedIsNotTheWorkingTree(t *testing.T) {
	nested := files{}
	for name, text := range buildValidFiles(files{static: staticText + "- " + token + "\n", base + "lore.toml": "format = \"one\"\n"}) {
		nested["app/"+name] = text
	}
	root := createRepository(t, nested).Root()
	kbtest.WriteFiles(t, root, files{"app/" + static: staticText, "app/" + base + "lore.toml": "format = 1\n"})
	b := openBase(t, filepath.Join(root, "app"))
	assertProblems(t, b, check.Options{Against: "HEAD"}, "")
	assertProblems(t, b, check.Options{Staged: true, Against: "HEAD"}, "error secret CONTEXT.md:8, error config lore.toml:1")
}

func TestLinkedFilesAreReadOnce(t *testing.T) {
	b := createProject(t, buildValidFiles(files{static: "", "AGENTS.md": staticText + "- See [it](gone.md).\n"}))
	for link, target := range map[string]string{static: "../AGENTS.md", log + "again": "."} {
		if err := os.Symlink(target, filepath.Join(b.Root(), link)); err != nil {
			t.Skip(err)
		}
	}
	kbtest.RunGit(t, b.Root(), "init", "-q")
	commitAll(t, b)
	assertProblems(t, b, check.Options{}, "error broken-link CONTEXT.md:8")
	assertProblems(t, b, check.Options{Staged: true}, "error broken-link CONTEXT.md:8")
}

func TestSecretReintroducedByMergeIsReported(t *testing.T) {
	b := createRepository(t, buildValidFiles(files{day: dayText + "Use " + token + "\n", base + ".gitattributes": "daily-log/*.md merge=union\n"}))
	kbtest.RunGit(t, b.Root(), "checkout", "-qb", "other")
	applyWrite(t, amend.Correct(b, "aaaaaaa2", "It is a service."))
	commitAll(t, b)
	kbtest.RunGit(t, b.Root(), "checkout", "-q", "main")
	applyWrite(t, amend.Redact(b, "aaaaaaa2", ""))
	assertProblems(t, b, check.Options{Against: "HEAD"}, "warning log-redacted 2026-04-20.md:12")
	commitAll(t, b)
	kbtest.RunGit(t, b.Root(), "merge", "-q", "other")
	assertProblems(t, b, check.Options{}, "error secret 2026-04-20.md:13")
}

func TestFixResolvesMergeConflictsWithoutRewriting(t *testing.T) {
	for _, style := range []string{"merge", "diff3", "zdiff3"} {
		t.Run(style, func(t *testing.T) {
			t.Parallel()
			b := createRepository(t, buildValidFiles(nil))
			first := applyWrite(t, capture.Log(b, capture.Note{Text: "Exports are streamed row by row"})).Item
			commitAll(t, b)
			kbtest.RunGit(t, b.Root(), "checkout", "-qb", "other")
			applyWrite(t, amend.Correct(b, first.ID, "In pages of a hundred."))
			applyWrite(t, capture.Log(b, capture.Note{Text: "Invoices get their numbers at commit", Keywords: []string{"same"}}))
			commitAll(t, b)
			kbtest.RunGit(t, b.Root(), "checkout", "-q", "main")
			applyWrite(t, capture.Log(b, capture.Note{Text: "Thumbnails live in the bucket", Keywords: []string{"same"}}))
			commitAll(t, b)

			merge := exec.CommandContext(t.Context(), "git", "-c", "merge.conflictStyle="+style, "-c", "user.name=test", "-c", "user.email=test@example.com", "merge", "other")
			merge.Dir = b.Root()
			if out, _ := merge.CombinedOutput(); merge.ProcessState.ExitCode() != 1 {
				t.Fatalf("the merge left no conflict: %s", out)
			}
			if _, err := check.Run(t.Context(), b, check.Options{Staged: true}); err == nil {
				t.Error("unmerged files were checked as staged")
			}
			applyWrite(t, check.Fix(b))
			assertProblems(t, b, check.Options{Against: "main"}, "")
			assertProblems(t, b, check.Options{Against: "other"}, "")
		})
	}
}
