package codepane_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lore/lore/kb/code"
	"github.com/lore/lore/ui/internal/app"
	"github.com/lore/lore/ui/internal/uitest"
)

const poolSource = "package pool\n\n// The server is shared with billing.\nconst size = 8\n\nconst retryCount = 2\n"

func createRepository(t *testing.T, archives ...string) string {
	dir := uitest.CreateProject(t, archives...)
	uitest.WriteFile(t, dir, "src/pool.go", poolSource)
	uitest.Commit(t, dir, "Cap the pool at eight\n\nThe server refuses a ninth connection.")
	uitest.WriteFile(t, dir, "src/pool.go", strings.Replace(poolSource, "= 2", "= 3", 1))
	uitest.Commit(t, dir, "Retry three times\n\nA failover lasts longer than two attempts.")
	return dir
}

func startAt(t testing.TB, dir, location string) *uitest.UI {
	return uitest.Start(t, dir, func(c *app.Config) { c.Location = code.ParseLocation(location) })
}

func TestRepositoryWithoutBaseOpensOnTheTree(t *testing.T) {
	ui := uitest.Start(t, createRepository(t))
	ui.Expect("5 Code", "src/", "w why", "i start a base", "M import")
	ui.Press("enter", "j", "enter")
	ui.Expect("1h 4 │ const size = 8", "Why line 1")
	ui.Press("i")
	ui.Expect("1 Static", "5 Code")
}

func TestReasonsFollowTheCursor(t *testing.T) {
	ui := startAt(t, createRepository(t), "src/pool.go:4")
	ui.Expect("▎ The server is shared with billing.", "Cap the pool at eight", "The server refuses a ninth connection.")
	ui.ExpectNo("Retry three times")
	ui.Press("}")
	ui.Expect("Why line 6", "Retry three times")
	ui.Press("e")
	if !slices.Equal(ui.Edited, []string{"src/pool.go:6"}) {
		t.Errorf("edited %q", ui.Edited)
	}
	ui.Press("enter")
	ui.Expect("Commit ·", "A failover lasts longer")
	ui.Press("esc")
	ui.Expect("Why line 6")
}

func TestNoteCitesTheRangeAndMarksIt(t *testing.T) {
	ui := uitest.Start(t, createRepository(t, uitest.Sample))
	ui.Type("5fsrcpool:3\nvjn")
	ui.Type("Billing reserves the other connections")
	ui.Press("ctrl+s")
	ui.Expect("src/pool.go:3-4")
	ui.Press("esc")
	ui.Expect("Why lines 3–4", "◆   1h 4 │", "◇   1h 5 │", "◇   1h 6 │", "Billing reserves the other connections")
	ui.Press("esc", "esc")
	ui.Expect("pool.go              ◆")
	ui.Press("esc")
	ui.Expect("2 Log")
}

func TestFastTypingFindsTheSameLine(t *testing.T) {
	ui := uitest.Start(t, createRepository(t))
	ui.PressWithoutWaiting(strings.Fields("f p o o l enter / R E T R Y enter e : 3 enter e")...)
	if expected := []string{"src/pool.go:6", "src/pool.go:3"}; !slices.Equal(ui.Edited, expected) {
		t.Errorf("edited %q, expected %q", ui.Edited, expected)
	}
}

func TestHistoryStopsAndReloads(t *testing.T) {
	ui := startAt(t, createRepository(t), "src/pool.go:4")
	ui.PressWithoutWaiting("G", "x")
	ui.Expect("history stopped", "Retry three times")
	ui.Press("r")
	ui.ExpectNo("history stopped")
}

func TestEditedFileReloadsAtTheSameLine(t *testing.T) {
	dir := createRepository(t)
	ui := startAt(t, dir, "src/pool.go:4")
	ui.OnEdit = func() { uitest.WriteFile(t, dir, "src/pool.go", strings.Replace(poolSource, "8", "9", 1)) }
	ui.Press("e")
	ui.Expect("new 4 │ const size = 9", "Why line 4", "not committed")
}

