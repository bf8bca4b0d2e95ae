package store

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
)

var (
	oldFiles = map[string]string{"a/changed.md": "old", "a/removed.md": "gone", "log.md": "one\n", "kept.md": "kept"}
	newFiles = map[string]string{"a/changed.md": "new", "b/c/created.md": "", "log.md": "one\ntwo\n", "kept.md": "kept"}
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openTestDir(t *testing.T, files map[string]string) *Dir {
	t.Helper()
	root := t.TempDir()
	kbtest.WriteFiles(t, root, files)
	dir, err := Open(root)
	requireNoError(t, err)
	return dir
}

// newMultiFileChange takes oldFiles to newFiles.
func newMultiFileChange(t *testing.T, dir *Dir) Change {
	t.Helper()
	draft := dir.NewDraft()
	requireNoError(t, draft.Write("log.md", []byte("one\ntwo\n")))
	requireNoError(t, draft.Write("a/changed.md", []byte("new")))
	requireNoError(t, draft.Write("b/c/created.md", []byte{}))
	requireNoError(t, draft.Write("a/removed.md", nil))
	return Change{Summary: "test", Edits: draft.Edits()}
}

func TestCommitIsAtomicUnderFaults(t *testing.T) {
	faults := map[string]func(step, at int) error{
		"one failure": func(step, at int) error { return errorIf(step == at) },
		"a full disk": func(step, at int) error { return errorIf(step >= at) },
		"death": func(step, at int) error {
			if step == at {
				panic("killed")
			}
			return nil
		},
	}
	for name, fault := range faults {
		for at, isReached := 0, true; isReached; at++ {
			dir, step := openTestDir(t, oldFiles), -1
			dir.beforeStep = func(string) error { step++; return fault(step, at) }
			err := commitWithRecover(dir, newMultiFileChange(t, dir))
			isReached = step >= at

			next, openErr := Open(dir.Root())
			requireNoError(t, openErr)
			requireNoError(t, next.Recover(t.Context()))
			actual := kbtest.ReadFiles(t, dir.Root())
			complete, absent := maps.Equal(actual, newFiles), maps.Equal(actual, oldFiles)
			if err == nil && !complete || !complete && !absent || name == "one failure" && err != nil && !absent {
				t.Errorf("%s at step %d: Commit gave %v, and left %q", name, at, err, actual)
			}
			if _, err := next.ReadLastStep(); (err == nil) != complete {
				t.Errorf("%s at step %d: written is %v, but the history gives %v", name, at, complete, err)
			}
		}
	}
}

func errorIf(fail bool) error {
	if fail {
		return syscall.ENOSPC
	}
	return nil
}

func commitWithRecover(dir *Dir, change Change) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("died")
		}
	}()
	return dir.Commit(context.Background(), change)
}

func TestRecoveryKeepsALaterEdit(t *testing.T) {
	dir := openTestDir(t, oldFiles)
	crashAtStep(t, dir, "rename", newMultiFileChange(t, dir))
	kbtest.WriteFiles(t, dir.Root(), map[string]string{"a/changed.md": "typed since"})
	requireNoError(t, dir.Recover(t.Context()))
	if actual := kbtest.ReadFiles(t, dir.Root())["a/changed.md"]; actual != "typed since" {
		t.Errorf("the file holds %q", actual)
	}
}

func TestCommitRefusesAChangedFile(t *testing.T) {
	dir := openTestDir(t, oldFiles)
	change := newMultiFileChange(t, dir)
	kbtest.WriteFiles(t, dir.Root(), map[string]string{"a/removed.md": "typed since"})
	if err := dir.Commit(t.Context(), change); !errors.Is(err, record.ErrChanged) || kbtest.ReadFiles(t, dir.Root())["a/changed.md"] != "old" {
		t.Errorf("Commit gave %v", err)
	}
}

func TestFullDiskErrorNamesTheRemedy(t *testing.T) {
	dir := openTestDir(t, oldFiles)
	dir.beforeStep = func(step string) error { return errorIf(step == "write") }
	if err := dir.Commit(t.Context(), newMultiFileChange(t, dir)); err == nil || !strings.Contains(err.Error(), "free some disk space") {
		t.Errorf("Commit gave %v", err)
	}
}

func TestModesAndLinksSurvive(t *testing.T) {
	dir := openTestDir(t, map[string]string{"target.md": "old"})
	target, link := filepath.Join(dir.Root(), "target.md"), filepath.Join(dir.Root(), "link.md")
	requireNoError(t, os.Chmod(target, 0o660))
	requireNoError(t, os.Symlink(target, link))
	requireNoError(t, dir.Commit(t.Context(), Change{Edits: []Edit{{Path: "link.md", Before: []byte("old"), After: []byte("new")}}}))

	info, err := os.Stat(target)
	requireNoError(t, err)
	if _, err := os.Readlink(link); err != nil || info.Mode().Perm() != 0o660 || kbtest.ReadFiles(t, dir.Root())["target.md"] != "new" {
		t.Errorf("the link gives %v, and the target has mode %v", err, info.Mode())
	}
}

