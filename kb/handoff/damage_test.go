package handoff

import (
	"slices"
	"strings"
	"testing"

	"github.com/lore/lore/kb/record"
)

func TestDamagedFilesAreReported(t *testing.T) {
	const (
		markers = "<<<<<<< HEAD\n- Ours.\n=======\n- Theirs.\n>>>>>>> other\n"
		state   = record.StateDir + "/default.md"
		day     = record.LogDir + "/2026-04-21.md"
	)
	for _, c := range []struct{ path, text, expected string }{
		{record.ContextFile, "## Off-limits\n\n" + markers, ":3: a merge conflict is unresolved"},
		{state, "## Next step\n\n" + markers, ":3: a merge conflict is unresolved"},
		{record.ConventionsFile, "## Naming\n\n\xb6\xa9\xb5\xa5\n", ":3: the text is not UTF-8"},
		{day, "## 09:00 | Queue\n\n\xcf\xf0\xe8\xe2\xe5\xf2\n", ":3: the text is not UTF-8"},
		{day, "## 09:00 | Merging\n\n~~~\n" + markers + "~~~\n", ""},
		{record.ContextFile, "Goal\n=======\n\nSell tickets.\n", ""},
	} {
		b, err := Assemble(t.Context(), openBase(t, map[string]string{c.path: c.text}), Options{Review: true})
		if err != nil {
			t.Fatal(err)
		}
		inReview := slices.ContainsFunc(b.Review.Readiness, func(p record.Problem) bool { return p.Line == 3 && p.Path == c.path })
		if damaged := c.expected != ""; inReview != damaged || strings.Contains(b.Text, "WARNING: "+c.path+c.expected) != damaged {
			t.Errorf("%q: expected %q, got\n%s%v", c.text, c.expected, b.Text, b.Review.Readiness)
		}
	}
}
