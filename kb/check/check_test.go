package check_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/assistant/checkrules"
	"github.com/lore/lore/kb/check"
	"github.com/lore/lore/kb/internal/kbtest"
)

type files = map[string]string

const (
	base     = "knowledge-base/"
	static   = base + "CONTEXT.md"
	log      = base + "daily-log/"
	day      = log + "2026-04-20.md"
	month    = log + "2026-04.md"
	index    = log + "INDEX.md"
	decision = base + "decisions/2026-04-02-queue.md"

	staticText = "# Context\n\n## Stack\n\n- Orders are stored in Postgres 16 on one primary.\n- Every import runs in the nightly worker process.\n- Money is kept as whole cents in integers.\n"
	dayText    = "# 2026-04-20\n\n## 09:00 | Key every import\n<!-- id: aaaaaaa1 -->\n- **Conclusion**: Each batch carries an idempotency key.\n\nKeywords: import / retry\n" +
		"\n## 10:00 | Drop the cron box\n<!-- id: aaaaaaa2 -->\n- **Conclusion**: The scheduler runs inside the worker.\n"
	monthText = "# 2026-04\n\n- 2026-04-20 | Key every import | import / retry\n- 2026-04-20 | Drop the cron box\n"
	indexText = "# Index\n\n- [2026-04](2026-04.md)\n"
)

// token is concatenated so that secret scanners do not match this file.
var token = "ghp_" + "Zx81Kq0VbN4tYw7LmR2sDf9HjC5uPe3AoG6i"

func formatRecord(title, conclusion, more string) string {
	return fmt.Sprintf("# %s\n\n- Status: accepted\n%s\n## Background\n\nWe had to choose.\n\n## Conclusion\n\n%s\n", title, more, conclusion)
}

// buildValidFiles returns the files of a valid base with changes applied. An empty content deletes a file.
func buildValidFiles(changes files) files {
	all := files{
		static: staticText, day: dayText, month: monthText, index: indexText,
		decision: formatRecord("Jobs go through one queue", "Background jobs go through one Postgres queue.", ""),
	}
	maps.Copy(all, changes)
	maps.DeleteFunc(all, func(_, text string) bool { return text == "" })
	return all
}

func openBase(t testing.TB, root string) *kb.Base {
	t.Helper()
	now := time.Date(2026, 4, 22, 14, 37, 0, 0, time.UTC)
	b, err := kb.Open(root, kb.Options{CheckRules: checkrules.List(), Now: func() time.Time { return now }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = b.Close() })
	return b
}

func createProject(t *testing.T, all files) *kb.Base {
	t.Helper()
	root := t.TempDir()
	kbtest.WriteFiles(t, root, all)
	return openBase(t, root)
}

// createRepository is like createProject, but commits all files to a new git repository.
func createRepository(t *testing.T, all files) *kb.Base {
	t.Helper()
	b := createProject(t, all)
	kbtest.RunGit(t, b.Root(), "init", "-q")
	commitAll(t, b)
	return b
}

func commitAll(t *testing.T, b *kb.Base) {
	t.Helper()
	kbtest.RunGit(t, b.Root(), "add", "-A")
	kbtest.RunGit(t, b.Root(), "commit", "-qm", "work")
}

func applyWrite[R any](t *testing.T, w *kb.Write[R]) R {
	t.Helper()
	result, err := w.Apply(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// assertProblems runs a check with options, and compares its problems with expected, a comma-separated list of "severity rule file:line".
func assertProblems(t *testing.T, b *kb.Base, options check.Options, expected string) {
	t.Helper()
	report, err := check.Run(t.Context(), b, options)
	if err != nil {
		t.Fatal(err)
	}
	var actual []string
	for _, f := range report.Problems {
		actual = append(actual, fmt.Sprintf("%s %s %s:%d", f.Severity, f.Rule, f.Path[strings.LastIndex(f.Path, "/")+1:], f.Line))
	}
	if strings.Join(actual, ", ") != expected {
		t.Errorf("got  %s\nwant %s\n%v", strings.Join(actual, ", "), expected, report.Problems)
	}
	if slices.ContainsFunc(report.Problems, func(f check.Finding) bool { return f.Remedy == "" || strings.Contains(f.Error(), token[4:16]) }) {
		t.Errorf("a problem has no remedy, or echoes a secret: %v", report.Problems)
	}
}
