package check_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/check"
	"github.com/lore/lore/kb/internal/kbtest"
)

const today = log + "2026-04-22.md"

// simulateLostEntry logs, corrects and retitles a second entry, calls beforeLoss, and then overwrites the day file with a stale
// version. It returns the files as they were before the overwrite.
func simulateLostEntry(t *testing.T, b *kb.Base, beforeLoss func()) files {
	t.Helper()
	applyWrite(t, capture.Log(b, capture.Note{Text: "Exports are streamed row by row"}))
	stale := kbtest.ReadFiles(t, b.Root())[today]
	second := applyWrite(t, capture.Log(b, capture.Note{Text: "Thumbnails live in the bucket"})).Item
	applyWrite(t, amend.Correct(b, second.ID, "Only the small ones."))
	applyWrite(t, amend.ApplyRepair(b, second.ID, amend.Repair{Topic: "Where pictures are kept"}))
	beforeLoss()
	complete := kbtest.ReadFiles(t, b.Root())
	kbtest.WriteFiles(t, b.Root(), files{today: stale})
	return complete
}

func deleteUndoData(t *testing.T, b *kb.Base) {
	t.Helper()
	if err := os.RemoveAll(filepath.Join(b.Root(), ".lore", "undo")); err != nil {
		t.Fatal(err)
	}
}

func TestRestoreReinsertsLostEntry(t *testing.T) {
	for _, from := range []string{"the undo data", "git"} {
		for _, fixFirst := range []bool{false, true} {
			b := createRepository(t, buildValidFiles(nil))
			complete := simulateLostEntry(t, b, func() {
				if from == "git" {
					commitAll(t, b)
					deleteUndoData(t, b)
				}
			})
			if from == "git" {
				commitAll(t, b)
			}
			report, err := check.Run(t.Context(), b, check.Options{})
			if err != nil || len(report.Problems) != 1 || !strings.HasSuffix(report.Problems[0].Message, "is missing, but "+from+" has it") {
				t.Fatalf("%v: %v", err, report.Problems)
			}
			if fixFirst {
				applyWrite(t, check.Fix(b))
				assertProblems(t, b, check.Options{}, "warning entry-missing 2026-04.md:6")
			}
			report = applyWrite(t, check.Restore(b))
			if actual := kbtest.ReadFiles(t, b.Root()); len(report.Fixed) != 1 || len(report.Problems) > 0 || !maps.Equal(actual, complete) {
				t.Errorf("from %s: %+v\ngot  %q\nwant %q", from, report, actual, complete)
			}
		}
	}
}

func TestFixKeepsIndexLineOfLostEntry(t *testing.T) {
	b := createProject(t, buildValidFiles(nil))
	simulateLostEntry(t, b, func() { deleteUndoData(t, b) })
	if report := applyWrite(t, check.Restore(b)); len(report.Fixed) > 0 {
		t.Errorf("restored from nothing: %v", report.Fixed)
	}
	applyWrite(t, check.Fix(b))
	assertProblems(t, b, check.Options{}, "")
	if actual := kbtest.ReadFiles(t, b.Root())[month]; !strings.Contains(actual, "- Missing: 2026-04-22 | Where pictures are kept") {
		t.Errorf("got %q", actual)
	}
}

func TestARewordedEntryIsNotMissing(t *testing.T) {
	before := buildValidFiles(buildFilesWithEntry("11:00 | Typed", "Text."))
	b := createRepository(t, before)
	reword := strings.NewReplacer("Typed", "Written by hand", "Drop the cron box", "One scheduler")
	kbtest.WriteFiles(t, b.Root(), files{day: reword.Replace(before[day])})
	if report := applyWrite(t, check.Restore(b)); len(report.Fixed) > 0 {
		t.Errorf("restored: %v", report.Fixed)
	}
	applyWrite(t, check.Fix(b))
	if actual, expected := kbtest.ReadFiles(t, b.Root())[month], reword.Replace(before[month]); actual != expected {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestRestoreRedactsSecrets(t *testing.T) {
	b := createRepository(t, buildValidFiles(files{day: dayText + "Use " + token + "\n"}))
	kbtest.RunGit(t, b.Root(), "rm", "-q", day)
	applyWrite(t, check.Restore(b))
	if actual, expected := kbtest.ReadFiles(t, b.Root())[day], dayText+"Use [redacted]\n"; actual != expected {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}
