package search_test

import (
	"hash/crc32"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lore/lore/search"
)

// A fakeSource is a Source whose files hold a document on each line:
//
//	id | date time | title | body | marks
//
// The marks are tags, keywords (#word), "retired", "outline" and synonyms (a=b).
// In a body, ¶ stands for a line break.
type fakeSource struct {
	mu       sync.Mutex
	texts    map[string]string
	modTimes map[string]int64
	clock    int64
	reads    []string
}

func newFakeSource(lines ...string) *fakeSource {
	f := &fakeSource{texts: map[string]string{}, modTimes: map[string]int64{}}
	if len(lines) > 0 {
		f.write("notes", lines...)
	}
	return f
}

func (f *fakeSource) write(path string, lines ...string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.clock++
	f.texts[path], f.modTimes[path] = strings.Join(lines, "\n"), f.clock
}

func (f *fakeSource) remove(path string) {
	delete(f.texts, path)
	delete(f.modTimes, path)
}

func (f *fakeSource) files() (files []search.File) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, path := range slices.Sorted(maps.Keys(f.modTimes)) {
		files = append(files, search.File{Path: path, Size: int64(len(f.texts[path])), ModTime: f.modTimes[path]})
	}
	return files
}

func (f *fakeSource) load(path string) ([]search.Document, uint64, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.reads = append(f.reads, path)
	text, ok := f.texts[path]
	if !ok {
		return nil, 0, fs.ErrNotExist
	}
	return parseDocuments(text), uint64(crc32.ChecksumIEEE([]byte(text))), nil
}

// A testIndex is an index of one shard.
type testIndex struct {
	*search.Shard
	search.Index
}

func openIndex(path, version string) *testIndex {
	shard := search.OpenShard(path, search.ShardOptions{Version: version})
	return &testIndex{shard, search.Index{Shards: []*search.Shard{shard}}}
}

func parseDocuments(text string) (docs []search.Document) {
	for line := range strings.Lines(text) {
		fields := strings.Split(line+"||||", "|")
		for i := range fields {
			fields[i] = strings.TrimSpace(fields[i])
		}
		d := search.Document{ID: fields[0], Line: len(docs) + 1, Title: fields[2], Body: strings.ReplaceAll(fields[3], "¶", "\n")}
		d.Date, d.Time, _ = strings.Cut(fields[1], " ")
		for mark := range strings.FieldsSeq(fields[4]) {
			switch {
			case mark == "retired":
				d.Inactive = true
			case mark == "outline":
				d.Outline = true
			case mark[0] == '#':
				d.Keywords = append(d.Keywords, mark[1:])
			case strings.Contains(mark, "="):
				d.Synonyms = append(d.Synonyms, strings.Split(strings.ReplaceAll(mark, "+", " "), "="))
			default:
				d.Tags = append(d.Tags, mark)
			}
		}
		docs = append(docs, d)
	}
	return docs
}

// open returns an index of f that is cached at path.
func (f *fakeSource) open(t *testing.T, path string) *testIndex {
	t.Helper()
	x := openIndex(path, "test")
	t.Cleanup(func() { x.Close() })
	f.sync(t, x)
	return x
}

func (f *fakeSource) sync(t *testing.T, x *testIndex) (changed bool) {
	t.Helper()
	changed, err := x.Sync(t.Context(), f.files(), f.load, nil)
	if err != nil {
		t.Fatal(err)
	}
	return changed
}

func cachePath(t *testing.T) string { return filepath.Join(t.TempDir(), "cache.db") }

func mustRetrieve(t *testing.T, x *testIndex, q search.Query) search.Result {
	t.Helper()
	result, err := x.Retrieve(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func joinIDs(hits []search.Hit) string {
	var all []string
	for _, h := range hits {
		all = append(all, h.ID)
	}
	return strings.Join(all, " ")
}

func assertHits(t *testing.T, x *testIndex, text, expected string) {
	t.Helper()
	if got := joinIDs(mustRetrieve(t, x, search.Query{Text: text}).Hits); got != expected {
		t.Errorf("%s finds %q, expected %q", text, got, expected)
	}
}

func formatMarks(text string, spans []search.Span) string {
	for _, s := range slices.Backward(spans) {
		text = text[:s.Start] + "[" + text[s.Start:s.End] + "]" + text[s.End:]
	}
	return text
}
