package importer

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lore/lore/kb/browse"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/savefile"
)

const todayPrefix = "log 2024-04-22 14:37 "

func (f fixture) assertItems(expected map[string]string) {
	f.Helper()
	for words, destination := range expected {
		if actual := f.describeItems(words); actual != destination {
			f.Errorf("%q: got %q, expected %q", words, actual, destination)
		}
	}
}

func TestSplitFollowsDocumentStructure(t *testing.T) {
	for name, c := range map[string]struct {
		file, text string
		expected   map[string]string
	}{
		"a decision keeps its parts": {"DECISIONS.md",
			"# Decisions\n\n## Seat by row\n\n### Context and problem\nQueues.\n\n### What we chose\nRows first.\n\n" +
				"### Rollout\nIn May.\n\n" +
				"## 5 March 2024\n\n### Kontext\nFloats round.\n\n### Entscheidung\nKeep money in cents.\n\n" +
				"## 2024-04-01\n\n### Decision: one queue for mail\nSimple.\n\n### Decision: no cron box\nCheap.\n",
			map[string]string{
				"In May": "decision decision accepted | Seat by row",
				"Floats": "decision 2024-03-05 decision accepted | Keep money in cents",
				"Cheap":  "decision 2024-04-01 decision accepted | No cron box",
			}},
		"a status in a title or above it": {"DECISIONS.md",
			"## D1: Poll (superseded by D3)\nEach minute.\n\n## ~~Use FTP~~\nPort 21.\n\n## D3: Push\nAt once.\n\n" +
				"## S3 holds uploads (dead simple)\nOne bucket.\n\n" +
				"## Rejected decisions\n\n### Shard early\nBy tenant.\n\n## Dead letters\n\n### Keep a week\nThen purge.\n",
			map[string]string{
				"Each minute": "decision decision superseded | Poll", "Port 21": "decision decision deprecated | Use FTP",
				"One bucket": "decision decision accepted | S3 holds uploads (dead simple)",
				"By tenant":  "decision decision rejected | Shard early", "Then purge": "decision decision accepted | Keep a week",
			}},
		"recurring subheadings": {"DECISIONS.md",
			"## Seat by row\n\n### 1. Trigger\nQueues.\n\n### 2. Agreed\nRows.\n\n### 3. Later\nIn May.\n\n" +
				"## Keep cents\n\n### 1. Trigger\nFloats round.\n\n### 2. Agreed\nIntegers.\n",
			map[string]string{"In May": "decision decision accepted | Seat by row", "Floats": "decision decision accepted | Keep cents"}},
		"a reworded subheading": {"DECISIONS.md", "## Seat by row (prompted by ADR-4)\n\n### Trigger\nQueues.\n\n### Our decision\nRows.\n",
			map[string]string{"Queues": "decision decision accepted | Seat by row (prompted by ADR-4)"}},
		"a table": {"decision-log.md",
			"| # | Date | Decision | Why | Status |\n|--|--|--|--|--|\n| 1 | 2024-01-05 | Poll the bank | No hooks | Superseded by #2 |\n" +
				"| 2 | 2024-02-06 | Take the bank's hooks | Faster \\| cheaper | Accepted |\n| | | | | |\n",
			map[string]string{
				"No hooks": "decision 2024-01-05 decision superseded | Poll the bank",
				"cheaper":  "decision 2024-02-06 decision accepted | Take the bank's hooks",
			}},
		"an index, a form and a comparison": {"DECISIONS.md",
			"# Log\n\n| ADR | Title |\n|--|--|\n| 1 | Seat by row |\n\n## YYYY-MM-DD: Title\n\nSay why.\n\n" +
				"## ADR-1: Seat by row\n\nStatus: accepted\n\n" +
				"| Choice | Cost |\n|--|--|\n| By block | High |\n",
			map[string]string{"| ADR |": todayPrefix + "note | Log", "Say why": "", "By block": "decision decision accepted | Seat by row"}},
		"rounds of the same headings": {"decisionLog.md",
			"# Log\nThis file records decisions.\n\n## Decision\n*\n\n" +
				"## Rationale\n*\n\n[2024-01-05 09:30:00] - **Seat by row**\n\n## Decision\nRows.\n\n" +
				"## Rollout\nIn May.\n\n[2024-02-06 10:00:00] - **Keep money in cents**\n\n## Decision\nIntegers.\n",
			map[string]string{
				"In May": "decision 2024-01-05 decision accepted | Seat by row", "Rationale": "",
				"Integers": "decision 2024-02-06 decision accepted | Keep money in cents",
			}},
		"a summary beneath a log": {"DECISIONS.md",
			"## ADR-0001 — Seat by row\nRows.\n\n## Summary\n| ADR | Decision |\n|--|--|\n| 0001 | Row seating |\n\n" +
				"## Format\nDecision: what we chose.\n\n" +
				"## Open questions\n### Prices\nBy age?\n",
			map[string]string{"Row seating": todayPrefix + "note | Summary", "we chose": todayPrefix + "note | Format",
				"By age": todayPrefix + "note | Prices"}},
		"open work beneath another heading": {"STATE.md", "## Context\n### Risks\nRain.\n\n### Blockers/Concerns\n" +
			"- 2024-04-02: No key came\n",
			map[string]string{"came": "state | State: default", "Rain": todayPrefix + "note | Context: Risks"}},
		"a plain list": {"DECISIONS.md", "# Decisions\n\n- Keep money in cents\n  - Floats round.\n- Send mail from one queue\n",
			map[string]string{"Floats": "decision decision accepted | Keep money in cents"}},
		"decisions among facts": {"MEMORY.md",
			"## Key decisions\n\n### Poll\n**Status:** Deprecated\n\nEach minute.\n\n## Old port\nStatus: obsolete\n\nIt is 5433.\n\n" +
				"## Rules\n- 2024-01-02: Never force a push\n- ~~Squash each branch~~\n\n## Firmware\n" +
				"It has been locked since\n2024-03-05 and stays so.\n",
			map[string]string{
				"Each minute": "decision decision deprecated | Poll", "5433": todayPrefix + "note | Old port",
				"Never force": "static CONVENTIONS | Rules",
				"Squash":      todayPrefix + "note | Rules (struck out)", "since\n2024-03-05 and": "static CONTEXT | Firmware",
			}},
		"a record": {"0004-seat-by-row.md", "# 4. Seat by row\n\nDate: 2024-03-05\n\n## Status\n\nProposed\n\n" +
			"## Context\n\nQueues.\n\n## Decision\n\nRows.\n",
			map[string]string{"Queues": "decision 2024-03-05 decision proposed | Seat by row"}},
		"instructions": {"CLAUDE.md",
			"# CLAUDE.md\n\n<!-- lore:begin claude -->\nAsk lore.\n<!-- lore:end -->\n\n## Useful commands\n`just fire`\n\n" +
				"## Migrations\n- Never edit one\n",
			map[string]string{"Ask lore": "", "just fire": "static CONTEXT | Commands", "Never edit": "static CONVENTIONS | Migrations"}},
		"work under any name": {"plan.txt", "## Next steps\nBuild it.\n\n## Next steps (updated)\nShip it.\n\n" +
			"## Resolved blockers\nThe key came.\n",
			map[string]string{
				"Ship it": "state | State: default", "Build it": todayPrefix + "note | Next steps",
				"key came": todayPrefix + "note | Resolved blockers",
			}},
		"sessions": {"2024_03_05.md", "## Session 09:05\n\n## Session 09:20\n\n### 09:24\n<!-- turn:b2 -->\n- The clock drifts\n",
			map[string]string{"drifts": "log 2024-03-05 09:24 note | Clock drifts", "09:05": ""}},
		"dates in words and labels": {"PROGRESS.md",
			"# Progress\n\n## History\n\n### Tuesday, March 5, 2024\nSeat maps work.\n\n### Refunds\n**Date:** 2024-03-07\n\nBy card.\n",
			map[string]string{"Seat maps": "log 2024-03-05 00:00 note | Seat maps work", "By card": "log 2024-03-07 00:00 note | Refunds"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, map[string]string{c.file: c.text})
			if _, err := f.applyImport(filepath.Join(f.sourceDirectory, c.file)); err != nil {
				t.Fatal(err)
			}
			f.assertItems(c.expected)
			if again, err := f.applyImport(filepath.Join(f.sourceDirectory, c.file)); err != nil || len(again.Pieces) > 0 {
				t.Errorf("a repeat brings %+v, %v", again.Pieces, err)
			}
		})
	}
}

