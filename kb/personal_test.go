package kb_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/importer"
	"github.com/lore/lore/kb/inbox"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/review"
	"github.com/lore/lore/kb/savefile"
	"github.com/lore/lore/kb/scaffold"
	"github.com/lore/lore/kb/why"
)

// A userFixture is one user's data directory and clock, shared by the projects that it opens.
type userFixture struct {
	t             *testing.T
	dataDirectory string
	now           time.Time
}

func newUserFixture(t *testing.T) *userFixture {
	return &userFixture{t, filepath.Join(t.TempDir(), "share", "lore"), time.Date(2026, 4, 22, 14, 37, 0, 0, time.UTC)}
}

func (u *userFixture) openProject(root string) *kb.Base {
	u.t.Helper()
	base, err := kb.Open(root, kb.Options{Now: func() time.Time { return u.now }, PersonalDirectory: u.dataDirectory})
	if err != nil {
		u.t.Fatal(err)
	}
	u.t.Cleanup(func() { _ = base.Close() })
	return base
}

// createRepository returns a repository with two commits, whose root commit differs from every other's.
func (u *userFixture) createRepository() string {
	root := u.t.TempDir()
	kbtest.RunGit(u.t, root, "init", "-q")
	for range 2 {
		kbtest.RunGit(u.t, root, "commit", "-q", "--allow-empty", "-m", root)
	}
	return root
}

func (u *userFixture) createProject() *kb.Base {
	base := u.openProject(u.createRepository())
	apply(u.t, scaffold.Init(base, "UTC"))
	return base
}

func (u *userFixture) logNote(base *kb.Base, scope record.Scope, text string) record.Item {
	u.t.Helper()
	u.now = u.now.Add(time.Minute)
	result := apply(u.t, capture.Log(base, capture.Note{Text: text, Scope: scope, New: true}))
	if result.Outcome != capture.Written || result.Item.Scope != scope {
		u.t.Fatalf("Log(%q, %s) = %+v", text, scope, result)
	}
	return *result.Item
}

// listEntryIDs returns the sorted ids of the log entries that a new process sees in root.
func (u *userFixture) listEntryIDs(root string) (ids []string) {
	u.t.Helper()
	items, err := browse.List(u.t.Context(), u.openProject(root), catalog.Filter{Layer: record.Log})
	if err != nil {
		u.t.Fatal(err)
	}
	for _, item := range items {
		ids = append(ids, item.ID)
	}
	return slices.Sorted(slices.Values(ids))
}

func generateSentence(random *rand.Rand) string {
	words := make([]string, 6)
	for i := range words {
		for range 7 {
			words[i] += string(rune('a' + random.IntN(26)))
		}
	}
	return strings.Join(words, " ")
}

