package why

import (
	"slices"
	"strings"
	"testing"
)

func TestFindComment(t *testing.T) {
	// "→" marks the line that is asked about.
	for _, c := range []struct{ file, text, expected string }{
		{"a.go", "// First part.\n//\n// Second part.\n→x := 1", "First part.\n\nSecond part."},
		{"a.go", "// One.\n→// Two.\n// Three.\nx := 1", "One.\nTwo.\nThree."},
		{"a.go", "// Retries once.\nif x {\n\ty()\n→\tz()\n}", "Retries once."},
		{"a.go", "// Of a.\na = 1\n→b = 2", ""},
		{"a.go", "// Of the file.\n\n→b = 2", ""},
		{"a.go", "// Far above.\nfunc f() {\n" + strings.Repeat("\tx()\n", maxCommentDistance) + "→\ty()", ""},
		{"a.java", "/**\n * Very slow.\n */\n@Override\n→void f() {}", "Very slow."},
		{"a.c", "/* Old value. */\nint a; /* Of a. */\n→int b;", ""},
		{"a.c", "#include <a.h>\n→int b;", ""},
		{"a.py", "  # Rate limit.\n→  sleep(2)", "Rate limit."},
		{"a.py", "→def wait():\n    \"\"\"Rate limit.\"\"\"\n    sleep(2)", "Rate limit."},
		{"a.go", "x := `\n// In a string.\n→`", ""},
		{"a.sql", "-- Takes locks.\n→SELECT 1;", "Takes locks."},
		{"a.sh", "curl \\\n--fail \\\n→--silent", ""},
		{"a.xml", "<!-- Pinned here. -->\n→<version/>", "Pinned here."},
		{"a.md", "# Title\n→Text", ""},
	} {
		index := slices.IndexFunc(strings.Split(c.text, "\n"), func(line string) bool { return strings.HasPrefix(line, "→") })
		lines := strings.Split(strings.Replace(c.text, "→", "", 1), "\n")
		if block, _ := findComment(c.file, lines, index+1); block.Text != c.expected {
			t.Errorf("%q: got %q, expected %q", c.text, block.Text, c.expected)
		}
	}
}
