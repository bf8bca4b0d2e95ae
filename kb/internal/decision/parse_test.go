package decision

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

func mustParse(t interface{ Fatalf(string, ...any) }, path, text string) record.Item {
	item, ok := Parse(path, markdown.Parse([]byte(text)))
	if !ok {
		t.Fatalf("%s is not read as a record:\n%s", path, text)
	}
	return item
}

// styles are ways to write one record: "Queue the mail", accepted on 22 April 2026.
var styles = map[string]string{
	"adr-tools":          "# 7. Queue the mail\n\nDate: 2026-04-22\n\n## Status\n\nAccepted\n\n## Context\n\nSlow.\n\n## Decision\n\nQueue it.\n",
	"MADR 2":             "# Queue the mail\n\n* Status: accepted <!-- optional -->\n* Deciders: the team\n* Date: 2026-04-22\n\n## Context and Problem Statement\n\nSlow.\n\n## Decision Drivers\n\nSpeed.\n\n## Decision Outcome <!-- needed -->\n\nQueue it.\n\n### Consequences\n\nLag.\n",
	"MADR 4":             "---\n# status: rejected\nstatus: \"accepted\" # for now\ndate: 2026-04-22T09:00:00Z\n---\n# Queue the mail\n\n## Context\n\nSlow.\n\n## Decision Outcome\n\nQueue it.\n",
	"front matter title": "---\ntitle: 'ADR007: Queue the mail'\nstatus:\n  - accepted\ncreated: 20260422\n---\n\n## Context\n\nSlow.\n\n## Decision\n\nQueue it.\n",
	"TOML":               "+++\ntitle = \"Queue the mail\"\nstatus = \"accepted\"\ndate = \"2026-04-22\"\n+++\n## Context\nSlow.\n## Decision\nQueue it.",
	"status twice":       "---\nstatus: accepted\n---\n# Queue the mail\n\n**Status:** Accepted (2026-04-22)\n\n## Context\nSlow.\n## Decision\nQueue it.\n",
	"bold":               "# ADR-0007: Queue the `mail`\n\n**Date** Apr 22nd, 2026\n\n**Status: Accepted**\n\n# Background\nSlow.\n# Decision\nQueue it.\n",
	"one line":           "# [ADR 7] Queue the mail\n> **Deciders:** us · **Status:** ✅ Accepted · **Date:** 22/04/2026\n## 1. Context\nSlow.\n\n---\n## 2. Decision\nQueue it.\n",
	"labels alone":       "# DR-007 — Queue the mail\n\n**Status.** Accepted\n**Date:** 22 April 2026\n\n**Context:** Slow.\n\n**Decision:**\nQueue it.\n",
	"table":              "# 0007 Queue the mail\n\n| Field | Value |\n|---|---|\n| **Date** | 2026.4.22 |\n| Status: | Accepted |\n| Superseded by | N/A |\n\n## Why\nSlow.\n## What\nQueue it.\n",
	"table as header":    "# Queue the mail\n\n| Status | Accepted |\n|---|---|\n| Created | 04/22/26 |\n\n## Motivation\nSlow.\n## Proposal\nQueue it.\n",
	"columns":            "# Queue the mail\n\nStatus | Date | By\n---|---|---\nAccepted | 2026-04-22 | us\n\n## Context\nSlow.\n## Decision\nQueue it.\n",
	"changelog":          "# ADR #007: Queue the mail\n\n## Changelog\n\n- 2026-05-01: typo\n- 2026-4-22: first\n\n## Context\nSlow.\n## Decision\nQueue it.\n## Design\n### State\nWhat is implemented.\n## Status\n\nImplemented\n",
	"setext":             "Queue the mail\n==============\n\n22 April 2026\n\nStatus\n------\n\n- [ ] Proposed\n- [x] Accepted\n\nContext\n-------\nSlow.\n\nDecision\n--------\nQueue it.\n",
	"heading with value": "# Architecture Decision Record\n## Title\nQueue the mail\n## Status: Accepted\n## Date\n2026/04/22\n## Context\nSlow.\n## Decision\nQueue it.\n",
	"title below number": "# ADR 7\n## Queue the mail\n### Status\n~~Proposed~~ Accepted on 2026-04-22\n### Context\nSlow.\n### Decision\nQueue it.\n",
	"history":            "# Queue the mail\n## Status\n- 2026-04-22: Drafted, as a proposal\n- 2026-05-01: Accepted\n## Context\nSlow.\n## Decision\nQueue it.\n",
	"closing lines":      "# Queue the mail\n## Context\nSlow.\n## Decision\nQueue it.\n## Links\nNone.\n\n---\nStatus: accepted\nDecision date: 2026-04-22\n",
	"badge":              "# Queue the mail\nDate: 2026-04-22\n## Status\n![b](https://badges.example/badge/adr-accepted-green)\n## Context\nSlow.\n## Decision\nQueue it.\n",
	"sample in a fence":  "# Queue the mail\n```\nStatus: rejected\n```\n<!--\nDate: 2020-01-01\n-->\nStatus: accepted\r\nDate: 2026-04-22\r\n## Context\nSlow.\n## Decision\nQueue it.\n",
	"last paragraph":     "# Queue the mail\nStatus: accepted\n## Context\nSlow.\n## Decision\nQueue it.\n## Present\n\n- us\n\nDate: 2026-04-22\n",
	"choice in bold":     "# Nr. 007: Queue the mail\nDate: 2026-04-22\n\nStatus: Proposed | **Accepted** | Rejected\n## Context\nSlow.\n## Decision\nQueue it.\n",
	"status in the log":  "# Queue the mail\n## Change log\n- [approved](https://git.example/2) (2026-05-01)\n- pending (2026-04-22)\n- 2026-05-02: draft of a figure\n## Context\nSlow.\n## Decision\nQueue it.\n",
	"HTML labels":        "# Queue the mail\n<b>Status:</b> Accepted<br/>\n<strong>Date</strong>: [2026-04-22](https://git.example/2020-01-01)\n## Context\nSlow.\n## Decision\nQueue it.\n",
	"emoji codes":        "# Queue the mail\n:calendar: Date: 2026-04-22\n## :dart: Status\nAccepted\n## Context {#context}\nSlow.\n## Decision\nQueue it.\n",
	"dashes":             "# Queue the mail\n* Status - Accepted\n* Date – 2026-04-22\n## Context\nSlow.\n## Decision\nQueue it.\n",
	"bare labels":        "# Queue the mail\nStatus\n\nAccepted\n\nDate\n: 2026-04-22\n## Context\nSlow.\n## Decision\nQueue it.\n",
	"byline":             "# Queue the mail\n_Accepted, 22 April 2026_\n## Context\nSlow.\n## Decision\nQueue it.\n",
	"status as heading":  "# Queue the mail\nDate: 2026-04-22\n## Status\n### Accepted\n## Context\nSlow.\n## Decision\nQueue it.\n",
	"no spaces":          "#Queue the mail\nDate: 2026-04-22\n##Status\nProposed → Accepted\n##Context\nSlow.\n##Decision\nQueue it.\n",
	"French":             "# Queue the mail\n\n* **Statut**\u00a0: acceptée\n* date : 22 avril 2026\n\n## Contexte et énoncé du problème\nSlow.\n## Décision\nQueue it.\n",
	"German":             "# Queue the mail\nStatus: angenommen\nDatum: 22. April 2026\n## Kontext und Problem\nSlow.\n## Entscheidung (kurz)\nQueue it.\n",
	"Spanish":            "# Queue the mail\n**Estado:** Aceptada\n**Fecha:** 22 de abril de 2026\n## Contexto\nSlow.\n## Decision\nQueue it.\n",
	"Russian":            "# Queue the mail\n## Статус\nПринято\n\nДата: 22 апреля 2026 г.\n## Контекст\nSlow.\n## Решение\nQueue it.\n",
	"Chinese":            "# ADR-7：Queue the mail\n- **状态**：已接受（第二轮）\n- **日期**：2026年4月22日\n## 背景与问题\nSlow.\n## 决策\nQueue it.\n",
	"Japanese":           "# Queue the mail\n## ステータス\n承認済み（2026-04-22）\n## コンテキスト\nSlow.\n## 決定\nQueue it.\n",
	"Korean":             "# Queue the mail\n- 상태: 승인됨\n- 날짜: 2026년 4월 22일\n## 배경\nSlow.\n## 결정\nQueue it.\n",
}

