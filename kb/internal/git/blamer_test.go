package git

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lore/lore/kb/internal/kbtest"
)

// The history has edits, unrelated commits, a merge, and a block that moved from another file after it was edited there.
func TestGraftsDoNotChangeOrigins(t *testing.T) {
	root, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	generateLine := func() string {
		return fmt.Sprintf("value%x = compute(%x, %x)", random.Uint64(), random.Uint64(), random.Uint64())
	}
	files := map[string][]string{}
	for range 12 {
		files["a.txt"], files["b.txt"] = append(files["a.txt"], generateLine()), append(files["b.txt"], generateLine())
	}
	commit := func() {
		for name, lines := range files {
			kbtest.WriteFiles(t, root, map[string]string{name: strings.Join(lines, "\n") + "\n"})
		}
		kbtest.RunGit(t, root, "add", ".")
		kbtest.RunGit(t, root, "commit", "-m", "Edit")
	}
	editLines := func(names ...string) {
		for _, name := range names {
			files[name][random.IntN(4)] = generateLine()
			commit()
		}
	}
	kbtest.RunGit(t, root, "init")
	editLines("a.txt", "b.txt", "b.txt", "a.txt", "b.txt", "b.txt", "b.txt")
	files["a.txt"], files["b.txt"] = append(files["a.txt"], files["b.txt"][:4]...), files["b.txt"][4:]
	commit()
	kbtest.RunGit(t, root, "checkout", "-b", "topic")
	editLines("b.txt", "a.txt", "b.txt")
	kbtest.RunGit(t, root, "checkout", "main")
	kbtest.RunGit(t, root, "merge", "--no-ff", "-m", "Merge", "topic")
	editLines("b.txt", "a.txt", "b.txt", "b.txt")

	repo, file := NewRepo(root), Version{Path: "a.txt"}
	blamer := repo.NewBlamer()
	defer blamer.Close()
	walk := blamer.startWalk(t.Context(), file)
	if blamer.running.Wait(); walk.completed.Err() == nil || len(walk.grafts) < 3 {
		t.Fatalf("the walk found the grafts %v", walk.grafts)
	}
	for lineNumber := range len(files["a.txt"]) {
		expected, err := repo.blameLines(t.Context(), file, []int{lineNumber + 1})
		actual, _ := blamer.BlameLines(t.Context(), file, []int{lineNumber + 1})
		if err != nil || len(expected) != 1 || !maps.Equal(actual, expected) {
			t.Errorf("origins = %v, expected %v (%v)", actual, expected, err)
		}
	}
}
