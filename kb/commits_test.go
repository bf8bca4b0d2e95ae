package kb_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
)

// A repository has commits, and no base unless a test starts one.
type repository struct {
	*testing.T
	root string
	base *kb.Base
}

func newRepository(t *testing.T) repository {
	root := t.TempDir()
	kbtest.RunGit(t, root, "init")
	return openRepository(t, root)
}

func openRepository(t *testing.T, root string) repository {
	base, err := kb.Open(root, kb.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = base.Close() })
	return repository{t, root, base}
}

func (r repository) git(args ...string) string {
	r.Helper()
	return strings.TrimSpace(kbtest.RunGit(r.T, r.root, args...))
}

// commit commits files, given as names and contents in turn, and returns the hash.
func (r repository) commit(message string, files ...string) string {
	r.Helper()
	for file := range slices.Chunk(files, 2) {
		kbtest.WriteFiles(r.T, r.root, map[string]string{file[0]: file[1]})
	}
	r.git("add", ".")
	r.git("commit", "--allow-empty", "-m", message)
	return r.git("rev-parse", "HEAD")
}

func (r repository) clone(options ...string) repository {
	r.git("config", "uploadpack.allowFilter", "true")
	root := r.TempDir()
	r.git(slices.Concat([]string{"clone"}, options, []string{"file://" + filepath.ToSlash(r.root), root})...)
	return openRepository(r.T, root)
}

func (r repository) search(q catalog.Query) catalog.Results {
	r.Helper()
	results, err := browse.Search(r.Context(), r.base, q)
	if err != nil {
		r.Fatal(err)
	}
	return results
}

func (r repository) expectHits(text string, expected ...string) {
	r.Helper()
	var got []string
	for _, hit := range r.search(catalog.Query{Text: text}).Hits {
		got = append(got, hit.Title)
	}
	if !slices.Equal(got, expected) {
		r.Errorf("%q finds %q, expected %q", text, got, expected)
	}
}

func (r repository) show(id string) record.Item {
	r.Helper()
	item, err := browse.Show(r.Context(), r.base, id)
	if err != nil {
		r.Fatal(err)
	}
	return item
}

func TestCommitsAreReadBeforeInit(t *testing.T) {
	r := newRepository(t)
	if _, err := browse.Search(t.Context(), r.base, catalog.Query{Text: "in:commits"}); !errors.Is(err, kb.ErrNoBase) {
		t.Errorf("with neither commits nor a base: %v", err)
	}
	hash := r.commit("Key every import\n\nRetries wrote rows twice.\n\nSigned-off-by: test <test@example.com>", "src/import.go", "x")

	r.expectHits("retry in:commits", "Key every import")
	item := r.show(hash[:7])
	if item.Layer != "commit" || item.Hash != hash || item.Author != "test" || item.Date == "" ||
		item.Text != "Key every import\n\nRetries wrote rows twice." || !slices.Equal(item.Files, []string{"src/import.go"}) {
		t.Errorf("got %+v", item)
	}
	if items, err := browse.List(t.Context(), r.base, catalog.Filter{Layer: "commits"}); err != nil || len(items) != 1 || items[0].ID != item.ID {
		t.Errorf("listed %+v, %v", items, err)
	}
	if status := r.git("status", "--porcelain"); status != "" {
		t.Errorf("git status shows %s", status)
	}
}

func TestCommitsFollowHead(t *testing.T) {
	r := newRepository(t)
	r.commit("Cache the ledger")
	r.expectHits("cache in:commits", "Cache the ledger")

	r.git("switch", "-c", "side")
	dropped := r.commit("Cache the rates")
	r.expectHits("rates in:commits", "Cache the rates")

	r.git("commit", "--amend", "--allow-empty", "-m", "Cache the prices")
	r.expectHits("rates in:commits")
	if _, err := browse.Show(t.Context(), r.base, dropped); !errors.Is(err, catalog.ErrNotFound) {
		t.Errorf("a commit that left the history: %v", err)
	}

	r.git("switch", "main")
	r.git("branch", "-D", "side")
	r.git("reflog", "expire", "--expire=now", "--all")
	r.git("prune")
	openRepository(t, r.root).expectHits("cache in:commits", "Cache the ledger")

	kbtest.WriteFiles(t, r.root, map[string]string{".lore/cache/commits.list": "damaged"})
	openRepository(t, r.root).expectHits("cache in:commits", "Cache the ledger")
}

