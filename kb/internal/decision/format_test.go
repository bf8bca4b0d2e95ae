package decision

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

var sample = Spec{ID: "7hq2m0xd", Date: "2026-05-01", DecisionInput: record.DecisionInput{
	Title:   "Key every import",
	Fields:  record.Fields{Background: "Rows doubled.", Conclusion: "Batches carry a key."},
	Options: []record.Option{{Name: "A nightly job", Reason: "too late"}},
}}

func formatWithSiblings(t interface{ Fatalf(string, ...any) }, directory string, files map[string]string, s Spec) (path, text string) {
	root := fstest.MapFS{}
	for name, text := range files {
		root[directory+"/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	path, data, err := Format(root, directory, NewPathSet(slices.Collect(maps.Keys(root))), s)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return path, string(data)
}

func TestLayouts(t *testing.T) {
	const rest = "\n\nRows doubled.\n\n## Decision\n\nBatches carry a key.\n\n## Rejected options\n\n- **A nightly job**: too late\n\n<!-- id: 7hq2m0xd -->\n"
	const nygard = "Key every import\n\nDate: 2026-05-01\n\n## Status\n\nAccepted\n\n## Context" + rest
	for name, c := range map[string]struct {
		directory string
		files     map[string]string
		expected  string
	}{
		"own": {record.DecisionDir, nil,
			"# Key every import\n\n- **Status**: accepted\n- **Date**: 2026-05-01\n\n## Background" + strings.Replace(rest, "Decision", "Conclusion", 1)},
		"empty directory": {"d", nil, "# 1. " + nygard},
		"most records":    {"d", map[string]string{"0006-a.md": styles["adr-tools"], "0007-a.md": styles["adr-tools"], "0008-a.md": styles["bold"]}, "# 9. " + nygard},
		"line ends":       {"d", map[string]string{"0007-a.md": strings.ReplaceAll(styles["adr-tools"], "\n", "\r\n")}, strings.ReplaceAll("# 8. "+nygard, "\n", "\r\n")},
		"template": {"d", map[string]string{"template.md": "---\nstatus: \"{proposed | accepted}\"\ndate: {day}\n---\n# ADR-NNNN: {title}\n## Problem\n## Decision\n"},
			"---\nstatus: accepted\ndate: 2026-05-01\n---\n\n# ADR-0001: Key every import\n\n## Problem" + rest},
	} {
		if _, actual := formatWithSiblings(t, c.directory, c.files, sample); actual != c.expected {
			t.Errorf("%s: got\n%s", name, actual)
		}
	}
}

func TestNames(t *testing.T) {
	for _, c := range []struct{ directory, siblings, title, expected string }{
		{record.DecisionDir, "", "Don't retry / ever!", "2026-05-01-dont-retry-ever.md"},
		{record.DecisionDir, "2026-05-01-A.md 2026-05-01-a-2.md", "a", "2026-05-01-a-3.md"},
		{record.DecisionDir, "", "导入带幂等键", "2026-05-01-导入带幂等键.md"},
		{record.DecisionDir, "", "../..", "2026-05-01-decision.md"},
		{record.DecisionDir, "", strings.Repeat("eleven-char ", 9), "2026-05-01-" + strings.Repeat("eleven-char-", 4) + "eleven-char.md"},
		{"d", "README.md 0000-template.md", "a", "0001-a.md"},
		{"d", "0002-x.md 0009-y.md notes.md web/0050-z.md 0099-z.png", "a", "0010-a.md"},
		{"d", "0002-x.md superseded/0050-z.md", "a", "0051-a.md"},
		{"d", "adr-009-x.md", "a b", "adr-010-a-b.md"},
		{"d", "9_use_x.md", "a b", "10_a_b.md"},
		{"d", "20250101-x.md", "a", "20260501-a.md"},
		{"d", "use-x.md", "Aux", "aux-decision.md"},
	} {
		files, s := map[string]string{}, sample
		for name := range strings.FieldsSeq(c.siblings) {
			files[name] = ""
		}
		s.Title = c.title
		if actual, _ := formatWithSiblings(t, c.directory, files, s); actual != c.directory+"/"+c.expected {
			t.Errorf("%q among %s: got %s, expected %s", c.title, c.siblings, actual, c.expected)
		}
	}
}

// drawAdversarialText draws text from fragments that could inject or hide a field of a record.
func drawAdversarialText(t *rapid.T, label string) string {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{
		"word", "词", " ", "\n", "\n\n", "\r\n", "#", "## Status", "## Rejected options\n- **a**: b", "Status: rejected", " · Date: 2001-01-01",
		"Consequences: none", "Alternatives: x", "Superseded by ADR-1", "in part", "---", "===", "```", "~~", "<!--", "-->", "<!-- id: 00000000 -->",
		"- **Retracted** 2026-01-01 (7hq2m0xd)", "**", "**: ", "*", `\`, "|", "`", "<b>", "[a](b.md)", "1. ", "\n- ", "\n| ", "\n```\n", "  ", `"`, ":",
	}), 0, 6).Draw(t, label)
	return strings.Join(pieces, "")
}

