package match

import (
	"context"

	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/record"
	"github.com/lore/lore/search"
)

// Precomputed holds the matches that a write computed with the models before it took the lock, keyed by claim text.
// Under the lock, an unchanged item keeps its precomputed match, and a new or edited item is compared lexically.
// A nil Precomputed is empty.
type Precomputed map[string][]Match

// AddItems compares claim with the items in scope, as [Find] does, and stores every result.
func (p Precomputed) AddItems(ctx context.Context, cat *catalog.Snapshot, claim Claim, scope Scope) error {
	matches, err := claim.compareCandidates(ctx, cat, scope)
	p[claim.full.Text()] = matches
	return err
}

// AddTexts compares later with the earlier texts, as [Compare] does, and stores every result.
func (p Precomputed) AddTexts(ctx context.Context, matcher *SemanticMatcher, earlier []string, later string) {
	p[later] = compareTexts(ctx, Scope{Matcher: matcher}, earlier, later)
}

// Compare is the package's [Compare] with the stored matches in place of a matcher. It runs no model.
func (p Precomputed) Compare(ctx context.Context, earlier []string, later string) []Verdict {
	return rankVerdicts(compareTexts(ctx, Scope{Precomputed: p}, earlier, later))
}

// getMatch returns the stored match of claim with item, unless item has changed since it was computed.
func (p Precomputed) getMatch(claim Claim, item record.Item) (Match, bool) {
	for _, m := range p[claim.full.Text()] {
		if m.ID == item.ID && m.Text == item.Text && m.Status == item.Status {
			m.Item = item // its line number may have changed
			return m, true
		}
	}
	return Match{}, false
}

// reloadItems returns the current version of each item that matched claim. Lexical retrieval may not find them.
func (p Precomputed) reloadItems(ctx context.Context, cat *catalog.Snapshot, claim Claim) ([]record.Item, error) {
	var refs []search.Ref
	for _, m := range p[claim.full.Text()] {
		if m.Relation != record.RelationNone {
			refs = append(refs, search.Ref{ID: m.ID, Path: m.Path, Line: m.Line})
		}
	}
	return cat.LoadItems(ctx, refs)
}