func TestRevertsAreLinked(t *testing.T) {
	r := newRepository(t)
	first := r.commit("Pool connections", "pool.txt", "on")
	r.git("revert", "--no-edit", "HEAD")
	revert := r.show(r.git("rev-parse", "HEAD"))
	if item := r.show(first); item.IsActive() || browse.FormatStatus(item) != "reverted by "+revert.ID || revert.Supersedes[0] != item.ID {
		t.Errorf("got %+v and %+v", item, revert)
	}
	r.expectHits("pool in:commits", revert.Title, "Pool connections")

	r.git("revert", "--no-edit", "HEAD")
	if !r.show(first).IsActive() || r.show(revert.ID).IsActive() {
		t.Error("a revert that was reverted still counts")
	}

	older, newer := r.commit("Tune the cache (#1)"), r.commit("Tune the cache (#2)")
	r.commit("Revert \"Tune the cache\" (#3)\n\nThis reverts commit " + strings.Repeat("e", 40) + ".")
	later := r.commit("Tune the cache")
	if !r.show(older).IsActive() || r.show(newer).IsActive() || !r.show(later).IsActive() {
		t.Error("a revert whose hash was rebased away must undo the last commit before it with that subject")
	}
}

func TestShallowCloneSaysWhatItLacks(t *testing.T) {
	origin := newRepository(t)
	origin.commit("Cache the ledger", "a.txt", "a")
	origin.commit("Cache the rates", "b.txt", "b")
	r := origin.clone("--depth=1")

	if got := r.search(catalog.Query{Text: "cache in:commits"}); got.Total != 1 || !strings.Contains(got.Warning, "only 1 commit.") {
		t.Errorf("got %+v", got)
	}
	r.git("fetch", "--unshallow")
	if got := r.search(catalog.Query{Text: "cache in:commits"}); got.Total != 2 || got.Warning != "" {
		t.Errorf("after deepening: %+v", got)
	}
}

func TestCommitsStayOutUnlessAsked(t *testing.T) {
	r := newRepository(t)
	hash := r.commit("Cache the ledger", "knowledge-base/daily-log/2026-04-22.md", "## 10:00 | Ledger cache\nIt is slow.\n")

	r.expectHits("ledger", "Ledger cache")
	if _, err := capture.Log(r.base, capture.Note{Text: "Exports run at night"}).Apply(t.Context()); err != nil {
		t.Fatal(err)
	}
	if _, err := amend.Correct(r.base, hash, "No").Apply(t.Context()); !errors.Is(err, catalog.ErrNotFound) {
		t.Errorf("correcting a commit: %v", err)
	}
	if _, err := os.Stat(filepath.Join(r.root, ".lore/cache/commits.list")); err == nil {
		t.Error("the history was walked")
	}
	hits := r.search(catalog.Query{Text: "ledger", AllSources: true}).Hits
	if len(hits) != 2 || hits[0].Layer != record.Log || hits[1].Hash != hash {
		t.Errorf("got %+v", hits)
	}
}

func TestRedactClearsTheCommitCache(t *testing.T) {
	const password, missed = "Xq7vTn2LmZ9pRw4K", "zebrafrobnicate"
	r := newRepository(t)
	r.commit(fmt.Sprintf("Move the ledger\n\nIt is at postgres://app:%s@db.example.com/x with %s.", password, missed),
		"knowledge-base/daily-log/2026-04-22.md", "## 10:00 | Ledger\nThe word is "+missed+".\n")
	cached := func(value string) bool {
		for _, data := range kbtest.ReadFiles(t, filepath.Join(r.root, ".lore", "cache")) {
			if strings.Contains(data, value) {
				return true
			}
		}
		return false
	}

	hit := r.search(catalog.Query{Text: "ledger in:commits"}).Hits[0]
	if strings.Contains(hit.Text+hit.Snippet, password) || cached(password) || !cached("Move the ledger") {
		t.Errorf("got %+v", hit)
	}
	entry := r.search(catalog.Query{Text: "ledger"}).Hits[0]
	if _, err := amend.Redact(r.base, entry.ID, missed).Apply(t.Context()); err != nil {
		t.Fatal(err)
	}
	if cached(missed) {
		t.Error("the cache still holds the value")
	}
	r.expectHits("ledger in:commits", "Move the ledger")
}

