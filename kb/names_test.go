package kb_test

import (
	"strings"
	"testing"

	"github.com/lore/lore/kb/why"
)

func TestWhyUnderstandsNamesInASentence(t *testing.T) {
	r := newRepository(t)
	record := func(title, decision string) string {
		return "# " + title + "\n\n## Status\n\nAccepted\n\n## Context\n\nLoad grew.\n\n## Decision\n\n" + decision + "\n"
	}
	r.commit("Add records", "docs/adr/0007-queue.md", record("7. Use a queue", "Jobs wait in a queue."),
		"docs/adr/0008-workers.md", record("8. Limit the workers", "We run 7 workers, as ADR 3 did."))
	r.commit("Start a client\n\nIt has to retry, and nothing else does.", "retry.go", "package old\n")
	r.git("rm", "retry.go")
	r.commit("Drop the client")
	hash := r.commit("Retry twice\n\nThe gateway bans a client after three failed calls.", "src/retry.go", "const tries = 2\n")
	r.commit("Add locks", "a/lock.go", "package a\n", "b/lock.go", "package b\n")
	r.commit("Explain why a lock is kept\n\nThe log now says why, so that nobody has to ask.")
	r.commit("Explain why a lock is kept\n\nThe log now says why, so that nobody has to ask.")

	for _, c := range []struct {
		question string
		found    why.Certainty
		says     string
	}{
		{"why did we do ADR-7?", "answer", "## Use a queue"},
		{"what does ADR 7 say", "answer", "## Use a queue"},
		{"why 7", "answer", "## Use a queue"},
		{"why 7 workers", "nearest", "## Limit the workers"},
		{"is ADR-7 wrong about penguins", "nearest", "wrong, penguins.\n\n## Use a queue"},
		{"why commit " + hash[:8] + "?", "answer", "## Retry twice"},
		{"why is `src/retry.go:1` so low?", "nearest", "const tries = 2"},
		{"why does src/retry.go exist", "nearest", "## Retry twice"},
		{"retry.go", "nearest", "Taken to mean src/retry.go."},
		{"lock.go:1", "nearest", "2 files are called lock.go. Add the directory, as in a/lock.go or b/lock.go."},
		{"why?", "nearest", "## Explain why a lock is kept"},
	} {
		answer, err := why.Ask(t.Context(), r.base, c.question, why.Options{})
		text := answer.Markdown()
		if err != nil || answer.Certainty != c.found || !strings.Contains(text, c.says) {
			t.Errorf("%q: %s, %v, expected %s with %q:\n%s", c.question, answer.Certainty, err, c.found, c.says, text)
		}
		if strings.Count(text, "Explain why a lock is kept") > 1 {
			t.Errorf("%q offers two copies of a commit:\n%s", c.question, text)
		}
	}
}