func TestParseDateFromPath(t *testing.T) {
	for name, expected := range map[string]string{
		"j/2024_03_05.md": "2024-03-05", "j/20240305.md": "2024-03-05", "j/notes-2024.03.05.md": "2024-03-05",
		"j/2024/03/05.md":     "2024-03-05",
		"j/2024-03/5-call.md": "2024-03-05", "j/2024-03-05/call.md": "2024-03-05", "j/March 5th, 2024.md": "2024-03-05",
		"2024-03-05/project/memory/seats.md": "", "j/2024_13_45.md": "", "j/0004-seats.md": "",
	} {
		if actual := parseDateFromPath(name); actual != expected {
			t.Errorf("%s: got %q, expected %q", name, actual, expected)
		}
	}
}

func TestOnlyOpenItemsReachTheSaveFile(t *testing.T) {
	f := newFixture(t, map[string]string{"PROGRESS.md": "## Blockers\n**None** at the moment.\n\n## Known issues\n" +
		"### Mail\n- [x] Sent late\n" +
		"- [ ] Sent twice\n- ~~Sent blank~~ (fixed)\n- None of the links work\n- Fixed-width text wraps\n### Resolved\n" +
		"- Seats overlap\n\n" +
		"## Next steps\n- ✅ Draw the map\n- [x] Refunds\n  - [ ] By card\n"})
	f.mustImport()
	state, err := savefile.Load(f.Dir, "default")
	actual := fmt.Sprintf("%q %q", state.Fields[savefile.Failures], state.Fields[savefile.Next])
	if expected := `["[ ] Mail: Sent twice" "Mail: None of the links work" "Mail: Fixed-width text wraps"] ["[x] Refunds\n- [ ] By card"]`; actual != expected {
		t.Errorf("got %s, %v", actual, err)
	}
	f.assertItems(map[string]string{
		"Seats overlap": todayPrefix + "note | Known issues (done)", "Draw the map": todayPrefix + "note | Next steps (done)", "at the moment": "",
	})
}

