package discover

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lore/lore/kb/internal/store"
)

const (
	adr      = "# Queue the mail\n\n## Status\n\nAccepted\n\n## Context\n\nIt is slow.\n\n## Decision\n\nQueue it.\n"
	bareADR  = "# Sign the mail\n\nEvery mail is signed.\n"
	rfc      = "# Motivation\n\nSlow.\n\n# Alternatives\n\nNone.\n"
	tutorial = "# Install\n\n## Background\n\nIt is a program.\n\n## Conclusion\n\nRun it.\n"
)

// A repo is a git repository in which no modification time is too recent to be trusted.
type repo struct {
	testing.TB
	root  string
	clock time.Time
}

func newRepo(t testing.TB, files map[string]string) *repo {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	r := &repo{TB: t, root: t.TempDir(), clock: time.Now().Add(-time.Hour)}
	r.runGit("init", "-q")
	r.writeFiles(files)
	return r
}

func (r *repo) requireNoError(err error) {
	if r.Helper(); err != nil {
		r.Fatal(err)
	}
}

func (r *repo) runGit(args ...string) {
	r.requireNoError(exec.Command("git", append([]string{"-C", r.root}, args...)...).Run())
}

// writeFiles removes a file that is given no text.
func (r *repo) writeFiles(files map[string]string) {
	for name, text := range files {
		file := filepath.Join(r.root, name)
		r.requireNoError(os.MkdirAll(filepath.Dir(file), 0o755))
		if r.requireNoError(os.RemoveAll(file)); text != "" {
			r.requireNoError(os.WriteFile(file, []byte(text), 0o644))
		}
	}
	r.backdateFiles()
}

// backdateFiles sets recent modification times to an unused time in the past.
func (r *repo) backdateFiles() {
	r.clock = r.clock.Add(time.Second)
	r.requireNoError(filepath.Walk(r.root, func(file string, info fs.FileInfo, err error) error {
		if err == nil && info.Name() != "index" && info.ModTime().After(r.clock) {
			return os.Chtimes(file, r.clock, r.clock)
		}
		return err
	}))
}

// newFinder returns a new Finder, as each command creates one.
func (r *repo) newFinder() *Finder {
	dir, err := store.Open(r.root)
	r.requireNoError(err)
	return New(dir)
}

