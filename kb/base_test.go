package kb_test

import (
	"testing"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/scaffold"
)

// A checkout is a base in a real directory, with a clock that the test moves.
type checkout struct {
	*kb.Base
	t   *testing.T
	now time.Time
}

func openCheckout(t *testing.T, root string) *checkout {
	t.Helper()
	c := &checkout{t: t, now: time.Date(2026, 4, 22, 14, 37, 0, 0, time.UTC)}
	base, err := kb.Open(root, kb.Options{Now: func() time.Time { return c.now }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = base.Close() })
	c.Base = base
	return c
}

// newCheckout starts a base in a new git repository that holds files.
func newCheckout(t *testing.T, timezone string, files map[string]string) *checkout {
	t.Helper()
	root := t.TempDir()
	kbtest.RunGit(t, root, "init", "-q")
	kbtest.WriteFiles(t, root, files)
	c := openCheckout(t, root)
	apply(t, scaffold.Init(c.Base, timezone))
	return c
}

func apply[R any](t *testing.T, w *kb.Write[R]) R {
	t.Helper()
	result, err := w.Apply(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (c *checkout) git(args ...string) string {
	c.t.Helper()
	return kbtest.RunGit(c.t, c.Root(), args...)
}

func (c *checkout) commit() {
	c.t.Helper()
	c.git("add", "-A")
	c.git("commit", "-q", "--allow-empty", "-m", "work")
}

// add logs a note whatever it matches.
func (c *checkout) add(note capture.Note) record.Item {
	c.t.Helper()
	note.New = len(note.Supersedes) == 0
	result := apply(c.t, capture.Log(c.Base, note))
	if result.Outcome != capture.Written {
		c.t.Fatalf("the note was %s: %s", result.Outcome, result.Reason)
	}
	return *result.Item
}

// items reads a layer afresh.
func (c *checkout) items(layer record.Layer) []record.Item {
	c.t.Helper()
	if _, err := c.Refresh(c.t.Context(), nil); err != nil {
		c.t.Fatal(err)
	}
	items, err := browse.List(c.t.Context(), c.Base, catalog.Filter{Layer: layer})
	if err != nil {
		c.t.Fatal(err)
	}
	return items
}
