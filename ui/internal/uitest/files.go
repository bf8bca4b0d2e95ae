package uitest

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"
)

var update = flag.Bool("update", false, "rewrite golden screens and generated pages")

// Sample is the name of the archive testdata/screens/sample.txtar.
const Sample = "sample"

// CreateProject extracts archives from testdata/screens into a temporary directory, and returns its path.
func CreateProject(t testing.TB, archives ...string) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range archives {
		archive, err := txtar.ParseFile(resolveModulePath(t, "testdata/screens/"+name+".txtar"))
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			WriteFile(t, dir, file.Name, string(file.Data))
		}
	}
	return dir
}

// WriteFile writes text to name under dir, creating parent directories.
func WriteFile(t testing.TB, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// Commit commits all files under dir, initialising a repository if necessary. The commit is dated one hour before Now.
func Commit(t testing.TB, dir, message string) {
	t.Helper()
	date := Now().Add(-time.Hour).Format(time.RFC3339)
	for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "--allow-empty", "--date", date, "-m", message}} {
		git := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
		git.Dir, git.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_COMMITTER_DATE="+date)
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args[0], err, out)
		}
	}
}

// ReadFile returns the text of a file under dir.
func ReadFile(t testing.TB, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(name)))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// ExpectGoldenFile compares text with the file name, relative to the module root. With -update it rewrites the file.
func ExpectGoldenFile(t testing.TB, name, text string) {
	t.Helper()
	if *update {
		WriteFile(t, resolveModulePath(t, ""), name, text)
	}
	expected := strings.ReplaceAll(ReadFile(t, resolveModulePath(t, ""), name), "\r\n", "\n")
	if expected != text {
		t.Errorf("%s has drifted; if that is meant, run this test with -update:\n%s", name, udiff.Unified("expected", "actual", expected, text))
	}
}

// initialDirectory is the working directory at process start.
var initialDirectory, _ = os.Getwd()

func resolveModulePath(t testing.TB, name string) string {
	for dir := initialDirectory; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(dir, filepath.FromSlash(name))
		}
	}
	t.Fatal("the test runs outside the module")
	return ""
}
