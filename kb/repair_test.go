package kb_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/lore/lore/kb/amend"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/capture"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/check"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
)

const aprilIndex = "knowledge-base/daily-log/2026-04.md"

func (c *checkout) readFile(name string) string { return kbtest.ReadFiles(c.t, c.Root())[name] }

func TestMetadataChangeAppliesUntilUndone(t *testing.T) {
	for _, committed := range []bool{false, true} {
		c := newCheckout(t, "UTC", nil)
		item := c.add(capture.Note{Topic: "Pin it", Conclusion: "We stay on version 2.", Kind: record.KindNote, Keywords: []string{"stay"}})
		day, index := c.readFile(item.Path), c.readFile(aprilIndex)
		repair := amend.Repair{Topic: "Parser | pinned", Kind: "Shim", Keywords: []string{"upstream, parser"}}
		actual := apply(t, amend.ApplyRepair(c.Base, item.ID, repair)).Item
		if actual.ID != item.ID || actual.Title != repair.Topic || actual.Status != record.StatusOpen ||
			!slices.Equal(actual.Keywords, []string{"upstream", "parser"}) {
			t.Errorf("actual %+v", actual)
		}
		if shims, _ := browse.List(t.Context(), c.Base, catalog.Filter{Kind: record.KindShim, Status: record.StatusOpen}); len(shims) != 1 {
			t.Errorf("the open shims are %+v", shims)
		}
		if !strings.HasPrefix(c.readFile(item.Path), day) ||
			!strings.HasSuffix(c.readFile(aprilIndex), "\n\n- 2026-04-22 | Parser \\| pinned | upstream / parser\n") {
			t.Errorf("the files are\n%s\n%s", c.readFile(item.Path), c.readFile(aprilIndex))
		}
		if again := apply(t, amend.ApplyRepair(c.Base, item.ID, repair)); again.Outcome != "unchanged" {
			t.Errorf("a second time it is %s", again.Outcome)
		}
		if committed {
			c.commit()
		}
		apply(t, amend.Undo(c.Base))
		if back := c.items(record.Log)[0]; back.Title != item.Title || back.Kind != record.KindNote || back.Status != "" ||
			c.readFile(aprilIndex) != index {
			t.Errorf("committed %v: after undo it is %+v, with the index\n%s", committed, back, c.readFile(aprilIndex))
		}
	}
}

func TestIndexLineOfEarlierReleasePassesCheck(t *testing.T) {
	c := newCheckout(t, "UTC", nil)
	item := c.add(capture.Note{Topic: "Pin it", Conclusion: "We stay on version 2."})
	index := c.readFile(aprilIndex)
	apply(t, amend.ApplyRepair(c.Base, item.ID, amend.Repair{Topic: "Parser pinned"}))
	kbtest.WriteFiles(t, c.Root(), map[string]string{aprilIndex: index})
	if report, err := check.Run(t.Context(), c.Base, check.Options{}); err != nil || len(report.Problems) > 0 {
		t.Errorf("check gave %+v, %v", report, err)
	}
}

func TestRetitlingKeepsATopicThatWasAllTheText(t *testing.T) {
	c := newCheckout(t, "UTC", map[string]string{"knowledge-base/daily-log/2026-04-03.md": "## 09:00 | Never deploy on Fridays\n"})
	if actual := apply(t, amend.ApplyRepair(c.Base, c.items(record.Log)[0].ID, amend.Repair{Topic: "Deploys"})).Item; actual.MainText() != "Never deploy on Fridays" {
		t.Errorf("it says %q", actual.MainText())
	}
}

func TestExistingEntrySupersedesAnother(t *testing.T) {
	for _, repair := range []func(id string) amend.Repair{
		func(id string) amend.Repair { return amend.Repair{ReplacedBy: id} },
		func(id string) amend.Repair { return amend.Repair{SameAs: id} },
	} {
		const day = "knowledge-base/daily-log/2026-04-03.md"
		c := newCheckout(t, "UTC", map[string]string{day: "## 09:00 | Polling\nWe poll.\n\n## 10:00 | Webhooks\nWe use webhooks.\n"})
		items := c.items(record.Log)
		kept, old := items[0].ID, items[1].ID
		apply(t, amend.ApplyRepair(c.Base, old, repair(kept)))
		items = c.items(record.Log)
		if !slices.Equal(items[1].SupersededBy, []string{kept}) || !slices.Equal(items[0].Supersedes, []string{old}) {
			t.Errorf("actual %+v", items)
		}
		if !strings.Contains(c.readFile(day), `<a id="`+kept+`">`) {
			t.Errorf("the link has no anchor:\n%s", c.readFile(day))
		}
		for _, wrong := range []string{old, kept} { // a circle, and itself
			if _, err := amend.ApplyRepair(c.Base, kept, repair(wrong)).Apply(t.Context()); err == nil {
				t.Errorf("%s may end %s", wrong, kept)
			}
		}
	}
}

func TestAcceptingAProposalReplacesWhatItNamed(t *testing.T) {
	const old, proposal = "docs/adr/0001-poll.md", "docs/adr/0002-webhooks.md"
	c := newCheckout(t, "UTC", map[string]string{
		old:      "# 1. Poll\n\n## Status\n\nAccepted\n\n## Decision\n\nWe poll.\n",
		proposal: "# 2. Webhooks\n\n## Status\n\nProposed\n\nSupersedes [1. Poll](0001-poll.md)\n\n## Decision\n\nWe use webhooks.\n",
	})
	proposed, err := browse.List(t.Context(), c.Base, catalog.Filter{Status: record.StatusProposed})
	if err != nil || len(proposed) != 1 {
		t.Fatalf("proposed are %+v, %v", proposed, err)
	}
	expected := strings.Replace(c.readFile(proposal), "Proposed", "Accepted", 1)
	apply(t, amend.ApplyRepair(c.Base, proposed[0].ID, amend.Repair{Status: record.StatusAccepted}))
	if c.readFile(proposal) != expected || !strings.Contains(c.readFile(old), "Superseded by") {
		t.Errorf("the records are\n%s\n%s", c.readFile(proposal), c.readFile(old))
	}
}
