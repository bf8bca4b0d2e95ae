package git_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/internal/kbtest"
)

func createRepository(t *testing.T, files map[string]string) (root string) {
	t.Helper()
	root = t.TempDir()
	kbtest.RunGit(t, root, "init")
	kbtest.WriteFiles(t, root, files)
	kbtest.RunGit(t, root, "add", ".")
	kbtest.RunGit(t, root, "commit", "-m", "Start")
	return root
}

func TestReadsIgnoreConfigurationAndDoNotWriteTheIndex(t *testing.T) {
	root := createRepository(t, map[string]string{".gitattributes": "* -diff\n", "app/touched.go": "same\n", "app/edited.go": "a\nb\n"})
	for key, value := range map[string]string{"core.abbrev": "4", "status.showUntrackedFiles": "no", "color.ui": "always"} {
		kbtest.RunGit(t, root, "config", key, value)
	}
	t.Setenv("GIT_DIFF_OPTS", "--unified=3")
	kbtest.WriteFiles(t, root, map[string]string{"app/edited.go": "a\nc\n", "app/new.go": "new\n"})
	if err := os.Chtimes(filepath.Join(root, "app/touched.go"), time.Time{}, time.Unix(1e9, 0)); err != nil {
		t.Fatal(err)
	}
	repo := git.NewRepo(filepath.Join(root, "app"))
	indexBefore, _ := os.ReadFile(repo.GetGitPath("index"))

	head := repo.GetShortHead(t.Context())
	if len(head) < 7 {
		t.Errorf("hash %q is shorter than 7 digits", head)
	}
	if changed := repo.Summarize(t.Context(), 1).Changed; !slices.Equal(changed, []string{"edited.go", "new.go"}) {
		t.Errorf("changed files = %q", changed)
	}
	differences, err := repo.ListDifferences(t.Context(), head)
	if expected := []git.Difference{{Path: "edited.go"}, {Path: "new.go", Untracked: true}}; err != nil || !slices.Equal(differences, expected) {
		t.Errorf("differences = %v, %v; expected %v", differences, err, expected)
	}
	hunks, err := repo.DiffVersions(t.Context(), git.Version{Commit: head}, repo.GetWorkingVersion("edited.go"))
	if err != nil || len(hunks) != 1 || hunks[0].NewStart != 2 {
		t.Errorf("hunks = %v, %v; expected one at line 2", hunks, err)
	}
	if indexAfter, err := os.ReadFile(repo.GetGitPath("index")); err != nil || !bytes.Equal(indexBefore, indexAfter) {
		t.Errorf("the index was written (%v)", err)
	}
}

func TestIsSparseExcluded(t *testing.T) {
	root := createRepository(t, map[string]string{"included/a.go": "a\n", "excluded/b.go": "b\n"})
	kbtest.RunGit(t, root, "sparse-checkout", "set", "--cone", "included")
	for name, expected := range map[string]bool{"included/a.go": false, "excluded/b.go": true, "excluded": true, "excluded/new.go": false} {
		if actual, err := git.NewRepo(root).IsSparseExcluded(t.Context(), name); err != nil || actual != expected {
			t.Errorf("IsSparseExcluded(%q) = %v, %v", name, actual, err)
		}
	}
}

func TestErrorNamesTheMinimumVersion(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the mock git is a shell script")
	}
	root, binDirectory := createRepository(t, map[string]string{"a.go": "a\n"}), t.TempDir()
	const script = "#!/bin/sh\n[ \"$1\" = version ] && echo 'git version 2.9.5' && exit\necho 'unknown option' >&2\nexit 129\n"
	if err := os.WriteFile(filepath.Join(binDirectory, "git"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", binDirectory)
	if _, err := git.NewRepo(root).Run(t.Context(), "status"); err == nil || !strings.Contains(err.Error(), "git 2.30 or later, but found 2.9") {
		t.Errorf("error = %v", err)
	}
}
