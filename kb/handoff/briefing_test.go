package handoff

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/internal/tokens"
	"github.com/lore/lore/kb/record"
)

// A randomBase is a generated base. Each sentence has the form "Mark<n> … end<n>.", to detect truncation and duplication.
type randomBase struct {
	files         map[string]string
	sentenceCount int
	ids           map[string]record.Kind // of the entries that are candidates
	closed        []string
}

func (s *randomBase) drawText(t *rapid.T) string {
	var text []string
	for range rapid.IntRange(1, 3).Draw(t, "sentences") {
		s.sentenceCount++
		word := rapid.SampledFrom([]string{"word ", `"quoted" `, "中文 "}).Draw(t, "word")
		filler := strings.Repeat(word, rapid.IntRange(1, 30).Draw(t, "words"))
		text = append(text, fmt.Sprintf("Mark%dx %send%dx.", s.sentenceCount, filler, s.sentenceCount))
	}
	return strings.Join(text, " ")
}

func drawRandomBase(t *rapid.T) *randomBase {
	s := &randomBase{files: map[string]string{}, ids: map[string]record.Kind{}}
	files := []string{record.ContextFile, record.StateDir + "/default.md"}
	for file, headings := range [][]string{
		{"Goal", "Off-limits", "Stack", "Layout"}, {"Goal", "Constraints", "Rejected", "Changes", "Next step"},
	} {
		for _, heading := range headings {
			if rapid.Bool().Draw(t, heading) {
				s.files[files[file]] += "## " + heading + "\n\n" + s.drawText(t) + "\n\n"
			}
		}
	}
	for i := range rapid.IntRange(1, firstPassLimit).Draw(t, "entries") {
		id, kind := record.DeriveID(fmt.Sprint(i)), rapid.SampledFrom(record.ListKinds()).Draw(t, "kind")
		entry := fmt.Sprintf("## 10:%02d | Topic %d\n- **Conclusion**: %s\n- **Kind**: %s\n<!-- id: %s -->\n", i, i, s.drawText(t), kind,
			id)
		if s.ids[id] = kind; rapid.IntRange(0, 5).Draw(t, "closed") == 0 {
			entry, s.closed = entry+"- **Closed** 2026-04-22 ("+id+")\n", append(s.closed, id)
		}
		s.files[fmt.Sprintf("%s/2026-04-%d.md", record.LogDir, 20+i%3)] += entry + "\n"
	}
	return s
}

func TestAnyBaseFitsAnyBudget(t *testing.T) {
	base := openBase(t, map[string]string{record.ConfigFile: ""})
	root := base.Dir.Root()
	kbtest.CheckProperty(t, func(rt *rapid.T) {
		s := drawRandomBase(rt)
		if err := os.RemoveAll(root + "/" + record.BaseDir); err != nil {
			rt.Fatal(err)
		}
		kbtest.WriteFiles(t, root, s.files)
		if _, err := base.Refresh(t.Context(), nil); err != nil {
			rt.Fatal(err)
		}
		o := Options{Budget: rapid.IntRange(1, 3000).Draw(rt, "budget")}
		o.Recipient.MaxBytes = rapid.SampledFrom([]int{0, 2000, 8000}).Draw(rt, "maxBytes")
		d, b, err := assembleDraft(t.Context(), base, o)
		repeated, _ := Assemble(t.Context(), base, o)
		if err != nil || repeated.Text != b.Text {
			rt.Fatalf("two briefings differ, or %v", err)
		}
		checkSize(rt, o, b)
		checkPriorities(rt, d, b)
		s.checkIncludedAndOmitted(rt, repeated)
	})
}

func checkSize(t *rapid.T, o Options, b Briefing) {
	if actual := tokens.Count(b.Text); actual != b.Tokens || actual > o.Budget {
		t.Fatalf("%d tokens, said to be %d, in a budget of %d", actual, b.Tokens, o.Budget)
	}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(map[string]any{"hookSpecificOutput": map[string]string{"hookEventName": "SessionStart",
		"additionalContext": b.Text}})
	if maxBytes := o.Recipient.MaxBytes; maxBytes > 0 && encoded.Len() > maxBytes {
		t.Fatalf("%d bytes exceed the limit of %d", encoded.Len(), maxBytes)
	}
}

