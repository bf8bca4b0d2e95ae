package ageing

import (
	"bytes"
	"context"
	"io/fs"
	"path"
	"strings"

	"github.com/lore/lore/kb/internal/githistory"
	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/record"
)

// A Tree reports which of a project's cited files and tests no longer exist. A file that was renamed, or that
// is not checked out, still exists. A Tree caches its results, and is not safe for concurrent use.
type Tree struct {
	dir       *store.Dir
	Locator   *githistory.Locator
	isMissing map[string]bool // by path or guard
}

// NewTree returns the Tree of the project in dir.
func NewTree(dir *store.Dir) *Tree {
	return &Tree{dir: dir, Locator: githistory.NewLocator(context.Background(), dir), isMissing: map[string]bool{}}
}

// ListMissingFiles returns the citations of item whose files no longer exist.
// It returns none for a rejection or an inactive item, whose files are expected to be deleted.
func (t *Tree) ListMissingFiles(item record.Item) []string {
	if !item.IsActive() || item.IsRejection() {
		return nil
	}
	var missing []string
	for _, citation := range item.Files {
		if t.IsFileMissing(citation) {
			missing = append(missing, citation)
		}
	}
	return missing
}

// IsFileMissing reports whether the file of citation, a path with an optional location suffix, no longer exists.
func (t *Tree) IsFileMissing(citation string) bool {
	name, _ := parseCitation(citation)
	if !fs.ValidPath(name) || strings.Contains(citation, "://") || strings.ContainsAny(name, "*?{") {
		return false // a URL, a glob or a path outside the project
	}
	missing, cached := t.isMissing[name]
	if !cached {
		_, found := t.Locator.Locate(name)
		missing = !found && !t.dir.Exists(citation) // the suffix may be part of the file name
		t.isMissing[name] = missing
	}
	return missing
}

// IsGuardMissing reports whether the guard test of item, or its file, no longer exists.
func (t *Tree) IsGuardMissing(item record.Item) bool {
	guard := item.Fields.Guard
	if guard == "" || !item.IsActive() && item.Status != record.StatusClosed {
		return false
	}
	return t.IsTestMissing(guard)
}

// IsTestMissing reports whether the file or the test of guard, in the form PATH[:TEST], does not exist.
func (t *Tree) IsTestMissing(guard string) bool {
	name, testName := parseCitation(guard)
	if missing := t.IsFileMissing(guard); missing || testName == "" {
		return missing
	}
	missing, cached := t.isMissing[guard]
	if !cached {
		currentPath, _ := t.Locator.Locate(name)
		content, err := t.dir.ReadFile(currentPath)
		missing = err == nil && !bytes.Contains(content, []byte(testName))
		t.isMissing[guard] = missing
	}
	return missing
}

// parseCitation splits citation into a clean path and the name of a test as its source file would contain it.
func parseCitation(citation string) (name, testName string) {
	name, testName = language.SplitCitation(citation)
	if rest, _ := language.CutLineRange(":" + testName); rest == "" { // the suffix has only line numbers
		testName = ""
	}
	// A test runner prints TestA/case, test_a[1] or Class::method, while the file contains only TestA, test_a or method.
	if end := strings.IndexAny(testName, "/["); end > 0 {
		testName = testName[:end]
	}
	return path.Clean(name), strings.TrimSpace(testName[strings.LastIndexAny(testName, ":.")+1:])
}