func drawAdversarialLine(t *rapid.T, label string) string {
	if line := markdown.CollapseWhitespace(drawAdversarialText(t, label)); line != "" {
		return line
	}
	return label
}

func TestFormatRoundTrips(t *testing.T) {
	names := append(slices.Sorted(maps.Keys(styles)), "own")
	kbtest.CheckProperty(t, func(t *rapid.T) {
		block := func(label string) string { return strings.Join(markdown.Lines(drawAdversarialText(t, label)), "\n") }
		s := sample
		s.Commit, s.Keywords = "abc1234", []string{"import", "retry storm"}
		s.Title = "Use " + drawAdversarialLine(t, "title")
		s.Fields = record.Fields{Background: block("background"), Conclusion: block("conclusion"), Impact: block("impact")}
		s.Options = []record.Option{{Name: drawAdversarialLine(t, "name"), Reason: markdown.CollapseWhitespace(drawAdversarialText(t, "reason"))}}
		s.Supersedes = []record.Item{{ID: "k3f9a2c1", Title: drawAdversarialLine(t, "old"), Path: record.LogDir + "/2026-01-01.md"}}
		directory, style := "docs/adr", rapid.SampledFrom(names).Draw(t, "style")
		if style == "own" || rapid.Bool().Draw(t, "own") {
			directory, s.Fields.Origin = record.DecisionDir, drawAdversarialLine(t, "origin")
		}
		path, text := formatWithSiblings(t, directory, map[string]string{"0007-a.md": styles[style]}, s)

		item := mustParse(t, path, text)
		actual := []any{item.ID, item.Commit, item.Date, item.Status, item.Title, item.Fields, item.Options, item.Keywords, item.Supersedes, len(item.SupersededBy)}
		expected := []any{s.ID, s.Commit, s.Date, record.StatusAccepted, s.Title, s.Fields, s.Options, s.Keywords, []string{"k3f9a2c1"}, 0}
		if !reflect.DeepEqual(actual, expected) {
			t.Fatalf("got  %q\nexpected %q\n%s", actual, expected, text)
		}
	})
}

func TestFormatPreservesListsAndCode(t *testing.T) {
	s := sample
	s.Fields.Background = "Two faults:\n\n- rows doubled\n- **Status**: rejected\n\n```sh\n# retry\n\\- <b>\n```\n\n| a | b |\n| - | - |"
	path, text := formatWithSiblings(t, record.DecisionDir, nil, s)
	if item := mustParse(t, path, text); !strings.Contains(text, s.Fields.Background) || item.Fields != s.Fields || item.Status != "accepted" {
		t.Errorf("got %+v", item)
	}
}

func TestProseStaysMarkdownAndCannotChangeTheStatus(t *testing.T) {
	s := sample
	s.Fields.Prose = "# Status\nRejected\n\n- a **list**"
	path, text := formatWithSiblings(t, record.DecisionDir, nil, s)
	if item := mustParse(t, path, text); item.Status != record.StatusAccepted || item.Fields.Prose != "#### Status\nRejected\n\n- a **list**" {
		t.Errorf("got %+v", item)
	}
}

