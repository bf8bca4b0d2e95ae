package recall

import (
	"strings"
	"testing"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
)

func TestTrailersAreRecalledFromNextSessionUntilReverted(t *testing.T) {
	dir := t.TempDir()
	commitFile := func(name, text, message string) {
		kbtest.WriteFiles(t, dir, map[string]string{name: text})
		kbtest.RunGit(t, dir, "add", "-A")
		kbtest.RunGit(t, dir, "commit", "-m", message)
	}
	runSession := func(prompt string) (promptMessage, fileMessage string) {
		base, err := kb.Open(dir, kb.Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer base.Close()
		SyncTrailers(t.Context(), base)
		promptFacts, promptErr := FindForPrompt(t.Context(), base, prompt)
		fileFacts, fileErr := FindForFiles(t.Context(), base, []string{"mail.go"})
		// The other sources are indexed for the next session, which must not recall them.
		if _, err := browse.UpdateIndex(t.Context(), base, catalog.IndexOptions{}); err != nil || promptErr != nil || fileErr != nil {
			t.Fatal(err, promptErr, fileErr)
		}
		isSeen := map[string]bool{}
		claimOnce := func(fact Fact) bool {
			defer func() { isSeen[fact.ID] = true }()
			return !isSeen[fact.ID] && record.IsID(fact.ID)
		}
		return FormatMessage(promptFacts, func(Fact) bool { return true }), FormatMessage(fileFacts, claimOnce)
	}
	kbtest.RunGit(t, dir, "init")
	kbtest.WriteFiles(t, dir, map[string]string{record.LogDir + "/2026-04-22.md": "# 2026-04-22\n"})
	commitFile("notes.go", "package mail\n\n// Rejected: sending invoices through Mailgun | a comment\nvar x int\n",
		"Discuss sending invoices through Mailgun")
	const prompt = "Send the invoices through Mailgun"
	if promptMessage, fileMessage := runSession(prompt); promptMessage+fileMessage != "" {
		t.Errorf("got %q and %q without a trailer", promptMessage, fileMessage)
	}

	commitFile("mail.go", "package mail\n",
		"Use our own relay\n\nRuled-out: sending invoices through Mailgun | data would\n  leave the region\nLimit: 10 MB")
	const rejection = "[rejected] Sending invoices through Mailgun: data would leave the region. In the commit: Use our own relay."
	promptMessage, fileMessage := runSession(prompt)
	if !strings.Contains(promptMessage, rejection) || strings.Count(promptMessage, "\n- ") != 1 {
		t.Errorf("got %q for the prompt, expected only %q", promptMessage, rejection)
	}
	if !strings.Contains(fileMessage, rejection) || !strings.Contains(fileMessage, "[constraint] 10 MB.") {
		t.Errorf("got %q for the file, expected both trailers", fileMessage)
	}

	kbtest.RunGit(t, dir, "revert", "--no-edit", "HEAD")
	if promptMessage, fileMessage := runSession(prompt); promptMessage+fileMessage != "" {
		t.Errorf("got %q and %q after the revert", promptMessage, fileMessage)
	}
}
