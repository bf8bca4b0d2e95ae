package check_test

import (
	"strings"
	"testing"

	"github.com/lore/lore/kb/check"
	"github.com/lore/lore/kb/internal/kbtest"
	"github.com/lore/lore/kb/record"
)

// A ruleCase has one change to a valid base that violates a rule, and a similar change that does not.
type ruleCase struct {
	name             string
	violating, valid files
	expected         string
}

// buildFilesWithEntry adds a third entry to the day file at line 13, with its index line. extraFiles alternates paths and contents.
func buildFilesWithEntry(heading, body string, more ...string) files {
	_, topic, _ := strings.Cut(heading, "| ")
	topic, _, _ = strings.Cut(topic, " <a")
	all := files{day: dayText + "\n## " + heading + "\n" + body + "\n", month: monthText + "- 2026-04-20 | " + topic + "\n"}
	for i := 0; i < len(more); i += 2 {
		all[more[i]] = more[i+1]
	}
	return all
}

func listErrorCases() []ruleCase {
	const markers = "<<<<<<< HEAD\n- ours\n=======\n- theirs\n>>>>>>> other\n"
	return []ruleCase{
		{"no real date", files{log + "2026-02-30.md": "## 09:00 | Leap\n"}, files{log + "README.md": "How we log.\n"}, "error log-name 2026-02-30.md:1"},
		{"a sync tool's copy", files{log + "2026-04-20 (1).md": "# 2026-04-20\n"}, files{log + "2026-04-21.MD": "# 2026-04-21\n"}, "error log-name 2026-04-20 (1).md:1"},
		{"no time", buildFilesWithEntry("Late", "Text.", month, monthText+"- 2026-04-20 | Late\n"), buildFilesWithEntry("2:37 PM | Late", "Text."), "error entry-heading 2026-04-20.md:13"},
		{"no topic", buildFilesWithEntry("11:00 | ", "Text."), buildFilesWithEntry("11:00 | T", "Text."), "error entry-heading 2026-04-20.md:13"},
		{"not indexed", files{day: dayText + "\n## 11:00 | More\n"}, files{month: "", index: monthText}, "error index-missing 2026-04-20.md:13"},
		{"another topic", files{day: dayText + "\n## 11:00 | *Café*\n", month: monthText + "- 2026-04-20 | _Cafe_\n"},
			files{day: dayText + "\n## 11:00 | *Café*\n", month: monthText + "- 2026-04-20 | _Cafe\u0301_\n"},
			"error index-missing 2026-04-20.md:13, error index-extra 2026-04.md:5"},
		{"indexed twice", files{month: monthText + "- 2026-04-20 | Drop the cron box\n"},
			files{month: strings.Replace(monthText, "import / retry", "my own", 1) + "\nA remark.\n"}, "error index-extra 2026-04.md:5"},
		{"month not listed", files{index: "# Index\n"}, files{index: "- [April](2026-04.md), a busy one\n"}, "error index-month 2026-04.md:1"},
		{"month without index", files{index: indexText + "- [2026-05](2026-05.md)\n"}, nil, "error index-month INDEX.md:4"},
		{"orphan", files{base + "notes.md": "Loose.\n", log + "2026-04-21.txt": "Lost.\n"},
			files{base + "README.md": "Hello.\n", base + "handoff.toml": "#\n", base + "lore.toml": "format = 1\n", base + ".keep": "\n",
				base + "map.png": "x", static: staticText + "\n![map](map.png)\n"},
			"error orphan-file 2026-04-21.txt:1, error orphan-file notes.md:1"},
		{"repeated id", buildFilesWithEntry("11:00 | Copy", "<!-- id: aaaaaaa1 -->"), buildFilesWithEntry("11:00 | Copy", "<!-- id: aaaaaaa3 -->"), "error repeated-id 2026-04-20.md:13"},
		{"link in a static file", files{static: staticText + "- See [it](decisions/gone.md).\n"},
			files{static: staticText + "- See [it](decisions/2026-04-02-queue.md), [web](https://example.com/x.md) and `[a](b.md)`.\n"}, "error broken-link CONTEXT.md:8"},
		{"link to an id", files{static: staticText + "- Keys. ([log](daily-log/2026-04-20.md#zzzzzzz9))\n"},
			files{static: staticText + "- Keys. ([log](daily-log/2026-04-20.md#aaaaaaa1))\n"}, "error broken-link CONTEXT.md:8"},
		{"link in a typed entry", buildFilesWithEntry("11:00 | See", "[it](gone.md)"), buildFilesWithEntry("11:00 | See", "~~~\n[it](gone.md)\n~~~"), "error broken-link 2026-04-20.md:14"},
		{"supersede target", buildFilesWithEntry("11:00 | New", "- **Supersedes**: zzzzzzz9"), buildFilesWithEntry("11:00 | New", "- **Supersedes**: aaaaaaa1"), "error broken-link 2026-04-20.md:14"},
		{"annotation's target", files{day: dayText + "- **Closed** 2026-04-21 (zzzzzzz9)\n"}, files{day: dayText + "- **Closed** 2026-04-21 (aaaaaaa2)\n"}, "error broken-link 2026-04-20.md:12"},
		{"conflict markers", files{static: staticText + markers}, files{static: staticText + "\nTitle\n=======\n"}, "error conflict-marker CONTEXT.md:8"},
		{"markers in a save file", files{base + "state/main.md": "## Goal\n\n" + markers}, nil, "error conflict-marker main.md:3"},
		{"a forgotten marker", files{day: dayText + ">>>>>>> other\n"}, files{day: dayText + ">>>>>>>> quoted\n"}, "error conflict-marker 2026-04-20.md:12"},
		{"secret", files{day: dayText + "\n## 11:00 | Use " + token + "\n"}, buildFilesWithEntry("11:00 | Use [redacted]", "The token is in the vault."),
			"error index-missing 2026-04-20.md:13, error secret 2026-04-20.md:13"},
		{"internal address", files{static: staticText + "- The cache is at 10.2." + "3.4:6379.\n"}, nil, "error secret CONTEXT.md:8"},
	}
}

