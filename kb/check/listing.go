package check

import (
	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/markdown"
)

// A listing is an index line together with its page.
type listing struct {
	daylog.IndexLine
	page *page
}

// parseListings returns the index lines of file, whose line numbers must be those of p.
func (p *page) parseListings(file *markdown.File) []listing {
	lines := daylog.ParseIndex(file)
	listings := make([]listing, len(lines))
	for i, line := range lines {
		listings[i] = listing{IndexLine: line, page: p}
	}
	return listings
}

// isMisplaced reports whether l is in the index of a month other than that of its date.
func (l listing) isMisplaced() bool {
	month := daylog.ParseFileMonth(l.page.path)
	return month != "" && month != daylog.GetMonth(l.Date)
}

// hasNote reports whether a person's indented note follows l.
func (l listing) hasNote() bool { return l.WrapEnd < l.End }
