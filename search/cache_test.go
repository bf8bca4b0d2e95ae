package search_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lore/lore/search"
)

func (f *fakeSource) wantReads(t *testing.T, expected ...string) {
	t.Helper()
	if slices.Sort(f.reads); !slices.Equal(f.reads, expected) {
		t.Errorf("read %v, expected %v", f.reads, expected)
	}
	f.reads = nil
}

func TestSyncReadsOnlyWhatChanged(t *testing.T) {
	f, path := newFakeSource(), cachePath(t)
	f.write("a", "a | | apple")
	f.write("b", "b | | banana")
	first := f.open(t, path)
	f.wantReads(t, "a", "b")
	second := f.open(t, path)
	f.wantReads(t)

	f.write("b", "b | | cherry")
	if !f.sync(t, first) || !f.sync(t, second) {
		t.Error("an edit is a change, also when another index read it")
	}
	f.wantReads(t, "b")
	assertHits(t, second, "cherry banana", "b")

	f.write("b", "b | | cherry")
	if f.sync(t, first) {
		t.Error("new stamps alone are no change")
	}
	f.wantReads(t, "b")

	other := openIndex(path, "another version")
	defer other.Close()
	f.sync(t, other)
	f.wantReads(t, "a", "b")
	assertHits(t, first, "apple", "a")
}

func TestAnEditWithinOneTickIsSeen(t *testing.T) {
	f := newFakeSource("a | | apple")
	// A whole second is how a coarse file system stamps. This one stays recent for the length of the test.
	f.modTimes["notes"] = time.Now().Add(2 * time.Second).Truncate(time.Second).UnixNano()
	x := f.open(t, cachePath(t))
	f.texts["notes"] = "a | | lemon"
	if !f.sync(t, x) {
		t.Error("no change seen")
	}
	assertHits(t, x, "lemon", "a")
}

func TestFreshStampsSettle(t *testing.T) {
	f := newFakeSource("a | | apple")
	f.modTimes["notes"] = time.Now().UnixNano() | 1
	x := f.open(t, cachePath(t))
	time.Sleep(150 * time.Millisecond)
	f.sync(t, x)
	f.reads = nil
	f.sync(t, x)
	f.wantReads(t)
}

func TestAnUnreadableFileIsAbsentUntilItCanBeRead(t *testing.T) {
	f := newFakeSource("a | | apple")
	x := f.open(t, cachePath(t))
	f.write("notes")
	delete(f.texts, "notes")
	f.sync(t, x)
	assertHits(t, x, "apple", "")
	f.texts["notes"] = "a | | apple"
	f.sync(t, x)
	assertHits(t, x, "apple", "a")
}

func TestAnIndexAnswersAsOfItsOwnSync(t *testing.T) {
	f, path := newFakeSource("a | | apple"), cachePath(t)
	x := f.open(t, path)
	newFakeSource().open(t, path) // listed the files before there were any
	assertHits(t, x, "apple", "a")
}

// newSampleSource is large enough for many pages and blocks.
func newSampleSource() *fakeSource {
	f := newFakeSource()
	for day := 1; day <= 20; day++ {
		var lines []string
		for n := range 20 {
			lines = append(lines, fmt.Sprintf("d%d-%d | 2026-01-%02d | tree%d | fruit%dx%d %s", day, n, day, n, day, n, strings.Repeat("leaf ", n)))
		}
		f.write(fmt.Sprint("day", day), lines...)
	}
	return f
}

func TestDamageIsRepairedSilently(t *testing.T) {
	everything := search.Query{Text: "leaf tree3 fruit"}
	expected := joinIDs(mustRetrieve(t, newSampleSource().open(t, ""), everything).Hits)
	for name, damage := range map[string]func([]byte) []byte{
		"not a database": func([]byte) []byte { return []byte("just some text") },
		"emptied":        func([]byte) []byte { return nil },
		"cut short":      func(b []byte) []byte { return b[:len(b)/2] },
		"zeroed":         func(b []byte) []byte { clear(b[len(b)/3:]); return b },
		"text altered":   func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("d7-"), []byte("d8-")) },
	} {
		for _, when := range []string{"before opening", "while open"} {
			t.Run(name+" "+when, func(t *testing.T) {
				f, path := newSampleSource(), cachePath(t)
				f.open(t, path).Close()
				var x *testIndex
				if when == "while open" {
					x = f.open(t, path)
				}
				data, _ := os.ReadFile(path)
				if err := os.WriteFile(path, damage(data), 0o600); err != nil {
					t.Fatal(err)
				}
				if x == nil {
					x = f.open(t, path)
				}
				assertHits(t, x, everything.Text, expected)
				x.Close()
				f.reads = nil
				assertHits(t, f.open(t, path), everything.Text, expected)
				f.wantReads(t)
			})
		}
	}
}

func TestADeletedCacheComesBack(t *testing.T) {
	f, path := newFakeSource("a | | apple"), cachePath(t)
	x := f.open(t, path)
	if err := os.Remove(path); err != nil {
		t.Skip("this system cannot delete an open file")
	}
	assertHits(t, x, "apple", "a")
	f.sync(t, x)
	f.reads = nil
	assertHits(t, f.open(t, path), "apple", "a")
	f.wantReads(t)
}