func TestEveryStyleGivesTheSameRecord(t *testing.T) {
	for name, text := range styles {
		item := mustParse(t, "docs/adr/0007-mail.md", text)
		actual := []string{item.Title, string(item.Status), item.Date, item.Fields.Background, item.Fields.Conclusion}
		if expected := []string{"Queue the mail", "accepted", "2026-04-22", "Slow.", "Queue it."}; !slices.Equal(actual, expected) {
			t.Errorf("%s: got %q", name, actual)
		}
	}
}

func TestTitles(t *testing.T) {
	for heading, expected := range map[string]string{
		"# 12 factors":                      "12 factors",
		"# 2-phase commit":                  "2-phase commit",
		"# 3.5 inch disks":                  "3.5 inch disks",
		"# S3: one bucket":                  "S3: one bucket",
		"# ADR numbering":                   "ADR numbering",
		"# Decision tables":                 "Decision tables",
		"# Context propagation":             "Context propagation",
		"# 7. Resolution":                   "Resolution",
		"# 2026-04-22 - Use *one* Vec<T>":   "Use one Vec<T>",
		"# ADR: [Redis](https://r.io) now":  "Redis now",
		"## Summary\nA.\n## Motivation\nB.": "Queue mail",
		"No heading at all.":                "Queue mail",
	} {
		if actual := mustParse(t, "docs/adr/0007-queue-mail.md", heading).Title; actual != expected {
			t.Errorf("%q: got %q, expected %q", heading, actual, expected)
		}
	}
}

