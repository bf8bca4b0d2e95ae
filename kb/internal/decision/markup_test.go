package decision

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// markups holds the record of styles in the other formats.
var markups = map[string]string{
	"sections.rst": "7. Queue the mail\n=================\n\nDate: 2026-04-22\n\nStatus\n------\n\nAccepted\n\n" +
		"Context\n-------\n\nSlow.\n\nDecision\n--------\n\nQueue it.\n",
	"fields.rst": ".. _mail:\n\n##############\nQueue the mail\n##############\n\n:Status: Accepted\n:Date: 2026-04-22\n\n" +
		".. Status: rejected\n\nContext\n*******\nSlow.\n\nDecision\n********\nQueue it.\n",
	"sections.adoc": "= 7. Queue the mail\n\nDate: 2026-04-22\n\n== Status\n\nAccepted\n\n[[why]]\n== Context\n\nSlow.\n\n" +
		"////\nStatus: rejected\n////\n\n== Decision\n\nQueue it.\n",
	"attributes.adoc": "= Queue the mail\n:toc:\n:status: accepted\n:revdate: 2026-04-22\n\n== Context\nSlow.\n\n== Decision\nQueue it.\n",
	"components.mdx": "---\ntitle: Queue the mail\nstatus: accepted\ndate: 2026-04-22\n---\n\nimport {\n  Note } from './n'\n\n" +
		"## Context\n\nSlow.{/* very */}\n\n## Decision\n\n<Note kind=\"a\">Queue it.</Note>\n",
}

func TestEveryMarkupGivesTheSameRecord(t *testing.T) {
	for name, text := range markups {
		item := mustParse(t, "docs/adr/0007-"+name, text)
		actual := []string{item.Title, string(item.Status), item.Date, item.Fields.Background, item.Fields.Conclusion}
		if expected := []string{"Queue the mail", "accepted", "2026-04-22", "Slow.", "Queue it."}; !slices.Equal(actual, expected) {
			t.Errorf("%s: got %q", name, actual)
		}
		if strings.Count(item.Text, "\n") != strings.Count(text, "\n") {
			t.Errorf("%s: lines have moved:\n%s", name, item.Text)
		}
	}
}

func TestWritingInEveryMarkup(t *testing.T) {
	for name, text := range markups {
		old, s := mustParse(t, "d/0007-"+name, text), sample
		s.Supersedes = []record.Item{old}
		file, written := formatWithSiblings(t, "d", map[string]string{"0007-" + name: text}, s)
		item := mustParse(t, file, written)
		inKind := path.Ext(file) == path.Ext(name) || path.Ext(name) == ".mdx"
		if !inKind || item.ID != s.ID || item.Fields != s.Fields || !slices.Contains(ListReferences(old), getFirst(item.Supersedes)) {
			t.Errorf("%s: wrote %s:\n%s", name, file, written)
		}
		f := markdown.Parse([]byte(text))
		MarkSuperseded(f, old, item, s.Date)
		marked := mustParse(t, old.Path, string(f.Bytes()))
		if marked.ID != old.ID || marked.Fields != old.Fields || !slices.Contains(ListReferences(item), getFirst(marked.SupersededBy)) {
			t.Errorf("%s: marked as\n%s", name, f.Text())
		}
	}
}

func FuzzMarkup(f *testing.F) {
	for name, text := range markups {
		f.Add(path.Ext(name), text)
	}
	f.Add(".rst", "A\n===\n.. code:: go\n\n  x\n\nSo::\n\n  y\n\n`a <b.rst>`_ :doc:`c` ``d``")
	f.Add(".adoc", "= A\n:a: {a}{a}\n----\nx\n----\n* xref:b.adoc[c] <<d,e>>\nStatus:: accepted")
	f.Fuzz(func(t *testing.T, extension, text string) {
		file := markdown.Parse([]byte(text))
		if item, ok := Parse("d/0007-a"+extension, file); ok {
			_ = SetStatus(file, item, record.StatusRejected, "2026-05-01") // it may refuse, but never panic
		}
		if actual := AsMarkdown("a"+extension, file.Lines); len(actual) != len(file.Lines) {
			t.Fatalf("%d lines became %d", len(file.Lines), len(actual))
		}
	})
}
