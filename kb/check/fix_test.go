package check_test

import (
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/check"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/scaffold"
)

func TestFix(t *testing.T) {
	const more, closed = "\n## 11:00 | More\n", "- **Closed** 2026-04-21 (aaaaaaa1)\n"
	const note = "  Finance asked for this, see the ticket.\n"
	const retitled = dayText + "- **Retitled** 2026-04-21 (aaaaaaa2): Timers\n- **Retitled** 2026-04-22 (aaaaaaa2): Scheduling\n"
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	withAnnotation := strings.Replace(dayText, "retry\n", "retry\n\n"+closed, 1)
	for _, c := range []struct {
		name          string
		before, after files
	}{
		{"no indexes", files{month: "", index: ""}, nil},
		{"keeps other text and line ends",
			files{day: dayText + more, month: crlf(monthText + "- 2026-04-21 | Gone\n\nA remark.\n")},
			files{day: dayText + more, month: crlf(monthText + "- 2026-04-20 | More\n- Missing: 2026-04-21 | Gone\n\nA remark.\n")}},
		{"all lines in INDEX.md", files{day: dayText + more, month: "", index: monthText}, files{day: dayText + more, month: "", index: monthText + "- 2026-04-20 | More\n"}},
		{"a reworded topic keeps its keywords",
			files{month: strings.Replace(monthText, "Drop the cron box", "Remove cron | mine", 1)},
			files{month: strings.Replace(monthText, "box", "box | mine", 1)}},
		{"a doubled line leaves its keywords", files{month: monthText + "- 2026-04-20 | Drop the cron box | mine\n"}, files{month: strings.Replace(monthText, "box", "box | mine", 1)}},
		{"a note under a duplicate line", files{month: monthText + "- 2026-04-20 | Key every import | import / retry\n" + note},
			files{month: "# 2026-04\n\n- 2026-04-20 | Drop the cron box\n- 2026-04-20 | Key every import | import / retry\n" + note}},
		{"a note under a line without keywords", files{day: dayText + more, month: monthText + note},
			files{day: dayText + more, month: monthText + note + "- 2026-04-20 | More\n"}},
		{"a note under a reworded topic", files{month: strings.Replace(monthText, "Key every import | import / retry\n", "Keys | import / retry\n"+note, 1)},
			files{month: strings.Replace(monthText, "retry\n", "retry\n"+note, 1)}},
		{"a note under a lost entry", files{month: monthText + "- 2026-04-21 | Gone | old\n" + note},
			files{month: monthText + "- Missing: 2026-04-21 | Gone | old\n" + note}},
		{"former topics of a retitled entry", files{day: retitled, month: monthText + "- 2026-04-20 | Timers\n- 2026-04-20 | Scheduling\n"},
			files{day: retitled, month: strings.Replace(monthText, "Drop the cron box", "Scheduling", 1)}},
		{"a wrong date", files{month: strings.Replace(monthText, "20 | Drop", "21 | Drop", 1)}, nil},
		{"months", files{index: indexText + "- [2026-04](2026-04.md)\n- [2026-05](2026-05.md)\n"}, nil},
		{"wrapped index lines",
			files{day: dayText + more, month: strings.Replace(monthText, "cron box", "cron\n  box", 1) + "- 2026-04-20 | Key every\n  import\n"},
			files{day: dayText + more, month: strings.Replace(monthText, "cron box", "cron\n  box", 1) + "- 2026-04-20 | More\n"}},
		{"a wrapped stray", files{day: dayText + "\n" + strings.Replace(closed, " (", "\n  (", 1)}, files{day: withAnnotation}},
		{"a stray goes home", files{day: dayText + "\n" + closed}, files{day: withAnnotation}},
		{"a stray from another day", files{log + "2026-04-21.md": "# 2026-04-21\n\n" + closed}, files{day: withAnnotation, log + "2026-04-21.md": "# 2026-04-21\n"}},
		{"both sides",
			files{
				day:   dayText + "\n<<<<<<< HEAD\n## 11:00 | More\n||||||| base\n=======\n## 12:00 | Most\n>>>>>>> other\n",
				month: monthText + "<<<<<<< HEAD\n- 2026-04-20 | More\n=======\n- 2026-04-20 | More\n>>>>>>> other\n",
			},
			files{day: dayText + more + "\n## 12:00 | Most\n", month: monthText + "- 2026-04-20 | More\n- 2026-04-20 | Most\n"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := createProject(t, buildValidFiles(c.before))
			if report := applyWrite(t, check.Fix(b)); len(report.Fixed) == 0 || len(report.Problems) > 0 {
				t.Errorf("got %+v", report)
			}
			if actual, expected := kbtest.ReadFiles(t, b.Root()), buildValidFiles(c.after); !maps.Equal(actual, expected) {
				t.Errorf("got  %q\nwant %q", actual, expected)
			}
		})
	}
}

