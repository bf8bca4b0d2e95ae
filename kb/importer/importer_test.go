package importer

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/savefile"
)

// A fixture is a project with an empty base, and a directory of sources outside it.
type fixture struct {
	*testing.T
	*kb.Base
	sourceDirectory string
}

func newFixture(t *testing.T, sources map[string]string) fixture {
	t.Helper()
	root := t.TempDir()
	kbtest.WriteFiles(t, root, map[string]string{record.ConfigFile: "timezone = \"UTC\"\n", record.ContextFile: "# Context\n\n## Goal\n"})
	p, err := kb.Open(root, kb.Options{Now: func() time.Time { return time.Date(2024, 4, 22, 14, 37, 0, 0, time.UTC) }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	f := fixture{t, p, t.TempDir()}
	kbtest.WriteFiles(t, f.sourceDirectory, sources)
	return f
}

func (f fixture) previewImport(choices Choices) Result {
	f.Helper()
	result, err := Import(f.Base, f.sourceDirectory, choices).Preview(f.Context())
	if err != nil {
		f.Fatal(err)
	}
	return result
}

func (f fixture) applyImport(path string) (Result, error) {
	return Import(f.Base, path, nil).Apply(f.Context())
}

func (f fixture) mustImport() Result {
	f.Helper()
	result, err := f.applyImport(f.sourceDirectory)
	if err != nil {
		f.Fatal(err)
	}
	return result
}

func (f fixture) readFiles() map[string]string { return kbtest.ReadFiles(f, f.Dir.Root()) }

func (f fixture) readAllText() string {
	return strings.Join(slices.Collect(maps.Values(f.readFiles())), "\n")
}

// describeItems summarizes the items that contain words.
func (f fixture) describeItems(words string) string {
	f.Helper()
	if _, err := f.Snapshot(f.Context()); err != nil {
		f.Fatal(err)
	}
	items, err := browse.List(f.Context(), f.Base, catalog.Filter{})
	if err != nil {
		f.Fatal(err)
	}
	var destinations []string
	for _, item := range items {
		if strings.Contains(item.Text, words) {
			file := ""
			if item.Layer == record.Static {
				file = record.GetStem(item.Path)
			}
			destinations = append(destinations, strings.Join(strings.Fields(fmt.Sprintln(item.Layer, file, item.Date, item.Time, item.Kind, item.Status, "|", item.Title)), " "))
		}
	}
	return strings.Join(destinations, " AND ")
}

func TestImportRoutesEachLayoutToLayers(t *testing.T) {
	for name, c := range map[string]struct{ sources, expected map[string]string }{
		"Cline": {map[string]string{
			"memory-bank/projectbrief.md":   "# Brief\n\n## Overview\nSell tickets.\n\n## Code style\nTabs only.\n",
			"memory-bank/activeContext.md":  "# Active\n\n## Current focus (2024-04-01)\nRefunds by card.\n\n## Lessons\nClocks drift.\n",
			"memory-bank/progress.md":       "# Progress\nLast updated: 3 March 2024\n\n## What works\nSeat maps.\n\n## Release on 2024-02-01\nShipped fine.\n",
			"memory-bank/features/seats.md": "Rows have letters.\n",
		}, map[string]string{
			"Sell tickets": "static CONTEXT | Goal", "Tabs only": "static CONVENTIONS | Code style", "Refunds by": "state | State: default",
			"Clocks drift": "log 2024-04-22 14:37 pitfall | Lessons", "Seat maps": "log 2024-03-03 00:00 note | What works",
			"Shipped fine": "log 2024-02-01 00:00 note | Release on 2024-02-01", "Rows have": "static CONTEXT | seats",
		}},
		"Roo": {map[string]string{
			"memory-bank/progress.md": "# Progress\n\n## Completed\n\n*\n* [2024-01-05 09:30:11] - Added the seat map\n  with zoom.\n* 2030-01-01: go global\n",
			"memory-bank/decisionLog.md": "# Decision Log\n\n2024-01-01 10:00:00 - Begun.\n\n## Decision\n\n* Use Postgres\n\n## Rationale\n\n* We know it.\n\n" +
				"## Decision\n\n[2024-02-02 11:00:00] - Keep money in cents\n\n## Rationale\n\nFloats round.\n",
		}, map[string]string{
			"with zoom": "log 2024-01-05 09:30 note | Added the seat map", "go global": "log 2024-04-22 14:37 note | Completed",
			"We know it": "decision decision accepted | Use Postgres", "Floats round": "decision 2024-02-02 decision accepted | Keep money in cents",
			"Begun": "log 2024-04-22 14:37 note | Decision Log",
		}},
		"daily notes": {map[string]string{
			"MEMORY.md":                 "- Staging is slow.\n",
			"README.md":                 "Not memory.\n",
			"memory/2024-03-01.md":      "# 2024-03-01\n\nA quiet morning.\n\n## 2:05 PM - Cache bug\nKeys collide.\n\n## Only a heading\n",
			"memory/2024-03-01-call.md": "Agreed on June.\n",
			"docs/ui/progress.md":       "A progress bar.\n",
		}, map[string]string{
			"Staging is": "static CONTEXT | MEMORY", "quiet morning": "log 2024-03-01 00:00 note | Quiet morning", "Keys collide": "log 2024-03-01 14:05 note | Cache bug",
			"Only a heading": "log 2024-03-01 00:00 note | Only a heading", "Agreed on": "log 2024-03-01 00:00 note | Agreed on June", "Not memory": "", "progress bar": "",
		}},
		"Claude Code": {map[string]string{
			"MEMORY.md": "- [Tests](tests.md) - about mocks\n- [Role](role.md) - new to Go\n",
			"tests.md":  "---\nname: Real databases\ndescription: rule: no mocks\ntype: feedback\n---\nUse a real one.\n",
			"freeze.md": "---\nname: Freeze\nmetadata:\n  type: project\nmodified: 2024-03-05T10:00:00Z\n---\nNo merges.\n",
			"role.md":   "---\ntype: user\n---\nLives by the sea.\n",
		}, map[string]string{
			"rule: no mocks": "static CONVENTIONS | Real databases", "No merges": "log 2024-03-05 00:00 note | Freeze",
			"[Tests](tests.md)": "log 2024-04-22 14:37 note | MEMORY", "the sea": "", "new to Go": "",
		}},
		"hand-offs": {map[string]string{
			"HANDOFF.md":     "# Handoff\n\n## Next steps\nShip it.\n\n## Already tried\nPolling.\n\n## Architecture\nOne queue.\n",
			"HANDOFF-OLD.md": "# Handoff\n\n## Next steps\nBuild it.\n",
		}, map[string]string{
			"Ship it": "state | State: default", "Polling": "log 2024-04-22 14:37 rejected | Already tried",
			"One queue": "static CONTEXT | Architecture", "Build it": "log 2024-04-22 14:37 note | Next steps",
		}},
		"a list of decisions": {map[string]string{
			"DECISIONS.md": "# Decisions\n\n## Storage\n\n### 1. One database\nIt is enough.\n\n### ADR-2: Shard early\n**Status:** superseded by ADR-9\n**Date:** 2024-01-09\n\n" +
				"#### Decision\nBy tenant.\n\n## 2024-02-03 - No ORM\n",
		}, map[string]string{
			"is enough": "decision decision accepted | One database", "By tenant": "decision 2024-01-09 decision superseded | Shard early",
			"No ORM": "decision 2024-02-03 decision accepted | No ORM",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, c.sources)
			f.mustImport()
			for words, expected := range c.expected {
				if actual := f.describeItems(words); actual != expected {
					t.Errorf("%q: got %q, expected %q", words, actual, expected)
				}
			}
			if !maps.Equal(kbtest.ReadFiles(t, f.sourceDirectory), c.sources) {
				t.Error("the sources changed")
			}
			if strings.Contains(f.readAllText(), filepath.Base(filepath.Dir(f.sourceDirectory))) {
				t.Error("the base names the sources' absolute path")
			}
		})
	}
}

// A appendScenario is a source before and after more was written in it. Each of its words is unique.
type appendScenario struct {
	name, before, after string
	words               []string
}

var appendScenarios = rapid.Custom(func(t *rapid.T) appendScenario {
	starts := []string{"", "", "- ", "  - ", "# ", "## ", "### ", "## Next steps ", "## Decision\n", "## 2024-01-02\n", "- 2024-01-03 9:15: ", "```\n", "---\n", "| "}
	g := appendScenario{name: rapid.SampledFrom([]string{"MEMORY.md", "HANDOFF.md", "DECISIONS.md", "2024-03-01.md"}).Draw(t, "name")}
	write := func() (text string) {
		for range rapid.IntRange(0, 6).Draw(t, "lines") {
			g.words = append(g.words, fmt.Sprintf("w%dz", len(g.words)))
			text += rapid.SampledFrom(starts).Draw(t, "start") + g.words[len(g.words)-1] + "\n"
			if rapid.Bool().Draw(t, "noise") {
				text += kbtest.GenerateAdversarialText().Draw(t, "awkward") + "\n"
			}
		}
		return text
	}
	g.before = write()
	g.after = g.before + "\n" + write()
	return g
})

func (g appendScenario) findMissingWords(text string) []string {
	return slices.DeleteFunc(slices.Clone(g.words), func(word string) bool { return strings.Contains(text, word) })
}

func TestSplitPreservesEveryWord(t *testing.T) {
	kbtest.CheckProperty(t, func(t *rapid.T) {
		g, l, now := appendScenarios.Draw(t, "source"), ledger{}, time.Date(2024, 4, 22, 0, 0, 0, 0, time.UTC)
		var all []string
		for update, text := range []string{g.before, g.after, g.after} {
			d := parseDocument(newSource(g.name, g.name, text, now), text)
			pieces := splitDocument(d, now)
			l.removeKnownBlocks(d, text, pieces)
			for _, p := range slices.DeleteFunc(pieces, func(p piece) bool { return !p.isNew() }) {
				if all = append(all, p.title, p.origin(), p.text()); update == 2 {
					t.Fatalf("a repeat brings %q", p.text())
				}
			}
		}
		if lost := g.findMissingWords(strings.Join(all, "\n")); len(lost) > 0 {
			t.Fatalf("lost %q from %q, then %q", lost, g.before, g.after)
		}
	})
}

func TestImportPreservesEveryWord(t *testing.T) {
	for seed := range 20 {
		g := appendScenarios.Example(seed)
		f := newFixture(t, map[string]string{g.name: g.before})
		f.mustImport()
		kbtest.WriteFiles(t, f.sourceDirectory, map[string]string{g.name: g.after})
		if f.mustImport(); len(g.findMissingWords(f.readAllText())) > 0 {
			t.Errorf("lost %q from %+v", g.findMissingWords(f.readAllText()), g)
		}
	}
}

func TestReimportAddsOnlyNewBlocks(t *testing.T) {
	const name, old = "PROGRESS.md", "## 2024-01-02\n### Notes\n- Stand-up.\n- Old line.\n"
	f := newFixture(t, map[string]string{name: "# Week 1\n" + old})
	f.mustImport()
	kbtest.WriteFiles(t, f.sourceDirectory, map[string]string{name: "# Week 2\r\n## 2024-01-09\r\n### Notes\r\n- Stand-up.\r\n" + old + "- New line.\n"})
	f.mustImport()
	for words, expected := range map[string]string{
		"Old line": "log 2024-01-02 00:00 note | Notes", "New line": "log 2024-01-02 00:00 note | Notes",
		"Stand-up.": "log 2024-01-09 00:00 note | Notes AND log 2024-01-02 00:00 note | Notes",
	} {
		if actual := f.describeItems(words); actual != expected {
			t.Errorf("%q: got %q", words, actual)
		}
	}
}

func TestReimportSkipsRemovedText(t *testing.T) {
	f := newFixture(t, map[string]string{"MEMORY.md": "Staging is slow.\n"})
	f.mustImport()
	kbtest.WriteFiles(t, f.Dir.Root(), map[string]string{record.ContextFile: "# Context\n"})
	if f.mustImport(); strings.Contains(f.readAllText(), "Staging") {
		t.Error("it came back")
	}
}

func TestSaveFilesAreNeverOverwritten(t *testing.T) {
	f := newFixture(t, nil)
	const mine = "# State\n\n## Goal\n\nMine.\n"
	kbtest.WriteFiles(t, f.Dir.Root(), map[string]string{savefile.GetPath("default"): mine})
	for _, step := range []string{"### Soon\n1. Ship it.\n", "Tell them.\n"} {
		kbtest.WriteFiles(t, f.sourceDirectory, map[string]string{"HANDOFF.md": "## Next\n" + step})
		f.mustImport()
	}
	state, err := savefile.Load(f.Dir, fallbackStateName)
	if err != nil || !slices.Equal(state.Fields[savefile.Next], []string{"**Soon**", "Ship it."}) {
		t.Errorf("got %q, %v", state.Fields, err)
	}
	if actual := f.describeItems("Tell them"); f.readFiles()[savefile.GetPath("default")] != mine || !strings.HasPrefix(actual, "log") {
		t.Errorf("the third went to %q", actual)
	}
}

func TestLongSourcesRespectSizeLimits(t *testing.T) {
	var list, fence strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&list, "- Fact number %d is about as long as facts tend to be.\n", i)
		fmt.Fprintf(&fence, "## line %d of some output that somebody pasted in whole\n", i)
	}
	f := newFixture(t, map[string]string{
		"MEMORY.md":    list.String(),
		"HANDOFF.md":   "## Next steps\n```\n" + fence.String() + "```\n",
		"DECISIONS.md": "## " + strings.Repeat("Long title ", 30) + "titled\n" + strings.Repeat("导入", 12000) + "完\n",
	})
	f.mustImport()
	files := f.readFiles()
	if lines := strings.Count(files[record.ContextFile], "\n"); lines < 150 || lines > 200 || !strings.Contains(files[record.ContextFile], "](daily-log/2024-04-22.md#") {
		t.Errorf("CONTEXT.md has %d lines, or no link to the rest", lines)
	}
	for words, expected := range map[string]string{
		"number 0 ": "static CONTEXT | MEMORY", "number 1499 ": "| MEMORY (", "line 1499 ": "| Next steps (", "完": "| Long title", "titled": "decision accepted | Long title",
	} {
		if actual := f.describeItems(words); !strings.Contains(actual, expected) {
			t.Errorf("%q: got %q", words, actual)
		}
	}
}

