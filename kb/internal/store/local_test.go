package store

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/lore/lore/kb/internal/kbtest"
)

func TestLocalFilesOfAnotherCheckoutAreIgnored(t *testing.T) {
	origin := openTestDir(t, oldFiles)
	requireNoError(t, origin.Commit(t.Context(), newCreationChange("undoable.md")))
	requireNoError(t, origin.WriteLocal("drafts/note.json", []byte("planted")))
	requireNoError(t, origin.WriteLocal("cache/table", []byte("planted")))
	crashAtStep(t, origin, "rename", newMultiFileChange(t, origin))

	clone := openTestDir(t, nil)
	clone.callbacks.IsUntracked = func(string) bool { return false } // a commit brought the files
	requireNoError(t, os.CopyFS(clone.Root(), os.DirFS(origin.Root())))
	before := kbtest.ReadFiles(t, clone.Root())
	requireNoError(t, clone.Recover(t.Context()))
	if actual := kbtest.ReadFiles(t, clone.Root()); !maps.Equal(actual, before) {
		t.Errorf("its journal was run: %q", actual)
	}
	if _, err := clone.ReadLastStep(); !errors.Is(err, ErrNoHistory) {
		t.Errorf("its undo data gives %v", err)
	}
	if draft, _ := clone.ReadLocal("drafts/note.json"); draft != nil {
		t.Errorf("its draft reads %q", draft)
	}
	if _, err := clone.PrepareLocalPath("cache/index.db"); err != nil || clone.Exists(".lore/cache/table") {
		t.Errorf("its cache stays (%v)", err)
	}
}

func TestUndoDoesNotReachPastAWriteOfAnEarlierRelease(t *testing.T) {
	dir := openTestDir(t, nil)
	requireNoError(t, dir.Commit(t.Context(), newCreationChange("ours.md")))
	kbtest.WriteFiles(t, dir.Root(), map[string]string{".lore/undo/000000000002": `{"summary":"theirs"}`})
	if step, err := dir.ReadLastStep(); !errors.Is(err, ErrNoHistory) {
		t.Errorf("the last step is %+v, %v", step, err)
	}
}

func TestLinksInLocalDirAreNotFollowed(t *testing.T) {
	files := map[string]string{"Makefile": "all:", "src/note": "code"}
	links := map[string]string{".lore": "src", ".lore/drafts": "src", ".lore/drafts/note": "Makefile", ".lore/.gitignore": "Makefile"}
	for link, target := range links {
		dir := openTestDir(t, files)
		requireNoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir.Root(), link)), directoryMode))
		requireNoError(t, os.Symlink(filepath.Join(dir.Root(), target), filepath.Join(dir.Root(), link)))
		read, _ := dir.ReadLocal("drafts/note")
		_, pathErr := dir.PrepareLocalPath("drafts/note")
		_ = dir.WriteLocal("drafts/note", []byte("ours"))
		_ = dir.RemoveLocal("drafts/note")
		if actual := kbtest.ReadFiles(t, dir.Root()); read != nil || pathErr == nil || !maps.Equal(actual, files) {
			t.Errorf("through %s: read %q, LocalPath gave %v, and the files are %q", link, read, pathErr, actual)
		}
	}
}

func TestAnInterruptedPurgeIsRunAgain(t *testing.T) {
	dir := openTestDir(t, oldFiles)
	texts := []string{"drafts/note.json", "cache/table", "recall/files"}
	for _, name := range append(texts, "marks/seen") {
		requireNoError(t, dir.WriteLocal(name, []byte("value")))
	}
	change := newMultiFileChange(t, dir)
	change.Purges = true
	crashAtStep(t, dir, "retire journal", change)
	requireNoError(t, dir.Recover(t.Context()))
	for _, name := range append(texts, getJournalPath("")) {
		if dir.Exists(LocalDir + "/" + name) {
			t.Errorf("%s is left", name)
		}
	}
	if !dir.Exists(".lore/marks/seen") {
		t.Error("the marks are gone")
	}
}

func TestAFormOpenDuringARedactionKeepsNoDraft(t *testing.T) {
	const name = "drafts/note.json"
	dir := openTestDir(t, nil)
	requireNoError(t, dir.WriteLocal(name, []byte("value")))
	other, err := Open(dir.Root())
	requireNoError(t, err)
	requireNoError(t, other.Commit(t.Context(), Change{Purges: true}))
	if err := dir.WriteLocal(name, []byte("value and more")); !errors.Is(err, ErrStaleDraft) || dir.Exists(LocalDir+"/"+name) {
		t.Errorf("saving gave %v", err)
	}
	_, err = dir.ReadLocal(name) // the form opens again
	requireNoError(t, errors.Join(err, dir.WriteLocal(name, []byte("new"))))
}