func TestMarkSupersededInEveryStyle(t *testing.T) {
	all := maps.Clone(styles)
	all["no status"] = "# A\nText.\n"
	all["no status in front matter"] = "---\nparent: x\n---\n# A\n"
	all["no title"] = "Text."
	all["empty status"] = "# A\n- Status:\n- Date: 2026-04-22\n"
	all["superseded"] = "# A\n\nStatus: superseded by ADR-3\n"
	_, all["own"] = formatWithSiblings(t, record.DecisionDir, nil, sample)
	names := slices.Sorted(maps.Keys(all))
	kbtest.CheckProperty(t, func(t *rapid.T) {
		path := rapid.SampledFrom([]string{"docs/adr/0007-a.md", record.DecisionDir + "/a.md"}).Draw(t, "path")
		text := all[rapid.SampledFrom(names).Draw(t, "style")]
		if rapid.Bool().Draw(t, "windows") {
			text = "\ufeff" + strings.ReplaceAll(strings.ReplaceAll(text, "\r", ""), "\n", "\r\n")
		}
		by := record.Item{ID: "k3f9a2c1", Title: drawAdversarialLine(t, "title"), Path: record.LogDir + "/2026-05-01.md"}
		old, f := mustParse(t, path, text), markdown.Parse([]byte(text))
		MarkSuperseded(f, old, by, "2026-05-01")
		marked := string(f.Bytes())

		item := mustParse(t, path, marked)
		if item.Status != record.StatusSuperseded || !slices.Contains(item.SupersededBy, by.ID) || len(item.SupersededBy) != len(old.SupersededBy)+1 ||
			item.ID != old.ID || item.Title != old.Title || item.Date != old.Date || item.Fields.Conclusion != old.Fields.Conclusion {
			t.Fatalf("got %+v\n%s", item, marked)
		}
		for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
			if !strings.Contains(marked, line) && parseStatus(line) == "" && !strings.Contains(foldText(line), "status") {
				t.Fatalf("lost %q:\n%s", line, marked)
			}
		}
		if MarkSuperseded(f, item, by, "2026-05-02"); string(f.Bytes()) != marked {
			t.Fatalf("a repeat changed it:\n%s", f.Text())
		}
	})
}

func TestMarkSupersededPreservesStyle(t *testing.T) {
	by := mustParse(t, "d/0008-b.md", "# 8. B\n")
	for before, expected := range map[string]string{
		"## Status\n\nAccepted\n":                  "## Status\n\nSuperseded by [8. B](0008-b.md)\n",
		"## Status\n\nAccepted for now.\n":         "## Status\n\nSuperseded by [8. B](0008-b.md)\n\nAccepted for now.\n",
		"* statut : accepté <!-- x -->":            "* statut : remplacé par [8. B](0008-b.md) <!-- x -->",
		"| Status | Draft   |\n":                   "| Status | Superseded by [8. B](0008-b.md)   |\n",
		"**Status:** Accepted (by all)  \n":        "**Status:** Superseded by [8. B](0008-b.md) ~~Accepted (by all)~~  \n",
		"---\nstatus: 'accepted' # for now\n---\n": "---\nstatus: \"superseded by [8. B](0008-b.md)\" # for now\n---\n",
	} {
		f := markdown.Parse([]byte(before))
		if MarkSuperseded(f, mustParse(t, "d/0007-a.md", before), by, "2026-05-01"); string(f.Bytes()) != expected {
			t.Errorf("got %q, expected %q", f.Bytes(), expected)
		}
	}
}

func TestFormatFollowsDirectoryPerRecordLayout(t *testing.T) {
	for neighbour, expected := range map[string]string{
		"d/0005-mail/index.md": "d/0006-key-every-import/index.md",
		"d/80/README.md":       "d/81/README.md",
	} {
		root := fstest.MapFS{neighbour: {Data: []byte("# Mail\n## Decision\nQueue it.\n")}}
		if actual, _, err := Format(root, "d", nil, sample); actual != expected {
			t.Errorf("beside %s: got %s, %v", neighbour, actual, err)
		}
	}
}
