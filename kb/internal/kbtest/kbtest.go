// Package kbtest provides test helpers for kb and its subpackages: real directories, real git and adversarial text.
package kbtest

import (
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// CheckProperty runs a property test from a fixed seed, unless -rapid.seed gives another.
func CheckProperty(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("1")
	}
	_ = flag.Set("rapid.nofailfile", "true")
	rapid.Check(t, property)
}

// GenerateAdversarialText generates text from the tokens that are syntax in a day file.
func GenerateAdversarialText() *rapid.Generator[string] {
	tokens := rapid.SampledFrom([]string{
		"word", "Zebra", "导入", "é", "🙂", " ", "  ", "\t", "\n", "\n\n", "\r\n", "|", "｜", "/", " / ", ",", ":", "：", `\`, `\\`, "#", "#tag",
		"## 10:00 | x", "### 9:05", "---", "===", "***", "Keywords: a / b", "- **Evidence**: y", "**Kind:** shim", "* next: z", "1. ", "> ", "- ",
		"```", "```go", "~~~", "`", "``", "<!--", "-->", "<b>", `\<i>`, "<br>", " <br> ", "&#27;",
		"[a](b.md#k3f9a2c1)", "]", "<<<<<<< HEAD", "=======",
		"<!-- id: k3f9a2c1 -->", " <!-- k3f9a2c1 -->", ` <a id="k3f9a2c1"></a>`, "- **Closed** 2026-04-22 (k3f9a2c1)",
	})
	return rapid.Map(rapid.SliceOfN(tokens, 0, 12), func(parts []string) string { return strings.Join(parts, "") })
}

// WriteFiles creates files under root, with their parent directories.
func WriteFiles(t testing.TB, root string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(root, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// ReadFiles returns the content of every file under root, except in .git and .lore.
func ReadFiles(t testing.TB, root string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name == ".git" || name == ".lore"):
			return fs.SkipDir
		case entry.Type().IsRegular():
			data, err := os.ReadFile(filepath.Join(root, name))
			files[name] = string(data)
			return err
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// RunGit runs git in dir without the user and system configuration, and fails the test on error.
func RunGit(t testing.TB, dir string, args ...string) string {
	t.Helper()
	options := []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"}
	cmd := exec.Command("git", append(options, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}
