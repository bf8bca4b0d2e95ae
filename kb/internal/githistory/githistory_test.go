package githistory_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/githistory"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/markdown"
)

// A fixture is a project in a subdirectory of a git repository.
type fixture struct {
	*testing.T
	dir *store.Dir
}

func newFixture(t *testing.T) fixture {
	t.Helper()
	topLevel := t.TempDir()
	kbtest.RunGit(t, topLevel, "init")
	kbtest.WriteFiles(t, topLevel, map[string]string{"app/knowledge-base/.gitattributes": "daily-log/*.md merge=union\n"})
	dir, err := store.Open(filepath.Join(topLevel, "app"))
	if err != nil {
		t.Fatal(err)
	}
	return fixture{t, dir}
}

func (f fixture) runGit(args ...string) string {
	f.Helper()
	return strings.TrimSpace(kbtest.RunGit(f.T, f.dir.Root(), args...))
}

func (f fixture) commitFiles(files map[string]string) (hash string) {
	f.Helper()
	kbtest.WriteFiles(f.T, f.dir.Root(), files)
	f.runGit("add", "-A")
	f.runGit("commit", "-m", "Change files")
	return f.runGit("rev-parse", "HEAD")
}

// assertLocations checks the result of Locate for each key of expected. The value "" means not found.
func (f fixture) assertLocations(expected map[string]string) {
	f.Helper()
	locator := githistory.NewLocator(f.Context(), f.dir)
	for name, expectedPath := range expected {
		if actual, found := locator.Locate(name); found != (expectedPath != "") || found && actual != expectedPath {
			f.Errorf("Locate(%q) = %q, %v; expected %q", name, actual, found, expectedPath)
		}
	}
}

func TestLocateFollowsRenames(t *testing.T) {
	f := newFixture(t)
	source := strings.Repeat("charge the card once\n", 20)
	f.commitFiles(map[string]string{"src/pay/cärd.go": source, "deleted.go": "package deleted\n"})
	f.runGit("config", "diff.renames", "false")
	f.runGit("rm", "deleted.go")
	f.runGit("mv", "src/pay", "src/billing")
	f.assertLocations(map[string]string{"src/pay/cärd.go": "src/billing/cärd.go", "src/pay": "src/billing", "deleted.go": ""})

	f.commitFiles(map[string]string{"src/billing/cärd.go": source + "edited\n"})
	f.runGit("checkout", "-b", "topic")
	f.runGit("mv", "src/billing/cärd.go", "charge.go")
	f.commitFiles(nil)
	f.assertLocations(map[string]string{"src/pay/cärd.go": "charge.go", "charge.go": "charge.go", "unknown.go": ""})

	f.runGit("checkout", "main")
	f.runGit("mv", "src/billing/cärd.go", "src/billing/debit.go")
	f.commitFiles(map[string]string{"charge.go": "package unrelated\n"})
	f.assertLocations(map[string]string{"src/pay/cärd.go": "src/billing/debit.go"})
}

func TestLocateFindsFilesThatAreNotCheckedOut(t *testing.T) {
	f, library := newFixture(t), newFixture(t)
	library.commitFiles(nil)
	f.runGit("-c", "protocol.file.allow=always", "submodule", "add", filepath.Dir(library.dir.Root()), "library")
	f.commitFiles(map[string]string{"billing/retry.go": "package billing\n"})
	f.runGit("submodule", "deinit", "--force", "library")
	f.runGit("sparse-checkout", "set", "--cone", "knowledge-base")
	if f.dir.Exists("billing/retry.go") {
		t.Fatal("the sparse checkout has the file")
	}
	f.assertLocations(map[string]string{
		"billing/retry.go": "billing/retry.go", "billing": "billing", "billing/other.go": "", "library/app": "library/app",
	})
}

func TestLoadRevertedEntries(t *testing.T) {
	const dayFile = "knowledge-base/daily-log/2026-04-22.md"
	f, day := newFixture(t), "# 2026-04-22\n"
	commitEntry := func(heading string) string {
		day += "\n## " + heading + "\n"
		return f.commitFiles(map[string]string{dayFile: day, "settings.conf": "minutes = 20\n"})
	}
	assertReverted := func(expected ...string) {
		t.Helper()
		reverted, titles := githistory.LoadRevertedEntries(t.Context(), f.dir), map[string]bool{}
		for _, entry := range daylog.Parse(dayFile, markdown.Parse([]byte(day))).Items {
			if !reverted.Apply(entry).IsActive() {
				titles[entry.Title] = true
			}
		}
		if actual := slices.Sorted(maps.Keys(titles)); !slices.Equal(actual, expected) {
			t.Errorf("reverted entries = %q, expected %q", actual, expected)
		}
	}
	commitEntry("09:00 | First")
	f.runGit("checkout", "-b", "topic")
	commitEntry("10:00 | Second")
	f.runGit("checkout", "main")
	f.runGit("merge", "--no-ff", "-m", "Merge topic", "topic")
	merge := f.runGit("rev-parse", "HEAD")
	commitEntry("11:00 | Third")
	assertReverted()

	f.runGit("checkout", "-b", "rollback")
	f.runGit("revert", "--no-commit", "--mainline=1", merge)
	f.runGit("commit", "--allow-empty", "--no-edit")
	revert := f.runGit("rev-parse", "HEAD")
	assertReverted("Second")
	f.runGit("checkout", "main")
	assertReverted()
	f.runGit("merge", "rollback")
	assertReverted("Second")
	f.runGit("commit", "--allow-empty", "-m", "Reapply it\n\nThis reverts commit "+revert+".")
	assertReverted()

	// A revert that deletes the entry has no lasting effect, so the entry is active when it is added again.
	last := commitEntry("12:00 | Fourth")
	f.runGit("revert", "--no-edit", last)
	f.runGit("cherry-pick", last)
	if err := os.RemoveAll(filepath.Join(f.dir.Root(), store.LocalDir)); err != nil {
		t.Fatal(err)
	}
	assertReverted()
}