func TestSecretsAreRedactedAndReportedOnce(t *testing.T) {
	password := "Xk3" + "vQ9zLm2p"
	f := newFixture(t, map[string]string{"DECISIONS.md": "# Decisions\n\n## Use postgres://app:" + password + "@db.example.com/x\nIt works.\n"})
	if actual := f.mustImport().Redactions; len(actual) != 1 || actual[0].Path != "DECISIONS.md" || actual[0].Line != 3 {
		t.Errorf("got %+v", actual)
	}
	if all := strings.ToLower(fmt.Sprint(f.readFiles())); strings.Contains(all, strings.ToLower(password)) || !strings.Contains(all, "[redacted]") {
		t.Errorf("got %s", all)
	}
	if actual := f.mustImport().Redactions; len(actual) != 0 {
		t.Errorf("again: %+v", actual)
	}
}

func TestFlattenLinks(t *testing.T) {
	for line, expected := range map[string]string{
		"See [the plan](../plan.md#top) and [`a.go`](a.go).": "See the plan (../plan.md#top) and `a.go`.",
		"![a map](map.png), [below](#patterns)":              "a map (map.png), below (#patterns)",
		"[site](https://example.com) `f[i](x)`":              "[site](https://example.com) `f[i](x)`",
	} {
		if actual := flattenLinks(line); actual != expected {
			t.Errorf("got %q, expected %q", actual, expected)
		}
	}
}

