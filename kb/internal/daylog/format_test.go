package daylog

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

func TestWrittenForm(t *testing.T) {
	f := markdown.Parse(nil)
	Append(f, Spec{
		ID: "k3f9a2c1", Date: "2026-04-22", Time: "14:37", Commit: "3f2a1c9",
		Entry: record.Entry{
			Topic: "Key every import", Kind: record.KindDecision, Keywords: []string{"import", "retry"}, Files: []string{"import/batch.go"},
			Fields: record.Fields{Background: "Rows were doubled.", Conclusion: "Each Batch<T> carries a key.\n# not a heading"},
		},
	})
	expected := `# 2026-04-22

## 14:37 | Key every import <a id="k3f9a2c1"></a>

- **Background**: Rows were doubled.
- **Conclusion**: Each Batch\<T> carries a key.
  \# not a heading <!-- k3f9a2c1 -->
- **Kind**: decision
- **Files**: ` + "`import/batch.go`" + ` <!-- k3f9a2c1 -->

Keywords: import / retry
<!-- id: k3f9a2c1, commit: 3f2a1c9 -->
`
	if actual := f.Text(); actual != expected {
		t.Errorf("actual\n%s\nexpected\n%s", actual, expected)
	}
}

func TestListsAndCodeInAFieldKeepTheirShape(t *testing.T) {
	fields := record.Fields{Conclusion: "Upgrade:\n- drain\n\n```sh\n# first\nmake <x>\n```", NextSteps: "1. test\n2. ship"}
	f := markdown.Parse(nil)
	Append(f, Spec{ID: "k3f9a2c1", Date: "2026-04-22", Time: "14:37", Entry: record.Entry{Topic: "Upgrade", Fields: fields}})
	expected := "- **Conclusion**: Upgrade:\n  - drain\n\n  ```sh\n  # first\n  make <x>\n  ```\n- **Next steps**:\n  1. test\n  2. ship"
	if actual := Parse(dayPath, f).Items[0]; !strings.HasSuffix(markdown.StripIDs(actual.Text), expected) || actual.Fields != fields {
		t.Errorf("%s\nreads as %#v", f.Text(), actual.Fields)
	}
}

func drawAdversarialSpec(t *rapid.T, id string) Spec {
	text := func(name string) string {
		return strings.Join(markdown.Lines(kbtest.GenerateAdversarialText().Draw(t, name)), "\n")
	}
	return Spec{ID: id, Date: "2026-04-22", Time: "14:37", Entry: record.Entry{
		Topic:    markdown.CollapseWhitespace(text("topic") + "x"),
		Kind:     rapid.SampledFrom(record.ListKinds()).Draw(t, "kind"),
		Keywords: []string{text("keyword"), text("keyword")},
		Fields:   record.Fields{Background: text("background"), Conclusion: text("conclusion"), NextSteps: text("next"), Until: text("until")},
	}}
}

func TestEscapedTextRoundTrip(t *testing.T) {
	kbtest.CheckProperty(t, func(t *rapid.T) {
		specs := []Spec{drawAdversarialSpec(t, "aaaaaaaa"), drawAdversarialSpec(t, "bbbbbbbb")}
		file, index := markdown.Parse(nil), markdown.Parse(nil)
		for _, spec := range specs {
			Append(file, spec)
		}
		day := Parse(dayPath, markdown.Parse(file.Bytes()))
		if len(day.Items) != len(specs) || len(day.MisplacedAnnotations)+len(day.Unclosed) > 0 {
			t.Fatalf("%s\nreads as %+v", file.Text(), day)
		}
		for i, actual := range day.Items {
			expected := specs[i]
			if actual.ID != expected.ID || actual.Title != expected.Topic || actual.Kind != expected.Kind || actual.Fields != expected.Fields || len(actual.Annotations) > 0 {
				t.Fatalf("%s\nreads as %#v\nexpected %#v", file.Text(), actual, expected)
			}
			AddIndexLines(index, "2026-04", NewIndexLine(actual))
		}
		lines := ParseIndex(markdown.Parse(index.Bytes()))
		if !slices.EqualFunc(lines, day.Items, func(l IndexLine, it record.Item) bool { return l.Topic == it.Title }) {
			t.Fatalf("%s\nreads as %+v", index.Text(), lines)
		}
	})
}

