package recall

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/demo"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/internal/tokens"
	"github.com/lore/lore/kb/record"
)

func openSample(t *testing.T, models string) *kb.Base {
	t.Helper()
	dir, now := t.TempDir(), time.Date(2026, 4, 22, 14, 37, 0, 0, time.UTC)
	if err := demo.Write(t.Context(), dir, now); err != nil {
		t.Fatal(err)
	}
	base, err := kb.Open(dir, kb.Options{Now: func() time.Time { return now }, Models: models})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = base.Close() })
	if _, err := browse.UpdateIndex(t.Context(), base, catalog.IndexOptions{}); err != nil {
		t.Fatal(err)
	}
	return base
}

// checkAccuracy requires minRecall on the labelled relevant prompts, and at most 5% false positives on the others.
func checkAccuracy(t *testing.T, base *kb.Base, minRecall float64) {
	for _, name := range []string{"prompts.tsv", "more-prompts.tsv", "held-out.tsv"} {
		data, err := os.ReadFile("../../../testdata/recall/" + name)
		if err != nil {
			t.Fatal(err)
		}
		var relevantCount, correctCount, unrelatedCount, falsePositiveCount float64
		for line := range strings.Lines(string(data)) {
			titles, prompt, hasLabel := strings.Cut(strings.TrimSpace(line), "\t")
			if !hasLabel {
				continue
			}
			recalledTitles := listRecalledTitles(t, base, prompt)
			isCorrect := slices.ContainsFunc(strings.Split(titles, " | "),
				func(title string) bool { return slices.Contains(recalledTitles, title) })
			if titles == "-" {
				unrelatedCount++
				falsePositiveCount += float64(min(len(recalledTitles), 1))
			} else if relevantCount++; isCorrect {
				correctCount++
			}
			if !isCorrect && (titles != "-" || len(recalledTitles) > 0) {
				t.Logf("%q got %q", prompt, recalledTitles)
			}
		}
		t.Logf("%s: %v of %v got the right item; %v of %v unrelated ones got something", name, correctCount, relevantCount,
			falsePositiveCount, unrelatedCount)
		if correctCount < minRecall*relevantCount || falsePositiveCount > unrelatedCount/20 {
			t.Errorf("%s falls short", name)
		}
	}
}

func listRecalledTitles(t *testing.T, base *kb.Base, prompt string) (titles []string) {
	facts, err := FindForPrompt(t.Context(), base, prompt)
	if err != nil {
		t.Fatal(err)
	}
	message := FormatMessage(facts, func(fact Fact) bool {
		item, _ := browse.Show(t.Context(), base, fact.ID)
		titles = append(titles, item.Title)
		return true
	})
	if n := tokens.Count(message); n > maxMessageTokens {
		t.Errorf("%q got %d tokens", prompt, n)
	}
	return titles
}

func TestLexicalPromptRecall(t *testing.T) { checkAccuracy(t, openSample(t, ""), 0.45) }
func TestSemanticPromptRecall(t *testing.T) {
	checkAccuracy(t, openSample(t, kbtest.RequireModels(t)), 0.8)
}

func TestRejectedBackgroundOfDecisionIsRecalled(t *testing.T) {
	base := openSample(t, "")
	day := "## 09:00 | Kept RabbitMQ\n\n- **Background**: Tried Kafka for events but it was too heavy.\n" +
		"- **Conclusion**: We kept RabbitMQ.\n- **Kind**: decision\n"
	if err := os.WriteFile(filepath.Join(base.Dir.Root(), record.LogDir, "2026-04-19.md"), []byte(day), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := base.Refresh(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	facts, err := FindForPrompt(t.Context(), base, "Let's move the events to Kafka")
	expected := "[rejected] Tried Kafka for events but it was too heavy. Decided instead: Kept RabbitMQ."
	if err != nil || len(facts) != 1 || !strings.Contains(facts[0].Text, expected) {
		t.Errorf("got %v, %v", facts, err)
	}
}

func TestExtractSentencesKeepsThoseWithSubject(t *testing.T) {
	pasted := "```\n" + strings.Repeat("redis: connection refused\n", 2000) + "```\n"
	for prompt, expected := range map[string][]string{
		"Run the tests, please.": nil,
		"Use Redis":              {"Use Redis"},
		"The worker dies:\n" + pasted + "Add a broker": {"The worker dies:", "Add a broker"},
	} {
		if actual := extractSentences(prompt); !slices.Equal(actual, expected) {
			t.Errorf("%.40q has the requests %q, expected %q", prompt, actual, expected)
		}
	}
}