func TestDates(t *testing.T) {
	for line, expected := range map[string]string{
		"Date: 03/04/2026":                "",
		"Date: 03.04.2026":                "",
		"Date: 23.08.22":                  "",
		"Date: 03/04/2026, or 2026-05-05": "",
		"Date: 2026-02-30":                "",
		"Date: April 2026":                "",
		"Date: YYYY-MM-DD":                "",
		"Date: 4 jui 2026":                "",
		"Status: accepted in 0.4.10":      "",
		"Status: superseded 2026-05-01":   "",
		"Datum: 03.04.2026":               "2026-04-03",
		"Date: 04/04/2026":                "2026-04-04",
		"Date: 13-04-2026":                "2026-04-13",
		"Date: 1er févr. 2026":            "2026-02-01",
		"Date: Wed, 22-Apr-2026":          "2026-04-22",
		"Date: Sept 3 2026":               "2026-09-03",
		"Last updated: 2026-04-22":        "2026-04-22",
	} {
		if actual := mustParse(t, "docs/adr/0001-a.md", "# A\n\n"+line).Date; actual != expected {
			t.Errorf("%q: got %q, expected %q", line, actual, expected)
		}
	}
	for _, path := range []string{"d/20260422-a.md", "d/20260422093000-a.md", "d/2026-04-22-a/README.md"} {
		if actual := mustParse(t, path, "# A\n## Decision\nB.").Date; actual != "2026-04-22" {
			t.Errorf("%s has the date %q", path, actual)
		}
	}
}

func TestDirectoryNameSetsStatus(t *testing.T) {
	for directory, expected := range map[string]record.Status{"_superseded": "superseded", "outdated": "deprecated", "dead-letters": "", "open": ""} {
		if actual := mustParse(t, "d/"+directory+"/0001-a.md", "# A\n").Status; actual != expected {
			t.Errorf("%s: got %q, expected %q", directory, actual, expected)
		}
	}
}

