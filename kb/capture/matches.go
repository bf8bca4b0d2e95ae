package capture

import (
	"context"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/catalog"
	"github.com/lore/lore/kb/internal/daylog"
	"github.com/lore/lore/kb/internal/match"
	"github.com/lore/lore/kb/record"
)

// searchedLayers omits save files and summaries, which repeat the other layers by design.
var searchedLayers = []record.Layer{record.Log, record.Decision, record.Static}

// Precomputed holds matches that were computed with the models before a write took the lock.
type Precomputed = match.Precomputed

// PrecomputeMatches compares notes with the base using the models, which must not run under the lock.
// It returns nil without models. It skips invalid notes, which the write itself reports.
func PrecomputeMatches(ctx context.Context, snapshot *kb.Snapshot, notes ...Note) (Precomputed, error) {
	if !snapshot.HasModels() {
		return nil, nil
	}
	var claims []match.Claim
	for _, note := range notes {
		if note.validate(snapshot.Base) == nil {
			claims = append(claims, note.buildClaim())
		}
	}
	return precomputeClaims(ctx, snapshot, claims...)
}

func precomputeClaims(ctx context.Context, snapshot *kb.Snapshot, claims ...match.Claim) (Precomputed, error) {
	today, err := snapshot.Catalog.LoadFileItems(ctx, snapshot.Catalog.ResolveCase(daylog.GetFilePath(snapshot.Now().Format(time.DateOnly))))
	if err != nil {
		return nil, err
	}
	precomputed := Precomputed{}
	scope := match.Scope{Selection: catalog.SelectLayers(searchedLayers...), Today: today, Matcher: snapshot.NewMatcher()}
	for _, claim := range claims {
		if err := precomputed.AddItems(ctx, snapshot.Catalog, claim, scope); err != nil {
			return nil, err
		}
	}
	return precomputed, nil
}

// FindMatches returns the matches that logging note would report, and stages nothing. precomputed may be nil.
func FindMatches(ctx context.Context, tx *kb.Tx, note Note, precomputed Precomputed) ([]Match, error) {
	if err := note.validate(tx.Base); err != nil {
		return nil, err
	}
	return findClaimMatches(ctx, tx, tx.Catalog, note.buildClaim(), precomputed)
}

// findClaimMatches compares claim with the items of searched, and with the entries that tx has staged for today.
func findClaimMatches(
	ctx context.Context, tx *kb.Tx, searched *catalog.Snapshot, claim match.Claim, precomputed Precomputed,
) ([]Match, error) {
	today, err := tx.ListItems(tx.Catalog.ResolveCase(daylog.GetFilePath(tx.Today())))
	if err != nil {
		return nil, err
	}
	for i, item := range today {
		today[i] = tx.QualifyItem(item)
	}
	scope := match.Scope{Selection: catalog.SelectLayers(searchedLayers...), Today: today, Precomputed: precomputed}
	matches, err := match.Find(ctx, searched, claim, scope)
	for i := range matches {
		m := &matches[i]
		if redacted, wasRedacted := redactItem(tx, m.Item); wasRedacted {
			m.Item, m.Statement, m.Why, m.StatementMarks, m.ClaimMarks = redacted, redacted.Title, "", nil, nil
		}
	}
	return matches, err
}

// redactItem redacts secrets in a manually edited item, so that displaying it does not leak them.
func redactItem(tx *kb.Tx, item record.Item) (redacted record.Item, wasRedacted bool) {
	if len(tx.FindSecrets(item.Text)) == 0 {
		return item, false
	}
	f := &item.Fields
	item.Keywords, item.Files, item.Options, item.Annotations = nil, nil, nil, nil
	for _, text := range []*string{
		&item.Text, &item.Title, &item.StatusText,
		&f.Background, &f.Conclusion, &f.Evidence, &f.NextSteps, &f.Impact, &f.Until, &f.Guard, &f.Origin, &f.Prose,
	} {
		*text = tx.RedactSecrets(*text)
	}
	return item, true
}
