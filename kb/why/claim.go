package why

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lore/lore/kb/internal/language"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A Claim is an item of an Answer, with excerpts of its fields. All but Quote are one line each.
type Claim struct {
	record.Item
	Conclusion string `json:"conclusion"`
	Reason     string `json:"reason"`
	Background string `json:"background"` // the context, if that is not the reason
	Evidence   string `json:"evidence"`
	Correction string `json:"correction"` // the latest, which overrides the rest
	Passage    string `json:"passage"`    // the start of Quote, in a record that has a conclusion of its own

	Quote     string `json:"quote"`      // the passage that matches the question; "" for a log entry, whose fields are shown instead
	QuoteLine int    `json:"quote_line"` // the first line of Quote in the file, or 0
	Section   string `json:"section"`    // the heading above it, or ""

	Also []Location `json:"also"` // other locations of the same statement
}

// The maximum sizes of an excerpt in a claim, a short paragraph, and in the trail, one or two lines.
const (
	maxClaimBytes = 500
	maxEventBytes = 200
)

func newClaim(item record.Item) Claim {
	c := Claim{Item: item, Conclusion: extractExcerpt(item.MainText(), maxClaimBytes)}
	c.Evidence = extractExcerpt(item.Fields.Evidence, maxClaimBytes)
	switch background := extractExcerpt(item.Fields.Background, maxClaimBytes); {
	case item.Fields.Background == item.MainText():
	case isBackgroundContext(item):
		c.Background = background
	default:
		c.Reason = background
	}
	for _, a := range item.Annotations {
		if a.Verb == record.Corrected {
			c.Correction = extractExcerpt(a.Text, maxClaimBytes)
		}
	}
	return c
}

// isBackgroundContext reports whether the background of item is context and not its reason, as in a pitfall, a blocker, or an
// entry whose conclusion gives the reason.
func isBackgroundContext(item record.Item) bool {
	isIncident := item.Kind == record.KindPitfall || item.Kind == record.KindBlocker
	return item.Layer == record.Log && (isIncident || language.Reasons.OccursIn(item.MainText()))
}

// extractExcerpt returns the opening prose of some Markdown as one line.
func extractExcerpt(text string, limit int) string {
	plain := markdown.RenderPlainText(markdown.StripIDs(text), limit)
	return language.TruncateAtBoundary(cmp.Or(plain, markdown.CollapseWhitespace(text)), limit)
}

// FindComplement returns the Markdown that completes a quote from a decision record, with a label:
// the decision or, if the quote is the decision and gives no reason, the reason. Otherwise the text is "".
func (c Claim) FindComplement() (label, text string) {
	quote := markdown.RenderPlainText(c.Quote, len(c.Quote))
	isQuoted := func(excerpt string) bool {
		const prefixBytes = 40 // enough to identify a sentence
		return strings.Contains(quote, excerpt[:min(len(excerpt), prefixBytes)])
	}
	switch {
	case c.Layer != record.Decision:
	case !isQuoted(c.Conclusion) && !strings.Contains(c.MainText(), c.Quote) && !repeatsTitle(c.Conclusion, c.Title):
		return "Decision", c.MainText()
	case !isQuoted(c.Reason) && !language.Reasons.OccursIn(quote):
		return "Why", c.Fields.Background
	}
	return "", ""
}

// FormatLocation returns where the quote of c is.
func (c Claim) FormatLocation() string {
	c.Line = cmp.Or(c.QuoteLine, c.Line)
	return c.Item.FormatLocation()
}

// FormatSection returns the headings above the quote, without the one that is the title of c.
func (c Claim) FormatSection() string {
	return strings.TrimSuffix(strings.TrimSuffix(c.Section, c.Title), record.HeadingSeparator)
}

// FormatOtherLocations lists the other locations of the statement in c, or returns "".
func (c Claim) FormatOtherLocations() string {
	const maxListed = 4
	var locations []string
	for _, other := range c.Also[:min(len(c.Also), maxListed)] {
		locations = append(locations, other.Location)
	}
	if len(c.Also) > maxListed {
		locations = append(locations, fmt.Sprintf("%d more", len(c.Also)-maxListed))
	}
	return strings.Join(locations, ", ")
}