func TestStatusAndSuccession(t *testing.T) {
	for text, expected := range map[string]string{
		"Status: On hold":      "proposed [] []",
		"Status: Not accepted": "rejected [] []",
		"## Status\nProposal: take the simplest of the ways below":  "proposed [] []",
		"## Decision\nJobs have:\n\n- Status: done":                 " [] []",
		"## Decision\n**Status:** Rejected\n\nToo slow.":            "rejected [] []",
		"State - kept by the server":                                " [] []",
		"## Open\nHow fast?":                                        " [] []",
		"Status: TBD":                                               " [] []",
		"Status: Partly superseded by ADR-9":                        "accepted [] []",
		"Status: accepted; the retry limit is superseded by ADR-9":  "accepted [] []",
		"Status: superseded by 0009 (2026-10-01)":                   "superseded [] [number:d/9]",
		"Status: Accepted (supersedes ADR-1, ADR-2 and 3)":          "accepted [number:d/1 number:d/2 number:d/3] []",
		"Status: remplacé par [x](../e/a%20b.md)":                   "superseded [] [path:e/a b.md]",
		"Status: superseded by [In part](../log/a.md#k3f9a2c1)":     "superseded [] [k3f9a2c1]",
		"Status: superseded by 20260101-next":                       "superseded [] [name:d/2026-01-01-next]",
		"Status: accepted\nSupersedes: the old way (pre-2.16)":      "accepted [] []",
		"Status: accepted\nSupersedes: ADR-5":                       "accepted [] []",
		"状态：已被 ADR-0009 取代":                                         "superseded [] [number:d/9]",
		"状态：已接受（取代 ADR-0002）":                                       "accepted [number:d/2] []",
		"## ステータス\n廃止 — [x](9.md) により置換":                            "superseded [] [path:d/9.md]",
		"## Status\nAccepted\n\nSuperceded by [9. X](0009-x.html)":  "superseded [] [name:d/9-x]",
		"## Status\nSupercedes [1. X](0001-x.md)":                   " [name:d/1-x] []",
		"> This ADR has been superseded by [9](9.md).":              "superseded [] [path:d/9.md]",
		"## Decision\nSupersedes ADR-1\n## Links\n- Replaces ADR-2": " [number:d/2] []",
	} {
		item := mustParse(t, "d/0005-a.md", "# A\n\n"+text)
		if actual := fmt.Sprintf("%s %v %v", item.Status, item.Supersedes, item.SupersededBy); actual != expected {
			t.Errorf("%q: got %q, expected %q", text, actual, expected)
		}
	}
}

func TestRefs(t *testing.T) {
	for path, expected := range map[string]string{
		"d/0005-x.md":         "number:d/5 name:d/5-x",
		"d/adr-012-x.md":      "number:d/12 name:d/12-x",
		"d/OPS-ADR-0000-x.md": "number:d/0 name:d/0-x",
		"d/0005-x/index.md":   "number:d/5 name:d/5-x",
		"d/20260422-x.md":     "name:d/2026-04-22-x",
		"d/archive/7.md":      "number:d/7",
		"d/use-python-3.md":   "",
	} {
		if actual := strings.Join(ListReferences(mustParse(t, path, "# A\n## Decision\nB.")), " "); actual != strings.TrimSpace("path:"+path+" "+expected) {
			t.Errorf("%s: got %q", path, actual)
		}
	}
}