func TestPrivateNotesShowInEveryCheckoutOfTheirProjectAndNoOther(t *testing.T) {
	u := newUserFixture(t)
	clone := func(source, originURL string, options ...string) string {
		root := t.TempDir()
		kbtest.RunGit(t, root, slices.Concat([]string{"clone", "-q"}, options, []string{"file://" + source, "."})...)
		if originURL != "" {
			kbtest.RunGit(t, root, "remote", "set-url", "origin", originURL)
		}
		return root
	}
	local, hosted, monorepo, worktree := u.createRepository(), u.createRepository(), u.createRepository(), t.TempDir()
	kbtest.RunGit(t, local, "worktree", "add", "-q", worktree)
	kbtest.RunGit(t, hosted, "remote", "add", "origin", "git@example.com:team/app.git")
	kbtest.WriteFiles(t, monorepo, map[string]string{"api/knowledge-base/CONTEXT.md": "# API\n", "web/knowledge-base/CONTEXT.md": "# Web\n"})
	kbtest.RunGit(t, monorepo, "add", ".")
	kbtest.RunGit(t, monorepo, "commit", "-q", "-m", "Add two projects")
	cloneTemplate := func(originURL string) string {
		root := clone(hosted, "git@example.com:team/app.git")
		kbtest.RunGit(t, root, "remote", "rename", "origin", "upstream")
		if originURL != "" {
			kbtest.RunGit(t, root, "remote", "add", "origin", originURL)
		}
		return root
	}
	checkoutsByProject := [][]string{
		{cloneTemplate("https://example.com/client/a"), clone(hosted, "git@example.com:client/a.git")},
		{cloneTemplate("https://example.com/client/b")},
		{cloneTemplate("")},
		{local, worktree, clone(local, ""), clone(local, "", "--depth=1")},
		{hosted, clone(hosted, "https://name@example.com/Team/app"), clone(hosted, "ssh://git@example.com:22/team/app.git", "--depth=1")},
		{clone(hosted, "https://example.com/other/started-from-app")},
		{filepath.Join(monorepo, "api"), filepath.Join(clone(monorepo, ""), "api")},
		{filepath.Join(monorepo, "web")},
		{t.TempDir()},
		{t.TempDir()},
	}
	random := rand.New(rand.NewPCG(1, 2))
	expectedIDs := make([][]string, len(checkoutsByProject))
	userNote := u.logNote(u.openProject(local), record.ScopeUser, generateSentence(random))
	for _, step := range random.Perm(3 * len(checkoutsByProject)) {
		project := step % len(checkoutsByProject)
		root := checkoutsByProject[project][random.IntN(len(checkoutsByProject[project]))]
		expectedIDs[project] = append(expectedIDs[project], u.logNote(u.openProject(root), record.ScopePrivate, generateSentence(random)).ID)
	}
	for project, roots := range checkoutsByProject {
		expected := slices.Sorted(slices.Values(append(expectedIDs[project], userNote.ID)))
		for i, root := range roots {
			if actual := u.listEntryIDs(root); !slices.Equal(actual, expected) {
				t.Errorf("checkout %d of project %d lists %v, expected %v", i, project, actual, expected)
			}
		}
	}
}

func TestNoOperationCopiesPersonalTextOrIDsIntoTheProject(t *testing.T) {
	u, random, ctx := newUserFixture(t), rand.New(rand.NewPCG(3, 4)), t.Context()
	base := u.createProject()
	var notes, entries []record.Item
	for i := range 6 {
		notes = append(notes, u.logNote(base, record.ListScopes()[1+i%2], generateSentence(random)))
		entries = append(entries, u.logNote(base, record.ScopeProject, generateSentence(random)))
	}
	var note, entry record.Item
	assistantContext := kb.WithAuthor(ctx, "claude")
	logNote := func(n capture.Note) { _, _ = capture.Log(base, n).Apply(ctx) }
	repair := func(id string, r amend.Repair) { _, _ = amend.ApplyRepair(base, id, r).Apply(ctx) }
	operations := []func(){
		func() { logNote(capture.Note{Text: note.Title}) },
		func() { logNote(capture.Note{Text: "As I said, " + strings.ToUpper(note.Title)}) },
		func() { _, _ = capture.Log(base, capture.Note{Text: note.Title, New: true}).Apply(assistantContext) },
		func() { logNote(capture.Note{Text: "Compare " + note.ID, New: true}) },
		func() { logNote(capture.Note{Text: generateSentence(random), Supersedes: []string{note.ID}}) },
		func() { logNote(capture.Note{Text: generateSentence(random), Merge: note.ID}) },
		func() { logNote(capture.Note{Text: note.Title, Scope: note.Scope, Merge: entry.ID}) },
		func() { logNote(capture.Note{Text: note.Title, Scope: note.Scope, Supersedes: []string{entry.ID}}) },
		func() { repair(entry.ID, amend.Repair{ReplacedBy: note.ID}) },
		func() { repair(note.ID, amend.Repair{SameAs: entry.ID}) },
		func() { repair(entry.ID, amend.Repair{Topic: note.Title}) },
		func() { repair(note.ID, amend.Repair{Text: generateSentence(random)}) },
		func() {
			_, _ = capture.Decide(base, capture.Decision{Title: "Title", Conclusion: note.Title, New: true}).Apply(assistantContext)
		},
		func() {
			_, _ = review.Promote(base, review.Promotion{IDs: []string{note.ID}, To: review.ToConventions}).Apply(ctx)
		},
		func() {
			edit := savefile.Edit{Action: savefile.Add, Field: savefile.Next, Values: []string{note.Title}}
			_, _ = savefile.Update(base, "", edit).Apply(ctx)
		},
	}
	for _, step := range random.Perm(3 * len(operations)) {
		note, entry = notes[random.IntN(len(notes))], entries[random.IntN(len(entries))]
		operations[step%len(operations)]()
	}
	u.now = u.now.AddDate(0, 4, 0)
	apply(t, review.Archive(base, "2026-Q2"))
	for name, text := range kbtest.ReadFiles(t, base.Root()) {
		for _, note := range notes {
			for _, word := range append(strings.Fields(strings.ToLower(note.Title)), note.ID) {
				if strings.Contains(strings.ToLower(name+text), word) {
					t.Errorf("%s contains %q of the %s note %s", name, word, note.Scope, note.ID)
				}
			}
		}
	}
}