func checkPriorities(t *rapid.T, d *draft, b Briefing) {
	rank := map[section]int{goal: 0, offLimits: 0, open: 1, next: 2, constraints: 3, work: 4, static: 5, rejected: 6, recent: 7}
	lowestIncludedRank, highestOmittedRank := -1, len(rank)
	for _, c := range d.listCandidates() {
		r := rank[c.section]
		if c.section == rejected && c.layer == record.State {
			r = rank[work]
		}
		if c.level != levelOmitted {
			lowestIncludedRank = max(lowestIncludedRank, r)
		} else if c.isTruncated() {
			highestOmittedRank = min(highestOmittedRank, r)
		}
	}
	if lowestIncludedRank > highestOmittedRank || b.Incomplete && lowestIncludedRank > rank[open] {
		t.Fatalf("rank %d is in while rank %d is out:\n%s", lowestIncludedRank, highestOmittedRank, b.Text)
	}
	const minNoticeBudget = 60
	lacksNotice := b.Incomplete != strings.Contains(b.Text, "INCOMPLETE") ||
		highestOmittedRank < len(rank) && !strings.Contains(b.Text, "eft out")
	if b.Budget > minNoticeBudget && lacksNotice {
		t.Fatalf("the text does not say what is missing:\n%s", b.Text)
	}
}

func (s *randomBase) checkIncludedAndOmitted(t *rapid.T, b Briefing) {
	for id := range s.ids {
		included := slices.Contains(b.Included, id)
		omitted := slices.ContainsFunc(b.Omitted, func(o Omission) bool { return o.ID == id })
		if included == omitted || included != strings.Contains(b.Text, id) || included && slices.Contains(s.closed, id) {
			t.Fatalf("%s: included %t, omitted %t:\n%s", id, included, omitted, b.Text)
		}
	}
	for n := 1; n <= s.sentenceCount; n++ {
		starts, ends := strings.Count(b.Text, fmt.Sprintf("Mark%dx", n)), strings.Count(b.Text, fmt.Sprintf("end%dx", n))
		if starts != ends || starts > 1 {
			t.Fatalf("sentence %d is cut or repeated:\n%s", n, b.Text)
		}
	}
}

func TestItemsBeyondCandidateLimitAreCountedAndListed(t *testing.T) {
	const entries = 3 * extraCandidateCount
	var day strings.Builder
	for i := range entries {
		fmt.Fprintf(&day, "## 10:00 | Option %d\n- **Kind**: rejected\n\n", i)
	}
	base := openBase(t, map[string]string{record.LogDir + "/2020-01-01.md": day.String()})
	b, err := Assemble(t.Context(), base, Options{Budget: 400, Days: -1})
	count := fmt.Sprintf("rejected approaches: %d ", len(b.Omitted))
	if err != nil || len(b.Included) == 0 || len(b.Included)+len(b.Omitted) != entries || !strings.Contains(b.Text, count) {
		t.Errorf("%d included, %d omitted (%v):\n%s", len(b.Included), len(b.Omitted), err, b.Text)
	}
}

func TestFrameShrinksWithoutEssentialParts(t *testing.T) {
	base := openBase(t, map[string]string{record.StateDir + "/default.md": "## Next step\nShip it\n"})
	if b, err := Assemble(t.Context(), base, Options{Budget: 50}); err != nil || !strings.Contains(b.Text, "Ship it") {
		t.Errorf("%v:\n%s", err, b.Text)
	}
}

func TestCorrectionAppliesToPromotedLine(t *testing.T) {
	base := openBase(t, map[string]string{
		record.ContextFile: "## Facts\n- A batch holds 500 rows. ([2020-01-01](daily-log/2020-01-01.md#aaaaaaa1))\n",
		record.LogDir + "/2020-01-01.md": "## 10:00 | Batch size\n<!-- id: aaaaaaa1 -->\n" +
			"- **Promoted** 2020-02-01 (aaaaaaa1) → [Facts](../CONTEXT.md#bbbbbbb1)\n" +
			"- **Corrected** 2020-03-01 (aaaaaaa1): It holds 200.\n",
	})
	b, err := Assemble(t.Context(), base, Options{Days: -1})
	if err != nil || !strings.Contains(b.Text, "OUT OF DATE") || !strings.Contains(b.Text, "It holds 200.") {
		t.Errorf("%v:\n%s", err, b.Text)
	}
}

func openBase(t *testing.T, files map[string]string) *kb.Base {
	root := t.TempDir()
	kbtest.WriteFiles(t, root, files)
	base, err := kb.Open(root, kb.Options{Now: func() time.Time { return time.Date(2026, 4, 22, 12, 0, 0, 0, time.UTC) }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { base.Close() })
	return base
}
