package kb_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/check"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/review"
)

// A simulatedBranch is a clone that is worked on at random, and remembers what it must not lose.
type simulatedBranch struct {
	*checkout
	name   string
	random *rand.Rand
	steps  int

	entries     map[string]record.Item
	annotations map[string][]string // by the id of their entry
}

// drawNote draws from so few texts that two branches' entries share most of their lines, or all of them.
func (b *simulatedBranch) drawNote() capture.Note {
	pick := func(joinTexts ...string) string { return joinTexts[b.random.IntN(len(joinTexts))] }
	const long = "Rows were doubled.\n\nAfter a retry.\nIn large files.\nOn Mondays.\n```\nstack\n```"
	return capture.Note{
		Topic: pick("Key every import", "Key every import", "Batch size"), Background: pick("", "Rows were doubled.", long),
		Conclusion: pick("Each batch carries a key.", "Each batch carries a key.", "Seen on "+b.name+"."),
		Evidence:   pick("", "Every doubled row followed a retry."), NextSteps: pick("", "Add a test."),
		Kind: record.Kind(pick("note", "shim")), Keywords: []string{"import", "retry"},
	}
}

func (b *simulatedBranch) runRandomStep() {
	b.steps++
	b.now = b.now.Add(time.Duration(1 + b.random.IntN(1000))) // the same minute on both branches
	live := slices.DeleteFunc(b.items(record.Log), func(it record.Item) bool { return !it.IsActive() })
	mark := fmt.Sprintf("Remark %d of %s", b.steps, b.name)
	action := b.random.IntN(9)
	if len(live) == 0 || action < 2 {
		item := b.add(b.drawNote())
		b.entries[item.ID] = item
		return
	}
	target := live[b.random.IntN(min(len(live), 2))] // the day's last entries are the ones that a merge can split
	switch action {
	case 2:
		apply(b.t, amend.Correct(b.Base, target.ID, mark))
	case 3:
		apply(b.t, amend.Close(b.Base, target.ID, mark, ""))
	case 4:
		apply(b.t, capture.Log(b.Base, capture.Note{Conclusion: mark, Merge: target.ID}))
	case 5:
		note := b.drawNote()
		note.Supersedes = []string{target.ID}
		item := b.add(note)
		b.entries[item.ID], mark = item, item.ID
	case 6:
		b.promote(target, mark)
		return
	case 7:
		b.redact(mark)
		return
	default:
		apply(b.t, capture.Decide(b.Base, capture.Decision{Title: mark, Conclusion: "It is decided.", New: true}))
		return
	}
	b.annotations[target.ID] = append(b.annotations[target.ID], mark)
}

// promote gives each branch a static file of its own: two new lines in one section are an ordinary conflict.
func (b *simulatedBranch) promote(target record.Item, text string) {
	to := map[string]review.Target{"ours": review.ToContext, "theirs": review.ToConventions}[b.name]
	apply(b.t, review.Promote(b.Base, review.Promotion{IDs: []string{target.ID}, To: to, Text: text, New: true}))
}

// redact commits an entry first, so that a rebase replays the rewrite by itself.
func (b *simulatedBranch) redact(text string) {
	note := b.drawNote()
	note.Evidence = text + ": the code is Walrus7Tango."
	item := b.add(note)
	b.commit()
	b.entries[item.ID] = apply(b.t, amend.Redact(b.Base, item.ID, "Walrus7Tango")).Item
}

func (b *simulatedBranch) runSteps() {
	for range 1 + b.random.IntN(2) {
		for range 1 + b.random.IntN(3) {
			b.runRandomStep()
		}
		b.commit()
	}
}

// expectPreserved requires that merged has each of the branch's entries whole, and each annotation on its own entry.
func (b *simulatedBranch) expectPreserved(merged []record.Item) {
	b.t.Helper()
	for id, expected := range b.entries {
		at := slices.IndexFunc(merged, func(it record.Item) bool { return it.ID == id })
		if at < 0 || merged[at].Fields != expected.Fields || !strings.HasPrefix(merged[at].Text, expected.Text) {
			b.t.Fatalf("this entry is not whole:\n%s\n\nin:\n%s", expected.Text, joinTexts(merged))
		}
	}
	for id, marks := range b.annotations {
		for _, mark := range marks {
			for _, item := range merged {
				has := slices.ContainsFunc(item.Annotations, func(a record.Annotation) bool { return strings.Contains(a.Text+a.Link.ID, mark) })
				if has != (item.ID == id) {
					b.t.Fatalf("%q belongs to %s:\n%s", mark, id, joinTexts(merged))
				}
			}
		}
	}
}

func joinTexts(items []record.Item) string {
	var all []string
	for _, item := range slices.Backward(items) {
		all = append(all, item.Text)
	}
	return strings.Join(all, "\n\n")
}

func newBranch(t *testing.T, origin *checkout, name string, random *rand.Rand) *simulatedBranch {
	t.Helper()
	root := t.TempDir()
	origin.git("clone", "-q", ".", root)
	return &simulatedBranch{checkout: openCheckout(t, root), name: name, random: random, entries: map[string]record.Item{}, annotations: map[string][]string{}}
}

func TestMergePreservesEntries(t *testing.T) {
	starts := []map[string]string{
		nil,
		{"knowledge-base/daily-log/2026-04-22.md": "# 2026-04-22\n\n## 09:00 | Typed\n- **Conclusion**: By hand.\n\nKeywords: import / retry\n"},
		{"knowledge-base/daily-log/2026-04-22.md": "## 09:00 | Typed\r\nNo final newline"},
	}
	for seed := range 24 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			origin := newCheckout(t, "UTC", starts[seed%len(starts)])
			apply(t, check.Fix(origin.Base))
			for range random.IntN(2) {
				origin.add(capture.Note{Text: "Exports are streamed."})
			}
			origin.commit()
			ours, theirs := newBranch(t, origin, "ours", random), newBranch(t, origin, "theirs", random)
			ours.runSteps()
			theirs.runSteps()

			ours.git("pull", "-q", []string{"--no-rebase", "--rebase"}[seed%2], theirs.Root(), "main")
			for _, fix := range []bool{false, true} {
				if fix {
					for _, left := range apply(t, check.Fix(ours.Base)).Problems {
						if left.Severity == record.Error {
							t.Errorf("after --fix: %v", left)
						}
					}
				}
				merged := ours.items(record.Log)
				if expected := len(origin.items(record.Log)) + len(ours.entries) + len(theirs.entries); len(merged) != expected {
					t.Fatalf("expected %d entries:\n%s", expected, joinTexts(merged))
				}
				ours.expectPreserved(merged)
				theirs.expectPreserved(merged)
			}
		})
	}
}