func TestFilesWithoutTextHaveANotice(t *testing.T) {
	dir := createRepository(t)
	uitest.Commit(t, createDirectory(t, dir, "library"), "Start the library")
	files := map[string]string{"logo.png": "\x89PNG\x00", "dump.sql": strings.Repeat("x", 5<<20), "gone.txt": "x", "empty": ""}
	for name, text := range files {
		uitest.WriteFile(t, dir, name, text)
	}
	uitest.Commit(t, dir, "Add assets")
	if err := os.Remove(filepath.Join(dir, "gone.txt")); err != nil {
		t.Fatal(err)
	}
	ui := uitest.Start(t, dir)
	for name, notice := range map[string]string{
		"logo": "a binary file", "dump": "too large", "gone": "is deleted", "library": "a submodule", "empty": "is empty",
	} {
		ui.Type("f" + name + "\njG}")
		ui.Expect(notice, "Why this file", "Add assets")
	}
}

func createDirectory(t *testing.T, dir, name string) string {
	uitest.WriteFile(t, dir, name+"/README", "Text\n")
	return filepath.Join(dir, name)
}

func TestControlCharactersNeverReachTheTerminal(t *testing.T) {
	dir := uitest.CreateProject(t)
	uitest.WriteFile(t, dir, "main.go", "// Hidden \x1b[8mtext in a comment\nvar title = \"\x1b]0;x\x07\x1b[5m\u202e\"\n")
	uitest.Commit(t, dir, "Blink \x1b[5m\n\nIt is \x1b[8mhidden because it is a test.")
	ui := uitest.Start(t, dir)
	ui.OnFrame = func() {
		for _, sequence := range []string{"\x1b[8m", "\x1b[5m", "\x1b]0", "\x07", "\u202e"} {
			if strings.Contains(ui.RawScreen(), sequence) {
				t.Fatalf("the screen contains %q", sequence)
			}
		}
	}
	ui.Type("\nj/title")
	ui.Expect("var title")
}

func TestTinyWindowsRender(t *testing.T) {
	ui := startAt(t, createRepository(t), "src/pool.go:4")
	for _, key := range []string{">", "h", "f"} {
		ui.Press(key)
		for size := 1; size < 14; size++ {
			ui.Resize(size, size)
		}
	}
	ui.Resize(80, 24)
	ui.Expect("Find a file")
}

// BenchmarkKeystroke measures the time from a key to its frame in a file of 20,000 lines. ns/op also includes the background work.
func BenchmarkKeystroke(b *testing.B) {
	var source strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&source, "// compute%d scales its argument by a constant.\n", i)
		fmt.Fprintf(&source, "func compute%d(x int) (int, string) {\n\treturn x * %d, \"ok\"\n}\n", i, i)
	}
	dir := uitest.CreateProject(b)
	uitest.WriteFile(b, dir, "large.go", source.String())
	uitest.Commit(b, dir, "Add the table\n\nIt is precomputed because startup must be fast.")
	ui := startAt(b, dir, "large.go:10000")
	ui.Resize(160, 48)
	keys := strings.Fields("j pgdown G k g v G v pgup > <")
	var latencies []time.Duration
	for i := 0; b.Loop(); i++ {
		start := time.Now()
		ui.OnFrame = func() { latencies, ui.OnFrame = append(latencies, time.Since(start)), nil }
		ui.Press(keys[i%len(keys)])
	}
	slices.Sort(latencies)
	b.ReportMetric(latencies[len(latencies)/2].Seconds()*1000, "median-ms/key")
	b.ReportMetric(slices.Max(latencies).Seconds()*1000, "max-ms/key")
}

func TestTypedNoteDoesNotCreateBase(t *testing.T) {
	for _, location := range []string{"", "src/pool.go:4"} {
		dir := createRepository(t)
		ui := startAt(t, dir, location)
		ui.Type("nNine retries, yes, quite enough\n")
		ui.Expect("Start a knowledge base?", "ctrl+s start it")
		if ui.Base.HasBase() {
			t.Fatalf("typed text created a base at location %q", location)
		}
		ui.Press("esc", "n", "enter")
		ui.Type("Nine retries because of the gateway")
		ui.Press("ctrl+s")
		ui.Expect("2 Log", "Nine retries")
	}
}

func TestLongCommentUsesAvailableHeight(t *testing.T) {
	dir := uitest.CreateProject(t)
	uitest.WriteFile(t, dir, "a.go", "package a\n\n"+strings.Repeat("// The gateway drops idle connections.\n", 9)+"// Finis.\nconst n = 1\n")
	uitest.Commit(t, dir, "Start")
	ui := startAt(t, dir, "a.go:13")
	ui.Resize(160, 48)
	if count := strings.Count(ui.Screen(), "Finis."); count != 2 {
		t.Errorf("got the last word %d times, expected it in the code and in the reasons:\n%s", count, ui.Screen())
	}
}
