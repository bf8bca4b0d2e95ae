package compose_test

import (
	"strings"
	"testing"

	"github.com/lore/lore/ui/internal/uitest"
)

const todayLogPath = "knowledge-base/daily-log/2026-04-22.md"

func startSample(t *testing.T) (*uitest.UI, string) {
	t.Helper()
	dir := uitest.CreateProject(t, uitest.Sample)
	uitest.WriteFile(t, dir, "knowledge-base/daily-log/2026-04-01.md",
		"## 09:00 | Token lifetime\n- **Conclusion**: Access tokens expire after 15 minutes.\n")
	return uitest.Start(t, dir), dir
}

func expectFileContains(t *testing.T, dir, name, expected string) {
	t.Helper()
	if actual := uitest.ReadFile(t, dir, name); !strings.Contains(actual, expected) {
		t.Errorf("%s does not contain %q:\n%s", name, expected, actual)
	}
}

func TestSingleLineCreatesEntry(t *testing.T) {
	ui, dir := startSample(t)
	ui.Press("n")
	ui.ExpectGolden("compose-empty")
	ui.Paste("Exports are streamed, because a year of invoices did not fit in memory.")
	ui.ExpectGolden("compose-line")
	ui.Press("enter")
	ui.Expect("Logged “Exports are streamed")
	expectFileContains(t, dir, todayLogPath, "did not fit in memory")

	ui.Press("n")
	ui.ExpectNo("Your draft is back")
}

func TestKeysAreQueuedUntilFormLoads(t *testing.T) {
	ui, dir := startSample(t)
	ui.PressWithoutWaiting("n", "o", "k", "enter")
	expectFileContains(t, dir, todayLogPath, "| Ok")
}

func TestDuplicateResolutionKeys(t *testing.T) {
	for key, expected := range map[string]struct{ file, text string }{
		"ctrl+r": {"knowledge-base/daily-log/2026-04-01.md", "**Superseded**"},
		"ctrl+g": {"knowledge-base/daily-log/2026-04-01.md", "**Seen again**"},
		"ctrl+o": {todayLogPath, "60 minutes"},
	} {
		ui, dir := startSample(t)
		ui.Press("n")
		ui.Paste("Access tokens expire after 60 minutes.")
		ui.Press("enter")
		ui.ExpectGolden("compose-conflict")
		ui.Press(key)
		expectFileContains(t, dir, expected.file, expected.text)
	}
}

func TestDraftPersistsAfterEscCrashAndFailedWrite(t *testing.T) {
	ui, dir := startSample(t)
	ui.Press("n")
	ui.Paste("Exports are streamed")
	ui.Press("esc", "n")
	ui.Type(" in pages")

	ui = uitest.Start(t, dir) // the first instance never closed its form
	ui.Press("n")
	ui.Expect("› ", "Exports are streamed in pages")
	uitest.WriteFile(t, dir, "knowledge-base/lore.toml", "format = 2\n")
	ui.Press("enter")
	ui.Expect("Nothing was written", "Exports are streamed in pages")
}

func TestSecretIsRedactedOnRequest(t *testing.T) {
	ui, dir := startSample(t)
	ui.Press("n")
	ui.Paste("Staging is at postgres://app:" + "s3cr3tWalrus" + "@db.example.com/app now.")
	ui.Press("enter")
	ui.Expect("holds a secret")
	ui.Press("ctrl+x", "enter")
	expectFileContains(t, dir, todayLogPath, "postgres://app:[redacted]@db.example.com/app")
}

func TestAllFieldsWithCompletionAndAdvice(t *testing.T) {
	ui, dir := startSample(t)
	uitest.WriteFile(t, dir, "export/stream.go", "package export\n")
	ui.Press("n")
	ui.Paste("Exports are streamed, because a year of invoices did not fit in memory.")
	ui.Press("tab")
	ui.Click("Keywords")
	ui.Press("ctrl+u")
	ui.Type("memory, idem")
	ui.Press("right", "tab")
	ui.Type("ex")
	ui.Press("right")
	ui.Type("s")
	ui.Press("right", "tab", "tab", "tab", "space")
	ui.ExpectGolden("compose-fields")
	ui.Press("ctrl+s")
	expectFileContains(t, dir, todayLogPath, "Keywords: memory / idempotency")
	expectFileContains(t, dir, todayLogPath, "`export/stream.go`")
}

func TestDecisionSupersedesSelection(t *testing.T) {
	ui, dir := startSample(t)
	ui.Press("3", "s")
	for _, text := range []string{
		"Store rows in partitions", "One table grew too large.", "Sharding: one team cannot run it", "A partition for each month.",
	} {
		ui.Paste(text)
		ui.Press("tab")
	}
	ui.ExpectGolden("compose-decision")
	ui.Press("ctrl+s")
	expectFileContains(t, dir, "knowledge-base/decisions/2026-04-22-store-rows-in-partitions.md", "one team cannot run it")
	expectFileContains(t, dir, "knowledge-base/decisions/2026-03-12-store-rows-in-postgresql.md", "Status: superseded by")
}

func TestClearIsReversible(t *testing.T) {
	ui, _ := startSample(t)
	ui.Type("nExports are streamed")
	ui.Press("ctrl+l")
	ui.ExpectNo("Exports")
	ui.Press("ctrl+l")
	ui.Expect("› Exports are streamed")
}

func TestSaveWithoutBaseOffersInit(t *testing.T) {
	dir := uitest.CreateProject(t)
	uitest.WriteFile(t, dir, "docs/adr/0001-use-go.md", "# 1. Use Go\n\n## Status\n\nAccepted\n\n## Decision\n\nWe use Go.\n")
	ui := uitest.Start(t, dir)
	ui.Type("nExports are streamed\n")
	ui.Expect("Start a knowledge base?")
	ui.Press("enter")
	expectFileContains(t, dir, todayLogPath, "Exports are streamed")
}
