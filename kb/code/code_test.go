package code_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/code"
	"github.com/lore/lore/kb/internal/kbtest"
)

func commitFiles(t *testing.T, root, message string, files map[string]string) (hash string) {
	t.Helper()
	kbtest.WriteFiles(t, root, files)
	kbtest.RunGit(t, root, "init")
	kbtest.RunGit(t, root, "add", ".")
	kbtest.RunGit(t, root, "commit", "-m", message)
	return strings.TrimSpace(kbtest.RunGit(t, root, "rev-parse", "HEAD"))
}

func openBase(t *testing.T, root string) *kb.Base {
	t.Helper()
	base, err := kb.Open(root, kb.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { base.Close() })
	return base
}

func loadHistory(t *testing.T, base *kb.Base, name string) code.History {
	t.Helper()
	file, err := code.ReadFile(base, name)
	if err != nil {
		t.Fatal(err)
	}
	history, err := code.LoadHistory(t.Context(), base, file)
	if err != nil {
		t.Fatal(err)
	}
	return history
}

func listTitles(reasons []code.Reason) (titles []string) {
	for _, reason := range reasons {
		titles = append(titles, reason.Title)
	}
	return titles
}

func TestHistoryFollowsRenamesAndSkipsIgnoredCommits(t *testing.T) {
	root, rest := t.TempDir(), "idle_seconds = 30\nretry_count = 2\n"
	commitFiles(t, root, "Cap the pool\n\nThe server refuses a ninth connection.", map[string]string{"old.py": "pool_size = 'eight'\n" + rest})
	restyle := commitFiles(t, root, "Use double quotes", map[string]string{"old.py": "pool_size = \"eight\"\n" + rest})
	kbtest.RunGit(t, root, "mv", "old.py", "pool.py")
	commitFiles(t, root, "Rename", map[string]string{
		".git-blame-ignore-revs": restyle + "\nabc1234\n",
		"knowledge-base/daily-log/2026-04-22.md": "# 2026-04-22\n\n## 09:00 | Gateway drops sockets\n- **Files**: `old.py:2`\n\n" +
			"## 10:00 | Owned by platform\n- **Files**: `pool.py`\n",
	})
	kbtest.WriteFiles(t, root, map[string]string{"pool.py": "pool_size = \"eight\"\n" + rest + "is_debug = True\n"})
	base := openBase(t, root)

	history := loadHistory(t, base, "pool.py")
	if line := history.GetLine(1); line.Change.Title != "Cap the pool" || !line.Change.HasExplanation || len(line.Items) > 0 {
		t.Errorf("line 1 = %+v, expected only the first commit", line)
	}
	if line := history.GetLine(4); !line.IsUncommitted || line.Change != nil {
		t.Errorf("line 4 = %+v, expected it to be uncommitted", line)
	}
	location, expected := code.ParseLocation("pool.py:2"), []string{"Gateway drops sockets", "Cap the pool"}
	if actual := listTitles(history.Summarize(location).LineReasons); !slices.Equal(actual, expected) {
		t.Errorf("summary = %q, expected %q", actual, expected)
	}
	traced, err := code.Trace(t.Context(), base, location)
	if err != nil || !slices.Equal(listTitles(traced.LineReasons), expected) ||
		!slices.Equal(listTitles(traced.FileReasons), []string{"Owned by platform"}) {
		t.Errorf("trace = %q and %q (%v)", listTitles(traced.LineReasons), listTitles(traced.FileReasons), err)
	}
}

func TestShallowBoundaryExplainsNoLine(t *testing.T) {
	origin, clone := t.TempDir(), t.TempDir()
	commitFiles(t, origin, "Add the pool", map[string]string{"pool.py": "size = 8\n"})
	commitFiles(t, origin, "Add the readme", map[string]string{"README": "Pool\n"})
	kbtest.RunGit(t, clone, "clone", "--depth=1", "--no-local", origin, ".")
	if line := loadHistory(t, openBase(t, clone), "pool.py").GetLine(1); line.Change != nil || line.IsUncommitted {
		t.Errorf("line 1 = %+v, expected no commit", line)
	}
}

func TestFormatAge(t *testing.T) {
	const day = 24 * time.Hour
	now := time.Date(2026, 4, 22, 0, 0, 0, 0, time.UTC)
	for age, expected := range map[time.Duration]string{
		-day: "0h", 23 * time.Hour: "23h", 59 * day: "59d", 60 * day: "2mo", 729 * day: "24mo", 730 * day: "2y",
	} {
		if actual := code.FormatAge(now.Add(-age), now); actual != expected {
			t.Errorf("FormatAge(%v) = %q, expected %q", age, actual, expected)
		}
	}
}