func TestMarkdownProseCannotForgeAnEntry(t *testing.T) {
	kbtest.CheckProperty(t, func(t *rapid.T) {
		file := markdown.Parse(nil)
		for _, id := range []string{"aaaaaaaa", "bbbbbbbb"} {
			prose := kbtest.GenerateAdversarialText().Draw(t, "prose")
			Append(file, Spec{ID: id, Date: "2026-04-22", Time: "14:37", Entry: record.Entry{Topic: "x", Fields: record.Fields{Prose: prose}}})
		}
		day := Parse(dayPath, file)
		if len(day.Items) != 2 || day.Items[1].ID != "bbbbbbbb" || len(day.MisplacedAnnotations)+len(day.Unclosed) > 0 {
			t.Fatalf("%s\nreads as %+v", file.Text(), day)
		}
	})
}

func TestIndexKeepsOrderAndOtherText(t *testing.T) {
	f := markdown.Parse([]byte("# April\n\n* 2026-04-03 ｜ a | b ｜ k\n- 2026-04-20 | d\n\nA remark.\n"))
	AddIndexLines(f, "2026-04", IndexLine{Date: "2026-04-01", Topic: "first"}, IndexLine{Date: "2026-04-03", Topic: "x|y", Keywords: []string{"p", "q"}})
	expected := "# April\n\n- 2026-04-01 | first\n* 2026-04-03 ｜ a | b ｜ k\n- 2026-04-03 | x\\|y | p / q\n- 2026-04-20 | d\n\nA remark.\n"
	if f.Text() != expected {
		t.Errorf("actual %q, expected %q", f.Text(), expected)
	}
	if actual := ParseIndex(f)[1]; actual.Topic != "a | b" || !slices.Equal(actual.Keywords, []string{"k"}) {
		t.Errorf("a typed topic with a bar reads as %+v", actual)
	}
}

func TestNoFourLinesInARowCanBeShared(t *testing.T) {
	kbtest.CheckProperty(t, func(t *rapid.T) {
		spec := drawAdversarialSpec(t, "aaaaaaaa")
		spec.By = rapid.SampledFrom([]string{"", "codex"}).Draw(t, "by")
		lines, run := formatEntry(spec), 0
		blocks := markdown.Scan(lines).Blocks
		for i, line := range lines {
			// A mark would show in code, and would break a table.
			if run++; strings.Contains(line, spec.ID) || blocks[i] == markdown.Code || strings.HasPrefix(strings.TrimSpace(line), "|") {
				run = 0
			}
			// Blank lines cannot be marked, and a text may hold any number of them.
			if run > maxSharedLines && line != "" && !strings.HasPrefix(line, "Keywords: ") {
				t.Fatalf("too long a run in\n%s", strings.Join(lines, "\n"))
			}
		}
		if run > 0 {
			t.Fatalf("the last line can be shared in\n%s", strings.Join(lines, "\n"))
		}
	})
}

func TestUpdateIndexLineReplacesAWrappedLine(t *testing.T) {
	f := markdown.Parse([]byte("# 2026-04\n\n- 2026-04-22 | Retries duplicate\n  imports | retry / queue\n- 2026-04-23 | Another\n"))
	before := record.Item{Date: "2026-04-22", Title: "Retries duplicate imports", Keywords: []string{"retry", "queue"}}
	after := before
	after.Title = "Imports are idempotent"
	expected := "# 2026-04\n\n- 2026-04-22 | Imports are idempotent | retry / queue\n- 2026-04-23 | Another\n"
	if !UpdateIndexLine(f, before, after) || f.Text() != expected {
		t.Errorf("actual:\n%s\nexpected:\n%s", f.Text(), expected)
	}
}

func TestUpdateIndexLineKeepsANoteBeneathTheLine(t *testing.T) {
	f := markdown.Parse([]byte("- 2026-04-22 | Retries | retry / queue\n  See the report\n"))
	before := record.Item{Date: "2026-04-22", Title: "Retries", Keywords: []string{"retry", "queue"}}
	after := before
	after.Keywords = []string{"import"}
	if expected := "- 2026-04-22 | Retries | import\n  See the report\n"; !UpdateIndexLine(f, before, after) || f.Text() != expected {
		t.Errorf("actual:\n%s\nexpected:\n%s", f.Text(), expected)
	}
}
