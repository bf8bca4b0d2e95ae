package decision

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// summarizeStatus summarizes record 5, whose Status section contains text: its status, "<" for each record that it replaces,
// ">" for each successor, and "?" for each doubt.
func summarizeStatus(t *testing.T, text string) string {
	const path = "d/0005-a.md"
	text = "# A\n\n## Status\n\n" + text + "\n\n## Decision\n\nWe do so.\n"
	item := mustParse(t, path, text)
	parts := []string{string(item.Status)}
	for mark, refs := range slices.All([][]string{item.Supersedes, item.SupersededBy}) {
		for _, ref := range refs {
			parts = append(parts, fmt.Sprintf("%c%s", "<>"[mark], ref[strings.LastIndexAny(ref, ":/")+1:]))
		}
	}
	for range FindAmbiguities(path, markdown.Parse([]byte(text))) {
		parts = append(parts, "?")
	}
	return strings.Join(parts, " ")
}

func TestOnlyUnambiguousStatementSupersedes(t *testing.T) {
	for text, expected := range map[string]string{
		"Accepted. Supersedes ADR-0001.":                                        "accepted <1",
		"Accepted. This decision replaces the one in ADR 1.":                    "accepted <1",
		"Accepted; supersedes ADR-1 and extends ADR-2":                          "accepted <1",
		"Accepted\n\nSupersedes: 0004-poll-the-scales":                          "accepted <4-poll-the-scales",
		"Accepted\n\nSupersedes\n[ADR 1](0001-x.md) and\n[2](0002-y.md)":        "accepted <1-x <2-y",
		"Accepted\n\nSupersedes [1. A title that\nwraps](0001-x.md)":            "accepted <1-x",
		"Superseded by\n[ADR-0009](0009-push.md)":                               "superseded >9-push",
		"Superseded by [9. A title that\nwraps](0009-push.md)":                  "superseded >9-push",
		"Invalidated by [ADR 9](./0009-push.md)":                                "superseded >9-push",
		"Accepted, and later superseded by ADR-9":                               "superseded >9",
		"Reverted: old tablets could not decode it":                             "deprecated",
		"Accepted\n\n**Supersedes**: None (extends ADR-0001)":                   "accepted",
		"Accepted\n\nSuperseded by: N/A (see ADR-9)":                            "accepted",
		"Accepted. Does not supersede ADR-1.":                                   "accepted",
		"Accepted. Will be superseded by ADR-9.":                                "accepted",
		"Accepted. Supersedes the retry section of ADR 0001.":                   "accepted",
		"Accepted. Supersedes ADR 0001 §2 only.":                                "accepted",
		"Accepted. Partially supersedes ADR-1.":                                 "accepted",
		"Accepted. Supersedes ADR-1 (in part).":                                 "accepted",
		"Accepted. Section 3 is superseded by ADR-9.":                           "accepted",
		"Accepted. Refines ADR 0002 (which superseded ADR 0001).":               "accepted",
		"Accepted. Extends ADR-2 (superseded by ADR-9).":                        "accepted",
		"Accepted\n\nA new record would mark it as\nsuperseded and ADR-3.":      "accepted",
		"Accepted. Supersedes the polling in ADR 1.":                            "accepted ?",
		"Accepted. Extends ADR 2, superseded by ADR 9.":                         "accepted ?",
		"Accepted (supersedes ADR-1 storage model)":                             "accepted ?",
		"Accepted. Supersedes ADR-1; its key format remains in force.":          "accepted ?",
		"Accepted. Supersedes ADR-1; ADR-2 remains in force.":                   "accepted <1",
		"Accepted. Supersedes ADR-1 because polling lost weights.":              "accepted <1",
		"Accepted. Supersedes [1](0001-x.md) and the budget of [2](0002-y.md).": "accepted <1-x",
		"Accepted. Supersedes in part ADR 1; extends ADR 2.":                    "accepted",
		"Superseded by ADR-9 for the layout; the naming remains accepted.":      "accepted",
		"Superseded by ADR-9 for the launch":                                    "superseded >9",
		"Superseded by ADR-9. Its context remains valid.":                       "superseded >9",
		"Superseded (by the move to one domain)":                                "superseded",
		"Made obsolete by ADR-9":                                                "superseded >9",
		"Cancelled by [ADR 9](0009-push.md)":                                    "superseded >9-push",
		"Now rendered moot by ADR 9":                                            "superseded >9",
		"Accepted, later declared obsolete by ADR-9":                            "superseded >9",
		"Accepted\n\nNarrowed by ADR-9":                                         "accepted",
		"Amended by ADR-9":                                                      "accepted",
		"Extended by ADR-9":                                                     "",
		"Partly cancelled by ADR-9":                                             "",
		"Caching cancelled by ADR-9":                                            "",
		"Checked by 3 teams, see ADR-9":                                         "",
		"Overruled\nby ADR-9":                                                   "superseded >9",
		"Accepted\n\nSection 3 is\nsuperseded by ADR-9":                         "accepted",
		"Accepted. Superseded ADR 1.":                                           "accepted ?",
	} {
		if actual := summarizeStatus(t, text); actual != expected {
			t.Errorf("%q: got %q, expected %q", text, actual, expected)
		}
	}
}

