package code

import (
	"context"
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/lineage"
	"github.com/lore/lore/kb/internal/plaintext"
	"github.com/lore/lore/kb/internal/source/commits"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/kb/why"
)

// A Reason is an entry, a record or a commit, with an excerpt in plain text.
type Reason struct {
	record.Item
	Excerpt string
}

// An Explanation is what is recorded about a Location.
type Explanation struct {
	Comment      string      // above the first line
	LineReasons  []Reason    // about the lines, best first
	FileReasons  []Reason    // about the file, but not known to be about the lines
	OtherCommits []why.Event // the remaining commits that changed the lines, newest first
	Warning      string
}

// Summarize explains the lines of l from h alone, without I/O. It has only the last change of each line; Trace looks further back.
func (h History) Summarize(l Location) Explanation {
	e := Explanation{Warning: h.warning}
	if l.From == 0 || l.To > len(h.lines) {
		return e
	}
	e.Comment = h.findComment(l.From)
	var items, changes []*record.Item
	appendDistinct := func(list []*record.Item, item *record.Item) []*record.Item {
		if len(list) == lineage.MaxAnswers || slices.Contains(list, item) {
			return list
		}
		return append(list, item)
	}
	for _, line := range h.lines[l.From-1 : l.To] {
		for _, item := range line.Items {
			items = appendDistinct(items, item)
		}
		if line.Change != nil {
			changes = appendDistinct(changes, &line.Change.Item)
		}
	}
	for _, item := range slices.Concat(items, changes) {
		e.LineReasons = append(e.LineReasons, newReason(why.QuoteItem(*item)))
	}
	return e
}

// Trace explains l as why.Ask does, following its lines behind their last change.
func Trace(ctx context.Context, base *kb.Base, l Location) (Explanation, error) {
	l.Path = "./" + l.Path // a bare name could be taken for a search term
	answer, err := why.Ask(ctx, base, l.String(), why.Options{LexicalOnly: true})
	if err != nil || answer.Path == "" {
		return Explanation{}, err
	}
	e := Explanation{Warning: answer.Warning}
	var lines why.Lines
	if answer.Lines != nil {
		lines = *answer.Lines
	}
	e.Comment = lines.Comment
	for _, claim := range answer.Claims {
		switch {
		case claim.Traits.ReadOnly && claim.Path == answer.Path: // the comment
		case slices.Contains(lines.RelevantIDs, claim.ID):
			e.LineReasons = append(e.LineReasons, newReason(claim))
		default:
			e.FileReasons = append(e.FileReasons, newReason(claim))
		}
	}
	for _, event := range slices.Backward(answer.Trail) {
		isQuoted := slices.ContainsFunc(answer.Claims, func(c why.Claim) bool { return c.ID == event.Commit })
		if !isQuoted && slices.Contains(lines.RelevantIDs, event.Commit) {
			e.OtherCommits = append(e.OtherCommits, event)
		}
	}
	return e, nil
}

func newReason(c why.Claim) Reason {
	if c.Hash != "" {
		c.Fields.Prose = c.Quote
		return Reason{c.Item, commits.UnwrapBody(c.Item)}
	}
	if c.Conclusion == c.Title {
		c.Conclusion = ""
	}
	if c.Correction != "" {
		c.Correction = "Corrected: " + c.Correction
	}
	return Reason{c.Item, plaintext.JoinNonEmpty("\n", c.Correction, c.Conclusion, c.Reason)}
}