func (r *repo) assertPaths(actual []string, expected ...string) {
	if r.Helper(); !slices.Equal(actual, expected) {
		r.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestFindSelectsRecords(t *testing.T) {
	records := map[string]string{
		"adr-001-mail.md":                         adr,
		"notes/queueing.md":                       adr,
		".github/decisions/0001-mail.md":          adr,
		"packages/shop/docs/adr/0001-sign.md":     bareADR,
		"packages/shop/docs/adr/tests/0002-a.md":  bareADR,
		"packages/till/adr/0007-mail/README.md":   adr,
		"packages/till/adr/0008-mail.md":          adr,
		"_adr/80/index.adoc":                      "---\ntitle: Mail\nstatus: Draft\n---\n== Context\nSlow.\n",
		"text/0114-closures.md":                   rfc,
		"text/0115-traits.md":                     rfc,
		"design/0001-a.md":                        adr,
		"design/0002-b.md":                        adr,
		"design/0003-sign.md":                     bareADR,
		"meetings/2026-01-05-mail.md":             adr,
		"site/0001-mail.rst":                      "Mail\n====\n\n:Status: Accepted\n\nDecision\n--------\nQueue it.\n",
		"site/0002-mail.adoc":                     "= Mail\n:status: accepted\n\n== Decision\nQueue it.\n",
		"site/0003-mail.mdx":                      adr,
		":odd [name]*/entscheidungen/0001-a.md":   bareADR,
		"build/tracked/decision-log/0001-mail.md": adr,
	}
	r := newRepo(t, records)
	r.writeFiles(map[string]string{
		".gitignore":                               "build/\n*.local.md\n",
		".gitattributes":                           "lib/** linguist-vendored\n",
		"README.md":                                adr,
		"DECISIONS.md":                             adr,
		"src/init.md":                              "Date: DATE\n\n" + adr,
		"notes/all.md":                             adr + adr,
		"notes/mine.local.md":                      adr,
		"notes/plan.md":                            "# Plan\n\nStatus: done\n\n## Background\n\nSlow.\n",
		"design/template.md":                       strings.Replace(adr, "Queue it.", "Say what.", 1),
		"guide/01-install.md":                      tutorial,
		"guide/03-examples.md":                     rfc,
		"guide/02-run.md":                          tutorial,
		"meetings/2026-01-12-lunch.md":             bareADR,
		"packages/till/adr/0007-mail/01-load.md":   bareADR,
		"packages/till/adr/0008-mail/01-load.md":   bareADR,
		"build/adr/0001-mail.md":                   adr,
		"lib/tiles/adr/0001-mail.md":               adr,
		"vendor/tiles/docs/adr/0001-mail.md":       adr,
		"web/node_modules/tiles/adr/0001-mail.md":  adr,
		"integration-tests/docs/adr/0001-mail.md":  adr,
		"checkout/.git":                            "gitdir: elsewhere",
		"checkout/docs/adr/0001-mail.md":           adr,
		"other/knowledge-base/CONTEXT.md":          "# Context",
		"other/knowledge-base/decisions/mail.md":   adr,
		"knowledge-base/decisions/2026-01-01-a.md": adr,
	})
	r.runGit("add", "--force", "build/tracked")
	r.assertPaths(r.newFinder().Find(t.Context(), nil).Files, slices.Sorted(maps.Keys(records))...)
}

func TestDeclaredDirectoryExcludesUnfilledAndAttachments(t *testing.T) {
	form := "## Status\n\nAccepted\n\n## Context\n\nName the forces.\n\n## Decision\n\nState the change.\n"
	stock := "# 4. Tiles\n\n## Decision\n\nThe change that we're proposing or have agreed to implement.\n"
	files := map[string]string{
		".gitignore":                      "docs/\n",
		"docs/adr/template.md":            "# NUMBER. TITLE\n\n" + form,
		"docs/adr/0001-mail/README.md":    adr,
		"docs/adr/0001-mail/load-test.md": bareADR,
		"docs/adr/0002-tiles.md":          "# 2. Cache the tiles\n\n" + form,
		"docs/adr/0003-tiles.md":          stock,
		"docs/adr/0004-tiles.md":          stock + "\n## Context\n\nTiles are slow.\n",
		"template/0001-mail.md":           adr,
		"docs/adr/signing.md":             bareADR,
	}
	r := newRepo(t, files)
	found := r.newFinder().Find(t.Context(), nil)
	r.assertPaths(slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return !found.Has(name) }),
		"docs/adr/0001-mail/README.md", "docs/adr/0004-tiles.md", "docs/adr/signing.md", "docs/adr/template.md")
	r.assertPaths(found.Unfilled, "docs/adr/0002-tiles.md", "docs/adr/0003-tiles.md")
	r.assertPaths(slices.DeleteFunc(slices.Sorted(maps.Keys(files)), found.IsRecordOrTemplate),
		".gitignore", "docs/adr/0001-mail/load-test.md")
}

func TestClonedSettingExcludesIgnoredFiles(t *testing.T) {
	files := map[string]string{
		".gitignore": "diary/\nmine/\n*.local.md\n", ".adr-dir": "diary/2025\n", "knowledge-base/lore.toml": "format = 1\n",
		"diary/2025/a.md": adr, "diary/2026/a.md": adr, "guide/a.md": bareADR, "guide/a.local.md": adr, "guide/mine/a.md": adr,
	}
	r := newRepo(t, files)
	r.runGit("add", ".")
	read := func() []string {
		found := r.newFinder().Find(t.Context(), []string{"diary/2026", "guide"})
		return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return !found.Has(name) })
	}
	r.assertPaths(read(), "guide/a.md")

	r.runGit("add", "--force", "guide/a.local.md")
	r.assertPaths(read(), "guide/a.local.md", "guide/a.md")

	r.runGit("rm", "-q", "--cached", "knowledge-base/lore.toml")
	r.writeFiles(map[string]string{".gitignore": files[".gitignore"] + "knowledge-base/\n"})
	r.assertPaths(read(), "diary/2026/a.md", "guide/a.local.md", "guide/a.md", "guide/mine/a.md")
}

func TestSettings(t *testing.T) {
	files := map[string]string{
		"0001-a.md": bareADR, "docs/adr/0001-a.md": adr, "docs/adr/drafts/0002-a.md": adr,
		"p/a/adr/0001-a.md": adr, "p/b/adr/0001-a.md": adr, "vendor/ours/a.md": bareADR,
	}
	r := newRepo(t, files)
	for settings, expected := range map[string]string{
		"":                          "docs/adr/0001-a.md docs/adr/drafts/0002-a.md p/a/adr/0001-a.md p/b/adr/0001-a.md",
		". !docs !p/*/adr":          "0001-a.md",
		"!docs/adr/drafts !./p p/b": "docs/adr/0001-a.md p/b/adr/0001-a.md",
		"!. vendor/ours":            "vendor/ours/a.md",
		"!docs !p/a/adr/0001-a.md":  "p/b/adr/0001-a.md",
	} {
		found := r.newFinder().Find(t.Context(), strings.Fields(settings))
		read := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return !found.Has(name) })
		if actual := strings.Join(read, " "); actual != expected {
			t.Errorf("%q: got %q", settings, actual)
		}
	}
}

