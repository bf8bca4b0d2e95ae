package classify

import (
	"testing"

	"github.com/lore/lore/kb/record"
)

func TestStatementIncludesReason(t *testing.T) {
	newEntry := func(fields record.Fields, annotations ...record.Annotation) record.Item {
		return record.Item{Layer: record.Log, Title: "Tile cache", Fields: fields, Annotations: annotations}
	}
	for expected, item := range map[string]record.Item{
		"Tiles are prebuilt. Why: The renderer needs a GPU.": newEntry(ParseNote("Tiles are prebuilt, because the renderer needs a GPU").Fields),
		"Keep it small. Why: Hits fell to 3%.":               newEntry(record.Fields{Conclusion: "Keep it small", Evidence: "Hits fell to 3%"}),
		"Tile cache: It is off. Why: It leaked.":             newEntry(record.Fields{Conclusion: "It is off", Background: "It leaked"}),
		"The cache leaked.":                                  newEntry(record.Fields{Background: "The cache leaked"}),
		"Tile cache: On again.": newEntry(record.Fields{Conclusion: "Off", Background: "It leaked"},
			record.Annotation{Verb: record.Corrected, Text: "On again"}),
		"Use tiles, because they cache.": {
			Layer: record.Decision, Fields: record.Fields{Conclusion: "Use tiles, because they cache", Background: "Maps are slow"},
		},
		"Tiles for every zoom level of every … because the renderer needs a GPU.": newEntry(record.Fields{
			Conclusion: "Tiles for every zoom level of every supported region are prebuilt because the renderer needs a GPU",
		}),
	} {
		if actual := ExtractStatement(item).Format(40); actual != expected {
			t.Errorf("got %q, expected %q", actual, expected)
		}
	}
}
