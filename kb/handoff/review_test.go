package handoff

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
)

const (
	saveFile = record.StateDir + "/work.md"
	today    = record.LogDir + "/2026-04-22.md"
)

func assembleWithReview(t *testing.T, base *kb.Base, o Options) Briefing {
	t.Helper()
	if _, err := base.Refresh(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	o.Review, o.Name = true, "work"
	b, err := Assemble(t.Context(), base, o)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func listWarnings(b Briefing, rule string) (messages []string) {
	for _, problem := range b.Review.Readiness {
		if problem.Rule == rule {
			messages = append(messages, problem.Message)
		}
	}
	return messages
}

// commitFile commits file at the time clock on the fixed test date, and returns the hash.
func commitFile(t *testing.T, root, clock, file, subject string) string {
	if _, err := os.Stat(filepath.Join(root, file)); err != nil {
		kbtest.WriteFiles(t, root, map[string]string{file: subject})
	}
	kbtest.RunGit(t, root, "add", file)
	kbtest.RunGit(t, root, "commit", "--date=2026-04-22T"+clock+":00Z", "-m", subject)
	return strings.TrimSpace(kbtest.RunGit(t, root, "rev-parse", "HEAD"))
}

func listUncoveredTitles(b Briefing) (titles []string) {
	for _, c := range b.Review.Commits {
		titles = append(titles, c.Title)
	}
	return titles
}

func TestReviewListsChangesSinceSaveFile(t *testing.T) {
	base := openBase(t, map[string]string{
		record.ConfigFile: `timezone = "UTC"`,
		saveFile:          "## Next step\n- Write a **contract test** for retries\n- Parse quoted headers\n",
	})
	root := base.Dir.Root()
	kbtest.RunGit(t, root, "init")
	commitFile(t, root, "08:00", "a.go", "Parse quoted headers")
	commitFile(t, root, "09:00", saveFile, "Save the state")
	cited := commitFile(t, root, "09:10", "b.go", "Bump the pool")
	commitFile(t, root, "09:20", "c.go", "Stream large exports")
	commitFile(t, root, "09:30", "d.go", "Add contract tests for import retries")
	commitFile(t, root, "09:40", "e.go", "Drop the cache")
	kbtest.WriteFiles(t, root, map[string]string{
		today: "## 10:00 | Pool size\n- **Evidence**: Commit " + cited[:8] + "\n\n" +
			"## 10:05 | Exports\n- **Conclusion**: Large exports are streamed, to save memory.\n",
	})

	b := assembleWithReview(t, base, Options{})
	if expected := []string{"Drop the cache", "Add contract tests for import retries"}; !slices.Equal(listUncoveredTitles(b), expected) {
		t.Errorf("uncovered: %q, expected %q", listUncoveredTitles(b), expected)
	}
	done := listWarnings(b, "next-step-done")
	if len(done) != 1 || !strings.Contains(done[0], "“Add contract tests for import retries") {
		t.Errorf("done: %q", done)
	}
	if i := slices.IndexFunc(b.Review.Parts, func(part Part) bool { return strings.Contains(part.Title, "*") }); i >= 0 {
		t.Errorf("a part's title has markup: %q", b.Review.Parts[i].Title)
	}

	// Editing the save file advances the save point; recording a check does not.
	edit := func(text string) Briefing {
		kbtest.WriteFiles(t, root, map[string]string{saveFile: text})
		edited := time.Date(2026, 4, 22, 9, 35, 0, 0, time.UTC)
		if err := os.Chtimes(filepath.Join(root, saveFile), edited, edited); err != nil {
			t.Fatal(err)
		}
		return assembleWithReview(t, base, Options{})
	}
	if actual := listUncoveredTitles(edit("## Next step\nShip it\n")); !slices.Equal(actual, []string{"Drop the cache"}) {
		t.Errorf("after an edit: %q", actual)
	}
	if actual := listUncoveredTitles(edit("## Checks\n- `true` passed on 2026-04-22 09:35\n")); len(actual) != 2 {
		t.Errorf("after a check: %q", actual)
	}
}

func TestConflictingPartsAreReported(t *testing.T) {
	base := openBase(t, map[string]string{
		record.ContextFile: "## Facts\n- Access tokens expire after 15 minutes.\n- A batch holds 500 rows.\n" +
			"## Glossary\n- Lane metre: a metre of one lane of the vehicle deck.\n",
		today: "## 10:00 | Token lifetime\n- **Conclusion**: Access tokens expire after 60 minutes.\n\n" +
			"## 10:01 | Refresh\n- **Conclusion**: Refresh tokens expire after 30 days.\n\n" +
			"## 10:01 | Deck\n- **Conclusion**: Deck capacity is counted in lane metres, not in vehicles.\n\n" +
			"## 10:02 | Larger batches\n- **Conclusion**: A batch holds 900 rows.\n- **Kind**: rejected\n",
	})
	conflicts := listWarnings(assembleWithReview(t, base, Options{}), "conflict")
	if len(conflicts) != 1 || !strings.Contains(conflicts[0], "15 minutes") || !strings.Contains(conflicts[0], "60 minutes") {
		t.Errorf("got %q", conflicts)
	}
}

func TestModelsFindParaphrasedConflict(t *testing.T) {
	base := openBase(t, map[string]string{
		record.ContextFile: "## Facts\n- Customers can cancel a booking at any time.\n- A batch holds 500 rows.\n",
		today:              "## 10:00 | Final sales\n- **Conclusion**: A reservation cannot be cancelled once it is made.\n",
	})
	base, err := kb.Open(base.Root(), kb.Options{Now: base.Now, Models: kbtest.RequireModels(t)})
	if err != nil {
		t.Fatal(err)
	}
	defer base.Close()
	if conflicts := listWarnings(assembleWithReview(t, base, Options{}), "conflict"); len(conflicts) != 1 ||
		!strings.Contains(conflicts[0], "at any time") {
		t.Errorf("got %q", conflicts)
	}
}

func TestTaskMatchesHavePriority(t *testing.T) {
	var static, constraints strings.Builder
	for i := range 30 {
		fmt.Fprintf(&static, "## Area %d\nPart %d of the system has an owner, a budget and a long story of its own.\n\n", i, i)
		fmt.Fprintf(&constraints, "## 10:%02d | Rule %d\n- **Conclusion**: Rule %d holds for every service.\n- **Kind**: constraint\n\n",
			i, i, i)
	}
	const evidence, fact = "Twelve workers hit the lock.", "Uploads are resumed from the last chunk."
	base := openBase(t, map[string]string{
		record.ContextFile: static.String() + "## Parallel uploads\n" + strings.Repeat("Chunks are numbered. ", 10) + fact + "\n",
		today:              constraints.String(),
		record.LogDir + "/2020-01-01.md": "## 10:00 | Parallel uploads\n- **Conclusion**: Uploading in parallel was slower.\n" +
			"- **Evidence**: " + evidence + "\n- **Kind**: rejected\n",
	})
	defaultText, forTask := assembleWithReview(t, base, Options{Budget: 400}).Text,
		assembleWithReview(t, base, Options{Budget: 400, Task: "parallel uploads"}).Text
	for _, text := range []string{evidence, fact} {
		if strings.Contains(defaultText, text) || !strings.Contains(forTask, text) {
			t.Errorf("%q should come only with the task:\n%s", text, forTask)
		}
	}
}

func TestSectionChoiceIsDefaultForItsParts(t *testing.T) {
	base := openBase(t, map[string]string{
		today:       "## 10:00 | Kept\n<!-- id: aaaaaaa1 -->\n\n## 10:01 | Other\n<!-- id: aaaaaaa2 -->\n",
		ChoicesFile: "\"section:log\" = \"drop\"\naaaaaaa1 = \"pin\"\n",
	})
	b := assembleWithReview(t, base, Options{})
	if !slices.Equal(b.Included, []string{"aaaaaaa1"}) || !slices.Equal(b.Omitted, []Omission{{"aaaaaaa2", Dropped}}) {
		t.Errorf("included %q, omitted %q", b.Included, b.Omitted)
	}
}