func listWarningCases() []ruleCase {
	const other, adr = base + "decisions/2026-04-03-other.md", "docs/adr/0001-mail.md"
	const promoted = staticText + "- The scheduler is in the worker. ([2026-04-20](daily-log/2026-04-20.md#aaaaaaa2))\n"
	const replaces = "- Supersedes: [queue](2026-04-02-queue.md)\n"
	long := formatRecord("Mail", strings.Repeat("More.\n\n", 30), "")
	conflicting := formatRecord("Jobs go through one queue", "Background jobs go through one Redis queue.", "")
	copied := strings.TrimPrefix(staticText, "# Context")
	return []ruleCase{
		{"address elsewhere", files{adr: formatRecord("Mail", "The relay is at 10.2."+"3.4:25.", "")}, nil, "warning secret 0001-mail.md:11"},
		{"link in given text", buildFilesWithEntry(`11:00 | See <a id="aaaaaaa3"></a>`, "[it](gone.md)"), files{adr: formatRecord("Mail", "[it](gone.md)", "")}, "warning broken-link 2026-04-20.md:14"},
		{"target elsewhere", files{adr: formatRecord("Mail", "We send it.", "- Supersedes: ADR-0007\n")},
			files{adr: formatRecord("Mail", "We send it.", "- Supersedes: ADR-0007\n"), "docs/adr/0007-fax.md": formatRecord("Fax", "Nobody has one.", "")}, "warning broken-link 0001-mail.md:1"},
		{"a section was renamed", files{day: dayText + "- **Promoted** 2026-04-21 (aaaaaaa2) → [Old](../CONTEXT.md#zzzzzzz9)\n"},
			files{day: dayText + "- **Promoted** 2026-04-21 (aaaaaaa2) → [Old](../CONTEXT.md#zzzzzzz9)\n- **Withdrawn** 2026-04-21 (aaaaaaa2): Promoted\n"}, "warning broken-link 2026-04-20.md:12"},
		{"markers in a code block", files{day: dayText + "~~~\n<<<<<<< a\n=======\n>>>>>>> b\n~~~\n"}, files{day: dayText + "~~~\n<<<<<<< a\n~~~\n"}, "warning conflict-marker 2026-04-20.md:13"},
		{"unknown status", files{other: strings.Replace(formatRecord("Mail", "We send it.", ""), "accepted", "purple", 1)}, files{other: formatRecord("Mail", "We send it.", "")}, "warning not-understood 2026-04-03-other.md:1"},
		{"static size", files{base + "CONVENTIONS.md": strings.Repeat("- x\n", 194)}, files{base + "CONVENTIONS.md": strings.Repeat("- x\n", 193)}, "warning static-size CONVENTIONS.md:194"},
		{"decision size", files{other: long}, files{adr: long}, "warning decision-size 2026-04-03-other.md:1"},
		{"decision parts", files{other: "# Mail\n\nWe send it.\n"}, files{adr: "# Mail\n\nWe send it.\n"}, "warning decision-parts 2026-04-03-other.md:1"},
		{"future", files{log + "2026-04-23.md": "## 09:00 | Soon\n", month: monthText + "- 2026-04-23 | Soon\n"},
			files{log + "2026-04-23.md": "## 02:00 | Soon\n", month: monthText + "- 2026-04-23 | Soon\n", base + "lore.toml": `timezone = "Pacific/Auckland"`},
			"warning future-date 2026-04-23.md:1"},
		{"duplicate", buildFilesWithEntry("11:00 | Batches", "- **Conclusion**: each batch carries an idempotency key"),
			buildFilesWithEntry("11:00 | Batches", "- **Conclusion**: Each export carries an idempotency key."), "warning duplicate 2026-04-20.md:13"},
		{"conflicting decisions", files{other: conflicting}, files{other: strings.Replace(conflicting, "accepted\n", "accepted\n"+replaces, 1)}, "warning decision-conflict 2026-04-03-other.md:1"},
		{"replaced twice", files{other: formatRecord("Mail", "We send it.", replaces), base + "decisions/2026-04-04-z.md": formatRecord("Fax", "Nobody has one.", replaces)},
			files{other: formatRecord("Mail", "We send it.", replaces), base + "decisions/2026-04-04-z.md": strings.Replace(formatRecord("Fax", "Nobody has one.", replaces), "accepted", "proposed", 1)},
			"warning superseded-twice 2026-04-04-z.md:1"},
		{"cited file", buildFilesWithEntry("11:00 | A", "- **Files**: a.go"), buildFilesWithEntry("11:00 | A", "- **Files**: a.go", "a.go", "package a"), "warning file-gone 2026-04-20.md:13"},
		{"guard", buildFilesWithEntry("11:00 | A", "- **Guard**: a_test.go:TestA", "a_test.go", "func TestB"),
			buildFilesWithEntry("11:00 | A", "- **Guard**: a_test.go:TestA", "a_test.go", "func TestA"), "warning guard-gone 2026-04-20.md:13"},
		{"overdue", buildFilesWithEntry("11:00 | A", "- **Kind**: shim\n- **Until**: 2026-04-21"), buildFilesWithEntry("11:00 | A", "- **Kind**: shim\n- **Until**: 2026-04-22"), "warning overdue 2026-04-20.md:13"},
		{"source corrected", files{static: promoted, day: dayText + "- **Corrected** 2026-04-21 (aaaaaaa2): It is a service.\n"}, files{static: promoted}, "warning stale-promotion CONTEXT.md:8"},
		{"source replaced", buildFilesWithEntry("11:00 | New", "- **Supersedes**: aaaaaaa2", static, promoted), nil, "warning stale-promotion CONTEXT.md:8"},
		{"copy differs", files{"AGENTS.md": strings.Replace(copied, "16", "14", 1)}, files{"AGENTS.md": copied}, "warning static-copy AGENTS.md:5"},
		{"copy lacks a line", files{"CLAUDE.md": strings.Split(copied, "- Money")[0]}, files{"CLAUDE.md": "Answer briefly, and run the tests first.\n"}, "warning static-copy CLAUDE.md:5"},
		{"outdated block", files{"AGENTS.md": "<!-- lore:begin codex -->\nOld.\n<!-- lore:end -->\n"}, files{"AGENTS.md": "Old.\n"}, "warning outdated-block AGENTS.md:1"},
		{"stray", files{day: dayText + "- **Closed** 2026-04-21 (aaaaaaa1)\n"}, nil, "warning stray-annotation 2026-04-20.md:12"},
		{"open fence", files{day: dayText + "~~~\ncode\n"}, files{day: dayText + "~~~\ncode\n~~~\n"}, "warning not-understood 2026-04-20.md:12"},
		{"text above the entries", files{day: "A quiet day.\n\n" + dayText}, files{day: "---\nmood: quiet\n---\n" + dayText}, "warning not-understood 2026-04-20.md:1"},
		{"GBK", files{static: staticText + "- \xb6\xa9\xb5\xa5\n"}, files{static: "\xef\xbb\xbf" + staticText + "- 订单\n"}, "warning encoding CONTEXT.md:8"},
		{"UTF-16 without a mark", files{static: "#\x00 \x00C\x00\n\x00"}, files{static: "\xff\xfe#\x00 \x00C\x00\n\x00"}, "warning encoding CONTEXT.md:1"},
		{"UTF-16 appended", files{day: dayText + "#\x00#\x00 \x00A\x00\n\x00"}, nil, "warning encoding 2026-04-20.md:12"},
		{"newer format", files{base + "lore.toml": "format = 2\n"}, nil, "warning config lore.toml:1"},
	}
}