func TestTextThatTheProjectAlreadyHasIsNotGuarded(t *testing.T) {
	u := newUserFixture(t)
	base := u.createProject()
	const text = "Every migration runs inside one transaction"
	entry := u.logNote(base, record.ScopeProject, text)
	result := apply(t, capture.Log(base, capture.Note{Text: text, Scope: record.ScopeUser}))
	if result.Outcome != capture.Written || len(result.Matches) == 0 || result.Matches[0].ID != entry.ID {
		t.Fatalf("a user note that repeats the project: %+v, expected it written with a warning", result)
	}
	apply(t, review.Promote(base, review.Promotion{IDs: []string{entry.ID}, To: review.ToConventions}))
}

func TestNothingIsCreatedBeforeTheFirstPersonalWrite(t *testing.T) {
	u := newUserFixture(t)
	base, bare := u.createProject(), t.TempDir()
	u.logNote(base, record.ScopeProject, "Imports carry a key")
	for _, scope := range record.ListScopes()[1:] {
		result, err := capture.Log(u.openProject(bare), capture.Note{Text: "Prefer small patches", Scope: scope}).Preview(t.Context())
		if err != nil || result.Item.Scope != scope {
			t.Fatalf("Preview in scope %s = %+v, %v", scope, result, err)
		}
	}
	if _, err := os.Stat(filepath.Dir(u.dataDirectory)); err == nil {
		t.Error("the data directory exists")
	}
	note := u.logNote(u.openProject(bare), record.ScopePrivate, "Prefer small patches")
	if ids := u.listEntryIDs(bare); !slices.Equal(ids, []string{note.ID}) {
		t.Errorf("a project without a base lists %v, expected %s", ids, note.ID)
	}
	if entries, _ := os.ReadDir(bare); len(entries) > 0 {
		t.Errorf("the project without a base contains %v", entries)
	}
}

func TestUndoRevertsTheWritesOfThisCheckoutInOrder(t *testing.T) {
	u := newUserFixture(t)
	base, other := u.createProject(), u.createProject()
	var titles []string
	for i, scope := range []record.Scope{record.ScopeUser, record.ScopeProject, record.ScopePrivate, record.ScopeProject} {
		titles = append(titles, u.logNote(base, scope, fmt.Sprintf("Note %d", i)).Title)
	}
	u.logNote(other, record.ScopeUser, "Written elsewhere")
	for i, title := range slices.Backward(titles) {
		if i == 0 {
			if _, err := amend.Undo(base).Apply(t.Context()); err == nil || !strings.Contains(err.Error(), other.Root()) {
				t.Fatalf("Undo below another project's write: %v, expected an error that names it", err)
			}
			apply(t, amend.Undo(other))
		}
		if summary := apply(t, amend.Undo(base)).Summary; !strings.Contains(summary, title) {
			t.Fatalf("Undo reverted %s, expected %q", summary, title)
		}
	}
	if ids := u.listEntryIDs(base.Root()); len(ids) > 0 {
		t.Errorf("the entries %v remain", ids)
	}
}

func assertValueIsAbsent(t *testing.T, value string, roots ...string) {
	t.Helper()
	for _, root := range roots {
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
			if data, _ := os.ReadFile(path); strings.Contains(string(data), value) {
				t.Errorf("%s still contains the value", path)
			}
			return nil
		})
	}
}

