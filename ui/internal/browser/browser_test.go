package browser_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/lore/lore/ui/internal/uitest"
)

const todayLogPath = "knowledge-base/daily-log/2026-04-22.md"

func startSample(t *testing.T) (*uitest.UI, string) {
	dir := uitest.CreateProject(t, uitest.Sample)
	return uitest.Start(t, dir), dir
}

func TestPanes(t *testing.T) {
	ui, _ := startSample(t)
	ui.ExpectGolden("log")
	ui.Press("1", "j")
	ui.ExpectGolden("static")
	ui.Press("3")
	ui.ExpectGolden("decisions")
	ui.Press("tab")
	ui.ExpectGolden("index")
	ui.Resize(160, 48)
	ui.Press("shift+tab")
	ui.ExpectGolden("wide")
}

func TestNarrowWindowHasOneColumn(t *testing.T) {
	ui, _ := startSample(t)
	ui.Resize(50, 20)
	ui.ExpectGolden("narrow")
	ui.Press("j", "j", "enter")
	ui.ExpectGolden("narrow-reader")
	ui.Press("esc")
	ui.Expect("3 of 6")
}

func TestOpeningMonthListsEntries(t *testing.T) {
	ui, _ := startSample(t)
	ui.Press("4", "j", "enter")
	ui.Expect("Index › 2026-03", "1 of 1", "Doubled rows would be billed")
	ui.Press("esc", "j")
	ui.Expect("The importer got its first parser.")
}

func TestLinkNavigationAndHistory(t *testing.T) {
	ui, _ := startSample(t)
	ui.Press("3", "enter", "]", "enter")
	ui.Expect("‹ Decision · Tue 10 Feb 2026", "→ superseded", "Replaced by")
	ui.Press("e", "esc")
	ui.Expect("Decision · Thu 12 Mar 2026")
	ui.Click("the first design")
	ui.Expect("‹ Decision · Tue 10 Feb 2026")
	if expected := []string{"knowledge-base/decisions/2026-02-10-store-rows-in-files.md:1"}; !slices.Equal(ui.Edited, expected) {
		t.Errorf("edited %q, expected %q", ui.Edited, expected)
	}
}

func TestMouse(t *testing.T) {
	ui, _ := startSample(t)
	ui.Click("Cache stampede")
	ui.Expect("One loader for each key")
	ui.SendMouseEvent("▸09:10", tea.MouseButtonWheelDown)
	ui.Expect("3 of 6")
	ui.Click("Store rows in PostgreSQL")
	ui.SendMouseEvent("Background", tea.MouseButtonWheelDown)
	ui.Expect("1 of 2", "Conclusion")
	ui.ExpectNo("✓ accepted")
}

func TestEditAndCopy(t *testing.T) {
	ui, dir := startSample(t)
	ui.OnEdit = func() {
		uitest.WriteFile(t, dir, todayLogPath, strings.Replace(uitest.ReadFile(t, dir, todayLogPath), "Large", "Huge", 1))
	}
	ui.Press("e", "y")
	ui.Expect("Huge CSV imports", "Copied “Key every import”")
	if ui.Edited[0] != todayLogPath+":8" || !strings.HasPrefix(ui.Copied[0], "## 14:37 | Key every import\n- **Background**: Huge") {
		t.Errorf("edited %q and copied %q", ui.Edited, ui.Copied)
	}
}

func TestSelectionPersistsAcrossFileChanges(t *testing.T) {
	ui, dir := startSample(t)
	ui.Press("j")
	uitest.WriteFile(t, dir, "knowledge-base/daily-log/2026-04-23.md", "## 08:00 | Came with a pull\n")
	ui.NotifyFileChange()
	ui.Expect("Came with a pull", "▸09:10 Cache stampede", "3 of 7")

	if err := os.Remove(filepath.Join(dir, todayLogPath)); err != nil {
		t.Fatal(err)
	}
	ui.NotifyFileChange()
	ui.Expect("3 of 5")
	ui.ExpectNo("stampede")

	if err := os.RemoveAll(filepath.Join(dir, "knowledge-base")); err != nil {
		t.Fatal(err)
	}
	ui.NotifyFileChange()
	ui.Expect("No knowledge base yet")
}

