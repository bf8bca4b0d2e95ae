package record

import (
	"cmp"
	"fmt"
)

// Traits describe the source of an item. Consumers branch on traits, never on the name of a read-only layer.
// The zero value describes the base: writable Markdown files.
type Traits struct {
	ReadOnly    bool   // the item cannot be amended or promoted, and no pane of the base lists it
	PlainText   bool   // Item.Text is not Markdown, and must be displayed verbatim
	Untrusted   bool   // anyone may have written the text, so no briefing or hook includes it
	HasTrailers bool   // the text may end in trailers such as "Rejected:", which hooks recall
	Label       string // the noun for one item, such as "commit"; "" for the base, whose items have kinds
}

// FormatLocation returns where the item is: PATH:LINE, a URL, or its label and author.
func (it Item) FormatLocation() string {
	if it.Path != "" {
		return fmt.Sprintf("%s:%d", it.Path, it.Line)
	}
	return cmp.Or(it.URL, it.Traits.Label+" by "+it.Author)
}

// FirstLine returns the line of the file at which Text begins.
func (it Item) FirstLine() int {
	if it.Layer == Log || it.Layer == Static || it.Traits.ReadOnly {
		return it.Line
	}
	return 1
}

// HeadingSeparator joins the headings in Item.Section.
const HeadingSeparator = " › "

// Reverted is the StatusText of a read-only item that another has undone. Its Status is StatusSuperseded.
const Reverted = "reverted"
