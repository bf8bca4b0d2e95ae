//go:build unix

package why

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/judge"
)

func TestConfirmOffersEveryReasonWithinTheBudget(t *testing.T) {
	root, outputDirectory := t.TempDir(), t.TempDir()
	files := map[string]string{}
	for i := range candidateCount + 5 {
		filler := strings.Repeat(fmt.Sprintf("Paragraph%d describes component%[1]d of subsystem%[1]d. ", i), 8)
		files[fmt.Sprintf("docs/adr/%04d-cache.md", i+1)] = fmt.Sprintf(
			"# Cache %d\n\nStatus: accepted\n\n## Decision\n\n%s%[2]sThe cache expires because of constraint%[1]d.\n", i, filler)
	}
	kbtest.WriteFiles(t, root, files)
	base, err := kb.Open(root, kb.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer base.Close()
	const script = `if tee -a "$0/prompts" | grep -c '"queries"' >/dev/null
		then echo '{"queries": ["cache"]}'; else echo '{"passage": 30}'; fi`
	j, err := judge.New(base, judge.Config{Command: []string{"sh", "-c", script, outputDirectory}})
	if err != nil {
		t.Fatal(err)
	}
	local, err := Ask(t.Context(), base, "why does the cache expire"+strings.Repeat(" at all", 400), Options{})
	if err != nil {
		t.Fatal(err)
	}

	answer, err := Confirm(t.Context(), base, j, local, Options{})
	if err != nil || !answer.IsConfirmed() || len(answer.Claims) != DefaultLimit {
		t.Fatalf("got %v and %+v, expected a confirmed answer with %d claims", err, answer, DefaultLimit)
	}
	prompts := kbtest.ReadFiles(t, outputDirectory)["prompts"]
	if calls := strings.Count(prompts, "<data>"); calls != 2 || len(prompts) > maxSentBytes || !strings.Contains(prompts, "…") {
		t.Errorf("sent %d bytes in %d calls, expected at most %d in 2, with truncated passages", len(prompts), calls, maxSentBytes)
	}
	if count := strings.Count(prompts, "because of constraint"); count != candidateCount {
		t.Errorf("%d excerpts state their reason, expected %d:\n%s", count, candidateCount, prompts)
	}
	if _, chosen, _ := strings.Cut(prompts, "\n[30] "); !strings.Contains(chosen, answer.Claims[0].Path) {
		t.Errorf("the first claim is in %s, expected passage 30: %s", answer.Claims[0].Path, chosen)
	}
}
