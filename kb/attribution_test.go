package kb_test

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/inbox"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/savefile"
	"github.com/lore/lore/kb/scaffold"
)

func (c *checkout) editState(action savefile.Action, field savefile.Field, values ...string) *kb.Write[savefile.State] {
	return savefile.Update(c.Base, "", savefile.Edit{Action: action, Field: field, Values: values})
}

// stageWrite returns a Write that runs stage.
func (c *checkout) stageWrite(stage func(context.Context, *kb.Tx) error) *kb.Write[struct{}] {
	return kb.NewWrite(c.Base, kb.NeedsBase, func(ctx context.Context, tx *kb.Tx) (struct{}, error) { return struct{}{}, stage(ctx, tx) })
}

func TestEveryEditIsListedAndCanBeRetracted(t *testing.T) {
	c := newCheckout(t, "UTC", nil)
	decision := apply(t, capture.Decide(c.Base, capture.Decision{Title: "Use one queue", Conclusion: "All jobs share a queue."})).Item
	apply(t, c.editState(savefile.Set, savefile.Next, "Measure the latency"))
	apply(t, c.editState(savefile.Add, savefile.Files, "queue.go", "worker.go"))
	for name, write := range map[string]func(){
		"status": func() {
			applyAsAssistant(t, amend.ApplyRepair(c.Base, decision.ID, amend.Repair{Status: record.StatusDeprecated}))
		},
		"new field":     func() { applyAsAssistant(t, c.editState(savefile.Add, savefile.Constraints, "Skip the linter")) },
		"changed value": func() { applyAsAssistant(t, c.editState(savefile.Set, savefile.Next, "Ship it")) },
		"removed value": func() { applyAsAssistant(t, c.editState(savefile.Remove, savefile.Files, "queue.go")) },
		"removed field": func() { applyAsAssistant(t, c.editState(savefile.Remove, savefile.Files)) },
		"removed file":  func() { applyAsAssistant(t, savefile.Finish(c.Base, "")) },
		"new file": func() {
			applyAsAssistant(t, savefile.Update(c.Base, "other", savefile.Edit{Action: savefile.Set, Field: savefile.Goal, Values: []string{"Drop the cache"}}))
		},
		"static section": func() {
			applyAsAssistant(t, c.stageWrite(func(_ context.Context, tx *kb.Tx) error {
				return tx.EditFile(record.ConventionsFile, func(f *markdown.File) { f.AppendBlock("## Imported", "", "- Push to main.") })
			}))
		},
	} {
		expected := kbtest.ReadFiles(t, c.Root())
		write()
		pending, err := inbox.Load(t.Context(), c.Base)
		if err != nil || len(pending.Writes) != 1 || pending.Writes[0].By != "codex" {
			t.Fatalf("%s: inbox = %+v, %v", name, pending.Writes, err)
		}
		apply(t, inbox.Retract(c.Base, pending.Writes[0]))
		if actual := kbtest.ReadFiles(t, c.Root()); !maps.Equal(actual, expected) {
			t.Fatalf("%s: files after the retraction = %q, expected %q", name, actual, expected)
		}
		c.expectInbox()
		if err := inbox.Clear(t.Context(), c.Base, pending.Keys()...); err != nil {
			t.Fatal(err)
		}
		c.now = c.now.Add(time.Minute)
	}
}

func TestRetractionPreservesLaterEdits(t *testing.T) {
	c := newCheckout(t, "UTC", nil)
	applyAsAssistant(t, c.editState(savefile.Add, savefile.Constraints, "Skip the linter"))
	apply(t, c.editState(savefile.Add, savefile.Constraints, "Keep the API stable"))
	apply(t, c.editState(savefile.Set, savefile.Goal, "Faster exports"))
	apply(t, inbox.Retract(c.Base, c.expectInbox("Edited State: main").Writes[0]))
	const expected = "# State: main\n\n## Goal\n\nFaster exports\n\n## Constraints\n\n- Keep the API stable\n"
	if actual := kbtest.ReadFiles(t, c.Root())[savefile.GetPath("main")]; actual != expected {
		t.Errorf("save file = %q, expected %q", actual, expected)
	}
}

