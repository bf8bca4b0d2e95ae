package kb_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/record"
)

// findFilesContaining returns the files under root, lore's own among them, that hold value in any case.
func findFilesContaining(t *testing.T, root, value string) []string {
	t.Helper()
	var names []string
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(name, ".git/") {
			return err
		}
		data, err := fs.ReadFile(os.DirFS(root), name)
		if strings.Contains(strings.ToLower(string(data)), strings.ToLower(value)) {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func TestRedactLeavesNoTraceOfAMissedSecret(t *testing.T) {
	const value = "Walrus7Tango"
	c := newCheckout(t, "UTC", nil)
	item := c.add(capture.Note{Topic: "The door code is " + value, Conclusion: "Say " + value + " at the desk.", Keywords: []string{strings.ToLower(value)}})
	c.add(capture.Note{Text: "The desk is gone.", Supersedes: []string{item.ID}})
	if err := capture.SaveDraft(c.Base, "note", capture.Draft{Note: capture.Note{Text: value}}); err != nil {
		t.Fatal(err)
	}

	preview := amend.Redact(c.Base, item.ID, value+"\n")
	if _, err := preview.Preview(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, change := range preview.ListChanges() {
		if strings.Contains(change.FormatDiff(), value) {
			t.Errorf("the preview shows the value:\n%s", change.FormatDiff())
		}
	}
	result := apply(t, preview)
	if result.Item.ID != item.ID || result.Item.Title != "The door code is [redacted]" || !strings.Contains(result.Notes[0], "Git history") {
		t.Errorf("actual %+v", result)
	}
	if len(c.items(record.Log)) != 2 {
		t.Error("an entry is gone")
	}
	if left := findFilesContaining(t, c.Root(), value); len(left) > 0 {
		t.Errorf("%v still hold the value", left)
	}
}

func TestRedactKeepsAnOrdinaryWordElsewhere(t *testing.T) {
	address := "postgres://app:" + "marmalade" + "@db.example.com/app"
	c := newCheckout(t, "UTC", map[string]string{
		"knowledge-base/daily-log/2026-04-03.md": "## 09:00 | Staging\nUse " + address + "\n\n## 10:00 | Breakfast\nWe like marmalade.\n",
	})
	apply(t, amend.Redact(c.Base, c.items(record.Log)[1].ID, ""))
	items := c.items(record.Log)
	if items[0].MainText() != "We like marmalade." || items[1].MainText() != "Use postgres://app:[redacted]@db.example.com/app" {
		t.Errorf("the entries say %q and %q", items[0].MainText(), items[1].MainText())
	}
	if _, err := amend.Redact(c.Base, items[0].ID, "").Apply(t.Context()); err == nil || !strings.Contains(err.Error(), "standard input") {
		t.Errorf("with no secret, Redact gave %v", err)
	}
}

func TestRedactRemovesFragmentsInTopicsAndKeywords(t *testing.T) {
	const value = "correct-horse!Stapler77"
	c := newCheckout(t, "UTC", nil)
	item := c.add(capture.Note{Topic: "It takes correct-horse", Conclusion: "Use " + value, Keywords: []string{"pin", "stapler77"}})
	c.add(capture.Note{Topic: "Spare kiosk", Conclusion: "It takes " + value + " too.", Keywords: []string{"horse", "spare"}})
	c.add(capture.Note{Topic: "Fares", Conclusion: "They are correct now.", Keywords: []string{"fares"}})
	apply(t, amend.ApplyRepair(c.Base, item.ID, amend.Repair{Topic: "Kiosk", Keywords: []string{"kiosk"}}))
	apply(t, amend.Redact(c.Base, item.ID, value))
	items := c.items(record.Log)
	if left := append(findFilesContaining(t, c.Root(), "horse"), findFilesContaining(t, c.Root(), "stapler")...); len(left) > 0 {
		t.Errorf("%v still hold a piece", left)
	}
	if items[0].MainText() != "They are correct now." || items[1].Keywords[1] != "spare" || items[2].Keywords[0] != "kiosk" {
		t.Errorf("too much is blanked: %+v", items)
	}
}
