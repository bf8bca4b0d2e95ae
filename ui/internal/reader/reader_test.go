package reader_test

import (
	"strings"
	"testing"
	"time"

	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/themes"
	"github.com/lore/lore/ui/internal/layout"
	"github.com/lore/lore/ui/internal/reader"
	"github.com/lore/lore/ui/internal/screen"
	"github.com/lore/lore/ui/internal/style"
)

func TestReadOnlyItemIsDisplayedByItsTraits(t *testing.T) {
	for _, c := range []struct {
		item     record.Item
		expected []string
	}{
		{
			record.Item{
				Traits: record.Traits{ReadOnly: true, Label: "manual"}, Path: "docs/a.md", Line: 7, Text: "## Limits\n\nIt is *slow*.",
			},
			[]string{"Manual · a.md", "It is slow.", "docs/a.md:7"},
		},
		{
			record.Item{
				Traits: record.Traits{ReadOnly: true, PlainText: true, Label: "remark"},
				Path:   "a.go", Line: 3, Title: "retry", Text: "It is *slow*.", Code: "func retry() {",
			},
			[]string{"Remark · a.go", "It is *slow*.", "func retry() {", "a.go:3"},
		},
		{
			record.Item{
				Traits: record.Traits{ReadOnly: true, Label: "ticket"},
				Date:   "2026-04-22", Author: "tester", URL: "https://example.com/1", Fields: record.Fields{Prose: "It is *slow*."},
			},
			[]string{"Ticket · Wed 22 Apr 2026", "tester", "It is slow.", "https://example.com/1"},
		},
	} {
		pane := reader.New(&screen.Env{Context: t.Context(), Styles: style.New(themes.Theme{}, style.Terminal{})})
		pane.SetContent(reader.Content{Item: c.item})
		view := layout.StripCodes(pane.View(layout.NewRect(60, 20), true))
		for _, text := range c.expected {
			if !strings.Contains(view, text) {
				t.Errorf("view does not contain %q:\n%s", text, view)
			}
		}
	}
}

func TestPersonalNoteIsLabelled(t *testing.T) {
	env := &screen.Env{Context: t.Context(), Styles: style.New(themes.Theme{}, style.Terminal{}), Now: time.Now}
	item := record.Item{Layer: record.Log, Scope: record.ScopePrivate, Path: "/notes/2026-04-22.md", Title: "Small patches"}
	pane, link, list := reader.New(env), reader.PageBuilder{Env: env, Width: 60}, reader.PageBuilder{Env: env, Width: 60}
	pane.SetContent(reader.Content{Item: item})
	link.AddItemLink(item)
	list.AddItemLinks("Related", []record.Item{item})
	for name, text := range map[string]string{
		"card": pane.View(layout.NewRect(60, 20), true), "link": link.Lines()[0], "list": list.Lines()[0],
		"row": reader.FormatOrigin(item, time.Now()),
	} {
		if !strings.Contains(text, "private") {
			t.Errorf("the %s has no label:\n%s", name, text)
		}
	}
}
