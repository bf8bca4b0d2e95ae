package why_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/ui/internal/uitest"
)

// createRepository returns a repository with one reason each in a comment, a document and a commit message.
func createRepository(t *testing.T) string {
	dir := uitest.CreateProject(t)
	filler := strings.Repeat("Nothing of interest is in this paragraph.\n\n", 100)
	uitest.WriteFile(t, dir, "docs/design.md", "# Design\n\n## Overview\n\n"+filler+"## Storage\n\nThe introduction.\n\n### Journal\n\n"+
		"The journal is synchronous because a crash loses invoices.\n\n## Roadmap\n\n"+filler)
	uitest.WriteFile(t, dir, "pool/pool.go", "package pool\n\n// maxSockets is eight because the gateway refuses a ninth.\nconst maxSockets = 8\n")
	uitest.Commit(t, dir, "Add the pool")
	uitest.WriteFile(t, dir, "retry.go", "const attempts = 3\n")
	uitest.Commit(t, dir, "Retry uploads (#235)\n\n"+strings.Repeat("This paragraph describes the general situation in many words.\n\n", 40)+
		"The backoff is jittered because synchronised clients overload the balancer.")
	return dir
}

func TestCommentIsShownWithItsCodeAndTrail(t *testing.T) {
	ui := askQuestion(t, createRepository(t), "why does the gateway refuse")
	ui.Expect("pool/pool.go:3", "▌ maxSockets is eight", "Trail", "Add the pool")
	ui.Resize(160, 48)
	ui.Expect("4 const maxSockets = 8")
}

func TestEnterScrollsToTheQuoteInItsDocument(t *testing.T) {
	ui := askQuestion(t, createRepository(t), "why is the journal synchronous")
	ui.Expect("Design › Storage", "▌ The journal is synchronous")
	ui.Press("enter")
	ui.Expect("Document · design.md", "▌ The journal is synchronous", "Roadmap")
	ui.ExpectNo("▌ Roadmap")
}

func TestCommitShowsItsDiffBesideTheQuote(t *testing.T) {
	ui := askQuestion(t, createRepository(t), "why is the backoff jittered")
	ui.Resize(160, 48)
	ui.Expect("▾ retry.go  +1 new", "+ const attempts = 3")
	if count := strings.Count(ui.Screen(), "overload the"); count > 1 {
		t.Errorf("the quote appears %d times:\n%s", count, ui.Screen())
	}
	ui.Click("retry.go")
	ui.ExpectNo("const attempts")
	ui.Press("z")
	ui.Expect("const attempts")
}

func TestEnterScrollsToTheQuoteInALongCommitMessage(t *testing.T) {
	ui := askQuestion(t, createRepository(t), "why is the backoff jittered")
	ui.Press("enter")
	ui.Expect("▌ The backoff is jittered")
}

func TestIssueNumberLinksToTheForge(t *testing.T) {
	dir := createRepository(t)
	if err := exec.Command("git", "-C", dir, "remote", "add", "origin", "https://user:password@example.com/a/b.git").Run(); err != nil {
		t.Fatal(err)
	}
	ui := askQuestion(t, dir, "why is the backoff jittered")
	if ui.Click("#235"); !slices.Equal(ui.Copied, []string{"https://example.com/a/b/issues/235"}) {
		t.Errorf("copied %q", ui.Copied)
	}
}

func TestPromptCompletesPathsAndSymbols(t *testing.T) {
	ui := uitest.Start(t, createRepository(t))
	ui.Type("wpo")
	ui.Press("tab", "tab", "enter")
	ui.Expect("› pool/pool.go")
	ui.Type("wwhy maxS")
	ui.Press("tab", "enter")
	ui.Expect("› why maxSockets", "the gateway refuses")
}

func TestHistoryPersistsUntilARedaction(t *testing.T) {
	dir := uitest.CreateProject(t)
	uitest.WriteFile(t, dir, "knowledge-base/daily-log/2026-04-01.md", "## 09:00 | Access\n- **Conclusion**: The phrase is opensesame.\n")
	askQuestion(t, dir, "why opensesame")
	ui := uitest.Start(t, dir)
	items, err := browse.List(t.Context(), ui.Base, catalog.Filter{})
	if err != nil {
		t.Fatal(err)
	}
	ui.Press("w")
	ui.Type("draft")
	ui.Press("up")
	ui.Expect("› why opensesame")
	ui.Press("down")
	ui.Expect("› draft")
	if _, err := amend.Redact(ui.Base, items[0].ID, "opensesame").Apply(t.Context()); err != nil {
		t.Fatal(err)
	}
	ui.NotifyFileChange()
	ui.Press("up")
	ui.ExpectNo("opensesame")
}