func TestRejectedOptions(t *testing.T) {
	expected := []record.Option{{Name: "A cron job", Reason: "it is late"}}
	for _, text := range []string{
		"## Considered Options\n* A cron job\n* A queue\n## Decision Outcome\nChosen option: \"A queue\", because a cron job is late.\n" +
			"## Pros and Cons of the Options\n### A cron job\n* Good, because it is simple\n* Bad, because it is late\n### A queue\n* Bad, because it is new\n",
		"## Options\n### Option A: A cron job\n**Pros:**\n- simple\n\n**Cons:**\n- it is late\n### Option B: Workers\nNew.\n## Decision\nOption **B**.\n",
		"## Optionen\n1. **A cron job** — it is\n   late\n2. **Workers (gewählt)** — new\n",
		"## Alternatives considered\n- A cron job: it is late\n- Workers. Chosen.\n",
		"## Alternatives\n**1. A cron job**\n- Finding: simple\n- Rejected: it is late\n",
		"## Alternatives\n| Option | Pros | Cons |\n|--|--|--|\n| A cron job | simple | it is late |\n",
		"**Decision:** workers.\n\n**Alternatives:** A cron job, because it is late\n",
		"## Rejected options\n- A cron job - it is late\n- N/A\n",
	} {
		if actual := mustParse(t, "d/0001-a.md", "# Send later\n\n"+text).Options; !slices.Equal(actual, expected) {
			t.Errorf("%q: got %q", text, actual)
		}
	}
	if actual := mustParse(t, "d/0001-a.md", "# Mail\n## Options\n- Cron\n- Workers\n## Decision\nStill open.\n").Options; actual != nil {
		t.Errorf("with no winner, these lost: %q", actual)
	}
}

func TestKeywords(t *testing.T) {
	for _, text := range []string{
		"# A\n- Tags: mail queue", "# A\n- Tags: mail, queue", "# A\nKeywords: mail / queue", "# A\nTags: #mail #queue",
		"---\ntags: [mail, \"queue\"]\n---", "---\ntags:\n  - mail\n  - queue\nauthor: us\n---",
	} {
		if actual := mustParse(t, "d/0001-a.md", text).Keywords; !slices.Equal(actual, []string{"mail", "queue"}) {
			t.Errorf("%q: got %q", text, actual)
		}
	}
}

func TestParseRejectsNonRecords(t *testing.T) {
	const filled = "# Mail\n\nDate: 2026-04-22\n"
	for _, c := range []struct {
		path, text string
		expected   bool
	}{
		{"d/README.fr.md", filled, false},
		{"d/0005-mail/README.md", "# Mail\n## Decision\nQueue it.\n", true},
		{"d/01-platform/README.md", filled, false},
		{"d/xxx-queue-the-mail.md", filled, true},
		{"d/rules.md", "# ADR template\nStatus: accepted\n", false},
		{"d/00-how-to.md", "# How to\nStatus: one of proposed, accepted, rejected\n", false},
		{"d/_index.md", filled, false},
		{"d/adr-template-minimal.md", filled, false},
		{"d/0000-modèle-adr.md", filled, false},
		{"d/NNNN-title.md", filled, false},
		{"d/templates/short.md", filled, false},
		{"d/0000-start.md", "# {short title}\n", false},
		{"d/start.md", "# Start here\nStatus: proposed | accepted | rejected\n", false},
		{"d/log.md", "# Decision log\n| ADR | Status |\n|-|-|\n| 1 | Accepted |\n| 2 | Draft |\n", false},
		{"d/PROCESS.md", "# How we decide\n", false},
		{"d/guide.md", "# Writing an ADR\n", false},
		{"d/all.md", "# All\n- [a](1.md)\n- [b](2.md)\n", false},
		{record.DecisionDir + "/README.md", filled, false},
		{"d/0003-email-template.md", "# Email template\n", true},
		{"d/0004-adr-template.md", filled, true},
		{"d/0005-index.md", filled, true},
		{"d/use-postgres.md", "# Use Postgres\n\nWe know it.\n", true},
		{record.DecisionDir + "/NOTES.md", "", true},
		{record.DecisionDir + "/2026-04-22-template.md", "", true},
	} {
		if _, actual := Parse(c.path, markdown.Parse([]byte(c.text))); actual != c.expected {
			t.Errorf("%s: got %v", c.path, actual)
		}
	}
}

