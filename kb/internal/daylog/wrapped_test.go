package daylog

import (
	"slices"
	"testing"

	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

func TestAFormattersWrappingLosesNothing(t *testing.T) {
	day := Parse(GetFilePath("2026-04-20"), markdown.Parse([]byte(`## 09:00 | Retries

- **Conclusion**: Retry once.

Keywords: mobile client / harbour
wifi / packet
loss
<!-- id: aaaaaaa1 -->

- **Corrected** 2026-04-21 (aaaaaaa1): Twice, where the
  network is slow. <!-- by: codex -->
- **Superseded** 2026-04-22 (aaaaaaa1) →
  [No retries](2026-04-22.md#aaaaaaa2)

## 10:00 | Typed

Keywords: queue
This line is prose.
`)))
	wrapped, typed := day.Items[0], day.Items[1]
	if expected := []string{"mobile client", "harbour wifi", "packet loss"}; !slices.Equal(wrapped.Keywords, expected) || wrapped.Fields.Prose != "" {
		t.Errorf("keywords %q, prose %q", wrapped.Keywords, wrapped.Fields.Prose)
	}
	if a := wrapped.Annotations[0]; a.Text != "Twice, where the network is slow." || a.By != "codex" {
		t.Errorf("correction: %+v", a)
	}
	if wrapped.Status != record.StatusSuperseded || !slices.Equal(wrapped.SupersededBy, []string{"aaaaaaa2"}) {
		t.Errorf("status %q, superseded by %q", wrapped.Status, wrapped.SupersededBy)
	}
	if !slices.Equal(typed.Keywords, []string{"queue"}) || typed.Fields.Prose != "This line is prose." {
		t.Errorf("keywords %q, prose %q", typed.Keywords, typed.Fields.Prose)
	}
}

func TestNoteBelowAnIndexLineIsNotAKeyword(t *testing.T) {
	const longLine = "- 2026-04-20 | Retry failed uploads once on the mobile client | upload / packet"
	before := record.Item{Date: "2026-04-20", Title: "Retry failed uploads once on the mobile client", Keywords: []string{"upload", "packet"}}
	after := before
	after.Title = "Retry once"
	for _, note := range []string{"  Ask the network team first.", "  ask the network team"} {
		f := markdown.Parse([]byte(longLine + "\n" + note + "\n"))
		UpdateIndexLine(f, before, after)
		if expected := []string{"- 2026-04-20 | Retry once | upload / packet", note}; !slices.Equal(f.Lines, expected) {
			t.Errorf("lines = %q, expected %q", f.Lines, expected)
		}
		if keywords := ParseIndex(f)[0].Keywords; !slices.Equal(keywords, before.Keywords) {
			t.Errorf("keywords = %q with the note %q", keywords, note)
		}
	}
	wrapped, expected := markdown.Parse([]byte(longLine+"\n  loss\n")), NewIndexLine(before)
	expected.Keywords = []string{"upload", "packet loss"}
	if keywords := ParseIndex(wrapped)[0].Unwrap(wrapped, expected).Keywords; !slices.Equal(keywords, expected.Keywords) {
		t.Errorf("keywords of a wrapped line = %q", keywords)
	}
}
