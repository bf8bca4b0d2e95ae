package cache

import (
	"fmt"
	"testing"

	"github.com/lore/lore/search/internal/segment"
)

// loadName makes each file one document whose title is the file's name.
func loadName(path string) ([]segment.Document, uint64, error) {
	return []segment.Document{{Title: path}}, 1, nil
}

func TestAppendsLeaveFewSegments(t *testing.T) {
	c := New("", Options{})
	var files []File
	for day := range 200 {
		files = append(files, File{Path: fmt.Sprint("day", day), Size: 6 << 10, ModTime: 1})
		if _, err := c.Sync(t.Context(), files, loadName, nil); err != nil {
			t.Fatal(err)
		}
		if n := len(c.reported.segments); n > 3*mergeWidth {
			t.Fatalf("%d segments after %d days", n, day+1)
		}
	}
	err := Read(t.Context(), []*Cache{c}, func(v *View) error {
		for n := range v.Docs {
			if title := v.Document(n).Title; title != v.Path(n) {
				t.Errorf("%s holds the document of %s", v.Path(n), title)
			}
		}
		if v.Count != len(files) {
			t.Errorf("%d documents, expected %d", v.Count, len(files))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAFirstBuildIsNotMergedAtOnce(t *testing.T) {
	for count := 100; count <= 10_000; count += 100 {
		files := make([]*fileRecord, count)
		for i := range files {
			files[i] = &fileRecord{File: File{Size: 6 << 10}}
		}
		small := 0
		for _, batch := range splitIntoBatches(files, maxWorkers) {
			if int64(len(batch))*files[0].Size < mergeableSize {
				small++
			}
		}
		if small >= mergeWidth {
			t.Errorf("%d files make %d segments small enough to merge", count, small)
		}
	}
}
