package kb_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
)

func TestEntryDateUsesBaseTimeZone(t *testing.T) {
	c := newCheckout(t, "America/New_York", nil)
	for _, moment := range []struct{ utc, expected string }{
		{"2026-03-01T04:59:59Z", "2026-02-28 23:59"},
		{"2026-03-01T05:00:00Z", "2026-03-01 00:00"},
		{"2026-03-08T06:59:00Z", "2026-03-08 01:59"},
		{"2026-03-08T07:00:00Z", "2026-03-08 03:00"}, // the clocks go forward
		{"2026-11-01T05:30:00Z", "2026-11-01 01:30"},
		{"2026-11-01T06:30:00Z", "2026-11-01 01:30"}, // and back
	} {
		c.now, _ = time.Parse(time.RFC3339, moment.utc)
		item := c.add(capture.Note{Text: "The clock was read."})
		if actual := item.Date + " " + item.Time; actual != moment.expected || !strings.HasSuffix(item.Path, item.Date+".md") {
			t.Errorf("%s landed at %s in %s, expected %s", moment.utc, actual, item.Path, moment.expected)
		}
	}
	index := kbtest.ReadFiles(t, c.Root())["knowledge-base/daily-log/INDEX.md"]
	if expected := "# Index\n\n- [2026-02](2026-02.md)\n- [2026-03](2026-03.md)\n- [2026-11](2026-11.md)\n"; index != expected {
		t.Errorf("INDEX.md is %q", index)
	}
}

func TestAPreviewFromYesterdayIsWrittenToday(t *testing.T) {
	c := newCheckout(t, "UTC", nil)
	write := capture.Log(c.Base, capture.Note{Text: "The form stayed open overnight."})
	before := kbtest.ReadFiles(t, c.Root())
	if _, err := write.Preview(t.Context()); err != nil || !maps.Equal(before, kbtest.ReadFiles(t, c.Root())) {
		t.Fatalf("the preview gave %v, or changed a file", err)
	}
	c.now = c.now.AddDate(0, 0, 1)
	if actual := apply(t, write).Item.Date; actual != "2026-04-23" {
		t.Errorf("the entry is dated %s", actual)
	}
}

func TestAnEditAfterAPreviewIsNeverOverwritten(t *testing.T) {
	const context, day = "knowledge-base/CONTEXT.md", "knowledge-base/daily-log/2026-04-22.md"
	c := newCheckout(t, "UTC", map[string]string{context: "## Goal\nShip.\n"})
	correct, log := amend.Correct(c.Base, c.items(record.Static)[0].ID, "Ship by June."), capture.Log(c.Base, capture.Note{Text: "Exports are streamed."})
	_, correctErr := correct.Preview(t.Context())
	_, logErr := log.Preview(t.Context())
	if err := errors.Join(correctErr, logErr); err != nil {
		t.Fatal(err)
	}
	typed := map[string]string{context: "## Goal\nShip soon.\n", day: "## 09:00 | Typed meanwhile\n"}
	kbtest.WriteFiles(t, c.Root(), typed)

	if _, err := correct.Apply(t.Context()); !errors.Is(err, record.ErrChanged) {
		t.Errorf("the correction gave %v", err)
	}
	apply(t, log)
	if files := kbtest.ReadFiles(t, c.Root()); files[context] != typed[context] || !strings.HasPrefix(files[day], typed[day]) {
		t.Errorf("the files are %q and %q", files[context], files[day])
	}
}

func TestFilesKeepTheirSpellingAndEncoding(t *testing.T) {
	const day, typed = "knowledge-base/daily-log/2026-04-22.MD", "## 9:05 - Caf\xe9 hours\r\nOpen late"
	c := newCheckout(t, "UTC", map[string]string{day: typed, "knowledge-base/context.md": "## Goal\nShip.\n"})
	c.add(capture.Note{Topic: "Résumé 导入", Conclusion: "Imports resume."})

	if stored := kbtest.ReadFiles(t, c.Root())[day]; !strings.HasPrefix(stored, typed+"\r\n\r\n## 14:37 | R\xe9sum\xe9") {
		t.Errorf("the file holds %q", stored)
	}
	if items := c.items(record.Log); len(items) != 2 || items[0].Title != "Résumé 导入" || items[1].Title != "Café hours" {
		t.Errorf("the log holds %+v", items)
	}
	if actual := c.items(record.Static); !strings.HasSuffix(actual[len(actual)-1].Path, "context.md") {
		t.Errorf("the static layer holds %+v", actual)
	}
}

func TestANewerFormatIsNotWrittenTo(t *testing.T) {
	c := newCheckout(t, "UTC", nil)
	kbtest.WriteFiles(t, c.Root(), map[string]string{"knowledge-base/lore.toml": "format = 2\n"})
	if _, err := capture.Log(c.Base, capture.Note{Text: "Exports are streamed."}).Apply(t.Context()); err == nil || !strings.Contains(err.Error(), "install a newer lore") {
		t.Errorf("Log gave %v", err)
	}
	if len(c.items(record.Static)) == 0 {
		t.Error("the base no longer opens")
	}
}

func TestFilesThatCannotBeReadAreSkippedWithAWarning(t *testing.T) {
	c := newCheckout(t, "UTC", map[string]string{"knowledge-base/daily-log/2026-04-01.md": "## 09:00 | Large\n"})
	c.add(capture.Note{Text: "Exports are streamed."})
	outside := t.TempDir()
	kbtest.WriteFiles(t, outside, map[string]string{"private.md": "## 09:00 | Private\n"})
	logDir := filepath.Join(c.Root(), "knowledge-base", "daily-log")
	if err := errors.Join(
		os.Truncate(filepath.Join(logDir, "2026-04-01.md"), 16<<20+1),
		os.Symlink(filepath.Join(outside, "private.md"), filepath.Join(logDir, "2026-04-02.md")),
		os.Symlink("..", filepath.Join(logDir, "loop")),
	); err != nil {
		t.Fatal(err)
	}
	if items := c.items(record.Log); len(items) != 1 {
		t.Errorf("the log holds %+v", items)
	}
	warnings := c.Warnings()
	if len(warnings) != 2 || !strings.Contains(warnings[0].Error(), "16 MiB") || !strings.Contains(warnings[1].Error(), "outside the project") {
		t.Errorf("the warnings are %v", warnings)
	}
}

func TestWorktreesHaveTheirOwnBaseAndLeaveGitStatusClean(t *testing.T) {
	c := newCheckout(t, "UTC", nil)
	c.commit()
	nested := filepath.Join(c.Root(), "nested")
	c.git("worktree", "add", "-q", nested)
	worktree := openCheckout(t, filepath.Join(nested, "knowledge-base"))
	if item := worktree.add(capture.Note{Text: "Exports are streamed."}); item.Commit == "" || len(c.items(record.Log)) != 0 {
		t.Errorf("the entry is %+v", item)
	}
	if status := worktree.git("status", "--porcelain"); strings.Contains(status, ".lore") {
		t.Errorf("git status shows\n%s", status)
	}
}

func TestAWriteIsReadBackWhileARefreshRuns(t *testing.T) {
	c := newCheckout(t, "UTC", nil)
	for range 20 {
		item := c.add(capture.Note{Text: "Exports are streamed."})
		changed := make(chan bool)
		go func() {
			yes, _ := c.Refresh(t.Context(), nil)
			changed <- yes
		}()
		runtime.Gosched()
		_, err := browse.Show(t.Context(), c.Base, item.ID)
		if reported := <-changed; err != nil || !reported {
			t.Fatalf("Show gave %v, and Refresh reported a change: %v", err, reported)
		}
	}
}