func TestUndatedTextUsesCommitDate(t *testing.T) {
	t.Setenv("GIT_AUTHOR_DATE", "2024-02-10T08:00:00Z")
	root := t.TempDir()
	kbtest.WriteFiles(t, root, map[string]string{"PROGRESS.md": "## Done\nSeat maps.\n", record.ConfigFile: "timezone = \"UTC\"\n"})
	for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "-m", "Start"}} {
		kbtest.RunGit(t, root, args...)
	}
	p, err := kb.Open(root, kb.Options{Now: time.Now})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	f := fixture{t, p, root}
	if f.mustImport(); f.describeItems("Seat maps") != "log 2024-02-10 08:00 note | Done" {
		t.Errorf("got %q", f.describeItems("Seat maps"))
	}
}

func TestInvalidSourcesAreReported(t *testing.T) {
	f := newFixture(t, map[string]string{"empty/README.md": "", "a.bin": "\x01\x02\x00", "graph.jsonl": "{\"a\":1}\n{\"a\":2}\n",
		"memory/MEMORY.md": "A fact.\n", "private.txt": "Private.\n", "legacy.txt": "Plain.\n\xca\xfd\xbe\xdd\n"})
	for path, expected := range map[string]string{
		filepath.Join(f.sourceDirectory, "gone"): "cannot import", filepath.Join(f.sourceDirectory, "empty"): "holds no memory bank",
		filepath.Join(f.sourceDirectory, "graph.jsonl"): "it is JSON", filepath.Join(f.sourceDirectory, "legacy.txt"): "line 2 is not valid UTF-8",
		filepath.Join(f.sourceDirectory, "a.bin"): "not text", filepath.Join(f.Dir.Root(), record.BaseDir): "in the knowledge base already",
	} {
		if _, err := f.applyImport(path); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v", path, err)
		}
	}
	if err := os.Symlink("../private.txt", filepath.Join(f.sourceDirectory, "memory", "link.md")); err != nil {
		t.Skip("no symbolic links here")
	}
	if actual := f.mustImport().Skipped; len(actual) != 1 || actual[0].Path != "memory/link.md" || strings.Contains(f.readAllText(), "Private") {
		t.Errorf("got %+v", actual)
	}
}
