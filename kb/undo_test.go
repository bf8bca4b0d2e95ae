package kb_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
)

func (c *checkout) expectUndoError(undo *kb.Write[amend.UndoResult], reason string) {
	c.t.Helper()
	if _, err := undo.Apply(c.t.Context()); err == nil || !strings.Contains(err.Error(), reason) {
		c.t.Errorf("undo gave %v, expected a refusal with %q", err, reason)
	}
}

func TestUndoRevertsOnlyThePreviewedWrite(t *testing.T) {
	c := newCheckout(t, "UTC", nil)
	c.add(capture.Note{Text: "Parking is free on Sundays."})
	undo := amend.Undo(c.Base)
	if _, err := undo.Preview(t.Context()); err != nil {
		t.Fatal(err)
	}
	openCheckout(t, c.Root()).add(capture.Note{Text: "Ferries refuel in the north harbour."})
	if _, err := undo.Apply(t.Context()); !errors.Is(err, record.ErrChanged) || len(c.items(record.Log)) != 2 {
		t.Errorf("undo gave %v", err)
	}
}

func TestUndoRequiresTheWriteInTheWorkingTree(t *testing.T) {
	c := newCheckout(t, "UTC", nil)
	c.commit()
	c.git("checkout", "-qb", "feature")
	c.add(capture.Note{Text: "Invoices are numbered by office."})
	c.git("stash", "-u")
	c.expectUndoError(amend.Undo(c.Base), "no longer in the files")
	c.git("stash", "pop")
	c.commit()
	c.git("checkout", "-q", "main")
	c.expectUndoError(amend.Undo(c.Base), "was made on feature")
	c.git("checkout", "-q", "feature")
	if result := apply(t, amend.Undo(c.Base)); len(result.Items) != 1 || result.Items[0].Status != record.StatusRetracted {
		t.Errorf("actual %+v", result)
	}
}

func TestUndoWithdrawsItsOwnCorrection(t *testing.T) {
	c := newCheckout(t, "UTC", nil)
	item := c.add(capture.Note{Text: "Tokens expire after 30 minutes."})
	apply(t, amend.Correct(c.Base, item.ID, "They *never* expire on [kiosks]."))
	c.commit()
	day := kbtest.ReadFiles(t, c.Root())[item.Path]
	kbtest.WriteFiles(t, c.Root(), map[string]string{item.Path: day + "- **Corrected** 2026-04-22 (" + item.ID + "): Admins get five.\n"})
	c.commit()
	if left := apply(t, amend.Undo(c.Base)).Items[0].Annotations; len(left) != 1 || left[0].Text != "Admins get five." {
		t.Errorf("in effect are %+v", left)
	}
}

func TestUndoFailsWhenGitFails(t *testing.T) {
	c := newCheckout(t, "UTC", nil)
	c.add(capture.Note{Text: "Gates close early."})
	c.commit()
	kbtest.WriteFiles(t, c.Root(), map[string]string{".git/config": "[broken"})
	c.expectUndoError(amend.Undo(c.Base), "git cannot say")
}