func TestAwkwardPlaces(t *testing.T) {
	dir := t.TempDir()
	f := newFakeSource("a | | apple")
	assertHits(t, f.open(t, filepath.Join(dir, "missing", "cache.db")), "apple", "a")

	odd := filepath.Join(dir, "50%25 #1 é.db")
	assertHits(t, f.open(t, odd), "apple", "a")
	if _, err := os.Stat(odd); err != nil {
		t.Error(err)
	}

	link, target := filepath.Join(dir, "link.db"), filepath.Join(dir, "target")
	if os.Symlink(target, link) == nil {
		assertHits(t, f.open(t, link), "apple", "a")
		if _, err := os.Stat(target); err == nil {
			t.Error("the cache was written through a link")
		}
	}
}

func TestPurgeLeavesNoText(t *testing.T) {
	f, path := newSampleSource(), cachePath(t)
	f.write("oops", "a | | confidential")
	x, other := f.open(t, path), f.open(t, path)
	f.write("oops", "a | | blanked")
	f.sync(t, x)
	if err := x.Purge(t.Context()); err != nil {
		t.Fatal(err)
	}
	left, _ := filepath.Glob(path + "*")
	for _, name := range left {
		if data, _ := os.ReadFile(name); bytes.Contains(data, []byte("confiden")) || bytes.Contains(data, []byte("leaf")) {
			t.Errorf("%s still holds text", name)
		}
	}
	f.sync(t, x)
	assertHits(t, x, "blanked", "a")
	assertHits(t, other, "confidential", "")
}

func TestProgressAndCancelling(t *testing.T) {
	f, x := newSampleSource(), openIndex(cachePath(t), "test")
	defer x.Close()
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := x.Sync(ctx, f.files(), f.load, func(int, int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, expected it cancelled", err)
	}
	var last [2]int
	_, err := x.Sync(t.Context(), f.files(), f.load, func(done, total int) {
		last = [2]int{done, total}
		assertHits(t, x, "leaf", "") // searching does not wait for the build
	})
	if err != nil || last != [2]int{20, 20} {
		t.Errorf("ended at %v, %v", last, err)
	}
}

func TestTheCacheDoesNotGrowWithEdits(t *testing.T) {
	f, path := newSampleSource(), cachePath(t)
	size := func() int64 {
		f.open(t, path).Close()
		info, _ := os.Stat(path)
		return info.Size()
	}
	before := size()
	for i := range 100 {
		name := fmt.Sprint("day", i%20+1)
		f.write(name, f.texts[name]+".")
		size()
	}
	if after := size(); after > 3*before {
		t.Errorf("grew from %d to %d bytes", before, after)
	}
}

const childVariable = "SEARCH_TEST_CACHE"

// TestManyProcesses starts itself sixteen times on a cold cache. Each process
// adds a file that the others do not list, so they keep undoing each other's work.
func TestManyProcesses(t *testing.T) {
	if path := os.Getenv(childVariable); path != "" {
		f := newSampleSource()
		x := f.open(t, path)
		for i := range 3 {
			word := fmt.Sprintf("p%dx%d", os.Getpid(), i)
			f.write(word, word+" | | "+word)
			f.sync(t, x)
			assertHits(t, x, `"`+word+`"`, word)
			assertHits(t, x, `"fruit3x4"`, "d3-4")
		}
		return
	}
	path := cachePath(t)
	var children sync.WaitGroup
	for range 16 {
		children.Go(func() {
			child := exec.Command(os.Args[0], "-test.run=^TestManyProcesses$")
			child.Env = append(os.Environ(), childVariable+"="+path)
			if out, err := child.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
	children.Wait()
	f := newSampleSource()
	f.open(t, path)
	f.wantReads(t)
}

func TestManyGoroutines(t *testing.T) {
	f := newSampleSource()
	x := f.open(t, cachePath(t))
	var users sync.WaitGroup
	for user := range 4 {
		users.Go(func() {
			for i := range 20 {
				f.write(fmt.Sprint("user", user), fmt.Sprint("u | | edit", i))
				if _, err := x.Sync(t.Context(), f.files(), f.load, nil); err != nil {
					t.Error(err)
				}
				assertHits(t, x, `"fruit3x4"`, "d3-4")
			}
		})
	}
	users.Wait()
}

func TestPreloadingHidesNoLaterChange(t *testing.T) {
	f, path := newFakeSource("old | | Retries |"), cachePath(t)
	other, x := f.open(t, path), openIndex(path, "test")
	defer x.Close()
	x.Preload(t.Context())
	assertHits(t, x, "retries", "") // nothing counts before the first Sync
	f.write("notes", "new | | Retries |")
	f.sync(t, other)
	f.write("more", "newer | 2026-01-01 | Retries |")
	if !f.sync(t, x) {
		t.Error("the first Sync reports no change")
	}
	assertHits(t, x, "retries", "newer new")
}

func TestAShardThatIsRebuiltDuringAQueryJoinsTheOthers(t *testing.T) {
	path, second := cachePath(t), newFakeSource("b | | Pears | ripen late")
	shards := []*search.Shard{newFakeSource("a | | Apples | ripen early").open(t, "").Shard, second.open(t, path).Shard}
	other := openIndex(path, "another version")
	defer other.Close()
	for range 2 {
		second.sync(t, other) // replaces every segment
		result, err := search.Index{Shards: shards}.Retrieve(t.Context(), search.Query{Text: "ripen"})
		if err != nil || len(result.Hits) != 2 {
			t.Fatalf("got %+v, %v", result.Hits, err)
		}
	}
}
