package comment

import (
	"cmp"
	"path"

	"github.com/lore/lore/kb/internal/source"
	"github.com/lore/lore/kb/record"
)

// Definition describes the source of comments and docstrings.
var Definition = source.Definition{
	Layer: "comment", Traits: record.Traits{ReadOnly: true, PlainText: true, Label: "comment"}, Version: "1",
	New: func(environment source.Environment) source.Source {
		return source.Files{Environment: environment, Supports: Supports, Parse: parseItems}
	},
}

func parseItems(file, text string) []record.Item {
	blocks := Parse(file, text)
	items := make([]record.Item, len(blocks))
	for i, block := range blocks {
		items[i] = record.Item{
			Line: block.Line, Title: cmp.Or(block.Symbol, path.Base(file)), Code: block.Code, Fields: record.Fields{Prose: block.Text},
		}
		if block.IsDefinition {
			items[i].Symbol = block.Symbol
		}
	}
	return items
}