func TestRules(t *testing.T) {
	for _, c := range append(listErrorCases(), listWarningCases()...) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			assertProblems(t, createProject(t, buildValidFiles(c.valid)), check.Options{}, "")
			b := createProject(t, buildValidFiles(c.violating))
			assertProblems(t, b, check.Options{}, c.expected)

			kbtest.RunGit(t, b.Root(), "init", "-q")
			kbtest.RunGit(t, b.Root(), "add", "-A")
			assertProblems(t, b, check.Options{Staged: true}, c.expected)
		})
	}
}

func TestAFileOverTheLimitIsNamedAndKeepsItsIndexLines(t *testing.T) {
	b := createRepository(t, buildValidFiles(files{day: dayText + strings.Repeat("x", 17<<20)}))
	assertProblems(t, b, check.Options{}, "warning unreadable 2026-04-20.md:0")
	assertProblems(t, b, check.Options{Staged: true}, "warning unreadable 2026-04-20.md:0")
}

func TestExcerptRedactsSecrets(t *testing.T) {
	b := createProject(t, buildValidFiles(files{day: dayText + "Use " + token + "\n"}))
	actual := check.ReadExcerpt(b, record.Problem{Path: day, Line: 12})
	if actual.ItemID != "aaaaaaa2" || actual.Lines[12-actual.FirstLine] != "Use [redacted]" {
		t.Errorf("got %+v", actual)
	}
}