func formatDecisionEntry(title, status, text string) string {
	return fmt.Sprintf("## %s\n\n**Status:** %s\n**Decision:** %s\n\n", title, status, text)
}

func TestReimportUpdatesDecisions(t *testing.T) {
	f := newFixture(t, nil)
	write := func(entries ...string) {
		kbtest.WriteFiles(t, f.sourceDirectory, map[string]string{"DECISIONS.md": strings.Join(entries, "")})
		f.mustImport()
	}
	write(formatDecisionEntry("ADR-1: Poll", "Accepted", "Each minute."), formatDecisionEntry("ADR-2: Use FTP", "Accepted", "Port 21."),
		formatDecisionEntry("ADR-3: Keep logs", "Accepted", "For a week."))
	write(formatDecisionEntry("ADR-4: Push", "Accepted\n**Supersedes:** ADR-1", "At once."), formatDecisionEntry("ADR-1: Poll", "Accepted", "Each minute."),
		formatDecisionEntry("ADR-2: Use FTP", "Deprecated", "Port 21."), formatDecisionEntry("ADR-3: Keep logs", "Accepted", "For a month."))
	f.assertItems(map[string]string{
		"Each minute": "decision decision superseded | Poll", "Port 21": "decision decision deprecated | Use FTP",
		"For a month": "decision decision accepted | Keep logs",
	})
	items, err := browse.List(t.Context(), f.Base, catalog.Filter{Layer: record.Decision, Status: record.StatusSuperseded})
	if err != nil || len(items) != 1 || len(items[0].SupersededBy) != 1 || !strings.Contains(items[0].Text, "(push.md") {
		t.Errorf("got %+v, %v", items, err)
	}
}