func TestAnnotationsBindByID(t *testing.T) {
	for name, text := range styles {
		before := mustParse(t, "d/0007-a.md", text)
		f := markdown.Parse([]byte(text))
		f.AppendBlock(
			markdown.FormatAnnotation(record.Annotation{Verb: record.Corrected, Date: "2026-06-01", Target: before.ID, Text: "Status: rejected"}),
			markdown.FormatAnnotation(record.Annotation{Verb: record.Retracted, Date: "2026-06-01", Target: "00000000"}),
		)
		after := mustParse(t, "d/0007-a.md", f.Text())
		if after.ID != before.ID || after.Status != before.Status || after.Fields != before.Fields || len(after.Annotations) != 1 {
			t.Errorf("%s: got %+v", name, after)
		}
	}
}

func TestListDirectories(t *testing.T) {
	root := fstest.MapFS{
		".adr-dir":        {Data: []byte("\ufeff./notes\\adr/\r\n")},
		".log4brains.yml": {Data: []byte("project:\n  adrFolder: ./docs/adr\n  packages:\n    - adrFolder: pkg/adr\n    - adrFolder: gone\n")},
		"docs/decisions":  {Data: []byte("a file")},
	}
	for _, directory := range []string{"notes/adr", "docs/adr/old", "pkg/adr", "rfc", record.DecisionDir} {
		root[directory+"/a.md"] = &fstest.MapFile{}
	}
	actual := ListDirectories(root, []string{"rfc/", "docs/adr/old", "../up", "/etc", ".", record.DecisionDir}, func(string) bool { return false })
	if expected := []string{"rfc", "notes/adr", "docs/adr", "pkg/adr"}; !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range styles {
		f.Add([]byte(text))
	}
	f.Add([]byte("# A\n## Options\n- **a**: b\n### Option 1 (chosen)\nCons:\n- c\n## Alternatives\n|a|b|\n|-|-|\n|c|d|\n## Links\nSupersedes [1](1.md), ADR-2\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		const path = "docs/adr/0007-a.md"
		file := markdown.Parse(data)
		item, ok := Parse(path, file)
		if !ok || !record.IsID(item.ID) || item.Title == "" || item.Line < 1 || item.Line > item.EndLine {
			t.Fatalf("got %+v", item)
		}
		MarkSuperseded(file, item, record.Item{ID: "k3f9a2c1", Title: "Next", Path: record.LogDir + "/2026-05-01.md"}, "2026-05-01")
		if after, _ := Parse(path, file); after.ID != item.ID {
			t.Fatalf("a new status changed the id:\n%s", file.Text())
		}
		if _, _, err := Format(fstest.MapFS{path: {Data: data}}, "docs/adr", NewPathSet([]string{path}), sample); err != nil {
			t.Fatal(err)
		}
	})
}

// The bytes read per second should not fall as the file grows.
func BenchmarkParse(b *testing.B) {
	for _, style := range []string{"MADR 2", "labels alone", "table as header"} {
		for _, copies := range []int{1, 1000} {
			text := strings.Repeat(styles[style], copies)
			b.Run(fmt.Sprintf("%s/%d", style, copies), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					mustParse(b, "d/0001-a.md", text)
				}
			})
		}
	}
}

func TestOptionReasonOmitsBareURL(t *testing.T) {
	item := mustParse(t, "docs/adr/0003-queue.md", "# Use a table\n\nStatus: accepted\n\n## Decision\n\nA table.\n\n"+
		"## Rejected options\n\n### A broker\n\n<https://example.com/broker>\n\n- One more server\n- 丢了订单https://example.com/outage\n")
	expected := []record.Option{{Name: "A broker", Reason: "One more server; 丢了订单https://example.com/outage"}}
	if !slices.Equal(item.Options, expected) {
		t.Errorf("got %+v", item.Options)
	}
}