func TestWrappedLinkIsParsed(t *testing.T) {
	text := "# B\n\n- **Status**: accepted\n- **Supersedes**:\n  [Poll the scales](../daily-log/2026-01-01.md#k3f9a2c1),\n" +
		"  [Weigh\n  twice](../daily-log/2026-01-01.md#m3f9a2c1)\n- **Date**: 2026-04-22\n\n## Conclusion\n\nPush.\n\n" +
		"<!-- id: 7hq2m0xd, commit: none, by: codex -->\n"
	item := mustParse(t, record.DecisionDir+"/2026-04-22-b.md", text)
	if !slices.Equal(item.Supersedes, []string{"k3f9a2c1", "m3f9a2c1"}) || item.By != "codex" {
		t.Errorf("it supersedes %q, and is by %q", item.Supersedes, item.By)
	}
}

func TestSetStatusInEveryStyle(t *testing.T) {
	files := maps.Clone(markups)
	for name, text := range styles {
		files[name+".md"] = text
	}
	for name, text := range files {
		for _, status := range []record.Status{record.StatusRejected, record.StatusDeprecated} {
			path := "docs/adr/0007-" + name
			old, f := mustParse(t, path, text), markdown.Parse([]byte(text))
			for _, next := range []record.Status{status, record.StatusAccepted} {
				err := SetStatus(f, old, next, "2026-05-01")
				item := mustParse(t, path, string(f.Bytes()))
				if err != nil || item.Status != next || item.ID != old.ID || item.Title != old.Title || item.Fields != old.Fields {
					t.Errorf("%s, made %s: %v\n%s", name, next, err, f.Text())
				}
			}
		}
	}
}

func TestSetStatusPreservesStyle(t *testing.T) {
	for before, expected := range map[string]string{
		"## Status\r\n\r\nProposed\r\n":           "## Status\r\n\r\nAccepted\r\n",
		"---\nstatus: proposed\n---\n":            "---\nstatus: accepted\n---\n",
		"* Statut : Proposé\n":                    "* Statut : Accepté\n",
		"| Status | Draft |\n":                    "| Status | Accepted |\n",
		"Status: Proposed (for Friday)":           "Status: Accepted ~~Proposed (for Friday)~~",
		"Status: **Draft** / Accepted / Rejected": "Status: Draft / **Accepted** / Rejected",
		"Status: Accepted by the team\n":          "Status: Accepted by the team\n",
	} {
		f := markdown.Parse([]byte(before))
		err := SetStatus(f, mustParse(t, "d/0007-a.md", before), record.StatusAccepted, "2026-05-01")
		if err != nil || string(f.Bytes()) != expected {
			t.Errorf("got %q, %v; expected %q", f.Bytes(), err, expected)
		}
	}
	const replaced = "Status: Proposed\n\nSuperseded by: ADR-9\n"
	if SetStatus(markdown.Parse([]byte(replaced)), mustParse(t, "d/0007-a.md", replaced), record.StatusAccepted, "2026-05-01") == nil {
		t.Error("a record with a successor was accepted")
	}
}

func TestWrappedFrontMatterStatusIsOneStatement(t *testing.T) {
	successor := record.Item{ID: "k3f9a2c1", Layer: record.Decision, Path: "d/0012-c.md", Title: "C"}
	for _, scalar := range []string{"'Replaced in May\n  by ADR-9'", "Replaced\n  by ADR-9", ">-\n  Replaced\n  by ADR-9", "|\n  Replaced\n  by ADR-9"} {
		text := "---\nstatus: " + scalar + "\n---\n# A\n\n## Decision\n\nWe do so.\n"
		item := mustParse(t, "d/0005-a.md", text)
		if !slices.Equal(item.SupersededBy, []string{"number:d/9"}) {
			t.Errorf("%q: successors are %q", scalar, item.SupersededBy)
		}
		file := markdown.Parse([]byte(text))
		if MarkSuperseded(file, item, successor, "2026-05-01"); file.Lines[2] != "---" || !strings.Contains(file.Lines[1], "by ADR-9") {
			t.Errorf("%q was rewritten as %q", scalar, file.Lines)
		}
	}
}
