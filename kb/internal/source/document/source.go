package document

import (
	"path"
	"strings"

	"github.com/lore/lore/kb/internal/source"
	"github.com/lore/lore/kb/record"
)

// Definition describes the source of prose files. An item is one passage of a section.
var Definition = source.Definition{
	Layer: "document", Traits: record.Traits{ReadOnly: true, Label: "document"}, Version: "1",
	New: func(environment source.Environment) source.Source {
		return source.Files{Environment: environment, Supports: Supports, Parse: parseItems}
	},
}

// minPassageBytes is the size below which a passage takes the next paragraph of its section too.
const minPassageBytes = 250

func parseItems(file, text string) (items []record.Item) {
	lines := strings.Split(text, "\n")
	for _, section := range Parse(file, text) {
		title, start := path.Base(file), len(items)
		if depth := len(section.Headings); depth > 0 {
			title = section.Headings[depth-1]
		}
		for _, p := range section.Paragraphs {
			paragraph := strings.Join(lines[p.Line-1:p.EndLine], "\n")
			if last := len(items) - 1; last >= start && len(items[last].Fields.Prose) < minPassageBytes {
				items[last].Fields.Prose += strings.Repeat("\n", p.Line-items[last].EndLine) + paragraph
				items[last].EndLine = p.EndLine
				continue
			}
			items = append(items, record.Item{
				Line: p.Line, EndLine: p.EndLine, Title: title, Section: strings.Join(section.Headings, record.HeadingSeparator),
				Fields: record.Fields{Prose: paragraph},
			})
		}
	}
	return items
}
