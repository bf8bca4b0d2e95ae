// Package ageing detects stale content: static lines whose source item has changed, and items whose cited files or guard tests no
// longer exist.
package ageing

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/lazy"
	"github.com/lore/lore/kb/markdown"
	"github.com/lore/lore/kb/record"
)

// A Line is a [markdown.Statement] of a static file.
type Line struct {
	Path    string        `json:"path"`
	Line    int           `json:"line"` // 1-based
	Text    string        `json:"text"` // on one line, without its marker and sources
	EndLine int           `json:"-"`
	Marker  string        `json:"-"` // the indentation and list marker; "" in prose and tables
	Sources []record.Link `json:"-"` // the items that it was promoted from
}

// sourceLinksPattern matches the parenthesized source links at the end of a promoted line.
var sourceLinksPattern = lazy.Regexp(`\s*\((?:\[[^\[\]]*\]\([^\s()]*#[0-9a-z]{8}\)(?:, )?)+\)\.?$`)

// ParseLines returns the statements of a static section.
func ParseLines(section record.Item) []Line {
	var lines []Line
	for _, s := range markdown.ParseStatements(strings.Split(section.Text, "\n")) {
		sources := sourceLinksPattern().FindString(s.Text)
		lines = append(lines, Line{
			Path: section.Path, Line: section.Line + s.Start, EndLine: section.Line + s.End - 1, Marker: s.Marker,
			Text: markdown.UnescapeLine(strings.TrimSuffix(s.Text, sources)), Sources: markdown.ParseLinks(sources),
		})
	}
	return lines
}

// A StaleLine line was promoted from an item that has changed since.
type StaleLine struct {
	Line
	Source record.Item
	Cause  string // corrected, superseded, deprecated or retracted
}

// A Finder returns the item that has id, or an error that wraps catalog.ErrNotFound. Catalog.Get is a Finder.
type Finder func(ctx context.Context, id string) (record.Item, error)

// FindStaleLines returns the lines of sections whose source item, looked up with find, has changed since its promotion. A source that
// does not exist is a broken link, not a stale line.
func FindStaleLines(ctx context.Context, sections []record.Item, find Finder) ([]StaleLine, error) {
	var stale []StaleLine
	for _, section := range sections {
		for _, line := range ParseLines(section) {
			for _, link := range line.Sources {
				source, err := find(ctx, link.ID)
				if err != nil && !errors.Is(err, catalog.ErrNotFound) {
					return nil, err
				}
				if cause := GetStaleCause(source); err == nil && cause != "" {
					stale = append(stale, StaleLine{Line: line, Source: source, Cause: cause})
					break
				}
			}
		}
	}
	return stale, nil
}

// GetStaleCause returns the reason why a line that was promoted from source is stale, or "". A correction counts until source is
// promoted again. A merge into a duplicate does not count.
func GetStaleCause(source record.Item) string {
	cause, merged := "", false
	for _, a := range source.Annotations {
		switch a.Verb {
		case record.Corrected:
			cause = "corrected"
		case record.Promoted:
			cause = ""
		case record.Merged:
			merged = true
		}
	}
	if !source.IsActive() && source.Status != record.StatusClosed && (!merged || source.Status == record.StatusRetracted) {
		return string(source.Status)
	}
	return cause
}

// IsPromotionCurrent reports whether item was promoted and has not changed since.
func IsPromotionCurrent(item record.Item) bool {
	return len(item.PromotedTo) > 0 && GetStaleCause(item) == ""
}

// FormatLineCorrection returns the text of a section's Corrected annotation that applies to only one of its lines.
func FormatLineCorrection(line, correction string) string {
	return "Instead of “" + line + "”: " + correction
}

// FindCorrectionSource returns the id of the item that a Corrected annotation of section gives as the replacement of line, or "".
func FindCorrectionSource(section record.Item, line Line) string {
	for _, a := range slices.Backward(section.Annotations) {
		if a.Verb == record.Corrected && strings.HasPrefix(a.Text, FormatLineCorrection(line.Text, "")) {
			return a.Link.ID
		}
	}
	return ""
}