// The ledger is the one that the first release wrote for these sources, before the table's last row was added.
func TestLedgerFromEarlierReleaseIsHonoured(t *testing.T) {
	f := newFixture(t, map[string]string{
		"DECISIONS.md": "# Decisions\n\n| Decision | Why |\n|--|--|\n| Poll the bank | No hooks |\n" +
			"| Keep cents | Floats round |\n| One queue | Simple |\n",
		"PROGRESS.md": "# Progress\n\n## Known issues\n\n- [x] Late\n- [ ] Twice\n\n### Mail\n  indented\n\n## Bare\n\n" +
			"## Firmware\nLocked since\n2024-03-05 and so on.\n\nPlans\n-----\nNone.\n",
	})
	kbtest.WriteFiles(t, f.Dir.Root(), map[string]string{
		ledgerFile: "PROGRESS.md: 3kx3qc6e x3fayet4 09nqdw9m bk2d98ac pb7esbes 3d5q4r5g eb60467n\nDECISIONS.md: ewt5eagb\n",
	})
	if actual := f.mustImport().Pieces; len(actual) != 1 || actual[0].Title != "One queue" {
		t.Errorf("got %+v", actual)
	}
}

func TestChoicesMoveAndDropPieces(t *testing.T) {
	f := newFixture(t, map[string]string{"PROGRESS.md": "## Seats\nRows have letters.\n\n## Lunch\nSoup.\n\n## Money\nKeep it in cents.\n"})
	pieces := f.previewImport(nil).Pieces
	choices := Choices{pieces[0].ID: Context, pieces[1].ID: Dropped, pieces[2].ID: Decision}
	if _, err := Import(f.Base, f.sourceDirectory, Choices{"gone": Log}).Apply(t.Context()); err == nil || !strings.Contains(err.Error(), "has changed") {
		t.Errorf("a choice for no piece gave %v", err)
	}
	if _, err := Import(f.Base, f.sourceDirectory, choices).Apply(t.Context()); err != nil {
		t.Fatal(err)
	}
	f.mustImport()
	f.assertItems(map[string]string{"letters": "static CONTEXT | Seats", "Soup": "", "in cents": "decision decision accepted | Money"})
}

func TestPreviewReportsDuplicates(t *testing.T) {
	f := newFixture(t, map[string]string{"PROGRESS.md": "## Uploads\nA failed upload is retried three times.\n\n" +
		"## Seats\nRows have letters.\n"})
	kbtest.WriteFiles(t, f.Dir.Root(), map[string]string{
		record.LogDir + "/2024-04-01.md": "## 09:00 | Retry uploads\n- **Conclusion**: A failed upload is retried three times.\n",
	})
	if actual := f.previewImport(nil).Pieces; !strings.HasPrefix(actual[0].Recorded, "repeats “Retry uploads”") || actual[1].Recorded != "" {
		t.Errorf("got %+v", actual)
	}
}

func TestDirectorySearchSkipsNestedCheckouts(t *testing.T) {
	f := newFixture(t, map[string]string{
		".tool/memories/overview.md": "# Overview\nSell tickets.\n", "archive/2023-11-20.md": "Rows have letters.\n",
		"topics/seats.md": "Unsure.\n",
		"spike/.git":      "gitdir: elsewhere\n", "spike/HANDOFF.md": "## Next\nRound seats.\n",
		"HANDOFF-2024-03-01.md": "## Next\nBuild it.\n", "HANDOFF-2024-04-01.md": "## Next\nShip it.\n",
	})
	if actual := f.mustImport().Skipped; len(actual) != 1 || actual[0].Path != "seats.md" {
		t.Errorf("skipped %+v", actual)
	}
	f.assertItems(map[string]string{
		"Sell tickets": "static CONTEXT | Goal", "letters": "log 2023-11-20 00:00 note | Rows have letters", "Round seats": "",
		"Build it": "log 2024-03-01 00:00 note | Next", "Ship it": "state | State: default",
	})
}

func TestSplitKeepsTableHeaderAndCorrections(t *testing.T) {
	f := newFixture(t, map[string]string{
		"MEMORY.md": "- Staging is on 5433\n" + strings.Repeat("- A shelf holds glaze\n", 230) + "- Correction: it is on 6001\n",
		"PROGRESS.md": "## Firings\n| Firing | Outcome |\n" +
			"|--|--|\n" + strings.Repeat("| bisque | The load came out even, with no grinding |\n", 700),
	})
	if note := f.mustImport().Pieces[0].Note; !strings.HasPrefix(note, "no room for") {
		t.Errorf("the note is %q", note)
	}
	f.assertItems(map[string]string{"6001": "static CONTEXT | MEMORY", "| Firing | Outcome |": f.describeItems("bisque")})
}