func TestRedactingAPersonalNotePurgesBothDirectories(t *testing.T) {
	u := newUserFixture(t)
	base := u.createProject()
	const value = "zebrafinch77quill"
	note := u.logNote(base, record.ScopePrivate, "The staging door opens with "+value)
	if err := capture.SaveDraft(base, "note", capture.Draft{Note: capture.Note{Text: value}}); err != nil {
		t.Fatal(err)
	}
	u.listEntryIDs(base.Root())
	if item := apply(t, amend.Redact(base, note.ID, value)).Item; item.Scope != record.ScopePrivate || item.Path != note.Path {
		t.Errorf("Redact returned %s in scope %s, expected %s", item.Path, item.Scope, note.Path)
	}
	assertValueIsAbsent(t, value, base.Root(), u.dataDirectory)
	if item, err := browse.Show(t.Context(), base, note.ID); err != nil || strings.Contains(item.Text, value) {
		t.Errorf("Show after Redact = %q, %v", item.Text, err)
	}
}

func TestShareMovesANoteWithItsCorrections(t *testing.T) {
	u := newUserFixture(t)
	base := u.createProject()
	note := u.logNote(base, record.ScopePrivate, "The staging database is reset every Monday")
	apply(t, amend.Correct(base, note.ID, "Only in the first week of a month"))
	if _, err := capture.Share(base, note.ID).Apply(kb.WithAuthor(t.Context(), "claude")); err == nil {
		t.Error("an assistant shared a note")
	}
	shared := apply(t, capture.Share(base, note.ID)).Item
	files := strings.Join(slices.Collect(maps.Values(kbtest.ReadFiles(t, base.Root()))), "\n")
	if !strings.Contains(files, note.Title) || !strings.Contains(shared.Text, "first week") || strings.Contains(files, note.ID) {
		t.Errorf("the project's files after Share:\n%s", files)
	}
	if original, err := browse.Show(t.Context(), base, note.ID); err != nil || original.Status != record.StatusClosed {
		t.Errorf("the original has status %q (%v), expected closed", original.Status, err)
	}
}

func TestPrivateImportTakesIgnoredFiles(t *testing.T) {
	u := newUserFixture(t)
	base := u.createProject()
	kbtest.WriteFiles(t, base.Root(), map[string]string{
		".gitignore": "MEMORY.md\n", "MEMORY.md": "# Memory\n\n## Conventions\n\n- Never push to the release branch on a Friday.\n",
	})
	before := kbtest.ReadFiles(t, base.Root())
	for _, expectedCount := range []int{1, 0} {
		if pieces := apply(t, importer.Import(base, base.Root(), nil).RouteByScope(record.ScopePrivate)).Pieces; len(pieces) != expectedCount {
			t.Fatalf("imported %+v, expected %d pieces", pieces, expectedCount)
		}
	}
	items, err := browse.List(t.Context(), base, catalog.Filter{Scope: "private"})
	if err != nil || len(items) != 1 || items[0].Kind != record.KindConstraint {
		t.Errorf("private items = %+v, %v; expected one constraint", items, err)
	}
	if !maps.Equal(before, kbtest.ReadFiles(t, base.Root())) {
		t.Error("the import changed the project's files")
	}
}

func TestPrivateNotesFollowAMovedRepositoryAndANewOrigin(t *testing.T) {
	u := newUserFixture(t)
	original, moved, templateClone := u.createRepository(), filepath.Join(t.TempDir(), "moved"), t.TempDir()
	base := u.openProject(original)
	expectedIDs := []string{u.logNote(base, record.ScopePrivate, "Invoices are due upfront").ID}
	if err := errors.Join(base.Close(), os.Rename(original, moved)); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"template", "client"} {
		kbtest.RunGit(t, moved, "config", "remote.origin.url", "https://example.com/team/"+name)
		expectedIDs = append(expectedIDs, u.logNote(u.openProject(moved), record.ScopePrivate, "The origin is "+name).ID)
	}
	if slices.Sort(expectedIDs); !slices.Equal(u.listEntryIDs(moved), expectedIDs) {
		t.Errorf("the moved repository lists %v, expected %v", u.listEntryIDs(moved), expectedIDs)
	}
	kbtest.RunGit(t, templateClone, "clone", "-q", moved, ".")
	kbtest.RunGit(t, templateClone, "remote", "set-url", "origin", "https://example.com/team/template")
	if u.openProject(templateClone).HasPersonalNotes(t.Context()) {
		t.Error("a clone of the previous origin has the private notes")
	}
}