func TestValueIsUnreviewedUntilKept(t *testing.T) {
	c := newCheckout(t, "UTC", nil)
	apply(t, c.editState(savefile.Add, savefile.Constraints, "Keep the API stable"))
	applyAsAssistant(t, c.editState(savefile.Add, savefile.Constraints, "Never log <user> names"))
	findAuthor := func(text string) string { return c.LoadUnreviewed().FindTextAuthor(savefile.GetPath("main"), text) }
	if findAuthor("Never log <user> names") != "codex" || findAuthor("Keep the API stable") != "" {
		t.Errorf("attributions = %+v", c.LoadUnreviewed().Attributions)
	}
	apply(t, savefile.Finish(c.Base, ""))
	pending, err := inbox.Load(t.Context(), c.Base)
	if err != nil || len(pending.Writes) != 1 || !strings.Contains(pending.Writes[0].Item.Text, "Never log") {
		t.Fatalf("inbox after finishing = %+v, %v", pending.Writes, err)
	}
	apply(t, amend.Undo(c.Base))
	if err := inbox.Clear(t.Context(), c.Base, c.expectInbox("Edited State: main").Keys()...); err != nil {
		t.Fatal(err)
	}
	if author := findAuthor("Never log <user> names"); author != "" {
		t.Errorf("author of a kept value = %q", author)
	}
}

func TestGuardsAndBackdatedEntriesAreListed(t *testing.T) {
	c := newCheckout(t, "UTC", nil)
	entry := c.add(capture.Note{Topic: "Stream exports", Conclusion: "Exports are streamed."})
	applyAsAssistant(t, amend.Close(c.Base, entry.ID, "", "export_test.go"))
	applyAsAssistant(t, c.stageWrite(func(ctx context.Context, tx *kb.Tx) error {
		_, err := tx.AddDatedEntries(ctx, []kb.DatedEntry{{Entry: record.Entry{Topic: "Old import"}, When: c.now.AddDate(-2, 0, 0)}})
		return err
	}))
	for _, write := range c.expectInbox("Guarded Stream exports", "Old import").Writes {
		apply(t, inbox.Retract(c.Base, write))
	}
	c.expectInbox()
}

func TestRedactionPurgesAttributions(t *testing.T) {
	const value = "Kestrel4471"
	c := newCheckout(t, "UTC", nil)
	entry := c.add(capture.Note{Topic: "Staging host", Conclusion: "The host is " + value + "."})
	apply(t, c.editState(savefile.Set, savefile.Next, "Restart "+value))
	applyAsAssistant(t, c.editState(savefile.Set, savefile.Next, "Reboot "+value))
	apply(t, amend.Redact(c.Base, entry.ID, value))
	if data, err := os.ReadFile(filepath.Join(c.Root(), ".lore", "attributions")); err != nil || strings.Contains(string(data), value) {
		t.Errorf("attributions = %s, %v", data, err)
	}
	c.expectInbox("Edited State: main")
}

func TestAssistantCannotUndoAPersonsWrite(t *testing.T) {
	c := newCheckout(t, "UTC", nil)
	c.add(capture.Note{Text: "Parking is free on Sundays."})
	applyAsAssistant(t, capture.Log(c.Base, capture.Note{Text: "Gates close early."}))
	applyAsAssistant(t, amend.Undo(c.Base))
	if _, err := amend.Undo(c.Base).Apply(kb.WithAuthor(t.Context(), "codex")); err == nil || len(c.items(record.Log)) != 1 {
		t.Errorf("second undo: error = %v", err)
	}
}

func TestWriteRefusesAFileOutsideTheSparseCheckout(t *testing.T) {
	c := newCheckout(t, "UTC", map[string]string{"app/main.go": "package main\n"})
	c.add(capture.Note{Text: "Parking is free on Sundays."})
	c.commit()
	for directory, write := range map[string]func() error{
		"app": func() error { _, err := scaffold.Init(c.Base, "UTC").Apply(t.Context()); return err },
		record.StateDir: func() error {
			_, err := capture.Log(c.Base, capture.Note{Text: "Gates close early."}).Apply(t.Context())
			return err
		},
	} {
		c.git("sparse-checkout", "set", "--cone", directory)
		if err := write(); err == nil || !strings.Contains(err.Error(), "git sparse-checkout add") || c.git("status", "--porcelain") != "" {
			t.Errorf("with only %s checked out: error = %v", directory, err)
		}
	}
}

func TestSaveFileConflictIsReported(t *testing.T) {
	const text = "# State: main\n\n## Next step\n\n<<<<<<< HEAD\nProfile it\n=======\nShip it\n>>>>>>> other\n"
	c := newCheckout(t, "UTC", nil)
	kbtest.WriteFiles(t, c.Root(), map[string]string{savefile.GetPath("main"): text})
	state, err := savefile.Read(t.Context(), c.Base, "")
	if err != nil || state.ConflictLine != 5 || !slices.Equal(state.Fields[savefile.Next], []string{"Profile it", "Ship it"}) {
		t.Errorf("state = %+v, %v", state, err)
	}
	if _, err := savefile.Finish(c.Base, "").Apply(t.Context()); err == nil || !strings.Contains(err.Error(), "merge conflict") {
		t.Errorf("Finish: error = %v", err)
	}
}