func TestShowTakesARevisionFromHead(t *testing.T) {
	r := newRepository(t)
	older, newer := r.commit("Cache the ledger"), r.commit("Move the ledger")
	for revision, expected := range map[string]string{"HEAD": newer, "HEAD~1": older, "HEAD^": older} {
		if got := r.show(revision).Hash; got != expected {
			t.Errorf("%s is %s, expected %s", revision, got, expected)
		}
	}
	if _, err := browse.Show(t.Context(), r.base, "HEAD~9"); !errors.Is(err, catalog.ErrNotFound) {
		t.Errorf("a revision before the first commit gave %v", err)
	}
}

func TestNoteFromCommit(t *testing.T) {
	r := newRepository(t)
	r.commit("Start", "knowledge-base/CONTEXT.md", "# Context\n", "gone.go", "x")
	r.git("rm", "gone.go")
	hash := r.commit("fix(api): key every import (#12)\n\nRetries wrote\nrows twice:\n- in batches\n- in\n  streams\n\nFixes: #3",
		"import.go", "x")

	note, err := capture.DraftNoteFromCommit(t.Context(), r.base, hash[:7])
	expected := capture.Note{
		Topic: "Key every import", Conclusion: "Key every import.", Background: "Retries wrote rows twice:\n- in batches\n- in streams",
		Evidence: fmt.Sprintf("Commit %s by test, %s.", hash[:12], r.show(hash).Date), Files: []string{"import.go"},
	}
	if err != nil || !reflect.DeepEqual(note, expected) {
		t.Fatalf("got %+v, %v", note, err)
	}
	result, err := capture.Log(r.base, note).Apply(t.Context())
	if err != nil || !strings.Contains(result.Item.Text, hash[:12]) {
		t.Fatalf("got %+v, %v", result, err)
	}
	if _, err := capture.DraftNoteFromCommit(t.Context(), r.base, result.Item.ID); err == nil {
		t.Error("an entry was taken for a commit")
	}
}

func TestABranchWithoutABaseForgetsTheOthers(t *testing.T) {
	r := newRepository(t)
	r.commit("Cache the ledger")
	r.git("switch", "-c", "side")
	r.commit("Start a base", "knowledge-base/daily-log/2026-04-22.md", "## 10:00 | Ledger cache\nIt is slow.\n")
	r.expectHits("ledger", "Ledger cache")

	r.git("switch", "main")
	r = openRepository(t, r.root)
	if got := r.search(catalog.Query{Text: "ledger", AllSources: true}); got.Total != 1 || got.Hits[0].Title != "Cache the ledger" {
		t.Errorf("got %+v", got)
	}
	if _, err := browse.Search(t.Context(), r.base, catalog.Query{Text: "ledger"}); !errors.Is(err, kb.ErrNoBase) {
		t.Errorf("a search that leaves out commits: %v", err)
	}
}

func TestTheBaseAnswersWhereGitCannot(t *testing.T) {
	r := newRepository(t)
	lost := r.commit("Cache the ledger")
	r.commit("Start a base", "knowledge-base/daily-log/2026-04-22.md", "## 10:00 | Ledger cache\nIt is slow.\n")
	object := filepath.Join(r.root, ".git", "objects", lost[:2], lost[2:])
	if err := os.Rename(object, object+".away"); err != nil {
		t.Fatal(err)
	}
	if got := r.search(catalog.Query{Text: "ledger", AllSources: true}); got.Total != 1 || !strings.Contains(got.Warning, "git fsck") {
		t.Errorf("got %+v", got)
	}
	r.expectClaims("ledger cache", "Ledger cache")

	if err := os.Rename(object+".away", object); err != nil {
		t.Fatal(err)
	}
	if got := r.search(catalog.Query{Text: "ledger in:log in:commits"}); got.Total != 2 || got.Warning != "" {
		t.Errorf("after the repair: %+v", got)
	}
}

func TestCommitsArePickedByPrefixBeforeTheLimit(t *testing.T) {
	r := newRepository(t)
	oldest := r.commit("Cache the ledger")
	r.commit("Cache the rates")
	items, err := browse.List(t.Context(), r.base, catalog.Filter{Layer: "commit", IDPrefix: oldest[:10], Limit: 1})
	if err != nil || len(items) != 1 || items[0].Hash != oldest {
		t.Errorf("listed %+v, %v", items, err)
	}
}