func TestChangesInvalidateCache(t *testing.T) {
	r := newRepo(t, map[string]string{"adr/0001-a.md": adr, "src/deep/x.go": "package x"})
	for _, step := range []struct{ name, text, expected string }{
		{"adr/0002-b.md", adr, "adr/0001-a.md adr/0002-b.md"},
		{"adr/0001-a.md", "", "adr/0002-b.md"},
		{"src/deep/why.md", "# Soon", "adr/0002-b.md"},
		{"src/deep/why.md", adr, "adr/0002-b.md src/deep/why.md"},
		{"src/.gitignore", "deep\n", "adr/0002-b.md"},
		{"src/.gitignore", "*.log\n", "adr/0002-b.md src/deep/why.md"},
		{"src/out/a.log", "ignored", "adr/0002-b.md src/deep/why.md"},
		{"src/out/why.md", adr, "adr/0002-b.md src/deep/why.md src/out/why.md"},
		{"src/out/why.md", "", "adr/0002-b.md src/deep/why.md"},
		{".git/info/exclude", "adr\n", "src/deep/why.md"},
		{".lore/" + cacheName, "damaged", "src/deep/why.md"},
		{"src/.git", "gitdir: elsewhere", ""},
	} {
		r.newFinder().Find(t.Context(), nil)
		r.writeFiles(map[string]string{step.name: step.text})
		if actual := strings.Join(r.newFinder().Find(t.Context(), nil).Files, " "); actual != step.expected {
			t.Errorf("after writing %s: got %q", step.name, actual)
		}
	}
}

func TestLargeProjectIsCheckedPartially(t *testing.T) {
	files := map[string]string{"a/b/c/d/adr/0001-a.md": adr}
	for i := range 20 {
		files[fmt.Sprintf("p%d/src/x/y.go", i)] = "package y"
	}
	r := newRepo(t, files)
	large := func() *Finder {
		f := r.newFinder()
		f.checkLimit = 30
		return f
	}
	large().Find(t.Context(), nil)
	r.writeFiles(map[string]string{"a/b/c/d/adr/0002-b.md": adr, "p7/docs/adr/0001-a.md": adr})
	r.assertPaths(large().Find(t.Context(), nil).Files, "a/b/c/d/adr/0001-a.md", "a/b/c/d/adr/0002-b.md", "p7/docs/adr/0001-a.md")

	r.writeFiles(map[string]string{"p8/src/x/adr/0001-a.md": adr})
	r.runGit("add", ".")
	if !large().Find(t.Context(), nil).Has("p8/src/x/adr/0001-a.md") {
		t.Error("a deep record is unseen after it was added to git")
	}
	r.writeFiles(map[string]string{"p9/src/x/adr/0001-a.md": adr})
	if !large().FindAll(t.Context(), nil).Has("p9/src/x/adr/0001-a.md") {
		t.Error("FindAll missed a deep record")
	}
}

func TestNoCacheIsWrittenWithoutRecords(t *testing.T) {
	r := newRepo(t, map[string]string{"guide/01-install.md": tutorial})
	if f := r.newFinder(); f.Any(t.Context()) || f.dir.Exists(store.LocalDir) {
		t.Error("a record was found, or a cache was made")
	}
}

// BenchmarkFind has 100,000 files in 11,000 directories, with 5,000 documents of which 200 are records.
func BenchmarkFind(b *testing.B) {
	files := map[string]string{}
	for i := range 100_000 {
		switch directory := fmt.Sprintf("packages/p%d/src/m%d/n%d", i/1000, i/100%10, i/10%10); {
		case i%500 == 0:
			files[fmt.Sprintf("packages/p%d/docs/adr/%06d-mail.md", i/1000, i)] = adr
		case i%20 == 0:
			files[directory+"/notes.md"] = tutorial
		default:
			files[fmt.Sprintf("%s/f%d.go", directory, i)] = "package n"
		}
	}
	r := newRepo(b, files)
	for _, c := range []struct {
		name   string
		before func()
	}{
		{"cold", func() { r.requireNoError(os.RemoveAll(filepath.Join(r.root, store.LocalDir, cacheName))) }},
		{"warm", func() {}},
		{"after git add", func() { r.runGit("read-tree", "--empty") }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				c.before()
				b.StartTimer()
				if found := r.newFinder().Find(b.Context(), nil); len(found.Files) != 200 {
					b.Fatalf("found %d records", len(found.Files))
				}
			}
		})
	}
}