func TestFixSkipsAmbiguousProblems(t *testing.T) {
	before := buildValidFiles(files{static: staticText + "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n", day: dayText + "<<<<<<< HEAD\n", base + "notes.md": "Loose.\n"})
	b := createProject(t, before)
	if report := applyWrite(t, check.Fix(b)); len(report.Problems) != 3 || !maps.Equal(kbtest.ReadFiles(t, b.Root()), before) {
		t.Errorf("got %+v", report)
	}
}

func TestFixDoesNotCopyUndecodableText(t *testing.T) {
	before := buildValidFiles(files{day: dayText + "\n## 11:00 | \xb6\xa9\xb5\xa5\n", month: monthText + "- 2026-04-20 | 订单\n"})
	b := createProject(t, before)
	applyWrite(t, check.Fix(b))
	assertProblems(t, b, check.Options{}, "warning encoding 2026-04-20.md:13, error index-missing 2026-04-20.md:13")
	if after := kbtest.ReadFiles(t, b.Root()); !maps.Equal(after, before) {
		t.Errorf("got %q, expected no change", after)
	}
}

func TestSecretDoesNotBlockFix(t *testing.T) {
	b := createProject(t, buildValidFiles(files{day: dayText + "\n## 11:00 | Use " + token + "\n"}))
	applyWrite(t, check.Fix(b))
	assertProblems(t, b, check.Options{}, "error secret 2026-04-20.md:13, error secret 2026-04.md:5")
}

func TestFixConvergesInOnePass(t *testing.T) {
	b := createProject(t, buildValidFiles(nil))
	kbtest.CheckProperty(t, func(rt *rapid.T) {
		text := dayText + "\n## 11:00 | " + kbtest.GenerateAdversarialText().Draw(rt, "topic") + "\nKeywords: " + kbtest.GenerateAdversarialText().Draw(rt, "rest") + "\n"
		kbtest.WriteFiles(t, b.Root(), buildValidFiles(files{day: text}))
		report, err := check.Fix(b).Preview(t.Context())
		if _, _, fixable := report.CountFindings(); err != nil || fixable > 0 {
			rt.Fatalf("%v: %v", err, report.Problems)
		}
	})
}

func TestGeneratedBaseHasNoErrors(t *testing.T) {
	text := rapid.Custom(func(rt *rapid.T) string {
		tail := rapid.SampledFrom([]string{"", " [x](gone.md)", "\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other"})
		return "word " + kbtest.GenerateAdversarialText().Draw(rt, "text") + tail.Draw(rt, "tail")
	})
	b := createProject(t, nil)
	applyWrite(t, scaffold.Init(b, "UTC"))
	seed := 0
	next := func() string { seed++; return text.Example(seed) }
	for range 20 {
		entry := applyWrite(t, capture.Log(b, capture.Note{Topic: next(), Conclusion: next(), Keywords: []string{next()}, New: true})).Item
		applyWrite(t, amend.Correct(b, entry.ID, next()))
		applyWrite(t, capture.Decide(b, capture.Decision{Title: next(), Conclusion: next(), Supersedes: []string{entry.ID}}))
	}
	report, err := check.Run(t.Context(), b, check.Options{})
	if errorCount, _, _ := report.CountFindings(); err != nil || errorCount > 0 {
		t.Fatalf("%v: %v", err, report.Problems)
	}
}
