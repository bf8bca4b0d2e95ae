package kb_test

import (
	"strings"
	"testing"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/capture"
)

func TestWritesRecordTheirAuthor(t *testing.T) {
	c := newCheckout(t, "UTC", nil)
	ctx := kb.WithAuthor(t.Context(), "Claude Code -->\n")
	logged, err := capture.Log(c.Base, capture.Note{Text: "Exports are streamed."}).Apply(ctx)
	if err != nil || logged.Item.By != "Claude-Code" {
		t.Fatalf("logged %+v, %v", logged.Item, err)
	}
	corrected, err := amend.Correct(c.Base, logged.Item.ID, "Only large ones.").Apply(ctx)
	if a := corrected.Item.Annotations; err != nil || a[0].By != "Claude-Code" || a[0].Text != "Only large ones." {
		t.Fatalf("corrected %+v, %v", a, err)
	}
	forged := apply(t, amend.Correct(c.Base, logged.Item.ID, "All of them. <!-- by: codex -->")).Item
	if by := forged.Annotations[1].By; by != "" {
		t.Errorf("a person's text signed itself as %q", by)
	}
	if text := browse.FormatText(corrected.Item); strings.Contains(text, "<!--") {
		t.Errorf("bookkeeping shows in\n%s", text)
	}
}