func TestPathsOutsideTheProjectAreRejected(t *testing.T) {
	outside := openTestDir(t, map[string]string{"private.md": "private"})
	dir := openTestDir(t, map[string]string{".git/config": ""})
	for link, target := range map[string]string{"directory": "", "file.md": "private.md", "dangling.md": "new.md"} {
		requireNoError(t, os.Symlink(filepath.Join(outside.Root(), target), filepath.Join(dir.Root(), link)))
	}
	for _, name := range []string{"../x.md", "/x.md", "directory/private.md", "directory/new/x.md", "file.md", "dangling.md"} {
		if _, err := dir.ReadFile(name); !errors.Is(err, ErrOutside) {
			t.Errorf("reading %s gave %v", name, err)
		}
		if err := dir.Commit(t.Context(), newCreationChange(name)); !errors.Is(err, ErrOutside) {
			t.Errorf("writing %s gave %v", name, err)
		}
	}
	if err := dir.Commit(t.Context(), newCreationChange(".git/hooks/pre-commit")); !errors.Is(err, ErrOutside) {
		t.Errorf("writing a git hook gave %v", err)
	}
}

func TestAFileOverTheLimitIsRefused(t *testing.T) {
	dir := openTestDir(t, map[string]string{"large.md": ""})
	requireNoError(t, os.Truncate(filepath.Join(dir.Root(), "large.md"), record.MaxFileBytes+1))
	if _, err := dir.ReadFile("large.md"); !errors.Is(err, ErrTooLarge) {
		t.Errorf("ReadFile gave %v", err)
	}
}

func TestUndoRemovesOnlyCreatedDirectories(t *testing.T) {
	dir := openTestDir(t, oldFiles)
	requireNoError(t, os.Mkdir(filepath.Join(dir.Root(), "b"), directoryMode))
	requireNoError(t, dir.Commit(t.Context(), newMultiFileChange(t, dir)))
	step, err := dir.ReadLastStep()
	requireNoError(t, err)
	requireNoError(t, dir.Commit(t.Context(), Change{Edits: []Edit{{Path: "b/c/created.md", Before: []byte{}}}, Undoes: step.Name}))
	if !dir.Exists("b") || dir.Exists("b/c") {
		t.Errorf("b exists: %v; b/c exists: %v", dir.Exists("b"), dir.Exists("b/c"))
	}
}

func newCreationChange(name string) Change {
	return Change{Edits: []Edit{{Path: name, After: []byte("x")}}}
}

// runAtStep runs interfere the first time that a write reaches a step.
func runAtStep(dir *Dir, step string, interfere func()) {
	dir.beforeStep = func(isReached string) error {
		if isReached == step {
			dir.beforeStep = func(string) error { return nil }
			interfere()
		}
		return nil
	}
}

func crashAtStep(t *testing.T, dir *Dir, step string, change Change) {
	t.Helper()
	runAtStep(dir, step, func() { panic("killed") })
	if err := commitWithRecover(dir, change); err == nil {
		t.Fatalf("the write never reached %q", step)
	}
}

func TestWhatAnotherProgramAppendsIsKept(t *testing.T) {
	for _, c := range []struct{ step, after, expected string }{
		{"publish", "one\nours\n", "one\ntheirs\nours\n"},
		{"append", "one\nours\n", "one\ntheirs\nours\n"},
		{"publish", "ours\none\n", "ours\none\ntheirs\n"},
		{"rename", "ours\none\n", "ours\none\ntheirs\n"},
	} {
		dir := openTestDir(t, map[string]string{"log.md": "one\n"})
		runAtStep(dir, c.step, func() { requireNoError(t, appendToFile(filepath.Join(dir.Root(), "log.md"), []byte("theirs\n"))) })
		requireNoError(t, dir.Commit(t.Context(), Change{Edits: []Edit{{Path: "log.md", Before: []byte("one\n"), After: []byte(c.after)}}}))
		if actual := kbtest.ReadFiles(t, dir.Root())["log.md"]; actual != c.expected {
			t.Errorf("with an append before %q the file is %q, expected %q", c.step, actual, c.expected)
		}
	}
}

func TestAFileRewrittenAtTheLastMomentStopsTheWholeChange(t *testing.T) {
	for _, name := range []string{"log.md", "a/changed.md", "b/c/created.md", "a/removed.md"} {
		dir := openTestDir(t, oldFiles)
		runAtStep(dir, "publish", func() { kbtest.WriteFiles(t, dir.Root(), map[string]string{name: "theirs"}) })
		err := dir.Commit(t.Context(), newMultiFileChange(t, dir))
		expected := maps.Clone(oldFiles)
		expected[name] = "theirs"
		if actual := kbtest.ReadFiles(t, dir.Root()); !errors.Is(err, record.ErrChanged) || !maps.Equal(actual, expected) {
			t.Errorf("%s: Commit gave %v, and left %q", name, err, actual)
		}
	}
}