func TestUserBaseDoesNotIndexPrivateNotes(t *testing.T) {
	u := newUserFixture(t)
	const text = "The client pays late, so we invoice upfront because of the cash flow"
	base := u.createProject()
	u.logNote(u.createProject(), record.ScopePrivate, text)
	u.logNote(base, record.ScopeUser, "Prefer small patches")
	dotfiles := filepath.Dir(u.dataDirectory)
	kbtest.RunGit(t, dotfiles, "init", "-q")
	kbtest.RunGit(t, dotfiles, "add", ".")
	kbtest.RunGit(t, dotfiles, "commit", "-q", "-m", "Save the settings")
	kbtest.RunGit(t, u.dataDirectory, "init", "-q")
	kbtest.RunGit(t, u.dataDirectory, "add", ".")
	kbtest.RunGit(t, u.dataDirectory, "commit", "-q", "-m", "Add a note", "-m", text)
	userBase, err := base.OpenScope(t.Context(), record.ScopeUser)
	if err != nil {
		t.Fatal(err)
	}
	for _, opened := range []*kb.Base{userBase, u.openProject(u.dataDirectory), u.openProject(dotfiles)} {
		answer, err := why.Ask(t.Context(), opened, "why do we invoice upfront", why.Options{})
		if output := fmt.Sprintf("%+v", answer); err != nil || strings.Contains(output, "pays late") {
			t.Errorf("Ask in scope %s = %s, %v; expected no private text", opened.Scope(), output, err)
		}
	}
}

func TestRedactCoversEveryScope(t *testing.T) {
	const value = "swordfishpie99"
	for _, targetScope := range record.ListScopes() {
		u := newUserFixture(t)
		base, idsByScope := u.createProject(), map[record.Scope]string{}
		for _, scope := range record.ListScopes() {
			idsByScope[scope] = u.logNote(base, scope, "The staging door opens with "+value).ID
		}
		if notes := apply(t, amend.Redact(base, idsByScope[targetScope], value)).Notes; len(notes) < 3 {
			t.Errorf("Redact in scope %s has the notes %q, expected the files of the other scopes", targetScope, notes)
		}
		assertValueIsAbsent(t, value, base.Root(), u.dataDirectory)
	}
}

func TestNewLetsAPersonRepeatAPersonalNoteWithoutClosingIt(t *testing.T) {
	u := newUserFixture(t)
	base := u.createProject()
	note := u.logNote(base, record.ScopeUser, "Always run the tests before committing")
	edit := savefile.Edit{Action: savefile.Add, Field: savefile.Next, Values: []string{note.Title}}
	if _, err := savefile.Update(base, "", edit).Apply(t.Context()); err == nil || !strings.Contains(err.Error(), "--new") {
		t.Errorf("Update = %v, expected an error that names --new", err)
	}
	if _, err := savefile.Update(base, "", edit).AllowPersonalText(true).Preview(t.Context()); err != nil {
		t.Errorf("Update with AllowPersonalText: %v", err)
	}
	u.logNote(base, record.ScopeProject, "In this repository, always run the tests before committing, since CI takes an hour")
	if item, err := browse.Show(t.Context(), base, note.ID); err != nil || !item.IsActive() {
		t.Errorf("the user note has status %q (%v), expected active", item.Status, err)
	}
}

func TestInboxListsPersonalWrites(t *testing.T) {
	u, ctx := newUserFixture(t), t.Context()
	base := u.createProject()
	for scope, text := range map[record.Scope]string{record.ScopeUser: "Prefer small patches", record.ScopePrivate: "Invoice upfront"} {
		if _, err := capture.Log(base, capture.Note{Text: text, Scope: scope}).Apply(kb.WithAuthor(ctx, "claude")); err != nil {
			t.Fatal(err)
		}
	}
	loadWrites := func(base *kb.Base, expectedCount int) []inbox.Write {
		t.Helper()
		pending, err := inbox.Load(ctx, base)
		if err != nil || len(pending.Writes) != expectedCount {
			t.Fatalf("Load = %+v, %v; expected %d writes", pending.Writes, err, expectedCount)
		}
		return pending.Writes
	}
	other := u.openProject(t.TempDir())
	loadWrites(base, 2)
	if err := inbox.Clear(ctx, other, loadWrites(other, 1)[0].Key); err != nil {
		t.Fatal(err)
	}
	apply(t, inbox.Retract(base, loadWrites(base, 1)[0]))
	loadWrites(base, 0)
}
