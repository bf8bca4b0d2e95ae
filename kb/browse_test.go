package kb_test

import (
	"slices"
	"testing"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
)

func openFiles(t *testing.T, files map[string]string) *kb.Base {
	dir := t.TempDir()
	kbtest.WriteFiles(t, dir, files)
	base, err := kb.Open(dir, kb.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { base.Close() })
	return base
}

func TestMonthKeywordsComeFromTheIndexOrElseTheEntries(t *testing.T) {
	base := openFiles(t, map[string]string{
		"knowledge-base/daily-log/2026-01.md":    "- 2026-01-02 | A | cache / Retry\n- 2026-01-03 | B | retry\n",
		"knowledge-base/daily-log/2026-01-01.md": "## 10:00 | C\nKeywords: unlisted\n",
		"knowledge-base/daily-log/2025-12-31.md": "## 10:00 | D\nKeywords: parser\n",
	})
	for month, expected := range map[string][]browse.Keyword{"2026-01": {{Word: "retry", Count: 2}, {Word: "cache", Count: 1}}, "2025-12": {{Word: "parser", Count: 1}}} {
		if got, err := browse.ListMonthKeywords(t.Context(), base, month); err != nil || !slices.Equal(got, expected) {
			t.Errorf("%s has %v, %v; expected %v", month, got, err, expected)
		}
	}
}

func TestALinkLeadsToAHeadingWithPunctuation(t *testing.T) {
	r := newRepository(t)
	r.commit("Start", "knowledge-base/CONTEXT.md", "# Context\n\n## Goal\n\nSell tickets.\n\n## What's off-limits?\n\nThe till.\n")
	item, err := browse.FollowLink(t.Context(), r.base, record.Item{Path: "knowledge-base/CONVENTIONS.md"}, "CONTEXT.md#whats-off-limits")
	if err != nil || item.Title != "What's off-limits?" {
		t.Errorf("it leads to %q (%v)", item.Title, err)
	}
}