func TestLongLogIsPaged(t *testing.T) {
	dir := uitest.CreateProject(t)
	writeDay := func(day int) {
		var text strings.Builder
		for i := range 50 {
			fmt.Fprintf(&text, "## 10:%02d | Entry %dx%d\n\n", i, day, i)
		}
		uitest.WriteFile(t, dir, fmt.Sprintf("knowledge-base/daily-log/2026-03-%02d.md", day), text.String())
	}
	for day := 1; day <= 12; day++ {
		writeDay(day)
	}
	ui := uitest.Start(t, dir)
	ui.PressWithoutWaiting("G", "g", "G", "k")
	ui.Expect("599 of 600", "▸10:01 Entry 1x1 ")

	for day := 13; day <= 20; day++ { // more than one window of entries is inserted above the selection
		writeDay(day)
	}
	ui.NotifyFileChange()
	ui.Expect("999 of 1,000", "▸10:01 Entry 1x1 ")

	ui.Type("/\"entry 9x25\"\n")
	ui.Expect("575 of 1,000", "▸10:25 Entry 9x25")
}

func TestMissingBaseOffersInit(t *testing.T) {
	dir := uitest.CreateProject(t)
	ui := uitest.Start(t, dir)
	ui.Expect("No knowledge base yet", "i starts one here")
	ui.Press("/", "j", "enter", "i")
	ui.Expect("Started knowledge-base/", "▸CONTEXT.md")
	uitest.ReadFile(t, dir, "knowledge-base/CONVENTIONS.md")
	ui.Expect("││ │ ") // the template's prompts, quoted
	ui.Press("2")
	ui.Expect("Nothing logged yet", "logs the first entry")
}

func TestBrowsingDecisionRecordsWithoutBase(t *testing.T) {
	dir := uitest.CreateProject(t)
	uitest.WriteFile(t, dir, "docs/adr/0001-use-go.md",
		"---\nstatus: accepted\nsecret-word: hidden\n---\n# Use Go\n\n## Decision\nIt makes one binary.\n")
	ui := uitest.Start(t, dir)
	ui.Expect("▸✓ 1 Use Go", "It makes one binary.", "i starts a base", "1 decision")
	ui.ExpectNo("secret-word")
}

func TestSkippedFileIsReportedOnce(t *testing.T) {
	dir := uitest.CreateProject(t, uitest.Sample)
	if err := os.Mkdir(filepath.Join(dir, "knowledge-base/daily-log/2026-04-01.md"), 0o755); err != nil {
		t.Fatal(err)
	}
	ui := uitest.Start(t, dir)
	ui.Expect("2026-04-01.md: skipped", "Key every import")
	ui.Press("j")
	ui.NotifyFileChange()
	ui.ExpectNo("skipped")
}

func TestOversizedRecordIsTruncatedWithNotice(t *testing.T) {
	dir := uitest.CreateProject(t)
	uitest.WriteFile(t, dir, "docs/adr/0001-huge.md", "# Huge\n\nThe start."+strings.Repeat(" ", 600<<10)+"The end.\n")
	ui := uitest.Start(t, dir)
	ui.Expect("The start.", "The rest is too long to show.")
}

func TestDecisionMetadataIsNotDuplicated(t *testing.T) {
	for _, head := range []string{
		"- **Status**: accepted\n- **Date**: 2026-03-02\n",
		"Date: 2026-03-02\n\n## Status\n\nAccepted\n",
		"**Status:** Accepted\n\n**Date:** 2026-03-02\n",
	} {
		dir := uitest.CreateProject(t)
		uitest.WriteFile(t, dir, "docs/adr/0001-use-go.md", "# Use Go\n\n"+head+"\n## Decision\n\nOne binary.\n")
		ui := uitest.Start(t, dir)
		ui.Expect("✓ accepted", "Mon 02 Mar 2026", "One binary.")
		ui.ExpectNo("Status", "Date")
	}
}