func TestRecoveryCompletesTruncatedAppend(t *testing.T) {
	dir := openTestDir(t, oldFiles)
	crashAtStep(t, dir, "append", newMultiFileChange(t, dir))
	kbtest.WriteFiles(t, dir.Root(), map[string]string{"log.md": "one\ntw"})
	requireNoError(t, dir.Recover(t.Context()))
	if actual := kbtest.ReadFiles(t, dir.Root()); !maps.Equal(actual, newFiles) {
		t.Errorf("the files are %q", actual)
	}
}

func setBranch(dir *Dir, branch string) {
	dir.callbacks.GetBranch = func(context.Context) string { return branch }
}

func TestReplaceKeepsTheWritesOfAnOpenAppender(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows refuses to replace an open file")
	}
	const name = record.LogDir + "/2026-04-22.md"
	for _, after := range []string{"one\ninserted\ntwo\n", "two\n", "two\none\n"} {
		dir := openTestDir(t, map[string]string{name: "one\ntwo\n"})
		appender, err := os.OpenFile(filepath.Join(dir.Root(), name), os.O_WRONLY|os.O_APPEND, 0)
		requireNoError(t, err)
		appendLine := func(line string) {
			_, err := appender.WriteString(line)
			requireNoError(t, err)
		}
		runAtStep(dir, "rename", func() { appendLine("during\n") })
		requireNoError(t, dir.Commit(t.Context(), Change{Edits: []Edit{{Path: name, Before: []byte("one\ntwo\n"), After: []byte(after)}}}))
		appendLine("later\n")
		requireNoError(t, appender.Close())
		expected := map[string]string{name: after + "during\nlater\n"}
		if actual := kbtest.ReadFiles(t, dir.Root()); !maps.Equal(actual, expected) {
			t.Errorf("files = %q, expected %q", actual, expected)
		}
	}
}

func TestAChangeIsFinishedOnlyOnItsOwnBranch(t *testing.T) {
	dir := openTestDir(t, oldFiles)
	setBranch(dir, "feature")
	crashAtStep(t, dir, "rename", newMultiFileChange(t, dir))
	for _, c := range []struct{ branch, expected string }{{"main", "old"}, {"feature", "new"}} {
		setBranch(dir, c.branch)
		unlock, err := dir.Lock(t.Context())
		requireNoError(t, err)
		requireNoError(t, dir.Commit(t.Context(), newCreationChange(c.branch+".md")))
		unlock()
		if actual := kbtest.ReadFiles(t, dir.Root())["a/changed.md"]; actual != c.expected {
			t.Errorf("on %s the file holds %q", c.branch, actual)
		}
	}
}

func TestWriteToleratesBusyFilesAndUnsupportedSync(t *testing.T) {
	held, refusals := errors.New("held by a scanner"), 3
	dir := openTestDir(t, oldFiles)
	dir.isFileBusy = func(err error) bool { return errors.Is(err, held) }
	dir.beforeStep = func(step string) error {
		if step == "rename" && refusals > 0 {
			refusals--
			return held
		}
		return map[string]error{"sync directory": syscall.EINVAL}[step]
	}
	requireNoError(t, dir.Commit(t.Context(), newMultiFileChange(t, dir)))
	if actual := kbtest.ReadFiles(t, dir.Root()); !maps.Equal(actual, newFiles) {
		t.Errorf("the files are %q", actual)
	}
}

func TestPatchRoundTrip(t *testing.T) {
	kbtest.CheckProperty(t, func(t *rapid.T) {
		before, after := []byte(kbtest.GenerateAdversarialText().Draw(t, "before")+"\xff"), []byte(kbtest.GenerateAdversarialText().Draw(t, "after"))
		patch := newPatch(Edit{Before: before, After: after})
		there, fitsThere := patch.Apply(before)
		reversed, fitsBack := patch.Reverse().Apply(after)
		if !fitsThere || !fitsBack || !IsSameContent(there, after) || !IsSameContent(reversed, before) {
			t.Fatalf("the patch gives %q, and back %q", there, reversed)
		}
	})
}

func TestUndoDataGrowsWithTheChange(t *testing.T) {
	large := strings.Repeat("a line of an old entry\n", 20_000)
	dir := openTestDir(t, map[string]string{"log.md": large + large})
	edit := Edit{Path: "log.md", Before: []byte(large + large), After: []byte("first\n" + large + "middle\n" + large)}
	requireNoError(t, dir.Commit(t.Context(), Change{Edits: []Edit{edit}}))
	if data, _ := dir.ReadLocal(dir.listHistory()[0]); len(data) > 1000 {
		t.Errorf("two lines take %d bytes", len(data))
	}
}
