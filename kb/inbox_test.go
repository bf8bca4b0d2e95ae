package kb_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/check"
	"github.com/lore/lore/kb/inbox"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/why"
)

func applyAsAssistant[R any](t *testing.T, w *kb.Write[R]) R {
	t.Helper()
	result, err := w.Apply(kb.WithAuthor(t.Context(), "codex"))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// expectInbox checks the inbox, each write as its verb and title, and each question as its text.
func (c *checkout) expectInbox(expected ...string) inbox.Inbox {
	c.t.Helper()
	inbox, err := inbox.Load(c.t.Context(), c.Base)
	var actual []string
	for _, w := range inbox.Writes {
		actual = append(actual, strings.TrimSpace(fmt.Sprint(w.Verb, " ", w.Item.Title)))
	}
	for _, q := range inbox.Questions {
		actual = append(actual, q.Text)
	}
	if err != nil || !slices.Equal(slices.Sorted(slices.Values(actual)), slices.Sorted(slices.Values(expected))) {
		c.t.Fatalf("the inbox holds %q (%v), expected %q", actual, err, expected)
	}
	return inbox
}

func (c *checkout) isActive(id string) bool {
	item, err := browse.Show(c.t.Context(), c.Base, id)
	return err == nil && item.IsActive()
}

func TestInboxListsAssistantWritesUntilKept(t *testing.T) {
	c := newCheckout(t, "UTC", nil)
	own := c.add(capture.Note{Topic: "Stream exports", Conclusion: "Exports are streamed."})
	c.expectInbox()
	entry := applyAsAssistant(t, capture.Log(c.Base, capture.Note{Topic: "Batch imports", Conclusion: "Imports run in batches."})).Item
	applyAsAssistant(t, amend.Correct(c.Base, own.ID, "Only large ones."))
	applyAsAssistant(t, capture.Decide(c.Base, capture.Decision{Title: "Use one queue", Conclusion: "All jobs share a queue."}))
	c.expectInbox("Batch imports", "Corrected Stream exports", "Use one queue")

	if err := inbox.Clear(t.Context(), c.Base, entry.ID); err != nil {
		t.Fatal(err)
	}
	applyAsAssistant(t, amend.Close(c.Base, entry.ID, "", ""))
	c.expectInbox("Closed Batch imports", "Corrected Stream exports", "Use one queue")
	c.now = c.now.AddDate(0, 5, 0)
	c.expectInbox("Closed Batch imports", "Corrected Stream exports", "Use one queue")
	c.now = c.now.AddDate(0, 1, 0)
	c.expectInbox()
}

func TestRetractingAWriteRestoresWhatItEnded(t *testing.T) {
	c := newCheckout(t, "UTC", nil)
	entry := c.add(capture.Note{Topic: "Stream exports", Conclusion: "Exports are streamed."})
	decisionRecord := apply(t, capture.Decide(c.Base, capture.Decision{Title: "Use one queue", Conclusion: "All jobs share a queue."})).Item
	for _, step := range []struct {
		row, ended string
		write      func()
	}{
		{"Closed Stream exports", entry.ID, func() { applyAsAssistant(t, amend.Close(c.Base, entry.ID, "Done.", "")) }},
		{"Buffer exports", entry.ID, func() {
			applyAsAssistant(t, capture.Log(c.Base, capture.Note{Topic: "Buffer exports", Conclusion: "Exports are buffered.", Supersedes: []string{entry.ID}}))
		}},
		{"Use two queues", decisionRecord.ID, func() {
			applyAsAssistant(t, capture.Decide(c.Base, capture.Decision{Title: "Use two queues", Conclusion: "Slow jobs get one.", Supersedes: []string{decisionRecord.ID}}))
		}},
	} {
		step.write()
		write := c.expectInbox(step.row).Writes[0]
		if c.isActive(step.ended) {
			t.Fatalf("%s ended nothing", step.row)
		}
		apply(t, inbox.Retract(c.Base, write))
		if c.expectInbox(); !c.isActive(step.ended) || write.Verb == "" && c.isActive(write.Item.ID) {
			t.Errorf("%s still counts", step.row)
		}
		if _, err := inbox.Retract(c.Base, write).Apply(t.Context()); err == nil {
			t.Errorf("%s was retracted twice", step.row)
		}
	}
	if report, err := check.Run(t.Context(), c.Base, check.Options{}); err != nil || slices.ContainsFunc(report.Problems, func(f check.Finding) bool {
		return f.Severity == record.Error
	}) {
		t.Errorf("check found %+v, %v", report.Problems, err)
	}
}

func TestQuestionsAreListedUntilAnsweredOrRedacted(t *testing.T) {
	c := newCheckout(t, "UTC", nil)
	ask := func(question string) {
		answer, err := why.Ask(t.Context(), c.Base, question, why.Options{})
		if err != nil {
			t.Fatal(err)
		}
		inbox.RecordQuestion(t.Context(), c.Base, answer)
	}
	ask("why are exports streamed")
	ask("Why are the exports streamed?")
	ask("knowledge-base")
	ask("is postgres://app:Zq8vN2xw41LmTr@db/app right")
	if q := c.expectInbox("Why are the exports streamed?").Questions[0]; q.Count != 2 {
		t.Errorf("it was asked %d times", q.Count)
	}
	entry := applyAsAssistant(t, capture.Log(c.Base, capture.Note{Text: "Exports are streamed, because the Kestrel host has little memory."})).Item
	if err := inbox.Clear(t.Context(), c.Base, entry.ID); err != nil {
		t.Fatal(err)
	}
	ask("why are exports streamed")
	c.expectInbox()

	ask("who pays for parking")
	c.expectInbox("who pays for parking")
	apply(t, amend.Redact(c.Base, entry.ID, "Kestrel"))
	c.expectInbox()
}
