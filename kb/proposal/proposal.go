// Package proposal finds where a later statement repeats, replaces or resolves an earlier one, among log entries, decision records,
// static lines and the save file's next steps. A proposal changes nothing until a person accepts it.
//
// What is found is stored in the checkout, so every later [Find] returns it without another call.
package proposal

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/record"
)

// A Relation is the effect of the later statement on the earlier one.
type Relation string

// The relations.
const (
	Repeats  Relation = "repeats"  // both state the same fact or rule
	Replaces Relation = "replaces" // the earlier one no longer holds
	Resolves Relation = "resolves" // the earlier blocker, shim or step has ended
)

// A Choice is a person's decision about a proposal. The zero value is undecided.
type Choice string

// The choices.
const (
	Accept  Choice = "accept"
	Dismiss Choice = "dismiss"
)

// A Proposal is a relation between two statements that the files do not record yet.
type Proposal struct {
	Relation       Relation
	Earlier, Later Statement
	IsJudged       bool   // the assistant found it, as opposed to the local matcher
	Choice         Choice // staged by SaveChoices, and applied by Apply
}

// Key identifies the pair of statements, regardless of the relation and of edits to an entry or a record.
func (p Proposal) Key() string {
	if p.Earlier.isLine() {
		return record.DeriveID(p.Earlier.key, p.Later.Item.ID)
	}
	return record.DeriveID(p.Earlier.Item.ID, p.Later.Item.ID)
}

// Involves reports whether either statement belongs to the item id.
func (p Proposal) Involves(id string) bool { return p.Earlier.Item.ID == id || p.Later.Item.ID == id }

// MarshalJSON encodes each statement as its item's id and its text.
func (p Proposal) MarshalJSON() ([]byte, error) {
	judgedBy := ""
	if p.IsJudged {
		judgedBy = "assistant"
	}
	return json.Marshal(map[string]any{
		"relation": p.Relation, "earlier": p.Earlier.Item.ID, "later": p.Later.Item.ID,
		"earlier_text": p.Earlier.Text, "later_text": p.Later.Text, "judged_by": judgedBy,
	})
}

// isOpen reports whether accepting p would still change the files.
func (p Proposal) isOpen() bool {
	earlier, later := p.Earlier.Item, p.Later.Item
	switch {
	case !earlier.IsActive(), later.Status == record.StatusRetracted, slices.Contains(earlier.Supersedes, later.ID):
		return false
	case p.Relation == Repeats:
		return later.IsActive() && earlier.Layer != record.State &&
			!slices.Contains(later.PromotedTo, earlier.ID) && !slices.Contains(earlier.PromotedTo, later.ID)
	}
	return later.Status != record.StatusProposed && !slices.Contains(p.Earlier.linkedIDs, later.ID)
}

// A Request selects the statements to compare. The static lines, the next steps, the open items and the newest entries and records
// are always compared.
type Request struct {
	// Items are compared first. A read-only item, such as a commit, can only resolve a next step.
	Items []record.Item
	// SaveFile is the name of the save file; "" selects the branch's.
	SaveFile string
	// LexicalOnly skips the models, which take a few seconds.
	LexicalOnly bool
	// StoredOnly skips all matching, and so is fast enough for a hook.
	StoredOnly bool
}

// A Result holds the open proposals, and the extent of the search.
type Result struct {
	Proposals []Proposal // ordered by the later statement; never nil
	// UnjudgedCount is the number of requested items, static lines and next steps that the assistant has not read. It is
	// undefined for Request.StoredOnly.
	UnjudgedCount int
}

// Find returns the stored proposals, whichever items they involve, and those that the local matcher finds for request. It omits
// dismissed and recorded ones, and never calls the assistant.
func Find(ctx context.Context, base *kb.Base, request Request) (Result, error) {
	stored := loadState(base)
	if request.StoredOnly && len(stored.Links) == 0 {
		return Result{Proposals: []Proposal{}}, nil
	}
	snapshot, err := base.ProjectSnapshot(ctx)
	if err != nil {
		return Result{}, err
	}
	scope, err := loadScope(ctx, snapshot, request)
	if err != nil {
		return Result{}, err
	}
	if links := findLocalLinks(ctx, base, request, scope.statements, stored.Judged); stored.addLinks(links) {
		_ = updateState(ctx, base, func(s *state) { s.addLinks(links) }) // a read-only checkout recomputes them
	}
	result := Result{Proposals: []Proposal{}}
	for _, statement := range scope.statements[:scope.requestedCount] {
		if !stored.Judged[statement.key] {
			result.UnjudgedCount++
		}
	}
	byKey, err := scope.resolveKeys(ctx, snapshot, stored.Links)
	for _, l := range stored.Links {
		p := Proposal{Relation: l.Relation, Earlier: byKey[l.Earlier], Later: byKey[l.Later], IsJudged: l.IsJudged}
		isOverruled := !l.IsJudged && stored.Judged[l.Earlier] && stored.Judged[l.Later]
		if p.Earlier.key != "" && p.Later.key != "" && p.isOpen() && !isOverruled && !stored.Dismissed[p.Key()] {
			p.Choice = stored.Choices[p.Key()]
			result.Proposals = append(result.Proposals, p)
		}
	}
	slices.SortStableFunc(result.Proposals, func(a, b Proposal) int { return compareByTime(a.Later, b.Later) })
	return result, cmp.Or(err, ctx.Err())
}

// findLocalLinks runs the matchers that request allows. If both link a pair, the models' link comes first.
func findLocalLinks(ctx context.Context, base *kb.Base, request Request, statements []Statement, judged map[string]bool) []link {
	if request.StoredOnly {
		return nil
	}
	links := findLexicalLinks(statements)
	if request.LexicalOnly || !base.HasModels() {
		return links
	}
	return append(findSemanticLinks(ctx, base.NewMatcher(), statements, judged), links...)
}
